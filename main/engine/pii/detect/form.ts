// Judges the kinds that have a fixed form, by how many of the values with its shape pass its check.
import type { PiiKind } from '../../../../shared/metadata/pii.ts';
import { ABOUT_IT, growing, outOf, wordsOf, type Column, type Hit } from './column.ts';

export interface Form {
  kind: PiiKind;
  /** In the plural, as in "card numbers that pass the Luhn check". */
  what: string;
  /** Everything that could be mistaken for one, so that the rate of those that pass means something. */
  shape: RegExp;
  isValid?: (text: string) => boolean;
  /** Words that announce it, in a field's name or just before it in a text. */
  cue?: RegExp;
  /** With no cue, this many distinct ones must pass. Without it, a cue is needed. */
  unannounced?: number;
  /** With no cue, the share that must pass, if not the usual one. */
  rate?: number;
  /** Chance hardly makes one, so that a single one counts among any number of near misses. */
  unmistakable?: boolean;
  /** Says what else the values are. It is not asked if the name has a cue. */
  isOther?: (name: string, shaped: string[]) => boolean;
  /** Its check is so strict that those at one place of a text convince, whatever else the text holds. */
  byPlace?: boolean;
  /** Only as a whole value. */
  notInText?: boolean;
  confidence: number;
}

/** One in ten random numbers passes a check digit, and real data has some typing errors. */
const RATE = { announced: 0.5, unannounced: 0.8 };
/** A few values of a form among many of another are strays, unless there are this many. */
const STRAYS = { share: 0.2, count: 20 };
const MAX_WHOLE_CHARS = 320;
const CUE_CHARS = 28;
/** By chance, all five pass a check digit once in 100,000 times. */
const AT_ONE_PLACE = { count: 5, rate: 0.9 };
const NOT_WITHIN = ['(?<![\\p{Script=Latin}\\d_]|\\d[.-])', '(?![\\p{Script=Latin}\\d_]|[.-]\\d)'];

const patterns = new WeakMap<Form, { whole: RegExp; inText: RegExp }>();

export function patternsOf(form: Form) {
  const { source, flags } = form.shape;
  const made = patterns.get(form) ?? {
    whole: new RegExp(`^(?:${source})$`, flags),
    inText: new RegExp(NOT_WITHIN.join(`(?:${source})`), `${flags}g`),
  };
  patterns.set(form, made);
  return made;
}

/** Those that pass, if they are enough. */
function convincing(form: Form, shaped: string[], announced: boolean, name: string): string[] {
  const needed = announced ? 1 : (form.unannounced ?? Infinity);
  if (shaped.length < needed || (!announced && form.isOther?.(name, shaped))) return [];
  const valid = form.isValid ? shaped.filter(form.isValid) : shaped;
  const rate = form.unmistakable ? 0 : announced ? RATE.announced : (form.rate ?? RATE.unannounced);
  return valid.length >= needed && valid.length >= shaped.length * rate ? valid : [];
}

export const isNamed = (cue: RegExp | undefined, name: string): boolean =>
  cue !== undefined && cue.test(name) && !ABOUT_IT.test(name);

/** Whether one text alone is of that form. */
export const hasForm = (form: Form, text: string): boolean =>
  text.length <= MAX_WHOLE_CHARS && patternsOf(form).whole.test(text) && (form.isValid?.(text) ?? true);

/** `explained` are the values that it accounts for, which no later form may claim. */
export function judgeWhole(
  form: Form,
  column: Column,
  values: string[],
): { hit: Hit; explained: string[] } | null {
  const announced = isNamed(form.cue, column.name);
  if (!announced && form.unannounced === undefined) return null;
  const { whole } = patternsOf(form);
  const shaped = values.filter((value) => value.length <= MAX_WHOLE_CHARS && whole.test(value));
  const { length } = convincing(form, shaped, announced, column.name);
  const isStray = length < STRAYS.count && length < column.values.length * STRAYS.share;
  if (length === 0 || (isStray && !form.unmistakable && form.kind !== 'card')) return null;
  const hit = {
    kind: form.kind,
    confidence: growing(announced ? Math.min(1, form.confidence + 0.1) : form.confidence, length),
    reason: `${outOf(length, column)} are ${form.what}${announced ? ', and its name agrees' : ''}`,
  };
  return { hit, explained: shaped };
}

/** Blanks out of `texts` what it accounts for. */
export function judgeTexts(form: Form, column: Column, texts: string[]): Hit | null {
  if (form.notInText) return null;
  const { inText } = patternsOf(form);
  const named = isNamed(form.cue, column.name);
  const [all, announced] = [new Set<string>(), new Set<string>()];
  // The nth of each text. A log line has a time or an id beside its card, which would halve the rate.
  const places: Set<string>[] = [];
  for (const text of texts) {
    for (const [nth, { 0: found, index }] of [...text.matchAll(inText)].entries()) {
      if (found === text && found.length <= MAX_WHOLE_CHARS) continue;
      all.add(found);
      if (form.byPlace) (places[nth] ??= new Set()).add(found);
      const before = () =>
        wordsOf(text.slice(Math.max(0, index - CUE_CHARS), index).replace(/^.*\d{4}/s, ''));
      if (named || form.cue?.test(before())) announced.add(found);
    }
  }
  const valid = new Set([
    ...convincing(form, [...announced], true, column.name),
    ...convincing(form, [...all], false, column.name),
    ...places.flatMap((place) => {
      const passing = convincing(form, [...place], false, column.name);
      return passing.length >= Math.max(AT_ONE_PLACE.count, place.size * AT_ONE_PLACE.rate) ? passing : [];
    }),
  ]);
  if (valid.size === 0) return null;
  let holding = 0;
  for (const [at, text] of texts.entries()) {
    texts[at] = text.replace(inText, (found) => (valid.has(found) ? '\0' : found));
    if (texts[at] !== text) holding++;
  }
  return {
    kind: form.kind,
    confidence: growing(form.confidence - 0.05, valid.size),
    reason: `${outOf(holding, column)} have ${form.what} in their text`,
  };
}

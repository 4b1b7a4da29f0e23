// How Ranger matches names and addresses.
import { fitsGlob, fitsGlobExactly } from '../../glob.ts';
import type { Pattern } from '../wire.ts';
import { anyOf, not, type Truth } from './truth.ts';

export const CURRENT_USER = '{USER}';

export interface MatcherOptions {
  wildCard: boolean;
  ignoreCase: boolean;
}

/** Whether it can be told without knowing who asks. */
export const isFixed = (value: string): boolean => !/\{USER\}|\$\{\{|\\/.test(value);

/** The text before its first wildcard or token, in lower case. */
export const stemOf = (value: string): string => (value.split(/[*?{$\\]/, 1)[0] ?? '').toLowerCase();

/** A null user stands for any. */
function fitsValue(value: string, name: string, user: string | null, options: MatcherOptions): Truth {
  if (/\$\{\{|\\/.test(value))
    return name.toLowerCase().startsWith(stemOf(value)) && [`The name ${value} is worked out on the broker.`];
  const fold = (text: string) => (options.ignoreCase ? text.toLowerCase() : text);
  const expanded = fold(value.replaceAll(CURRENT_USER, () => user ?? '*'));
  if (user === null && !isFixed(value))
    return fitsGlobExactly(expanded, fold(name)) && ['It depends on the user.'];
  return options.wildCard && /[*?]/.test(value)
    ? fitsGlobExactly(expanded, fold(name))
    : expanded === fold(name);
}

export function fitsPattern(
  pattern: Pick<Pattern, 'values' | 'isExcludes'> | undefined,
  name: string,
  user: string | null,
  options: MatcherOptions,
): Truth {
  if (!pattern) return false;
  const fits = anyOf(pattern.values.map((value) => fitsValue(value, name, user, options)));
  return pattern.isExcludes ? not(fits) : fits;
}

/** Finds, among many patterns, the few that can fit a name. */
export class PatternIndex<Entry> {
  readonly #byStem = new Map<string, Entry[]>();
  readonly #byName = new Map<string, Entry[]>();
  readonly #stemLengths = new Set<number>();

  add({ values, isExcludes, isRecursive }: Pattern, entry: Entry): void {
    for (const value of isExcludes ? ['*'] : values) {
      const stem = stemOf(value);
      const isWhole = stem.length === value.length && !isRecursive;
      const index = isWhole ? this.#byName : this.#byStem;
      if (!isWhole) this.#stemLengths.add(stem.length);
      const entries = index.get(stem) ?? [];
      entries.push(entry);
      index.set(stem, entries);
    }
  }

  near(name: string): Entry[] {
    const folded = name.toLowerCase();
    const byStem = [...this.#stemLengths].flatMap(
      (length) => this.#byStem.get(folded.slice(0, length)) ?? [],
    );
    return [...new Set([...(this.#byName.get(folded) ?? []), ...byStem])];
  }
}

/** Whole addresses, or their start before `.*` or `:*`. Ranger knows no CIDR. A null host is one that none names. */
export function fitsAddress(ranges: string[], host: string | null): boolean {
  if (ranges.length === 0 || ranges.some((range) => /^(\*(\.\*)*|\*(:\*)*|)$/.test(range))) return true;
  return ranges.some((range) => {
    const start = range.includes('.')
      ? range.replace(/(\.\*)+$/, '.')
      : range.replace(/(:\*)+$/, ':').toLowerCase();
    return start === range ? host === range : (host?.toLowerCase().startsWith(start) ?? false);
  });
}

/** For the patterns of Headwater's own settings. */
export const fitsAny = (patterns: string[], name: string): boolean =>
  patterns.some((pattern) => fitsGlob(pattern, name));

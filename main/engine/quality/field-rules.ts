// Judges one record by one rule on a field.
import type { Message } from '../../../shared/contract/messages.ts';
import type { Payload } from '../../../shared/contract/payload.ts';
import { compareDecimals, decimalKey } from '../../../shared/payloads/decimals.ts';
import { jsonOf, MASK } from '../../../shared/payloads/payload.ts';
import { fail } from '../../../shared/problem.ts';
import type { FieldRule } from '../../../shared/metadata/quality-checks.ts';
import { reasonOf } from '../formats/cursor.ts';
import { isObject, parseExact } from '../formats/exact-json.ts';
import { numberText } from '../formats/input.ts';
import { stepsOf } from '../masking/rules.ts';
import type { Mark } from './tally.ts';

export type Judge = (message: Message) => Mark;

/** Matching takes time in proportion to both of these, on the engine's thread. */
const MAX_PATTERN_STEPS = 5000;
const MAX_MATCHED_CHARS = 20_000;

const parsed = new WeakMap<Payload, unknown>();

/** Parsed once, however many rules look. What has no structure is its text. */
function contentOf(payload: Payload): unknown {
  if (payload.format === 'absent') return null;
  const json = jsonOf(payload);
  if (json === null) return payload.text;
  if (!parsed.has(payload)) parsed.set(payload, parseExact(json));
  return parsed.get(payload);
}

const elementsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value.flat(Infinity) : [value]);

/** Every value at the path, with undefined where it is missing. A mask on the way stands for all below it. */
function valuesAt(root: unknown, steps: (string | null)[], isMasked: boolean): unknown[] {
  const isMask = (value: unknown) => isMasked && value === MASK;
  let values = [root];
  for (const step of steps) {
    values =
      step === null
        ? values.flatMap((value) => (isObject(value) ? Object.values(value) : value))
        : values.flatMap(elementsOf).map((value) => {
            if (isMask(value)) return value;
            return isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
          });
  }
  return values;
}

export async function compilePattern(pattern: string) {
  const { RE2JS } = await import('re2js');
  const remedy = "Use RE2's syntax, which has no lookaround and no backreferences.";
  let compiled;
  try {
    compiled = RE2JS.compile(pattern);
  } catch (error) {
    fail('bad-input', `The pattern cannot be used: ${reasonOf(error)}.`, remedy);
  }
  if (compiled.programSize() > MAX_PATTERN_STEPS)
    fail(
      'bad-input',
      'The pattern is too large once its repeats are written out.',
      'Use smaller counts in {…}.',
    );
  return compiled;
}

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'boolean' ? String(value) : numberText(value);

/** For a value that is there. */
async function testOf(rule: FieldRule): Promise<(text: string, value: unknown) => Mark> {
  switch (rule.kind) {
    case 'not-null':
      return () => 'pass';
    case 'range':
      return (text) => {
        const [low, high] = [rule.min, rule.max].map((bound) => compareDecimals(text, bound ?? text));
        if (low == null || high == null) return { why: 'not a number' };
        return low < 0 ? { why: 'too low' } : high > 0 ? { why: 'too high' } : 'pass';
      };
    case 'pattern': {
      const compiled = await compilePattern(rule.pattern);
      return (text) =>
        text.length > MAX_MATCHED_CHARS ? 'unreadable' : compiled.test(text) ? 'pass' : { why: 'no match' };
    }
    case 'allowed': {
      const texts = new Set(rule.values);
      const numbers = new Set(rule.values.flatMap((value) => decimalKey(value) ?? []));
      // The number 1.0 is 1, but the code "01" is not "1".
      return (text, value) =>
        texts.has(text) || (typeof value !== 'string' && numbers.has(decimalKey(text) ?? ''))
          ? 'pass'
          : { why: 'not in the list' };
    }
  }
}

/** A failure anywhere fails the record. Otherwise a doubt outweighs a pass. */
const worstOf = (marks: Mark[], ifNone: Mark): Mark =>
  marks.find((mark) => typeof mark === 'object') ??
  (['hidden', 'unreadable', 'pass'] as const).find((mark) => marks.includes(mark)) ??
  ifNone;

export async function fieldJudge(rule: FieldRule): Promise<Judge> {
  const [side, ...steps] = stepsOf(rule.field);
  const test = await testOf(rule);
  const needsValue = rule.kind === 'not-null';

  function markOf(value: unknown, isMasked: boolean): Mark {
    if (isMasked && value === MASK) return 'hidden';
    if (value == null) return needsValue ? { why: value === null ? 'null' : 'missing' } : 'absent';
    const text = textOf(value);
    return text !== undefined ? test(text, value) : needsValue ? 'pass' : { why: 'not a single value' };
  }

  function judgePayload(payload: Payload, path: (string | null)[]): Mark {
    if (payload.error !== undefined || payload.truncated)
      return needsValue && path.length === 0 ? 'pass' : 'unreadable';
    const isMasked = Boolean(payload.masked?.length);
    // A text that only looks like CSV is still that text.
    if (path.length === 0 && payload.fields !== undefined)
      return isMasked ? 'hidden' : markOf(payload.text, false);
    const values = valuesAt(contentOf(payload), path, isMasked);
    const marks = (needsValue ? values : values.flatMap(elementsOf)).map((value) => markOf(value, isMasked));
    return worstOf(marks, needsValue ? 'pass' : 'absent');
  }

  if (side !== 'headers')
    return (message) => judgePayload(side === 'key' ? message.key : message.value, steps);
  const name = steps.join('.');
  return ({ headers, headerCount }) => {
    const marks = headers.filter(({ key }) => key.text === name).map(({ value }) => judgePayload(value, []));
    if (headers.length < headerCount) marks.push('unreadable');
    return worstOf(marks, markOf(undefined, false));
  };
}

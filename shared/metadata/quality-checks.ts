// A check as people write it, in a policy's YAML and on the governance topic alike.
import { z } from 'zod';
import { parseSpan, spanText } from '../wording/alert.ts';
import { compareDecimals, isDecimal } from '../payloads/decimals.ts';
import { fromSqlPath } from './field-paths.ts';
import { fail } from '../problem.ts';

export const CHECK_PREFIX = 'quality:check:';

export const CHECK_KINDS = [
  'freshness',
  'volume',
  'schema',
  'not-null',
  'range',
  'pattern',
  'allowed',
] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

export const USUAL_RECORDS = 1000;
const MOST_RECORDS = 10_000;
export const MOST_CHECKS = 100;

function msOrNull(text: string): number | null {
  try {
    return parseSpan(text);
  } catch {
    return null;
  }
}

/** A length of time such as `15m`, between two others. */
export const spanBetween = (least: string, most: string) => {
  const message = `Write a time from ${least} to ${most} with its unit, such as 30s or 15m`;
  return z.union([z.string(), z.literal(0).transform(String)], message).refine((text) => {
    const ms = msOrNull(text);
    return ms !== null && ms >= parseSpan(least) && ms <= parseSpan(most);
  }, message);
};

const Span = spanBetween('1s', '366d');
const WHOLE = 'Write a whole number, 0 or more';
const Count = z.int(WHOLE).min(0, WHOLE);
/** YAML gives a number or a boolean where there are no quotes, and has rounded a large one by then. */
const scalar = (message: string) =>
  z
    .union([z.string(), z.number(), z.boolean()], message)
    .refine(
      (value) => typeof value !== 'number' || Math.abs(value) < 2 ** 53,
      'Put so large a number in quotes',
    )
    .transform(String)
    .refine((text) => text.length <= 200, 'Write at most 200 characters');
const NUMBER = 'Write a number, such as 0 or 99.95';
const Bound = scalar(NUMBER).refine(isDecimal, NUMBER);
const SHARE = 'Write a percentage from 0 to below 100';
const SIZE = `Examine from 1 to ${MOST_RECORDS} records`;

const sampled = {
  /** How many of the newest records are examined. */
  records: z.int(SIZE).min(1, SIZE).max(MOST_RECORDS, SIZE).default(USUAL_RECORDS),
  /** The percentage of them that may fail. */
  tolerate: z.number(SHARE).min(0, SHARE).lt(100, SHARE).default(0),
};
const PATH = 'Name a field such as value.total, value.items[].sku, key or headers.trace-id';
const onField = {
  field: z
    .string(PATH)
    .trim()
    .max(500)
    .transform(fromSqlPath)
    .refine((path) => /^((key|value)(\[\])*(\.[^.\p{Cc}]+)*|headers(\.[^.\p{Cc}]+)+)$/u.test(path), PATH),
  ...sampled,
};

const hasBound = ({ min, max }: { min?: unknown; max?: unknown }) => min !== undefined || max !== undefined;
const NO_BOUND = 'Give a least value, a greatest, or both';
const CROSSED = 'The least value is above the greatest';

export const Check = z.discriminatedUnion(
  'kind',
  [
    z.strictObject({ kind: z.literal('freshness'), within: Span }),
    z
      .strictObject({ kind: z.literal('volume'), window: Span, min: Count.optional(), max: Count.optional() })
      .refine(hasBound, NO_BOUND)
      .refine(({ min = 0, max = Infinity }) => min <= max, CROSSED),
    z.strictObject({
      kind: z.literal('schema'),
      side: z.enum(['value', 'key']).default('value'),
      ...sampled,
    }),
    z.strictObject({ kind: z.literal('not-null'), ...onField }),
    z
      .strictObject({ kind: z.literal('range'), min: Bound.optional(), max: Bound.optional(), ...onField })
      .refine(hasBound, NO_BOUND)
      .refine(({ min, max }) => !min || !max || (compareDecimals(min, max) ?? 0) <= 0, CROSSED),
    z.strictObject({
      kind: z.literal('pattern'),
      pattern: z
        .string('Give a pattern')
        .min(1, 'Give a pattern')
        .max(500, 'A pattern has at most 500 characters'),
      ...onField,
    }),
    z.strictObject({
      kind: z.literal('allowed'),
      values: z
        .array(scalar('Write a text or a number'), 'List the allowed values')
        .min(1, 'List the allowed values')
        .max(500, 'List at most 500 values'),
      ...onField,
    }),
  ],
  `The kind is one of ${CHECK_KINDS.join(', ')}`,
);
export type Check = z.output<typeof Check>;
export type FieldRule = Extract<Check, { field: string }>;
/** One that looks inside records. */
export type PayloadCheck = Extract<Check, { records: number }>;

export const describeIssue = ({ issues: [first] }: z.ZodError): string =>
  `${[first?.path.join('.'), first?.message].filter(Boolean).join(': ')}.`;

export function parseCheck(value: unknown): Check {
  const parsed = Check.safeParse(value);
  return parsed.data ?? fail('bad-input', describeIssue(parsed.error), 'Correct it and try again.');
}

/** Two people who add the same kind of check to the same field edit one check. */
export function usualName(check: Check): string {
  if ('field' in check) return `${check.kind}:${check.field}`;
  if (check.kind === 'volume') return `volume:${spanText(parseSpan(check.window)).replace(' ', '')}`;
  return check.kind === 'schema' && check.side === 'key' ? 'schema:key' : check.kind;
}

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Side } from '../../../shared/contract/payload.ts';
import { textIsJson } from '../../../shared/payloads/payload.ts';
import { sqlString } from '../../../shared/payloads/sql-paths.ts';
import { viewOf } from '../../../tests/support/records.ts';
import type { RecordView } from '../messages/view.ts';
import { planWhere, type Pushdown } from './selection.ts';
import { createSelector } from './selector.ts';

// Few values, which differ in case, type and spelling, so that conditions match often and for odd reasons.
const JSON_VALUES =
  String.raw`"ab-12" "AB-12" "ab-123" "\u0061b-12" "42" "42.0" 4.2e1 42 1e400 true "true" "1" null
  ["ab-12"] {"a":"42"} "[\"ab-12\"]" "ab-12\u0020" "\ud800" "1970-01-01T01:00:02+01:00"`.split(/\s+/);
const TEXTS = ['ab-12', 'AB-12', '42', '42.0', '1', 'true', 'Inf', '["ab-12"]', '{"a":"42"}', '\ufffd', ''];
const PATTERNS = [
  'ab-12',
  'aB-1_',
  'ab-12%',
  'ab-12*',
  'a[bB]-12',
  '%2.0',
  '42.0',
  '*2.0',
  'In*',
  '%["ab-12"]',
  '?"ab-12"?',
];
const TIMES = ["'1970-01-01T00:00:02Z'", "'1970-01-01 01:00:01.9995+01:00'", '2000', '1999.5'];

const of = <T>(values: T[]) => fc.constantFrom(...values);
const words = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(' '));
const path = of(['value.a', 'value.a', 'value.b', 'value.list[]', 'value.a[0]', 'key', 'headers.h']);
const subject = fc.oneof(
  { weight: 4, arbitrary: path },
  fc
    .tuple(of(['CAST(# AS TEXT)', 'lower(#)', '# COLLATE NOCASE', '# COLLATE RTRIM', "# || ''"]), path)
    .map(([form, each]) => form.replace('#', each)),
);
const literal = fc.oneof(
  { weight: 5, arbitrary: of(TEXTS).map(sqlString) },
  of(['42', 'TRUE', 'NULL', "'ab-12' COLLATE NOCASE", 'key']),
);
const comparison = of(['=', '=', '<', '<=', '>', '>=', '<>', 'IS']);
const small = of(['0', '1', '2', '3', '-1', '1.5', "'2'"]);
const position = of(['partition', 'offset']);
const term = fc.oneof(
  words(subject, of(['=', '=', 'IS', '<>', '>=']), literal),
  words(literal, of(['=']), subject),
  words(subject, of(['IN (', 'IN (', 'NOT IN (']), literal, of([',']), literal, of([')'])),
  words(subject, of(['LIKE', 'GLOB', 'NOT LIKE']), of(PATTERNS).map(sqlString), of([''])),
  fc.oneof(
    words(position, comparison, small),
    words(small, comparison, position),
    words(position, of(['BETWEEN', 'NOT BETWEEN']), small, of(['AND']), small),
    words(position, of(['IN (']), small, of([',']), small, of([')'])),
  ),
  fc.oneof(
    words(of(['timestamp']), comparison, of(TIMES)),
    words(of(TIMES), comparison, of(['timestamp'])),
    words(of(['timestamp_ms']), comparison, of(['2000', '1999.5'])),
    of(["value.a IN ('1970-01-01T00:00:02Z', now())", 'value.a = timestamp']),
  ),
);
const { condition } = fc.letrec<{ condition: string }>((tie) => ({
  condition: fc.oneof(
    { maxDepth: 2 },
    { weight: 3, arbitrary: term },
    {
      weight: 3,
      arbitrary: words(tie('condition'), of(['AND', 'OR']), tie('condition')).map((both) => `(${both})`),
    },
    tie('condition').map((each) => `NOT ${each}`),
  ),
}));

const json = of(JSON_VALUES);
const records = (
  await fc.sample(
    fc.tuple(json, json, json, of(TEXTS), of(TEXTS), fc.nat(3), fc.nat(3), of([1999n, 2000n, 2001n])),
    { seed: 4, numRuns: 150 },
  )
).map(([a, b, element, key, header, partition, offset, timestampMs]) =>
  viewOf({
    value: `{"a": ${a}, "b": ${b}, "list": [0, ${element}]}`,
    key,
    headers: [{ key: Buffer.from('h'), value: Buffer.from(header) }],
    partition,
    offset: BigInt(offset),
    timestampMs,
  }),
);

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : typeof value === 'object' && value
      ? Object.values(value).flatMap(stringsIn)
      : [];

function keepsPromise(
  view: RecordView,
  { partitions, minOffset, maxOffset, minTimeMs, literals }: Pushdown,
): boolean {
  const { partition, offset, timestampMs } = view.raw;
  const stringsOf = (sides: Side[]) =>
    [...sides.map((side) => view.payload(side)), ...view.headers().map(({ value }) => value)].flatMap(
      (payload) => (textIsJson(payload) ? stringsIn(JSON.parse(payload.text)) : [payload.text]),
    );
  return (
    (partitions?.includes(partition) ?? true) &&
    offset >= (minOffset ?? offset) &&
    offset <= (maxOffset ?? offset) &&
    timestampMs >= (minTimeMs ?? timestampMs) &&
    literals.every(({ texts, sides }) =>
      texts.some((text) => stringsOf(sides).some((each) => each.includes(text))),
    )
  );
}

test('whatever a condition keeps has what its pushdown promises', async () => {
  let telling = 0;
  await fc.assert(
    fc.asyncProperty(condition, async (where) => {
      const plan = await planWhere(where);
      const allowed = records.map((view) => keepsPromise(view, plan.pushdown));
      if (!allowed.includes(false)) return;
      const selector = await createSelector(plan);
      const kept = selector.select(records);
      selector.close();
      expect(kept.filter((view) => !allowed[records.indexOf(view)]).map((view) => view.toMessage())).toEqual(
        [],
      );
      if (kept.length > 0) telling++;
    }),
    { seed: 20261225, numRuns: 800 },
  );
  expect(telling).toBeGreaterThan(100);
});

test.each<[string, Partial<Pushdown>]>([
  [
    "value.a = 'x' AND key IN ('k', 'l')",
    {
      literals: [
        { texts: ['x'], sides: ['value'] },
        { texts: ['k', 'l'], sides: ['key'] },
      ],
    },
  ],
  [
    "value.a = 'x' OR headers.h = 'y' AND offset = 1",
    { literals: [{ texts: ['x', 'y'], sides: ['value'] }] },
  ],
  [
    "any(value.items[].sku = 'x' AND value.items[].n > 1)",
    { literals: [{ texts: ['x'], sides: ['value'] }] },
  ],
  ["value.id LIKE 'ord-104%'", { literals: [{ texts: ['-104'], sides: ['value'] }] }],
  ['partition IN (1, 2) AND offset > 5 AND 9 > offset', { partitions: [1, 2], minOffset: 6n, maxOffset: 8n }],
  ["timestamp >= '1970-01-02'", { minTimeMs: 86_400_000 }],
  ["value.email = '••••••'", {}],
])('%s is pushed down', async (where, expected) =>
  expect((await planWhere(where)).pushdown).toEqual({ literals: [], ...expected }),
);

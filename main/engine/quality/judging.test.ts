import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Message } from '../../../shared/contract/messages.ts';
import { compareDecimals } from '../../../shared/payloads/decimals.ts';
import { Check, parseCheck, usualName, type FieldRule } from '../../../shared/metadata/quality-checks.ts';
import { openDecoder } from '../formats/decoder.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { openMasker } from '../masking/masker.ts';
import { RecordView } from '../messages/view.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { schemaJudge } from './conformance.ts';
import { fieldJudge, type Judge } from './field-rules.ts';
import { judgeFreshness, lookAgain } from './freshness.ts';
import { tally, type Mark } from './tally.ts';
import { judgeVolume, type Volume } from './volume.ts';

const ORDER: SchemaBundle = {
  type: 'avro',
  id: 1,
  references: [],
  text: JSON.stringify({ type: 'record', name: 'Order', fields: [{ name: 'sku', type: 'string' }] }),
};
const PROTO: SchemaBundle = {
  type: 'protobuf',
  id: 5,
  references: [],
  text: 'syntax = "proto3"; message Order { string sku = 1; }',
};
const jsonSchema = (id: number, schema: object): SchemaBundle => ({
  type: 'json-schema',
  id,
  references: [],
  text: JSON.stringify(schema),
});
const OLD = jsonSchema(3, { type: 'object' });
const STRICT = jsonSchema(4, {
  type: 'object',
  required: ['sku'],
  additionalProperties: false,
  properties: { sku: { type: 'string', pattern: '^(a+)+$' }, note: { type: 'string', pattern: '^n' } },
});
const REGISTRY = [ORDER, { ...ORDER, id: 2 }, OLD, STRICT, PROTO];

interface Parts {
  key?: string;
  headers?: [string, string][];
  masks?: string[];
}

/** Through the real decoder and masker. */
function messageOf(value: string | Buffer, { key, headers = [], masks = [] }: Parts = {}): Message {
  const raw = {
    partition: 0,
    offset: 0n,
    timestampMs: 0n,
    producerId: -1n,
    key: key === undefined ? null : Buffer.from(key),
    value: Buffer.from(value),
    headers: headers.map(([name, text]) => ({ key: Buffer.from(name), value: Buffer.from(text) })),
  } as RawRecord;
  const decoder = openDecoder({ topic: 't', key: { format: 'auto' }, value: { format: 'auto' } }, (ref) => ({
    ok: true,
    value: REGISTRY.find(({ id }) => 'id' in ref && id === ref.id) as SchemaBundle,
  }));
  return new RecordView(raw, { topic: 't', decoder, masker: openMasker({ paths: masks }) }).toMessage();
}

const worded = (judge: Judge, message: Message) => {
  const mark = judge(message);
  return typeof mark === 'object' ? mark.why : mark;
};
async function marks(rule: object, values: (string | Buffer)[], parts?: Parts) {
  const judge = await fieldJudge(parseCheck(rule) as FieldRule);
  return values.map((value) => worded(judge, messageOf(value, parts)));
}
const framed = (id: number, body: string | number[]) =>
  Buffer.concat([Buffer.of(0, 0, 0, 0, id), Buffer.from(body as string)]);

test('decimals compare as their exact values do', async () => {
  const decimal = fc.tuple(
    fc.oneof(fc.bigInt(-(10n ** 30n), 10n ** 30n), fc.bigInt(-20n, 20n)),
    fc.integer({ min: -3, max: 3 }),
  );
  const scaled = ([digits, power]: [bigint, number]) => digits * 10n ** BigInt(power + 3);
  await fc.assert(
    fc.property(decimal, decimal, (a, b) => {
      expect(compareDecimals(a.join('e'), b.join('e'))).toBe(Math.sign(Number(scaled(a) - scaled(b))));
    }),
    { seed: 7, numRuns: 500 },
  );
  expect([
    compareDecimals('0.10', '1e-1'),
    compareDecimals('-0.0', '0'),
    compareDecimals('1e999999999', '9'),
  ]).toEqual([0, 0, 1]);
});

test('a range is exact past what a float holds', async () => {
  const totals = ['9007199254740992', '9007199254740993', '-1e-400', '"12.50"', '"ten"', 'null', '{}'];
  const rule = { kind: 'range', field: 'value.total', min: 0, max: '9007199254740992' };
  expect(
    await marks(
      rule,
      totals.map((total) => `{"total":${total}}`),
    ),
  ).toEqual(['pass', 'too high', 'too low', 'pass', 'not a number', 'absent', 'not a single value']);
});

test('a rule reaches every element, odd names, keys and repeated headers', async () => {
  const items = [
    '{"items":[{"sku":1},{"sku":null}]}',
    '{"items":[{"sku":0},{}]}',
    '{"items":[]}',
    '{}',
    'plain',
  ];
  expect(await marks({ kind: 'not-null', field: 'value.items[*].sku' }, items)).toEqual([
    'null',
    'missing',
    'pass',
    'missing',
    'missing',
  ]);
  expect(await marks({ kind: 'not-null', field: 'value."a.b"' }, ['{"a.b":1}', '{"a":{"b":1}}'])).toEqual([
    'pass',
    'missing',
  ]);
  expect(await marks({ kind: 'not-null', field: 'value.constructor' }, ['{}'])).toEqual(['missing']);
  expect(await marks({ kind: 'not-null', field: 'key' }, ['{}'])).toEqual(['null']);
  expect(
    await marks({ kind: 'pattern', field: 'key', pattern: '^ORD-\\d+$' }, ['{}'], { key: 'ORD-7' }),
  ).toEqual(['pass']);
  const headers: Parts['headers'] = [
    ['app.env', 'prod'],
    ['app.env', 'dev'],
  ];
  expect(
    await marks({ kind: 'allowed', field: 'headers.app.env', values: ['prod'] }, ['{}'], { headers }),
  ).toEqual(['not in the list']);
  expect(
    await marks({ kind: 'allowed', field: 'value[]', values: [1, true] }, ['[1.0,true,"1"]', '["01"]']),
  ).toEqual(['pass', 'not in the list']);
});

test('a rule learns the same from any value behind a mask', async () => {
  const people = [
    '{"p":{"pay":1},"n":1}',
    '{"p":{"pay":99},"n":1}',
    '{"p":{"pay":null},"n":1}',
    '{"p":{},"n":1}',
    '{"p":null,"n":1}',
  ];
  for (const rule of [
    { kind: 'range', max: 5 },
    { kind: 'not-null' },
    { kind: 'pattern', pattern: '9' },
    { kind: 'allowed', values: ['••••••'] },
  ])
    expect(new Set(await marks({ ...rule, field: 'value.p.pay' }, people, { masks: ['value.p'] }))).toEqual(
      new Set(['hidden']),
    );
  expect(
    await marks({ kind: 'range', field: 'value.n', max: 0 }, people.slice(0, 1), { masks: ['value.p'] }),
  ).toEqual(['too high']);
  expect(
    await marks({ kind: 'pattern', field: 'value', pattern: 'x' }, ['pay=99'], { masks: ['value.p'] }),
  ).toEqual(['hidden']);
});

test('Avro conforms if it decodes, whole, with a version of the subject', async () => {
  const judge = await schemaJudge({ from: 'registry', subjects: [[ORDER]] }, 'value');
  const values = [
    framed(1, [2, 97]),
    framed(1, [8, 97]),
    framed(1, [2, 97, 97]),
    framed(2, [2, 97]),
    '{"sku":"a"}',
  ];
  expect(values.map((value) => worded(judge, messageOf(value)))).toEqual([
    'pass',
    'not decodable with its schema',
    'longer than its schema',
    'written with a schema that is not of its subject',
    'written without a schema',
  ]);
});

test('Protobuf of another message does not conform, although it decodes', async () => {
  const judge = await schemaJudge({ from: 'registry', subjects: [[PROTO]] }, 'value');
  const values = [
    [10, 1, 97],
    [8, 5],
    [24, 1],
    [10, 9, 97],
  ].map((bytes) => framed(5, [0, ...bytes]));
  expect(values.map((value) => worded(judge, messageOf(value)))).toEqual([
    'pass',
    ...Array(2).fill('written with a field that its schema lacks or types otherwise'),
    'not decodable with its schema',
  ]);
});

test('JSON is validated by its own version or else the latest, and no name of its own is repeated', async () => {
  const judge = await schemaJudge({ from: 'registry', subjects: [[OLD, STRICT]] }, 'value');
  const values = [
    framed(3, '{}'),
    framed(4, '{}'),
    '{"sku":"a","note":"n"}',
    '{"sku":"a","ana@example.com":1}',
    `{"sku":"${'a'.repeat(60)}!"}`,
  ];
  expect(values.map((value) => worded(judge, messageOf(value)))).toEqual([
    'pass',
    'invalid at value.sku',
    'pass',
    'invalid by its JSON Schema',
    'invalid at value.sku',
  ]);
  expect(judge(messageOf('{"sku":"a"}', { masks: ['value.sku'] }))).toBe('hidden');
});

test('a verdict holds whatever the unjudged records would have shown', () => {
  const verdict = (tolerate: number, counts: [Mark, number][], loss: string | null = null) => {
    const all = counts.flatMap(([mark, count]) => Array<Mark>(count).fill(mark));
    return tally(
      all.map((mark, offset) => ({ mark, partition: 0, offset: String(offset) })),
      { tolerate, subject: 'value.a', loss },
    );
  };
  const bad = { why: 'null' };
  expect(
    verdict(7, [
      ['pass', 93],
      [bad, 7],
      ['tombstone', 50],
    ]),
  ).toMatchObject({ state: 'ok', examined: 100, failing: 7 });
  expect(
    verdict(7, [
      ['pass', 92],
      [bad, 8],
    ]).samples.map(({ offset }) => offset),
  ).toEqual(['99', '98', '97', '96', '95']);
  expect(
    [
      verdict(7, [
        ['pass', 92],
        [bad, 8],
      ]),
      verdict(7, [
        ['pass', 92],
        [bad, 7],
        ['unreadable', 1],
      ]),
      verdict(7, [
        ['pass', 99],
        ['unreadable', 1],
      ]),
      verdict(0, [['pass', 9]], 'No leader.'),
      verdict(0, [['absent', 9]]),
      verdict(0, []),
    ].map(({ state }) => state),
  ).toEqual(['breach', 'unknown', 'ok', 'unknown', 'unknown', 'unknown']);
});

test('where timestamps say nothing, the offsets of two runs tell the age', () => {
  const tail = { stamps: [{ partition: 0, offset: 4n, timeMs: null }], loss: null, heldBack: false };
  let watch = lookAgain(null, { 0: '4' }, 0);
  const stateAt = (nowMs: number, offset: string) =>
    judgeFreshness(100, tail, (watch = lookAgain(watch, { 0: offset }, nowMs)), nowMs).state;
  expect([
    stateAt(50, '4'),
    stateAt(101, '4'),
    stateAt(150, '5'),
    stateAt(900, '6'),
    stateAt(950, '1'),
  ]).toEqual(['unknown', 'breach', 'ok', 'unknown', 'unknown']);
});

test('a volume that is estimated, compacted or cut decides only what it can', () => {
  const state = (limits: object, volume: Partial<Volume>) =>
    judgeVolume(limits, {
      windowMs: 1000,
      counted: 100,
      examined: 100,
      fraction: 1,
      offsets: 200,
      compacted: false,
      doubt: null,
      ...volume,
    }).state;
  const part = { fraction: 0.1, offsets: 2000 };
  expect([state({ min: 100, max: 100 }, {}), state({ min: 101 }, {}), state({ max: 99 }, {})]).toEqual([
    'ok',
    'breach',
    'breach',
  ]);
  expect([800, 950, 1200].map((min) => state({ min }, part))).toEqual(['ok', 'unknown', 'breach']);
  expect([100, 150, 201].map((min) => state({ min }, { compacted: true }))).toEqual([
    'ok',
    'unknown',
    'breach',
  ]);
  expect(
    [{ min: 100 }, { min: 500 }, { max: 500 }, { max: 5 }].map((limits) => state(limits, { doubt: 'Cut.' })),
  ).toEqual(['ok', 'unknown', 'unknown', 'breach']);
});

test('a check that makes no sense is refused by name, and a good one reads back as itself', async () => {
  for (const [check, words] of [
    [{ kind: 'freshness', within: '15' }, 'with its unit'],
    [{ kind: 'volume', window: '1h' }, 'least value'],
    [{ kind: 'range', field: 'value.a', min: '2', max: '1' }, 'above the greatest'],
    [{ kind: 'range', field: 'value.a', max: 2 ** 60 }, 'in quotes'],
    [{ kind: 'not-null', field: 'total' }, 'such as value.total'],
    [{ kind: 'schema', tolerance: 1 }, 'tolerance'],
  ] as const)
    expect(() => parseCheck(check)).toThrow(words);
  await expect(marks({ kind: 'pattern', field: 'key', pattern: '(?=a)' }, [])).rejects.toThrow(
    'cannot be used',
  );
  const check = parseCheck({ kind: 'allowed', field: 'value.a[0]."b c"', values: [1] });
  expect([Check.parse(check), usualName(check)]).toEqual([check, 'allowed:value.a[].b%20c']);
});

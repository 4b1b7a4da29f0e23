import avro from 'avsc';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withLuhn } from '../../../tests/pii/case.ts';
import { generate } from '../../../tests/pii/generate.ts';
import { examineRaw, judgeAll, LOOSE_KINDS, scoreOf } from '../../../tests/pii/score.ts';
import { lensOf, rawRecord } from '../../../tests/support/records.ts';
import { PII_KINDS } from '../../../shared/metadata/pii.ts';
import type { Examined } from './examine.ts';

const times = <T>(count: number, make: (row: number) => T) =>
  Array.from({ length: count }, (_, row) => make(row));
const listed = ({ detections }: Examined) => detections.map(({ field, kind }) => `${field} ${kind}`).sort();
const examined = (values: unknown[]) =>
  examineRaw(
    values.map((each) =>
      rawRecord({ value: typeof each === 'string' || Buffer.isBuffer(each) ? each : JSON.stringify(each) }),
    ),
  );
const found = (...values: unknown[]) => listed(examined(values));
const visa = (row: number) => withLuhn(`4${String(row * 7919).padStart(14, '3')}`);

test('precision and recall on generated topics hold their floor', () => {
  const outcomes = judgeAll(generate('tuning', 3, [30]));
  const fixed = scoreOf(
    outcomes,
    PII_KINDS.filter((kind) => !LOOSE_KINDS.includes(kind)),
  );
  const loose = scoreOf(outcomes, LOOSE_KINDS);
  expect(fixed.found).toBeGreaterThan(90);
  expect(Math.min(fixed.precision, fixed.recall)).toBeGreaterThanOrEqual(0.97);
  expect(Math.min(loose.precision, loose.recall)).toBeGreaterThanOrEqual(0.85);
});

test.for<[string, unknown, string[]]>([
  [
    'a single record',
    { a: 'ana@example.org', b: '4111 1111 1111 1111', c: 'DE89 3704 0044 0532 0130 00' },
    ['value.a email', 'value.b card', 'value.c iban'],
  ],
  [
    'several kinds in one text',
    { t: 'Mail ana@example.org, call +44 20 7946 0958 or 415-555-0132. SSN 219-09-9999, DOB: 1984-03-02' },
    ['value.t birth-date', 'value.t email', 'value.t national-id', 'value.t phone'],
  ],
  ['plain text', 'login failed for ana@example.org from 203.0.113.9', ['value email', 'value ip']],
  [
    'XML',
    '<o><buyer mail="ana@example.org"><tel>020 7946 0958</tel></buyer></o>',
    ['value.o.buyer.%40mail email', 'value.o.buyer.tel phone'],
  ],
  ['CSV', '7,ana@example.org,GB29NWBK60161331926819', ['value.c2 email', 'value.c3 iban']],
  ['19 digits that a double would round', `{"card":${withLuhn('620000000000000013')}}`, ['value.card card']],
  [
    'pairs of a name and a value',
    {
      attrs: [
        { name: 'phone', value: '4155550132' },
        { name: 'size', value: '4155550133' },
      ],
    },
    ['value.attrs[].value phone'],
  ],
  [
    'a parent that names it',
    { passport: { number: 'X1234567' }, name: { first: 'Oyelaran' } },
    ['value.name.first name', 'value.passport.number national-id'],
  ],
  [
    'a numbered line',
    { 'Address Line 1': '12 High Street', id: 1, at: 2 },
    ['value.Address%20Line%201 address'],
  ],
  [
    'an address in a query',
    { url: 'https://shop.example/u?mail=ana%40example.org&password=hunter22' },
    ['value.url credential', 'value.url email'],
  ],
  [
    'a login that is no mail address',
    { url: 'https://ana:s3cret@git.example.org/x' },
    ['value.url credential'],
  ],
  [
    'placeholders for secrets',
    { a: 'postgres://app:${PASSWORD}@db/x', password: '********', b: 'Bearer <token>' },
    [],
  ],
  [
    'roles and principals',
    { from: 'no-reply@shop.example', who: 'kafka/broker1.example.com@EXAMPLE.COM' },
    [],
  ],
  [
    'times beside phones',
    { call_start: 1767225600, smsSent: 1767225600123, version: '1.2.3.4', v: '10.0.19041.1' },
    [],
  ],
  [
    'names that only start alike',
    { cellTower: '310260123', birthdayDiscount: 2500, grant_password: 'enabled', clientName: 'Web Portal' },
    [],
  ],
  [
    'a card before its expiry',
    { t: 'uses 4111 1111 1111 1111 12/28, order 4000000000000001' },
    ['value.t card'],
  ],
  [
    'base64 that holds JSON or text',
    {
      a: btoa('{"who":{"lastName":"Oyelaran"}}'),
      b: btoa('to ana@example.org'),
      c: 'Zk3vQp8LmX2rT9wYb7NcJ4hD',
    },
    ['value.a name', 'value.b email'],
  ],
  [
    'labels in a log line, and XML in a string',
    {
      a: 'saved User(lastName=Oyelaran, hostName=Berlin)',
      b: '<c><ns:Password>tulip-rain</ns:Password></c>',
    },
    ['value.a name', 'value.b credential'],
  ],
  ["Avro's JSON", { dob: { int: 5174 }, count: { int: 5174 } }, ['value.dob.int birth-date']],
  ["a warehouse's address", { warehouse: { street: '12 High Street', zip: '69002' } }, []],
  [
    'what lies too deep',
    JSON.parse(`${'{"a":'.repeat(40)}"ana@example.org"${'}'.repeat(40)}`),
    [`value${'.a'.repeat(15)} email`],
  ],
])('%s', ([, value, expected]) => {
  expect(found(value)).toEqual(expected);
});

test('the rate decides: ids that pass Luhn by chance are no cards, and rare cards in text are', () => {
  expect(found(...times(300, (row) => ({ n: String(4_000_000_000_000_000 + row * 37) })))).toEqual([]);
  expect(found(...times(300, (row) => ({ n: row % 10 ? visa(row) : `4${row}`.padEnd(16, '0') })))).toEqual([
    'value.n card',
  ]);
  const notes = times(300, (row) => (row === 77 ? `my card is ${visa(row)}` : `order ${4e15 + row} is late`));
  expect(found(...notes.map((note) => ({ note })))).toEqual(['value.note card']);
});

test('cards are found beside other long numbers, and those numbers alone are none', () => {
  const line = (row: number, last: string | number) => ({ t: `${1_767_225_600_000 + row} paid ${last}` });
  expect(found(...times(20, (row) => line(row, visa(row))))).toEqual(['value.t card']);
  expect(found(...times(300, (row) => line(row, 4e15 + row * 37)))).toEqual([]);
});

test('titles show names and towns show addresses, but goods are no streets', () => {
  const rows = times(4, (row) => ({
    a: `Dear Ms ${['Okoro', 'Abara', 'Mbeki', 'Oyelaran'][row]}, it has shipped`,
    b: `Lipowa ${row + 1}, 31-12${row} Tarnów`,
    c: `${row + 1} TB Hard Drive`,
    d: `${row + 1} Large Stainless Pans`,
  }));
  expect(found(...rows)).toEqual(['value.a name', 'value.b address']);
});

test('keys and headers are examined, and a repeated header too', () => {
  const header = (key: string, value: string) => ({ key: Buffer.from(key), value: Buffer.from(value) });
  const headers = [
    header('x.user', 'nobody'),
    header('x.user', '{"mail":"ana@example.org"}'),
    header('Authorization', `Basic ${btoa('ana:pw')}`),
  ];
  expect(listed(examineRaw([rawRecord({ key: 'ana@example.org', value: '{}', headers })]))).toEqual([
    'headers.Authorization credential',
    'headers.x%2Euser email',
    'key email',
  ]);
});

test.for([
  ['mail addresses', 'seen', (row: number) => `ana${row}@example.org`, ['value.seen email']],
  ['phone numbers', 'seen', (row: number) => `+4420794609${10 + row}`, ['value.seen phone']],
  ['names', 'seen', (row: number) => ['Maria Okoro', 'John Abara'][row % 2]!, []],
  ['logins made of names', 'seen', (row: number) => ['maria.okoro', 'jsmith'][row % 2]!, []],
  ['logins', 'users', (row: number) => ['jdoe', 'kmbeki'][row % 2]!, []],
] as const)("%s as a map's keys never become a path", ([, map, keyOf, inKeys]) => {
  for (const count of [1, 20]) {
    const result = examined(times(count, (row) => ({ [map]: { [keyOf(row)]: { ip: '203.0.113.9' } } })));
    expect(listed(result)).toEqual(expect.arrayContaining([...inKeys, `value.${map}[].ip ip`]));
    expect(JSON.stringify(result)).not.toContain(encodeURIComponent(keyOf(0)).slice(0, 4));
  }
});

test('a key that its own value repeats as a login is no path', () => {
  expect(found({ seen: { jdoe: 'jdoe@example.org' }, user: 'user@example.org' })).toEqual([
    'value.seen[] email',
    'value.user email',
  ]);
});

test("a schema's map hides keys that look like the names of fields", () => {
  const schema = {
    type: 'record',
    name: 'R',
    fields: [{ name: 'seen', type: { type: 'map', values: 'string' } }],
  };
  const value = avro.Type.forSchema(schema as avro.Schema).toBuffer({ seen: { jdoe: 'ana@example.org' } });
  const bundle = { type: 'avro', text: JSON.stringify(schema), references: [] } as never;
  const lens = lensOf({ value: { format: 'avro', schema: { bundle, file: 'r.avsc' } } });
  expect(listed(examineRaw([rawRecord({ value })], lens))).toEqual(['value.seen[] email']);
});

test('bytes that cannot be decoded are counted, and what is legible in them is still found', () => {
  const result = examined([
    Buffer.from('\x0a\x0fana@example.org\x10\x00\xff', 'latin1'),
    Buffer.from([0xfe, 1, 2]),
  ]);
  expect([listed(result), result.opaque]).toEqual([['value email'], 2]);
});

test('any JSON is survived, and a long hostile text takes no long time', async () => {
  await fc.assert(
    fc.property(fc.array(fc.json(), { maxLength: 5 }), (values) => examined(values).opaque <= values.length),
    { seed: 7, numRuns: 100 },
  );
  const startedAt = performance.now();
  expect(
    found(
      ...['a.', '1 ', 'Aa ', 'a@', 'eyJ-', ':', '<ab ', 'ab="'].map((piece, at) => ({
        [`t${at}`]: `${piece.repeat(10_000)}!`,
      })),
    ),
  ).toEqual([]);
  expect(performance.now() - startedAt).toBeLessThan(10_000);
});

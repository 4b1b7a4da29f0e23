// Records and conditions on which a careless translation would disagree with Headwater.
import avro from 'avsc';
import type { Message } from 'kafkajs';

const int64 = (value: bigint) => Buffer.from(BigInt.asUintN(64, value).toString(16).padStart(16, '0'), 'hex');

/** The `n`th as the record's time, by which the tests pair a copy with its source. */
export const timed = (records: Message[]): Message[] =>
  records.map((record, n) => ({ ...record, partition: n % 2, timestamp: String(START_MS + n * 1000) }));
export const START_MS = Math.floor(Date.now() / 1000) * 1000 - 3_600_000;

const PERSON = {
  type: 'record',
  name: 'Person',
  namespace: 'shop',
  fields: [
    { name: 'mail', type: ['null', 'string'] },
    { name: 'v', type: { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 } },
    { name: 'at', type: { type: 'long', logicalType: 'timestamp-micros' } },
    { name: 'born', type: { type: 'int', logicalType: 'date' } },
    { name: 'reals', type: { type: 'array', items: ['float', 'double'] } },
    { name: 'level', type: { type: 'enum', name: 'Level', symbols: ['LOW', 'HIGH'] } },
    { name: 'blobs', type: { type: 'map', values: 'bytes' } },
    { name: 'boss', type: ['null', 'Person'] },
  ],
};
/** A later version, which tags a field that no job was told of. */
const TAGGED = {
  ...PERSON,
  fields: [...PERSON.fields, { name: 'nick', type: 'string', 'confluent:tags': ['pii'] }],
};
export const SCHEMAS = { first: PERSON, tagged: TAGGED };

export function avroRecord(schema: object, id: number, mail: string | null): Buffer {
  const person = {
    mail: mail && { string: mail },
    v: Buffer.from([0xfb, 0x1e]),
    at: 1_772_357_400_000_123,
    born: -3650,
    reals: [
      { float: 0.1 },
      { double: 1e21 },
      { double: 0.1 + 0.2 },
      { double: -0 },
      { double: NaN },
      { double: 5e-324 },
    ],
    level: 'HIGH',
    blobs: { ü: Buffer.from([0, 255]) },
    nick: 'the-nickname',
  };
  const type = avro.Type.forSchema(schema as avro.Schema, { wrapUnions: true });
  const frame = Buffer.alloc(5);
  frame.writeInt32BE(id, 1);
  return Buffer.concat([
    frame,
    type.toBuffer({ ...person, boss: { 'shop.Person': { ...person, boss: null } } }),
  ]);
}

export const TREATMENTS = {
  key: 'hash',
  'value.card': 'drop',
  'value.items[].note': 'redact',
  'value."o\'d;d.name"': 'hash',
  'value.inner.secret': 'hash',
  'value.seen[]': 'hash',
  'value.reals': 'hash',
  'value.v': 'hash',
  'headers.Authorization': 'drop',
  'headers.user': 'hash',
} as const;

/** `value.mail` is masked by a tag. */
export const toPseudonymise = (framed: Buffer): Message[] => [
  {
    key: 'c-1',
    value: '{"mail":"ana@example.com","card":"4111111111111111","n":1.50,"big":12345678901234567890123}',
  },
  { key: '42', value: '{"mail":42}', headers: { authorization: 'Bearer abc', USER: 'ana', trace: 't-1' } },
  { key: int64(42n), value: '{"mail":"42"}' },
  { key: '{"b":1,"a":[1.0,"é"]}', value: '{"mail":{"z":null,"10":1e3,"2":"\\u00e9\\n\\u007f\\ud800"}}' },
  {
    key: Buffer.from('f81d4fae7dec41d0a76500a0c91e6bf6', 'hex'),
    value: '{"mail":["a",null,["b"],{"c":true}]}',
  },
  { key: Buffer.from([0xff, 0xfe, 0x01]), value: '\ufeff {"mail":"\\ud83d lone 😀","mail2":"x"}' },
  { key: '"quoted"', value: '{"mail":"first@example.com","m\\u0061il":"second@example.com","card":null}' },
  { key: 'c-2', value: '{"items":[{"note":"call me","sku":"A"},{"note":null},7],"o\'d;d.name":"odd"}' },
  { key: 'c-3', value: '{"items":{"note":"one, and no list"},"seen":{"a":"x","b":[1,2]}}' },
  { key: 'c-4', value: '{"inner":"{\\"secret\\":\\"in a string\\",\\"ok\\":1}"}' },
  { key: 'c-5', value: '{"inner":"{\\"secret\\":\\"cut o"}' },
  { key: 'c-6', value: '[{"mail":"in-a-list@example.com"}]' },
  { key: 'c-1', value: null },
  { value: '{"mail":null}' },
  { key: '', value: '' },
  { key: 'c-7', value: framed },
  // These are left out.
  { key: 'bad-1', value: '{"mail":"leak@example.com"' },
  { key: 'bad-2', value: 'mail: leak@example.com' },
  { key: 'bad-3', value: Buffer.from('\x01\xffleak@example.com', 'latin1') },
  { key: 'bad-4', value: framed.subarray(0, 30) },
  { key: 'bad-5', value: `${'['.repeat(5000)}"leak@example.com"${']'.repeat(5000)}` },
  { key: 'bad-6', value: Buffer.concat([Buffer.from([0, 0, 0x7f, 0, 0]), framed.subarray(5)]) },
];
export const LEFT_OUT = 6;

const VALUES =
  String.raw`null true false 0 -0 1 1.0 1.50 -12.5 42 "42" "4.2e1" "42abc" "" "abc" "ABC" "a%c" "a_c" "É" "é"
  "\u00e9" "😀" "\uffff" "it's;" "true" 9007199254740992 9007199254740993 9223372036854775807 9223372036854775808 1e400
  0.30000000000000004 1e-7 1e17 [] [1,2] ["abc",null] {"a":"\u00e9"} "2026-03-01T09:30:00Z" "2026-03-01T10:30:00.5+01:00"
  "2026-02-30T00:00:00Z" "2026-03-01" "a\u0000c"`.split(/\s+/);

export const toFilter = (framed: Buffer): Message[] => [
  ...VALUES.map((v, n) => ({
    key: `${n}`,
    value: `{ "v": ${v}, "w": ${VALUES[(n * 7) % VALUES.length]} }`,
    headers: { h: v },
  })),
  { key: int64(-7n), value: '{"items":[{"sku":"A","qty":1},{"sku":"B","qty":"5"},{"qty":null}]}' },
  { key: '{"id":7}', value: '{"items":{"x":{"sku":"A","qty":2}},"v":1,"v":2}' },
  { key: 'none', value: '{"items":[],"V":1,"a.b":{"c d":3}}', headers: { h: Buffer.from([0xff, 0]) } },
  { key: 'text', value: 'abc' },
  { key: 'cut', value: '{"v":42' },
  { key: 'string', value: '"42"' },
  { key: 'gone', value: null },
  { value: framed },
];

export const EXPRESSIONS = String.raw`value.v
value
key
headers.h
value.items[].sku
timestamp
value_size
topic
value.v = 42
value.v <> 42
value.v = '42'
value.v > 1
value.v <= 1.5
value.v > 'a'
value.v < '😀'
value.v = 9007199254740993
value.v > 9007199254740992
value.v >= 9223372036854775807
value.v = 1.0
value.v = true
value.v IS TRUE
value.v IS NOT FALSE
NOT value.v
value.v IS NULL
value.v IS NOT 42
value.v = NULL
value.v IN (1, 42)
value.v IN ('abc', 42, NULL)
value.v NOT IN ()
value.v NOT BETWEEN 0 AND 42
value.v = value.w
value.v < value.w
value.v > 0 OR value.w > 0
value.v > 0 AND NOT value.w = 'abc'
value.v LIKE 'a_c'
value.v LIKE 'A\%C' ESCAPE '\'
value.v LIKE '%É%'
value.v LIKE '_'
value.v NOT LIKE '%.%'
value.v LIKE '%u00e9%'
value.v LIKE value.w
value.v = 'it''s;'
coalesce(value."*/'); --", '*/ "\u0022 \''); DROP TABLE t; -- $1 %s')
lower(value.v)
upper(value.v) = 'ABC'
length(value.v)
coalesce(value.missing, value.v, 'none')
value.v > '2026-03-01 09:30'
value.v BETWEEN '2026-03-01T09:30:00Z' AND '2026-03-01T09:30:00.4Z'
value.v[0] = 1
value.v[-1] IS NULL
value.v[] = 'abc'
value.v[] <> 'abc'
value.items[].qty > 1
any(value.items[].sku = 'A' AND value.items[].qty > 1)
value."a.b"."c d" = 3
value = 42
value = 'abc'
value IS NULL
key = 7
key < 0
key.id = 7
headers.h = 42
headers.h = true
headers.h > 1
headers.H IS NULL
offset IN ('1', 2) AND partition <> 0
timestamp >= '${new Date(START_MS + 5000).toISOString()}'
value.at > '2026-03-01 09:30'
value.boss.born`.split('\n');

const withLuhn = (start: string) =>
  Array.from({ length: 10 }, (_, digit) => start + digit).find(
    (number) =>
      [...number].reduce(
        (sum, each, at) => sum + (at % 2 ? +each : [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][+each]!),
        0,
      ) %
        10 ===
      0,
  )!;
const ibanOf = (account: string) =>
  `DE${String(98n - (BigInt(`${account}131400`) % 97n)).padStart(2, '0')}${account}`;
const scattered = (n: number, digits: number) =>
  String(BigInt(n + 3) ** 9n * 7919n * 10n ** 6n + BigInt(n * 37) ** 3n)
    .replace(/0{3,}/, '7')
    .padEnd(digits, '38')
    .slice(0, digits);

/** Personal data of every kind that a job finds, beside its look-alikes. */
export const toDetect = (n: number) => ({
  customer: {
    contact: `person${n}@example.com`,
    phone: `+44 7911 12${1000 + n}`,
    surname: ['Smith', 'Garcia', 'Nowak'][n % 3],
  },
  payment: {
    pan: withLuhn(`${['41', '51'][n % 2]}${scattered(n, 13)}`),
    account: ibanOf(`37040044${scattered(n, 10)}`),
  },
  f1: withLuhn(`${['42', '52'][n % 2]}${scattered(n + 1, 13)}`),
  items: [{ note: n % 5 ? 'leave at the door' : `write to other${n}@example.org today` }],
  clientIp: `81.${100 + n}.69.${n + 1}`,
  ssn: `${101 + n}-45-${6000 + n}`,
  password: `hunter-${n}`,
  seen: { [`visitor${n}@example.net`]: n },
  orderId: `4${scattered(n, 15)}`,
  sender: 'no-reply@example.com',
  version: `1.2.3.${n}`,
  brokerHost: `52.95.110.${n + 1}`,
  hashedMail: scattered(n, 32),
  at: 1_772_357_400_000 + n,
});

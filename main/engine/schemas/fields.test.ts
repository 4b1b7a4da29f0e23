import { expect, test } from 'vitest';
import type { SchemaBundle } from '../registry/types.ts';
import { diffFields, diffText, layOut } from './diff.ts';
import { fieldsOfSchema, taggedOf } from './fields.ts';

const bundle = (
  type: SchemaBundle['type'],
  schema: string | object,
  more: Partial<SchemaBundle> = {},
): SchemaBundle => ({
  type,
  text: typeof schema === 'string' ? schema : JSON.stringify(schema),
  references: [],
  ...more,
});
const record = (name: string, fields: object[]) => ({ type: 'record', name, fields });
const lines = (schema: SchemaBundle, message?: string) =>
  fieldsOfSchema(schema, message).map(({ path, type, nullable, tags }) =>
    [path, type + (nullable ? '?' : ''), ...tags].join(' '),
  );
const PII = { 'confluent:tags': ['PII'] };

test('Avro: unions, lists, maps, logical types, references and both kinds of tags', () => {
  const schema = record('shop.Order', [
    { name: 'buyer', type: ['null', 'people.Person'], default: null },
    { name: 'items', type: { type: 'array', items: record('Item', [{ name: 'sku', type: 'string' }]) } },
    { name: 'spare', type: { type: 'map', values: 'Item' } },
    { name: 'total', type: { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 } },
    { name: 'code', type: ['int', 'string'] },
  ]);
  const person = record('people.Person', [
    { name: 'email', type: 'string', ...PII },
    { name: 'iban', type: 'string' },
  ]);
  const references = [{ name: 'people.Person', text: JSON.stringify(person) }];
  const pathTags = { '**.iban': ['PCI'], 'shop.Order.t*': ['MONEY'], '*.sku.x': ['NEVER'] };
  expect(lines(bundle('avro', schema, { references, pathTags }))).toEqual([
    'buyer Person?',
    'buyer.email string PII',
    'buyer.iban string PCI',
    'items array<Item>',
    'items[].sku string',
    'spare map<Item>',
    'spare[].sku string',
    'total decimal(9,2) MONEY',
    'code int | string',
  ]);
  expect(lines(bundle('avro', '"string"'))).toEqual([' string']);
});

test('Protobuf: the chosen message, imports, and tags in each spelling', () => {
  const text = `syntax = "proto3"; package shop; import "confluent/meta.proto"; import "card.proto";
    import "google/protobuf/timestamp.proto";
    message First { int32 n = 1; }
    message Order {
      string email = 1 [(confluent.field_meta).tags = "PII", (confluent.field_meta).tags = "CONTACT"];
      optional string iban = 2 [(confluent.field_meta) = { tags: ["PCI", "PII"], doc: "Where to refund" }];
      map<string, pay.Card> cards = 3;
      repeated int64 ids = 4;
      google.protobuf.Timestamp placed_at = 5;
    }`;
  const card =
    'syntax = "proto3"; package pay; message Card { option (confluent.message_meta).tags = "PCI"; string pan = 1; }';
  const schema = bundle('protobuf', text, { references: [{ name: 'card.proto', text: card }] });
  expect(lines(schema)).toEqual(['n int32']);
  expect(lines(schema, 'shop.Order')).toEqual([
    'email string CONTACT PII',
    'iban string? PCI PII',
    'cards map<Card> PCI',
    'cards[].pan string',
    'ids array<int64>',
    'placed_at Timestamp?',
  ]);
  expect(() => lines(schema, 'Absent')).toThrow('no message named Absent');
});

test('JSON Schema: references, combinations, and names that need encoding', () => {
  const schema = {
    required: ['id', 'a.b'],
    properties: {
      id: { type: 'integer' },
      'a.b': { type: ['string', 'null'] },
      buyer: { oneOf: [{ type: 'null' }, { $ref: 'person.json' }] },
      items: { type: 'array', items: { $ref: '#/$defs/item' } },
      notes: { type: 'object', additionalProperties: { type: 'string', ...PII } },
    },
    $defs: { item: { allOf: [{ properties: { sku: { enum: ['a'] } }, required: ['sku'] }] } },
  };
  const references = [
    { name: 'person.json', text: JSON.stringify({ properties: { email: { type: 'string', ...PII } } }) },
  ];
  expect(lines(bundle('json-schema', schema, { references, pathTags: { '$.id': ['KEY'] } }))).toEqual([
    'id integer KEY',
    'a%2Eb string?',
    'buyer object?',
    'buyer.email string? PII',
    'items array<object>?',
    'items[].sku string',
    'notes map<string>? PII',
  ]);
});

test.each([
  bundle(
    'avro',
    record('Node', [
      { name: 'email', type: 'string', ...PII },
      { name: 'next', type: ['null', 'Node'] },
    ]),
  ),
  bundle('json-schema', { properties: { email: PII, next: { $ref: '#' } } }),
  bundle(
    'protobuf',
    'syntax = "proto3"; message Node { string email = 1 [(confluent.field_meta).tags = "PII"]; Node next = 2; }',
  ),
])('$type: a type that holds itself ends there, and stands for the tags within', (schema) => {
  expect(taggedOf(fieldsOfSchema(schema))).toEqual([
    { path: 'email', tags: ['PII'] },
    { path: 'next', tags: ['PII'] },
  ]);
});

test('a schema with billions of paths is cut short, and loses no tag', () => {
  let type: object = record('T0', [{ name: 'secret', type: 'string', ...PII }]);
  for (let level = 1; level < 31; level++)
    type = record(`T${level}`, [
      { name: 'a', type },
      { name: 'b', type: `T${level - 1}` },
    ]);
  const fields = fieldsOfSchema(bundle('avro', type));
  expect(fields.length).toBeLessThan(6000);
  expect(taggedOf(fields)).toContainEqual({ path: 'b', tags: ['PII'] });
});

test('a diff names each kind of change, and its text keeps long numbers exact', async () => {
  const before = bundle(
    'avro',
    record('R', [
      { name: 'id', type: 'int' },
      { name: 'note', type: 'string', default: '' },
      { name: 'old', type: 'string' },
    ]),
  );
  const after = bundle(
    'avro',
    record('R', [
      { name: 'id', type: 'long', ...PII },
      { name: 'note', type: ['null', 'string'], default: null },
      { name: 'fresh', type: 'boolean' },
    ]),
  );
  expect(
    diffFields(fieldsOfSchema(before), fieldsOfSchema(after)).map((each) => Object.values(each)),
  ).toEqual([
    ['id', 'type', 'int', 'long'],
    ['id', 'tags', null, 'PII'],
    ['note', 'nullability', 'required', 'optional'],
    ['note', 'default', '""', 'null'],
    ['fresh', 'added', null, 'boolean'],
    ['old', 'removed', 'string', null],
  ]);
  const text = await diffText(layOut('avro', '{"a":[]}'), layOut('avro', '{"a":[],"b":9007199254740993}'));
  expect(text.filter(({ change }) => change !== 'same')).toEqual([
    { change: 'added', text: '  "b": 9007199254740993', from: null, to: 3 },
  ]);
});

import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fixturePath, fixtureText } from '../../../tests/formats/samples.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { schemaPaths } from '../masking/schema-marks.ts';
import { parseAvro } from './avro/schema.ts';
import { loadSchemaFile } from './schema-file.ts';

function folderWith(files: Record<string, string | Buffer>) {
  const dir = scratchDir();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  return (name: string) => join(dir, name);
}

test("finds a .proto file's imports above it, and a message by its short name", () => {
  expect(loadSchemaFile({ schemaFile: fixturePath('shop/order.proto'), message: 'Line' })).toMatchObject({
    message: 'shop.Order.Line',
    messages: ['shop.Ping', 'shop.Order', 'shop.Order.Line'],
    bundle: { references: [{ name: 'shop/customer.proto' }] },
  });
});

test("finds Avro's named types beside the file or in an import root, each after those it needs", () => {
  const path = folderWith({
    'a/page.avsc': Buffer.from('\ufeff{"type":"array","items":"shop.Order"}\r\n', 'utf16le'),
    'a/order.avsc': fixtureText('order.avsc'),
    'a/broken.avsc': '{',
    'b/any-name.avsc': fixtureText('customer.avsc'),
  });
  const schemaFile = path('a/page.avsc');
  expect(() => loadSchemaFile({ schemaFile })).toThrow(
    `${path('a/order.avsc')}, line 5: the type shop.people.Customer is not defined`,
  );
  const { references } = loadSchemaFile({ schemaFile, importRoots: [path('b')] }).bundle;
  expect(references.map(({ name }) => name)).toEqual(['shop.people.Customer', 'shop.Order']);
});

test('an .avsc file may have comments, and its tags still count', () => {
  const text = `/* A "licence"\n */ {"type":"record","name":"A","doc":"http://a/*", // why
    "fields":[{"name":"email","type":"string","confluent:tags":["PII"]}]}`;
  const { bundle } = loadSchemaFile({ schemaFile: folderWith({ 'a.avsc': text })('a.avsc') });
  expect(schemaPaths(bundle, 'value', undefined)).toEqual(['value.email']);
});

test.each(['2', '2.0', '"2"'])('a decimal may have the scale %s', (scale) => {
  const text = `{"type":"bytes","logicalType":"decimal","precision":${scale},"scale":${scale}}`;
  expect(parseAvro({ text, references: [] }).type.logical).toEqual({ is: 'decimal', scale: 2, precision: 2 });
});

test.each(['\r', '\r\n'])('a comment in a .proto file ends at %j', (end) => {
  const path = folderWith({ 'a.proto': ['syntax = "proto3"; // why', 'message M {}'].join(end) });
  expect(loadSchemaFile({ schemaFile: path('a.proto') }).messages).toEqual(['M']);
});

const HEAD = 'syntax = "proto3";\n';

test.each<[Record<string, string>, string]>([
  [{ 'a.avsc': '/*\n*/ {\n"name": oops\n}' }, 'a.avsc, line 3: it is not JSON'],
  [{ 'a.json': '{"type": "object",\noops\n}' }, 'a.json, line 2: it is not JSON'],
  [{ 'a.avsc': '{\n"type": "record",\n"name": oops\n}' }, 'a.avsc, line 3: it is not JSON'],
  [
    { 'a.avsc': '{"type":"record","name":"R","fields":[\n{"name":"n","type":"lnog"}]}' },
    'a.avsc, line 2: the type lnog',
  ],
  [{ 'a.proto': `${HEAD}message M {\n int32 a = ;\n}` }, 'a.proto, line 3: illegal id'],
  [
    { 'a.proto': `${HEAD}import "b.proto";\nmessage M {}`, 'b.proto': `${HEAD}\n\nmesage B {}` },
    'b.proto, line 4',
  ],
  [
    { 'a.proto': `${HEAD}import "b.proto";\nmessage M { B b = 1; }` },
    'a.proto, line 3: the type B is not defined, and the import b.proto was not found',
  ],
  [{ 'a.proto': '' }, 'a.proto: it declares no message'],
  [{ 'a.txt': 'hello' }, 'a.txt is neither'],
])('fault %# names its file and line', (files, message) => {
  expect(() => loadSchemaFile({ schemaFile: folderWith(files)(Object.keys(files)[0]!) })).toThrow(message);
});

test('saves each side apart, keeps what it has when a change is refused, and forgets it with the connection', async () => {
  const { call, refusal } = openLaptop();
  const connect = () => call('clusters.add', { name: 'test', bootstrap: ['127.0.0.1:21000'] });
  await connect();
  const dir = scratchDir();
  cpSync(fixturePath('shop'), join(dir, 'shop'), { recursive: true });
  const schemaFile = join(dir, 'shop/order.proto');
  const topic = 'orders';
  await call('decoding.set', { topic, value: { schemaFile, message: 'Order' } });
  const saved = await call('decoding.set', { topic, key: { columns: ['a', 'b'] } });
  expect(saved).toEqual({
    key: { format: 'csv', columns: ['a', 'b'] },
    value: { format: 'protobuf', schemaFile, message: 'shop.Order' },
  });
  expect(
    (await refusal('decoding.set', { topic, key: {}, value: { schemaFile, message: 'Nope' } })).remedy,
  ).toContain('shop.Ping');
  expect((await refusal('decoding.set', { topic, value: { schemaFile, format: 'avro' } })).code).toBe(
    'bad-input',
  );
  expect(await call('decoding.get', { topic })).toEqual(saved);
  expect((await call('decoding.set', { topic, key: {} })).key).toEqual({});
  await call('clusters.remove', { cluster: 'test' });
  await connect();
  expect(await call('decoding.get', { topic })).toEqual({ key: {}, value: {} });
});

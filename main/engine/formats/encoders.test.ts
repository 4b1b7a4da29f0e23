import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  avro,
  avroRecord,
  decoderWith,
  framed,
  hex,
  ORDER_AVRO,
  ORDER_PROTO,
  proto,
} from '../../../tests/formats/decoding.ts';
import { AVRO_ORDER, PROTO_LINE, PROTO_ORDER, written } from '../../../tests/formats/samples.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { plainEncoder, schemaEncoder, type PlainFormat } from './encoders.ts';

const open = (bundle: SchemaBundle, message?: string) =>
  schemaEncoder(bundle, { side: 'value', origin: 'test', id: 1, message });

test("writes the bytes that Python's libraries write", async () => {
  // JavaScript puts a name such as "1" first.
  const inPythonsOrder = written('avro').toString('hex').replace('026201023104', '023104026201');
  const order = await open(ORDER_AVRO);
  expect(order.encode(AVRO_ORDER)).toEqual(framed(1, inPythonsOrder));
  expect(order.encode(AVRO_ORDER.replace(',"email":null', '').replace('"seal":"/w==",', ''))).toEqual(
    order.encode(AVRO_ORDER),
  );
  expect((await open(ORDER_PROTO, 'Order')).encode(PROTO_ORDER)).toEqual(
    framed(1, '0202', written('protobuf')),
  );
  expect((await open(ORDER_PROTO, 'shop.Order.Line')).encode(PROTO_LINE)).toEqual(
    framed(1, '040200', written('protobufLine')),
  );
  expect((await open(ORDER_PROTO)).encode('{"n":0}')).toEqual(framed(1, '00'));
});

test('whatever decodes is encoded to the same again', async () => {
  const time = (logicalType: string) => ({ type: 'long', logicalType });
  const schemas = [
    ...[
      'long',
      'int',
      'float',
      'double',
      time('timestamp-millis'),
      time('timestamp-nanos'),
      time('time-micros'),
    ].map(avro),
    avro(time('local-timestamp-micros')),
    avro({ type: 'int', logicalType: 'date' }),
    avro({ type: 'fixed', name: 'F', size: 8, logicalType: 'decimal', precision: 19, scale: 4 }),
    avro(['float', 'null', 'double', 'long', 'bytes', 'string']),
    ...['int32', 'uint32', 'sint32', 'int64', 'uint64', 'sint64', 'sfixed64', 'float'].map((type) =>
      proto(`message M { ${type} a = 1; }`),
    ),
  ];
  for (const schema of schemas) {
    const { payload } = decoderWith({ 1: schema });
    const { encode } = await open(schema);
    const head = schema.type === 'avro' ? fc.constant('') : fc.constantFrom('0008', '0009', '000d');
    let decoded = 0;
    await fc.assert(
      fc.property(
        head,
        fc.uint8Array({ minLength: 10, maxLength: 10 }),
        fc.nat(9),
        (head, random, length) => {
          // A varint of any length, or the eight or four bytes of a fixed size.
          const varint = [...random.subarray(0, length).map((byte) => byte | 0x80), random[9]! % 2];
          for (const body of [varint, random.subarray(0, 9), random.subarray(0, 8), random.subarray(0, 4)]) {
            const { text, error } = payload(framed(1, head, Buffer.from(body)));
            if (error) continue;
            decoded++;
            expect(payload(encode(text)).text).toBe(text);
          }
        },
      ),
      { seed: 4, numRuns: 200 },
    );
    expect(decoded).toBeGreaterThan(20);
  }
});

const JSON_ORDER: SchemaBundle = {
  type: 'json-schema',
  text: JSON.stringify({
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    $id: 'https://shop.example/order.json',
    properties: { lines: { items: { $ref: 'line.json' } } },
  }),
  references: [{ name: 'line.json', text: '{"required":["sku"],"properties":{"sku":{"type":"string"}}}' }],
};
const changed = (from: string, to: string) => AVRO_ORDER.replace(from, to);
const EITHER = avro([
  'null',
  avroRecord({ a: 'int' }, 'A'),
  avroRecord({ b: { type: 'array', items: 'int' } }, 'B'),
]);

test.each<[SchemaBundle, string, string]>([
  [ORDER_AVRO, changed('807', '808'), 'value.id must be between'],
  [ORDER_AVRO, changed('"email":null', '"email":7'), 'value.customer.email must be a string.'],
  [ORDER_AVRO, changed('"email"', '"mail"'), 'value.customer.mail is not a field of shop.people.Customer'],
  [ORDER_AVRO, changed('"status":"PAID",', ''), 'value.status is missing'],
  [ORDER_AVRO, changed('PAID', 'paid'), 'value.status must be one of NEW, PAID.'],
  [ORDER_AVRO, changed('-0.005', '0.0051'), 'value.refund must be a number with at most 3 decimals.'],
  [ORDER_AVRO, changed('"2026-03-01"', '"2026-02-30"'), 'value.day must be a date'],
  [ORDER_AVRO, changed('00.005Z', '00.005'), 'value.placed must be a timestamp'],
  [ORDER_AVRO, changed('00.005Z', '00.0051Z'), 'value.placed must be a time with at most 3 decimals.'],
  [ORDER_AVRO, '{', 'The value is not JSON'],
  [EITHER, '{"b":[1,1.5]}', 'value.b[1] must be a whole number.'],
  [ORDER_PROTO, '{"lines":[{"count":-1}]}', 'value.lines[0].count must be between 0 and 4294967295.'],
  [ORDER_PROTO, '{"iban":"x","voucher":1}', 'value.voucher cannot be set together with iban.'],
  [ORDER_PROTO, '{"seal":"not base64!"}', 'value.seal must be bytes in base64.'],
  [JSON_ORDER, '{"lines":[{"sku":1}]}', 'value.lines[0].sku must be string.'],
  [JSON_ORDER, '{"lines":[{}]}', 'value.lines[0].sku is missing.'],
])('refusal %# names the field', async (bundle, text, message) => {
  const { encode } = await open(bundle, bundle === ORDER_PROTO ? 'Order' : undefined);
  expect(() => encode(text)).toThrow(message);
});

test('JSON Schema sends the text as written, and fetches no reference', async () => {
  const text = '{"id":12345678901234567890}';
  expect((await open(JSON_ORDER)).encode(text)).toEqual(framed(1, Buffer.from(text)));
  await expect(open({ ...JSON_ORDER, references: [] })).rejects.toThrow("can't resolve reference line.json");
});

test('a union takes the name of its branch', async () => {
  expect((await open(avro(['int', 'long']))).encode('{"long":1}')).toEqual(framed(1, '02 02'));
});

test.each<[PlainFormat, string, string, string]>([
  ['int32', '-2', 'fffffffe', '2147483648'],
  ['int64', '9223372036854775807', '7fffffffffffffff', '1.5'],
  ['uuid', '0e3f7a52-6c1d-4b8e-9a70-5d2c1f4e8b63', '0e3f7a526c1d4b8e9a705d2c1f4e8b63', '0e3f'],
  ['hex', '0x00 FF', '00ff', 'abc'],
  ['json', '1.0', '312e30', '{'],
  ['xml', '<a/>', '3c612f3e', '<a>'],
  ['msgpack', '{"a":[1,18446744073709551615]}', '81a161 9201 cfffffffffffffffff', '18446744073709551616'],
])('%s', async (format, text, bytes, bad) => {
  const { encode } = await plainEncoder(format, 'key');
  expect(encode(text)).toEqual(hex(bytes));
  expect(() => encode(bad)).toThrow(/key/);
});

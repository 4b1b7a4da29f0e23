import { deflateSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { passingProblem } from '../../../shared/problem.ts';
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
import { lensOf, rawRecord, viewOf } from '../../../tests/support/records.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { schemaAsText } from './protobuf/descriptor.ts';
import type { SidePlan } from './types.ts';

const GUID = '0e3f7a52-6c1d-4b8e-9a70-5d2c1f4e8b63';
const guidBytes = GUID.replaceAll('-', '');
const JSON_SCHEMA: SchemaBundle = { type: 'json-schema', text: '{}', references: [] };
const registry = () => decoderWith({ 1: ORDER_AVRO, 2: ORDER_PROTO, 3: JSON_SCHEMA, [GUID]: ORDER_PROTO });
const withSchema = (bundle: SchemaBundle, body: Buffer | string) =>
  decoderWith({ 1: bundle }).payload(framed(1, body));
const detected = (bytes: Buffer | string, plan?: SidePlan) => decoderWith({}, plan).payload(bytes);

describe("records that Python's libraries wrote", () => {
  test('Avro, with a reference and every logical type', () => {
    const { decode, asked } = registry();
    const { payload, schema } = decode(framed(1, written('avro')));
    expect(payload).toEqual({
      format: 'avro',
      text: AVRO_ORDER,
      bytes: written('avro').length + 5,
      truncated: false,
      schema: { id: 1, name: 'shop.Order' },
    });
    expect(schema).toBe(ORDER_AVRO);
    expect(decode(framed(1, '02')).schema).toBe(ORDER_AVRO);
    expect(asked).toEqual([{ id: 1, topic: 'orders', side: 'value' }]);
  });

  test('Protobuf, by message indexes', () => {
    const { payload } = registry();
    expect(payload(framed(2, '02 02', written('protobuf'))).text).toBe(PROTO_ORDER);
    expect(payload(framed(2, '04 02 00', written('protobufLine')))).toMatchObject({
      text: PROTO_LINE,
      schema: { id: 2, name: 'shop.Order.Line' },
    });
    expect(payload(framed(2, '00')).text).toBe('{"n":0}');
  });

  test('Protobuf whose schema was registered as a descriptor', () => {
    const text = schemaAsText(written('protobufDescriptor').toString('base64'));
    const bytes = Buffer.concat([hex('0202'), written('protobuf')]);
    expect(withSchema({ ...ORDER_PROTO, text }, bytes).text).toBe(PROTO_ORDER);
    expect(schemaAsText(ORDER_PROTO.text)).toBe(ORDER_PROTO.text);
  });

  test("a descriptor keeps Confluent's tags", () => {
    // message M { optional string a = 1 [(confluent.field_meta).tags = "PII"]; }
    const descriptor = hex('2218 0a014d 1213 0a0161 1801 2001 2809 4208 824405 1a03504949');
    expect(schemaAsText(descriptor.toString('base64'))).toContain(
      'optional string a = 1 [(confluent.field_meta) = { tags: ["PII"] }];',
    );
  });

  test('MessagePack', () => {
    expect(detected(written('msgpack'))).toMatchObject({
      format: 'msgpack',
      text: '{"id":18446744073709551615,"low":-9223372036854775808,"7":[null,true,-200,1.5],"__proto__":"/w==","at":"2026-03-01T09:30:00.000000005Z"}',
    });
  });

  test('an Avro container file', () => {
    expect(detected(written('avroContainer')).text).toBe(
      '[{"name":"Ana","email":null},{"name":"Bo","email":"b@o"}]',
    );
  });
});

describe('framing', () => {
  const line = written('protobufLine');
  const named = Buffer.concat([hex('06 0a 04'), Buffer.from('Line'), line]);
  const long = hex('0000000000000002');

  test.each<[string, Buffer, Record<string, Buffer>, object]>([
    ['a GUID prefix', Buffer.concat([hex(`01 ${guidBytes} 040200`), line]), {}, { guid: GUID }],
    ['a GUID header', line, { __value_schema_id: hex(`01 ${guidBytes} 040200`) }, { guid: GUID }],
    ['an id header', line, { __value_schema_id: framed(2, '040200'), __key_schema_id: framed(1) }, { id: 2 }],
    ["Apicurio 3's prefix", framed(2, named), {}, { id: 2 }],
    ["Apicurio 2's prefix", Buffer.concat([hex('00'), long, named]), {}, { globalId: '2' }],
    ["Apicurio's content id", named, { 'apicurio.value.contentId': long }, { contentId: '2' }],
    [
      "Apicurio's global id and class",
      line,
      { 'apicurio.value.globalId': long, 'apicurio.value.msgType': Buffer.from('com.acme.Shop$Order$Line') },
      { globalId: '2' },
    ],
  ])('%s', (_name, bytes, headers, id) => {
    const { payload, asked } = registry();
    expect(payload(bytes, headers).text).toBe(PROTO_LINE);
    expect(asked).toMatchObject([id]);
  });

  test('JSON Schema is compact, with its numbers as written', () => {
    expect(registry().payload(framed(3, Buffer.from('{ "a b": 1.10 }')))).toMatchObject({
      format: 'json-schema',
      text: '{"a b":1.10}',
    });
  });

  test('plain Avro bytes have no length', () => {
    expect(withSchema(avro('bytes'), 'ff').text).toBe('"/w=="');
  });

  const glue = (compression: string, body: Buffer) =>
    Buffer.concat([hex(`03 ${compression} ${guidBytes}`), body]);

  test('Glue and single-object records are explained', () => {
    expect(detected(glue('00', written('avro'))).error).toContain(`version ${GUID} of a schema in AWS Glue`);
    expect(detected(written('avroSingleObject')).error).toContain('.avsc file');
  });

  test('a local schema reads bare and framed records, and asks no registry', () => {
    const { payload, asked } = decoderWith(
      {},
      { format: 'avro', schema: { bundle: ORDER_AVRO, file: 'o.avsc' } },
    );
    const body = written('avro');
    for (const bytes of [body, framed(9, body), written('avroSingleObject'), glue('05', deflateSync(body))])
      expect(payload(bytes)).toMatchObject({ text: AVRO_ORDER, schema: { file: 'o.avsc' } });
    expect(payload(Buffer.concat([hex('c301 0102030405060708'), body])).error).toContain('fingerprint');
    expect(asked).toEqual([]);
  });

  test('a bare record that starts like a prefix is still bare', () => {
    const bundle = avro(avroRecord({ a: 'int', b: 'int', c: 'int', d: 'int', e: 'string' }));
    const plan: SidePlan = { format: 'avro', schema: { bundle, file: 'r.avsc' } };
    expect(detected(hex('00 00 00 00 02 78'), plan).text).toBe('{"a":0,"b":0,"c":0,"d":0,"e":"x"}');
  });

  test('a bare Protobuf record is a guess until its message is chosen', () => {
    const schema = { bundle: ORDER_PROTO, file: 'o.proto' };
    expect(detected(hex('0807'), { format: 'protobuf', schema })).toMatchObject({
      text: '{"n":7}',
      guessed: true,
    });
    const chosen = detected(line, { format: 'protobuf', schema: { ...schema, message: 'shop.Order.Line' } });
    expect([chosen.text, chosen.guessed]).toEqual([PROTO_LINE, undefined]);
  });

  test("forcing hex still gives the schema, for masking's sake", () => {
    expect(decoderWith({ 1: ORDER_AVRO }, { format: 'hex' }).decode(framed(1, '00'))).toMatchObject({
      payload: { format: 'hex' },
      schema: ORDER_AVRO,
    });
  });
});

describe('nothing is dropped in silence', () => {
  test('bytes after an Avro record', () => {
    expect(withSchema(avro('int'), '02 aabb ccdd')).toMatchObject({
      text: '1',
      note: expect.stringContaining('4 bytes'),
    });
  });

  test('Protobuf fields that the schema lacks, or has with another type', () => {
    expect(withSchema(proto('message M { string a = 1; }'), '00 0807 12026869 1a0100 2501000000').text).toBe(
      '{"a":"","@unknown":[{"field":1,"varint":7},{"field":2,"text":"hi"},{"field":3,"hex":"00"},{"field":4,"fixed32":1}]}',
    );
  });

  test('a time that no calendar shows stays a number', () => {
    const schema = avro({ type: 'long', logicalType: 'timestamp-millis' });
    expect(withSchema(schema, 'feffffffffffffffff01').text).toBe('9223372036854775807');
  });

  test('a string that is not UTF-8', () => {
    expect(withSchema(avro('string'), '02e9').note).toContain('not valid UTF-8');
  });
});

test.each([
  [
    'parts of a message merge',
    'message M { M m = 1; int32 a = 2; int32 b = 3; }',
    '0a021001 0a021802',
    '{"m":{"a":1,"b":2},"a":0,"b":0}',
  ],
  [
    'the last of a oneof counts',
    'message M { oneof o { int32 a = 1; int32 b = 2; } }',
    '0801 1002',
    '{"b":2}',
  ],
  ['packed and plain items mix', 'message M { repeated int32 a = 1; }', '0801 0a020203', '{"a":[1,2,3]}'],
  [
    'an unknown enum value is its number',
    'enum E { A = 0; } message M { E e = 1; E f = 2; }',
    '0809',
    '{"e":9,"f":"A"}',
  ],
  [
    'awkward names stay',
    'message M { int32 __proto__ = 1; bool constructor = 2; bool toString = 3; }',
    '0801',
    '{"__proto__":1,"constructor":false,"toString":false}',
  ],
  ['NaN', 'message M { float f = 1; }', '0d0000c07f', '{"f":"NaN"}'],
  [
    'a map that is spelled out',
    'message M { repeated AEntry a = 1; message AEntry { option map_entry = true; string key = 1; int32 value = 2; } }',
    '0a030a016b',
    '{"a":{"k":0}}',
  ],
  [
    "Confluent's decimals and tags",
    'import "confluent/meta.proto"; import "confluent/type/decimal.proto"; message M { confluent.type.Decimal d = 1 [(confluent.field_meta) = {tags: ["PII"]}]; }',
    '0a06 0a0204ce 1802',
    '{"d":12.30}',
  ],
  [
    'options of its own, and an absent import that has only options',
    'import "google/protobuf/descriptor.proto"; import "validate/validate.proto"; extend google.protobuf.FieldOptions { bool pii = 5000; } message M { int32 a = 1 [(pii) = true, (validate.rules).int32.gt = 0]; }',
    '0801',
    '{"a":1}',
  ],
])('Protobuf: %s', (_name, schema, body, json) => {
  expect(withSchema(proto(schema), `00 ${body}`)).toMatchObject({ text: json });
});

test('proto2 leaves out what is unset, and reads groups', () => {
  const schema = proto(
    'message M { optional int32 a = 1; optional group G = 2 { optional int32 b = 3; } }',
    'proto2',
  );
  expect(withSchema(schema, '00 13 1805 14').text).toBe('{"g":{"b":5}}');
});

describe('failures', () => {
  const deepProto = Array.from({ length: 300 }).reduce<Buffer>(
    (inner) => Buffer.concat([Buffer.of(0x0a, (inner.length & 0x7f) | 0x80, inner.length >> 7), inner]),
    Buffer.alloc(0),
  );
  const doubling = Array.from({ length: 60 }).reduce<unknown>(
    (inner, _, level) => avroRecord({ a: inner, b: level === 0 ? 'null' : `R${level - 1}` }, `R${level}`),
    'null',
  );

  test.each<[string, SchemaBundle, Buffer | string, string]>([
    ['a cut record', ORDER_AVRO, written('avro').subarray(0, 30), 'cut short'],
    ['billions of nulls', avro({ type: 'array', items: 'null' }), 'feffffffffffffff7f', 'too much text'],
    ['a schema that doubles at each level', avro(doubling), '', 'too much text'],
    ['a record that holds itself', avro(avroRecord({ next: 'R' })), '', 'nested more than 200'],
    ['a huge string', avro('string'), 'feffffffffffffff7f', 'cut short'],
    ['a negative length', avro('string'), '01', 'negative length'],
    [
      'deep Protobuf',
      proto('message M { M m = 1; }'),
      Buffer.concat([hex('00'), deepProto]),
      'nested more than 200',
    ],
    ['endless groups', proto('message M {}'), `00${'0b'.repeat(100_000)}`, 'nested more than 200'],
    ['indexes of no message', ORDER_PROTO, '02 0a', 'a message that the schema lacks'],
    ['a body that is not JSON', JSON_SCHEMA, '7b', 'not JSON'],
    ['a broken schema', proto('message M { Gone g = 1; }'), '00', 'Gone is not defined'],
  ])('%s gives the reason, the bytes and the schema', (_name, bundle, body, reason) => {
    const bytes = framed(1, body);
    const { payload, schema } = decoderWith({ 1: bundle }).decode(bytes);
    expect(payload).toMatchObject({
      format: 'hex',
      text: bytes.toString('hex'),
      error: expect.stringContaining(reason),
    });
    expect(schema).toBe(bundle);
  });

  test('with no registry, or an unknown id', () => {
    const value = framed(7, written('avro'));
    expect(viewOf({ value }).payload('value').error).toBe(
      'It was written with schema 7. No registry. Add one.',
    );
    expect(registry().payload(value)).toMatchObject({
      error: expect.stringContaining('No such schema'),
      schema: { id: 7 },
    });
  });

  test('random bytes cause few lookups, and do not keep a real id from being found', () => {
    const { payload, asked } = registry();
    for (let index = 0; index < 5000; index++) payload(framed(2 ** 24 + index * 7919, 'aabbccddeeff'));
    expect(payload(framed(1, written('avro'))).format).toBe('avro');
    for (let id = 10; id < 5000; id++) payload(framed(id, 'aabbccddeeff'));
    expect(asked.length).toBeLessThan(200);
  });

  test('a registry that was down is asked again after a few seconds', () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    let calls = 0;
    const { decoder } = lensOf({}, () =>
      ++calls === 1
        ? { ok: false, problem: passingProblem('down', 'It is down.', 'Wait.') }
        : { ok: true, value: avro('int') },
    );
    const read = () => decoder.decode('value', rawRecord({ value: framed(1, '02') })).payload.format;
    expect([read(), read()]).toEqual(['hex', 'hex']);
    vi.advanceTimersByTime(6000);
    expect([read(), calls]).toEqual(['avro', 2]);
  });
});

describe('detection', () => {
  test.each<[Buffer | string, string, string | undefined]>([
    [hex('0000002a'), 'int32', '42'],
    [hex('fffffffe'), 'int32', '-2'],
    [hex('000000000000002a'), 'int64', '42'],
    [hex('0000019ca8bb61c0'), 'int64', '1772357378496'],
    [hex(guidBytes), 'uuid', GUID],
    [hex(`00${guidBytes.slice(2)}`), 'uuid', `00${GUID.slice(2)}`],
    [hex('93 01 02 03'), 'msgpack', '[1,2,3]'],
    ['a,b,c', 'csv', 'a,b,c'],
  ])('%o is guessed to be %s', (bytes, format, text) => {
    expect(detected(bytes)).toMatchObject({ format, text, guessed: true });
  });

  test.each([
    'Hello, world, and all who sail in it',
    'a,b',
    '1,234,567',
    '2026-03-01 09:30:00,123 INFO took 3,5,7',
    '{"a":1,"b":2,"c"',
    'a,b,c\nd,e',
    '<3 you',
    'abcd',
    'sixteen letters!',
  ])('%j is text', (text) => {
    expect(detected(text)).toEqual({ format: 'text', text, bytes: text.length, truncated: false });
  });

  test.each(['deadbeef', '93 01 02 03 04', 'dd ffffffff 01', '91'.repeat(100_000)])('%# is hex', (digits) => {
    expect(detected(hex(digits)).format).toBe('hex');
  });

  test.each<[string, Partial<SidePlan>, unknown]>([
    ['1,"a ""b"", c",\r\n', {}, { c1: '1', c2: 'a "b", c', c3: '' }],
    ['1,5;2,5;007', {}, { c1: '1,5', c2: '2,5', c3: '007' }],
    [
      'a\tb\tc\nd\te\tf',
      {},
      [
        { c1: 'a', c2: 'b', c3: 'c' },
        { c1: 'd', c2: 'e', c3: 'f' },
      ],
    ],
    ['a, b|c|d', { format: 'csv', delimiter: '|', columns: ['x', 'y'] }, { x: 'a, b', y: 'c', c3: 'd' }],
    [
      '<?xml version="1.0"?>\n<o id="&#49;"><l>a &amp; b</l><l><![CDATA[<c>]]></l><constructor n="2">t</constructor></o>',
      {},
      { o: { '@id': '1', l: ['a & b', '<c>'], constructor: { '@n': '2', '#text': 't' } } },
    ],
  ])('%j stays as written, and has fields', (text, plan, fields) => {
    const payload = detected(text, { format: 'auto', ...plan });
    expect([payload.text, JSON.parse(payload.fields!)]).toEqual([text, fields]);
  });

  test.each([
    ['<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><a>&c;</a>', 'never expanded'],
    ['<a>'.repeat(100_000), 'nested more than'],
    ['<a><b></a>', 'not well-formed'],
  ])('hostile XML %# is text, with the reason', (text, reason) => {
    expect(detected(text)).toMatchObject({ format: 'text', note: expect.stringContaining(reason) });
    expect(detected(text, { format: 'xml' }).error).toContain(reason);
  });

  test('a forced format is no guess, and says when it does not fit', () => {
    expect(detected('abcd', { format: 'int32' })).toEqual({
      format: 'int32',
      text: '1633837924',
      bytes: 4,
      truncated: false,
    });
    expect(detected('abc', { format: 'int64' })).toMatchObject({
      text: 'abc',
      error: 'Not an int64: that takes 8 bytes, not 3.',
    });
    expect(detected('abc', { format: 'avro' }).error).toContain('.avsc');
    expect(detected(hex('0807'), { format: 'protobuf' }).text).toBe('{"@unknown":[{"field":1,"varint":7}]}');
  });
});

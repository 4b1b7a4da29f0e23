// Fitting JSON to a schema must not double its work at each level.
import { expect, test } from 'vitest';
import { avroWriter } from '../../main/engine/formats/avro/write.ts';
import { Effort } from '../../main/engine/formats/effort.ts';
import { schemaEncoder } from '../../main/engine/formats/encoders.ts';
import { protobufWriter } from '../../main/engine/formats/protobuf/write.ts';
import { written } from '../../main/engine/formats/writer.ts';
import type { SchemaBundle } from '../../main/engine/registry/types.ts';
import { avro, avroRecord, decoderWith, framed, proto } from '../formats/decoding.ts';

const LEVELS = 60;
const STEPS = 'too many steps';

const jsonSchema = (schema: object): SchemaBundle => ({ ...avro(schema), type: 'json-schema' });
const encode = async (bundle: SchemaBundle, value: unknown) =>
  (await schemaEncoder(bundle, { side: 'value', origin: 'a test' })).encode(JSON.stringify(value));

/** Objects within each other, which count how often a writer looks into them. */
function chain(levels: number, tag: unknown, last = tag) {
  const counted = { reads: 0, value: null as unknown };
  for (let level = 0; level < levels; level++) {
    const next = counted.value;
    counted.value = {
      get next() {
        if (++counted.reads > 1_000_000) throw new Error('It does not end.');
        return next;
      },
      tag: level === 0 ? last : tag,
    };
  }
  return counted;
}

/** Only the last field tells A from B. */
const AMBIGUOUS = avro([
  avroRecord(
    { next: ['null', 'A', avroRecord({ next: ['null', 'A', 'B'], tag: 'string' }, 'B')], tag: 'int' },
    'A',
  ),
  'B',
]);
const writeAvro = (value: unknown) =>
  written((out) => avroWriter(AMBIGUOUS).write(out, value, 'value', new Effort('')));

test('Avro tries a branch that does not fit only once for each object', () => {
  const fitting = chain(LEVELS, 'b');
  const bytes = writeAvro(fitting.value);
  expect(fitting.reads).toBeLessThan(2 * LEVELS ** 2);
  expect(decoderWith({ 1: AMBIGUOUS }).payload(framed(1, bytes)).text).toBe(JSON.stringify(fitting.value));

  const faulty = chain(LEVELS, 'b', true);
  expect(() => writeAvro(faulty.value)).toThrow(`value${'.next'.repeat(LEVELS - 1)}.tag must be`);
  expect(faulty.reads).toBeLessThan(10 * LEVELS);
});

/** An empty object stands for two of the level below. */
function doubling(levels: number, text: string): object {
  const fields =
    levels === 0
      ? [{ name: 'a', type: 'string', default: text }]
      : [
          { name: 'a', type: doubling(levels - 1, text), default: {} },
          { name: 'b', type: `R${levels - 1}`, default: {} },
        ];
  return { type: 'record', name: `R${levels}`, fields };
}

test('Avro defaults that double are refused', async () => {
  expect(await encode(avro(doubling(10, 'a')), {})).toHaveLength(2 * 1024);
  await expect(encode(avro(doubling(40, '')), {})).rejects.toThrow(STEPS);
  await expect(encode(avro(doubling(10, 'a'.repeat(2 ** 20))), {})).rejects.toThrow('larger than 100 MiB');
});

test('Protobuf looks at each object once, and takes 200 levels', async () => {
  const schema = proto('message A { oneof one { A next = 1; A other = 2; } string tag = 3; }');
  const counted = chain(LEVELS, 'b');
  written((out) => protobufWriter(schema, undefined).write(out, counted.value, 'value'));
  expect(counted.reads).toBe(LEVELS);
  await encode(schema, chain(200, 'b').value);
  await expect(encode(schema, chain(201, 'b').value)).rejects.toThrow('nested more than 200 deep');
});

test.each([
  ['draft-07', { $ref: '#' }],
  ['2019-09', { $recursiveRef: '#' }],
  ['2020-12', { $dynamicRef: '#node' }],
])('a JSON Schema of %s whose alternatives double is refused', async ($schema, next) => {
  const node = (type: string) => ({ properties: { next, tag: { type } } });
  const oneOf = [
    { type: 'null' },
    ...['integer', 'string'].map((type) => ({ type: 'object', ...node(type) })),
  ];
  const schema = jsonSchema({ $schema, $dynamicAnchor: 'node', oneOf });
  await encode(schema, chain(12, 'b').value);
  for (const last of ['b', true])
    await expect(encode(schema, chain(LEVELS, 'b', last).value)).rejects.toThrow(STEPS);
});

test('a long record may take as many steps as it has parts', async () => {
  const numbers = Array.from({ length: 200_000 }, (_, at) => at % 10);
  await encode(avro({ type: 'array', items: ['null', 'int'] }), numbers);
  await encode(jsonSchema({ items: { $ref: '#' } }), numbers);
});

test('a long list is checked for repeats without comparing each pair', async () => {
  const unique = jsonSchema({ uniqueItems: true });
  const lines = Array.from({ length: 200_000 }, (_, at) => ({ sku: at, count: 1 }));
  await encode(unique, [...lines, 1, '1', [1], null]);
  await expect(encode(unique, [{ count: 1, sku: 7 }, ...lines])).rejects.toThrow(
    'must not have an item twice',
  );
  await encode(jsonSchema({ uniqueItems: false }), [1, 1]);
});

test.each([
  ['^[\\p{L}\\s]+$', '山田\u3000太郎', '山田-太郎'],
  ['^(?<q>[ab])-\\k<q>$', 'a-a', 'a-b'],
  ['^\\d\\-\\d$', '1-2', '1+2'],
])('the pattern %s means what its author meant', async (pattern, good, bad) => {
  await encode(jsonSchema({ pattern }), good);
  await expect(encode(jsonSchema({ pattern }), bad)).rejects.toThrow('must match pattern');
});

test("a JSON Schema's pattern does not backtrack without end", async () => {
  const text = `${'a'.repeat(100)}!`;
  await expect(encode(jsonSchema({ pattern: '^(a+)+$' }), text)).rejects.toThrow('more than 2 seconds');
  await expect(encode(jsonSchema({ pattern: '^(?!a)' }), text)).rejects.toThrow('must match pattern');
});

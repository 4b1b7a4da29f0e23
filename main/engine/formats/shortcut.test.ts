import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveEscapes } from '../../../shared/payloads/json-text.ts';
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
import { written } from '../../../tests/formats/samples.ts';

const SEEDED = { seed: 20261225, numRuns: 5000 };

const { decoder, payload } = decoderWith({
  1: ORDER_AVRO,
  2: ORDER_PROTO,
  3: { type: 'json-schema', text: '{}', references: [] },
  4: avro(
    avroRecord({
      text: 'string',
      key: { type: 'fixed', name: 'K', size: 16, logicalType: 'uuid' },
      n: 'double',
    }),
  ),
  5: proto('message M { string text = 1; repeated float n = 2; }'),
});

const FRAMED = [
  framed(1, written('avro')),
  framed(2, '0202', written('protobuf')),
  framed(3, Buffer.from('{"caf\\u00e9": ["a\\/b", "plain-word", 1.0]}')),
  framed(4, '14', Buffer.from('rare-word!'), 'a1b2c3d4'.repeat(4), '000000000000f87f'),
  framed(5, '00 0a0a', Buffer.from('rare-word!'), '15cdcccc3d 1807 220200ff'),
];
const OTHERS = [
  ...['avroSingleObject', 'avroContainer', 'msgpack'].map(written),
  ...[
    '0000002a',
    'ffffffffffffff00',
    '7b3f7a526c1d4b8e9a705d2c1f4e8b63',
    'dc0002 0102',
    `0300${'4a8b'.repeat(4)}${'8a'.repeat(9)}`,
  ].map(hex),
  ...['{"a":1}', ' \n<a>b</a>', '\ufeff<a/>', 'a,"b""",c', 'Objection', 'Ärger'].map((text) =>
    Buffer.from(text),
  ),
];

/** A sample with a few of its bytes changed, and perhaps its end cut off. */
const mutated = (samples: Buffer[]) =>
  fc
    .tuple(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 2 }),
      fc.option(fc.nat(40), { freq: 2 }),
      fc.nat(4),
    )
    .map(([sample, changes, length, cut]) => {
      const bytes = Buffer.from(sample);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      return cut === 1 ? bytes.subarray(0, length ?? 16) : bytes;
    });

/** As in a batch: between other bytes. */
const amid = (bytes: Buffer, filler: number) =>
  [Buffer.concat([Buffer.alloc(3, filler), bytes, Buffer.alloc(9, filler)]), 3, 3 + bytes.length] as const;

test('a literal record decodes to nothing but its own bytes', async () => {
  const random = fc
    .constantFrom(1, 4, 8, 16, 30)
    .chain((length) => fc.uint8Array({ minLength: length, maxLength: length }));
  const anyBytes = fc.oneof(
    mutated([...FRAMED, ...OTHERS]),
    random.map((bytes) => Buffer.from(bytes)),
  );
  const seen = new Set<string>();
  await fc.assert(
    fc.property(anyBytes, fc.nat(255), (bytes, filler) => {
      const { format, text, fields, error } = payload(bytes);
      // The net under all decoders should never be needed.
      expect(error ?? '').not.toMatch(/^Cannot decode/);
      if (!decoder.isLiteral('value', ...amid(bytes, filler))) return;
      seen.add(format);
      expect(error).toBeUndefined();
      expect(Buffer.from(text, format === 'hex' ? 'hex' : 'utf8').equals(bytes)).toBe(true);
      for (const row of [JSON.parse(fields ?? '{}')].flat())
        for (const cell of Object.values<string>(row)) expect(text).toContain(cell.replaceAll('"', '""'));
    }),
    SEEDED,
  );
  expect([...seen].sort()).toEqual(['csv', 'hex', 'json', 'text']);
});

test('nothing is literal under a forced format', () => {
  expect(decoderWith({}, { format: 'int32' }).decoder.isLiteral('value', Buffer.from('abcd'), 0, 4)).toBe(
    false,
  );
});

test('a piece that decoding cannot invent is in the bytes', async () => {
  let ruledOut = 0;
  await fc.assert(
    fc.property(
      mutated(FRAMED),
      fc.nat(),
      fc.nat(),
      fc.integer({ min: 1, max: 40 }),
      (bytes, which, from, length) => {
        const { text, format } = payload(bytes);
        const runs = (format === 'text' ? text : resolveEscapes(text))
          .split(/[\s"\\{}[\]:,]+/)
          .filter(Boolean);
        const run = runs[which % runs.length] ?? 'x';
        const piece = run.slice(from % run.length).slice(0, length);
        if (decoder.mayInvent('value', ...amid(bytes, 0), piece)) return;
        ruledOut++;
        expect(bytes.includes(piece), piece).toBe(true);
      },
    ),
    SEEDED,
  );
  expect(ruledOut).toBeGreaterThan(100);
});

test('the usual searches can skip framed records', () => {
  for (const piece of ['ord-10442', 'ana@example.com', '0e3f7a52-6c1d-4b8e-9a70-5d2c1f4e8b63'])
    for (const bytes of FRAMED.slice(0, 2))
      expect(decoder.mayInvent('value', ...amid(bytes, 0), piece)).toBe(false);
});

import * as fc from 'fast-check';
import { createCipheriv } from 'node:crypto';
import { expect, test } from 'vitest';
import { writeBatch } from '../../../../tests/support/batches.ts';
import { CODECS, decompress } from './codecs.ts';
import { crc32cInScratch } from './crc.ts';
import { expandInScratch } from './expand-in-scratch.ts';
import { checksums } from './native.ts';
import { findAll, scratch } from './scratch.ts';

const NOISE = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(400_000));

function inScratch(bytes: Uint8Array, at = 0): Buffer {
  scratch.stored.set(bytes, at);
  return scratch.stored.subarray(at, at + bytes.length);
}

test("the checksum is the library's, at any length and alignment", async () => {
  const property = fc.property(fc.integer({ min: 40_000, max: 300_000 }), fc.nat(40), (length, at) => {
    const bytes = NOISE.subarray(at, at + length);
    const copy = inScratch(bytes, at);
    expect(crc32cInScratch(copy)).toBe(checksums().crc32c(bytes));
    expect(copy.equals(bytes)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('finds the places that indexOf finds, and none in what lies past the end', async () => {
  const bytes = (maxLength: number) =>
    fc.uint8Array({ min: 1, max: 2, minLength: 1, maxLength, size: 'max' }).map((each) => Buffer.from(each));
  const property = fc.property(bytes(100), bytes(7), fc.nat(100), (all, needle, length) => {
    const haystack = inScratch(all).subarray(0, length);
    const expected = [];
    for (let at = 0; (at = haystack.indexOf(needle, at)) >= 0; at++) expected.push(at);
    const found: number[] = [];
    findAll(haystack, needle, (at) => (found.push(at), at + 1));
    expect(found).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each(CODECS)('expands %s as the library does, with repeats of every period', async (codec) => {
  const run = fc.tuple(
    fc.nat(1000),
    fc.integer({ min: 1, max: 70 }),
    fc.oneof(fc.nat(100), fc.nat(90_000)),
    fc.boolean(),
  );
  const property = fc.property(fc.array(run, { maxLength: 8 }), (runs) => {
    const value = Buffer.concat(
      runs.map(([at, period, length, repeats]) =>
        repeats ? Buffer.alloc(length, NOISE.subarray(at, at + period)) : NOISE.subarray(at, at + length),
      ),
    );
    const batch = writeBatch([{ key: null, value, headers: [] }], { codec });
    expect(expandInScratch(batch)?.equals(decompress(batch.codecId, batch.bytes.subarray(61)))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: codec === 'lz4' ? 300 : 30 });
});

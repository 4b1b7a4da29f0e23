import { gzipSync, zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { CODECS, decompress } from './codecs.ts';
import { lz4, snappy } from './native.ts';

const PLAIN = Buffer.from('{"order":"ord-1042","status":"paid"}'.repeat(10_000));

describe.each([
  ['gzip', gzipSync(PLAIN)],
  ['snappy', snappy().compressSync(PLAIN)],
  ['lz4', lz4().compressFrameSync(PLAIN)],
  ['zstd', zstdCompressSync(PLAIN)],
] as const)('%s', (codec, packed) => {
  const id = CODECS.indexOf(codec);

  test('expands up to the limit and no further', () => {
    expect(decompress(id, packed, PLAIN.length).equals(PLAIN)).toBe(true);
    expect(() => decompress(id, packed, PLAIN.length - 1)).toThrow('it expands to more than');
  });

  test('names itself when the bytes are not its own', () => {
    expect(() => decompress(id, Buffer.from('\x05not compressed'))).toThrow(`${codec} could not expand it`);
  });

  if (codec === 'snappy') return;
  test('reads every frame of a writer that flushed', () => {
    expect(decompress(id, Buffer.concat([packed, packed])).equals(Buffer.concat([PLAIN, PLAIN]))).toBe(true);
  });
});

test('refuses a codec that Kafka does not define', () => {
  expect(() => decompress(5, PLAIN)).toThrow('unknown compression codec (5)');
});

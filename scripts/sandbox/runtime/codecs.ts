import kafkajs from 'kafkajs';
import { compressFrameSync, decompressFrameSync } from 'lz4-napi';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { compressSync, uncompressSync } from 'snappy';

const { CompressionCodecs, CompressionTypes } = kafkajs;

const codec =
  (compress: (bytes: Buffer) => Buffer, decompress: (bytes: Buffer) => Buffer | string) => () => ({
    compress: async ({ buffer }: { buffer: Buffer }) => compress(buffer),
    decompress: async (bytes: Buffer) => decompress(bytes),
  });

/** Java clients split snappy into blocks behind this header, and the shop may be sent records by one. */
const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

function unsnappy(bytes: Buffer) {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return uncompressSync(bytes);
  const blocks: Buffer[] = [];
  for (let start = XERIAL_HEADER_BYTES; start < bytes.length;) {
    const end = start + 4 + bytes.readUInt32BE(start);
    blocks.push(uncompressSync(bytes.subarray(start + 4, end)) as Buffer);
    start = end;
  }
  return Buffer.concat(blocks);
}

export function registerCodecs() {
  CompressionCodecs[CompressionTypes.Snappy] = codec(compressSync, unsnappy);
  CompressionCodecs[CompressionTypes.LZ4] = codec(compressFrameSync, decompressFrameSync);
  CompressionCodecs[CompressionTypes.ZSTD] = codec(zstdCompressSync, zstdDecompressSync);
}

// Writes record batches as the protocol's documentation describes them, for tests that need many and no broker.
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { splitBatches, type Batch } from '../../main/engine/kafka/records/batches.ts';
import { CODECS } from '../../main/engine/kafka/records/codecs.ts';
import { checksums, lz4, snappy } from '../../main/engine/kafka/records/native.ts';

export interface Written {
  key: Buffer | null;
  value: Buffer | null;
  headers: [Buffer, Buffer | null][];
}

export function varint(number: number): Buffer {
  const bytes = [];
  let rest = number < 0 ? -2 * number - 1 : 2 * number;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push((rest % 128) | 128);
  return Buffer.from([...bytes, rest]);
}

export const sized = (bytes: Buffer | null) =>
  bytes ? Buffer.concat([varint(bytes.length), bytes]) : varint(-1);

const COMPRESS = {
  none: (bytes: Buffer) => bytes,
  gzip: gzipSync,
  snappy: (bytes: Buffer) => snappy().compressSync(bytes),
  lz4: (bytes: Buffer) => lz4().compressFrameSync(bytes),
  zstd: zstdCompressSync,
};

interface BatchOptions {
  codec?: (typeof CODECS)[number];
  firstOffset?: number;
  /** More than 1 leaves the gaps of a compacted log. */
  offsetStep?: number;
  /** Changes the stored records before the checksum is taken. */
  spoil?: (stored: Buffer) => Buffer;
}

export function writeBatch(
  records: Written[],
  { codec = 'none', firstOffset = 0, offsetStep = 1, spoil }: BatchOptions = {},
): Batch {
  const body = records.map(({ key, value, headers }, index) =>
    sized(
      Buffer.concat([
        Buffer.of(0),
        varint(index * 46 - 92),
        varint(index * offsetStep),
        sized(key),
        sized(value),
        varint(headers.length),
        ...headers.flat().map(sized),
      ]),
    ),
  );
  const stored = COMPRESS[codec](Buffer.concat(body));
  const bytes = Buffer.concat([Buffer.alloc(61), spoil?.(stored) ?? stored]);
  bytes.writeBigInt64BE(BigInt(firstOffset), 0);
  bytes.writeInt32BE(bytes.length - 12, 8);
  bytes.writeInt8(2, 16);
  bytes.writeInt16BE(CODECS.indexOf(codec), 21);
  bytes.writeInt32BE((records.length - 1) * offsetStep, 23);
  bytes.writeBigInt64BE(1_700_000_000_000n, 27);
  bytes.writeBigInt64BE(-1n, 43);
  bytes.writeInt32BE(records.length, 57);
  bytes.writeUInt32BE(checksums().crc32c(bytes.subarray(21)), 17);
  return splitBatches(bytes)[0]!;
}

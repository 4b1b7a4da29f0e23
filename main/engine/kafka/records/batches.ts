/** How the transaction that wrote a record ended. */
export type Outcome = 'committed' | 'aborted' | 'open';

/** What a batch's header says. Its records are neither expanded nor parsed yet. */
export interface Batch {
  /** The message format: 2 since Kafka 0.11. */
  magic: number;
  /** Formats 0 and 1 state only the last offset, so there this is the same. */
  firstOffset: bigint;
  /** Compaction keeps this, even when it removes that record. */
  lastOffset: bigint;
  /** -1 for none. */
  maxTimestampMs: bigint;
  /** What the records of format 2 count their times from. */
  baseTimestampMs: bigint;
  codecId: number;
  logAppendTime: boolean;
  control: boolean;
  /** -1 for none. */
  producerId: bigint;
  /** Null outside a transaction. `open` until the reader learns how it ended. */
  transaction: Outcome | null;
  /** The whole batch, header included. */
  bytes: Buffer;
}

/** Where each field of a format 2 header starts. The older formats share the first two and the magic byte. */
export const At = {
  LENGTH: 8,
  MAGIC: 16,
  CRC: 17,
  ATTRIBUTES: 21,
  LAST_OFFSET_DELTA: 23,
  BASE_TIMESTAMP: 27,
  MAX_TIMESTAMP: 35,
  PRODUCER_ID: 43,
  RECORD_COUNT: 57,
  RECORDS: 61,
} as const;

export const Attribute = { CODEC: 0x07, LOG_APPEND_TIME: 0x08, TRANSACTIONAL: 0x10, CONTROL: 0x20 } as const;

const FRAME_BYTES = 12;
const SMALLEST_ENTRY_BYTES = 26;

function readHeader(bytes: Buffer): Batch {
  const offset = bytes.readBigInt64BE(0);
  const magic = bytes.readInt8(At.MAGIC);
  if (magic !== 2 || bytes.length < At.RECORDS) {
    const attributes = bytes.readInt8(At.MAGIC + 1);
    return {
      magic,
      firstOffset: offset,
      lastOffset: offset,
      maxTimestampMs: magic === 1 ? bytes.readBigInt64BE(At.MAGIC + 2) : -1n,
      baseTimestampMs: -1n,
      codecId: attributes & Attribute.CODEC,
      logAppendTime: magic === 1 && (attributes & Attribute.LOG_APPEND_TIME) !== 0,
      control: false,
      producerId: -1n,
      transaction: null,
      bytes,
    };
  }
  const attributes = bytes.readInt16BE(At.ATTRIBUTES);
  return {
    magic,
    firstOffset: offset,
    lastOffset: offset + BigInt(Math.max(0, bytes.readInt32BE(At.LAST_OFFSET_DELTA))),
    maxTimestampMs: bytes.readBigInt64BE(At.MAX_TIMESTAMP),
    baseTimestampMs: bytes.readBigInt64BE(At.BASE_TIMESTAMP),
    codecId: attributes & Attribute.CODEC,
    logAppendTime: (attributes & Attribute.LOG_APPEND_TIME) !== 0,
    control: (attributes & Attribute.CONTROL) !== 0,
    producerId: bytes.readBigInt64BE(At.PRODUCER_ID),
    transaction: attributes & Attribute.TRANSACTIONAL ? 'open' : null,
    bytes,
  };
}

/** The whole batches in a Fetch answer. The broker cuts the last one off at the size asked for. */
export function splitBatches(bytes: Buffer): Batch[] {
  const batches: Batch[] = [];
  for (let at = 0; at + FRAME_BYTES <= bytes.length;) {
    const size = FRAME_BYTES + bytes.readInt32BE(at + At.LENGTH);
    if (size < SMALLEST_ENTRY_BYTES || at + size > bytes.length) break;
    batches.push(readHeader(bytes.subarray(at, at + size)));
    at += size;
  }
  return batches;
}

import { sumOf } from '../../../../shared/lists.ts';
import { At, splitBatches, type Batch, type Outcome } from './batches.ts';
import { ByteReader } from './bytes.ts';
import { decompress } from './codecs.ts';
import { checksums } from './native.ts';

export interface RawHeader {
  key: Buffer;
  value: Buffer | null;
}

/** Its buffers are views of the whole batch or Fetch answer: copy what you keep for long. */
export interface RawRecord {
  partition: number;
  offset: bigint;
  /** -1 for none. */
  timestampMs: bigint;
  logAppendTime: boolean;
  key: Buffer | null;
  value: Buffer | null;
  headers: RawHeader[];
  /** -1 for none. */
  producerId: bigint;
  transaction: Outcome | null;
}

export interface Unreadable {
  firstOffset: bigint;
  lastOffset: bigint;
  reason: string;
}

const LEGACY_CRC_AT = 12;
/** Empty records and headers compress to nothing, and each takes hundreds of bytes once it is parsed. */
const MAX_PARTS = 1_000_000;
const TOO_MANY_PARTS = 'it holds more than a million records and headers';

function assertIntact({ magic, bytes }: Batch): void {
  if (magic < 0 || magic > 2) throw new Error(`it has an unknown message format (${magic})`);
  const intact =
    magic === 2
      ? bytes.length >= At.RECORDS &&
        checksums().crc32c(bytes.subarray(At.ATTRIBUTES)) === bytes.readUInt32BE(At.CRC)
      : checksums().crc32(bytes.subarray(At.MAGIC)) === bytes.readUInt32BE(LEGACY_CRC_AT);
  if (!intact) throw new Error('its checksum does not match its bytes');
}

function legacyRecord({ magic, bytes, ...batch }: Batch, partition: number): RawRecord {
  const reader = new ByteReader(bytes, At.MAGIC + (magic === 1 ? 10 : 2));
  return {
    partition,
    offset: batch.lastOffset,
    timestampMs: batch.maxTimestampMs,
    logAppendTime: batch.logAppendTime,
    key: reader.nullable(reader.int32()),
    value: reader.nullable(reader.int32()),
    headers: [],
    producerId: -1n,
    transaction: null,
  };
}

/** The checked and expanded bytes that hold a batch's records. Every key and value is one run of them. */
function expandBatch(batch: Batch): Buffer {
  assertIntact(batch);
  const { magic, codecId, bytes } = batch;
  if (magic === 2)
    return bytes.length === At.RECORDS ? Buffer.alloc(0) : decompress(codecId, bytes.subarray(At.RECORDS));
  // In the old formats, a compressed batch is one record whose value holds the others.
  return codecId === 0 ? bytes : decompress(codecId, legacyRecord(batch, 0).value ?? Buffer.alloc(0));
}

function parseLegacy(batch: Batch, body: Buffer, partition: number): RawRecord[] {
  const inner = splitBatches(body);
  if (sumOf(inner, ({ bytes }) => bytes.length) !== body.length)
    throw new Error('a record in it is cut short');
  if (inner.some(({ magic, codecId }) => magic !== batch.magic || codecId !== 0))
    throw new Error('it holds another batch');
  // Format 1 numbers the inner records from 0, and gives the wrapper the last one's real offset.
  const base = batch.magic === 1 ? batch.lastOffset - (inner.at(-1)?.lastOffset ?? 0n) : 0n;
  const stamped = batch.logAppendTime && { timestampMs: batch.maxTimestampMs, logAppendTime: true };
  return inner.map((each) => ({
    ...legacyRecord(each, partition),
    offset: base + each.lastOffset,
    ...stamped,
  }));
}

/** The record of a format 2 batch that the reader stands at. */
export function parseRecord(reader: ByteReader, batch: Batch, partition: number): RawRecord {
  const { firstOffset, baseTimestampMs, logAppendTime, producerId, transaction } = batch;
  const end = reader.varint() + reader.at;
  reader.skip(1);
  const createdMs = BigInt.asIntN(64, baseTimestampMs + reader.varlong());
  const offset = firstOffset + BigInt(reader.varint());
  const key = reader.nullable(reader.varint());
  const value = reader.nullable(reader.varint());
  const headers: RawHeader[] = [];
  const count = reader.varint();
  if (count > MAX_PARTS) throw new Error(TOO_MANY_PARTS);
  while (headers.length < count)
    headers.push({ key: reader.slice(reader.varint()), value: reader.nullable(reader.varint()) });
  if (reader.at !== end) throw new Error('a record in it is not as long as it says');
  const timestampMs = logAppendTime ? batch.maxTimestampMs : createdMs;
  return { partition, offset, timestampMs, logAppendTime, key, value, headers, producerId, transaction };
}

/** The records in what `expandBatch` gave. */
function parseRecords(batch: Batch, body: Buffer, partition: number): RawRecord[] {
  if (batch.magic < 2) return parseLegacy(batch, body, partition);
  const reader = new ByteReader(body);
  const records: RawRecord[] = [];
  const count = batch.bytes.readInt32BE(At.RECORD_COUNT);
  for (let parts = count; records.length < count;) {
    const record = parseRecord(reader, batch, partition);
    if ((parts += record.headers.length) > MAX_PARTS) throw new Error(TOO_MANY_PARTS);
    records.push(record);
  }
  if (reader.remaining > 0) throw new Error('it holds more records than it says');
  return records;
}

export type Decoded = { records: RawRecord[]; bytes: number } | { unreadable: Unreadable };

/** A batch's records and the size they expanded to, or why it cannot be read. Never throws. */
export function decodeBatch(batch: Batch, partition: number): Decoded {
  try {
    const body = expandBatch(batch);
    return { records: parseRecords(batch, body, partition), bytes: body.length };
  } catch (error) {
    const { firstOffset, lastOffset } = batch;
    return { unreadable: { firstOffset, lastOffset, reason: (error as Error).message } };
  }
}

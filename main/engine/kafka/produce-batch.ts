// kafkajs takes headers as an object, which loses their order and binary names, so batches are written here.
import { gzipSync } from 'node:zlib';
import { At } from './records/batches.ts';
import { checksums } from './records/native.ts';
import type { RawRecord } from './records/records.ts';

export type Content = Pick<RawRecord, 'key' | 'value' | 'headers'>;

export interface Batch {
  count: number;
  /** Null for the moment that it is sent. */
  timestamps: { baseMs: bigint; maxMs: bigint } | null;
  gzipped: boolean;
  records: Buffer;
}

/** With these, a broker knows a batch that is sent twice. */
export interface Sequence {
  producerId: bigint;
  producerEpoch: number;
  first: number;
  transactionalId?: string;
}

const EPOCH_AT = At.PRODUCER_ID + 8;
const SEQUENCE_AT = EPOCH_AT + 2;
const GZIP = 1;
const TRANSACTIONAL = 0x10;

/** Text is written as UTF-8. */
type Bytes = Buffer | string | null;

function varlong(value: bigint): Buffer {
  const signed = BigInt.asIntN(64, value);
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, (signed << 1n) ^ (signed >> 63n));
  for (; rest > 0x7fn; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(rest)]);
}

const NO_DELTA = varlong(0n);
const zigzag = (value: number) => ((value << 1) ^ (value >> 31)) >>> 0;
const varintBytes = (value: number) => Math.ceil((32 - Math.clz32(zigzag(value) | 1)) / 7);
const lengthOf = (bytes: Bytes) => (bytes === null ? -1 : Buffer.byteLength(bytes));
const sizedBytes = (length: number) => varintBytes(length) + Math.max(length, 0);

/** Either all of its records have a timestamp, or none has. */
export class BatchBuilder {
  #buffer = Buffer.allocUnsafe(1024);
  #end = 0;
  #count = 0;
  #timestamps: Batch['timestamps'] = null;

  /** False if it would grow past the limit. The first record is always taken. */
  add(
    { key, value, headers }: { key: Bytes; value: Bytes; headers: Content['headers'] },
    timestampMs: bigint | null,
    maxBytes: number,
  ): boolean {
    const { baseMs, maxMs } = this.#timestamps ?? { baseMs: timestampMs ?? 0n, maxMs: timestampMs ?? 0n };
    const delta = timestampMs === null ? NO_DELTA : varlong(timestampMs - baseMs);
    const [keyLength, valueLength] = [lengthOf(key), lengthOf(value)];
    let size = 1 + delta.length + varintBytes(this.#count) + varintBytes(headers.length);
    size += sizedBytes(keyLength) + sizedBytes(valueLength);
    for (const header of headers)
      size += sizedBytes(lengthOf(header.key)) + sizedBytes(lengthOf(header.value));
    if (this.#count > 0 && this.bytes + sizedBytes(size) > maxBytes) return false;

    this.#reserve(sizedBytes(size));
    this.#varint(size);
    this.#varint(0); // No attributes.
    for (const byte of delta) this.#buffer[this.#end++] = byte;
    this.#varint(this.#count++);
    this.#sized(key, keyLength);
    this.#sized(value, valueLength);
    this.#varint(headers.length);
    for (const header of headers) {
      this.#sized(header.key);
      this.#sized(header.value);
    }
    if (timestampMs !== null) this.#timestamps = { baseMs, maxMs: timestampMs > maxMs ? timestampMs : maxMs };
    return true;
  }

  get bytes(): number {
    return At.RECORDS + this.#end;
  }

  /** A record that fitted its topic only because its producer compressed it is compressed again. */
  build(maxBytes: number): Batch {
    const records = this.#buffer.subarray(0, this.#end);
    const gzipped = this.bytes > maxBytes;
    return {
      count: this.#count,
      timestamps: this.#timestamps,
      gzipped,
      records: gzipped ? gzipSync(records) : records,
    };
  }

  #reserve(bytes: number): void {
    if (this.#end + bytes <= this.#buffer.length) return;
    const grown = Buffer.allocUnsafe(Math.max(this.#end + bytes, this.#buffer.length * 4));
    this.#buffer.copy(grown, 0, 0, this.#end);
    this.#buffer = grown;
  }

  #varint(value: number): void {
    let rest = zigzag(value);
    for (; rest > 0x7f; rest >>>= 7) this.#buffer[this.#end++] = (rest & 0x7f) | 0x80;
    this.#buffer[this.#end++] = rest;
  }

  #sized(bytes: Bytes, length = lengthOf(bytes)): void {
    this.#varint(length);
    if (typeof bytes === 'string') this.#buffer.write(bytes, this.#end);
    else if (bytes) this.#buffer.set(bytes, this.#end);
    this.#end += Math.max(length, 0);
  }
}

export const bytesOf = ({ records }: Batch): number => At.RECORDS + records.length;

export function sealBatch(batch: Batch, sequence: Sequence | null, nowMs: number): Buffer {
  const { baseMs, maxMs } = batch.timestamps ?? { baseMs: BigInt(nowMs), maxMs: BigInt(nowMs) };
  const bytes = Buffer.concat([Buffer.alloc(At.RECORDS), batch.records]);
  bytes.writeInt32BE(bytes.length - At.LENGTH - 4, At.LENGTH);
  bytes.writeInt32BE(-1, At.LENGTH + 4); // The leader's epoch, which the broker fills in.
  bytes.writeInt8(2, At.MAGIC);
  bytes.writeInt16BE(
    (batch.gzipped ? GZIP : 0) | (sequence?.transactionalId ? TRANSACTIONAL : 0),
    At.ATTRIBUTES,
  );
  bytes.writeInt32BE(batch.count - 1, At.LAST_OFFSET_DELTA);
  bytes.writeBigInt64BE(baseMs, At.BASE_TIMESTAMP);
  bytes.writeBigInt64BE(maxMs, At.MAX_TIMESTAMP);
  bytes.writeBigInt64BE(sequence?.producerId ?? -1n, At.PRODUCER_ID);
  bytes.writeInt16BE(sequence?.producerEpoch ?? -1, EPOCH_AT);
  bytes.writeInt32BE(sequence?.first ?? -1, SEQUENCE_AT);
  bytes.writeInt32BE(batch.count, At.RECORD_COUNT);
  bytes.writeUInt32BE(checksums().crc32c(bytes.subarray(At.ATTRIBUTES)), At.CRC);
  return bytes;
}

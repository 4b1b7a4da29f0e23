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

function varlong(value: bigint): Buffer {
  const signed = BigInt.asIntN(64, value);
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, (signed << 1n) ^ (signed >> 63n));
  for (; rest > 0x7fn; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(rest)]);
}

/** Lengths and counts are mostly small, and each record has several. */
const SMALL_VARINTS = Array.from({ length: 4096 }, (_, value) => varlong(BigInt(value)));
const varint = (value: number): Buffer => SMALL_VARINTS[value] ?? varlong(BigInt(value));

const sized = (bytes: Buffer | null) => (bytes === null ? [varint(-1)] : [varint(bytes.length), bytes]);

/** Either all of its records have a timestamp, or none has. */
export class BatchBuilder {
  readonly #records: Buffer[] = [];
  #timestamps: Batch['timestamps'] = null;
  #bytes: number = At.RECORDS;

  /** False if it would grow past the limit. The first record is always taken. */
  add({ key, value, headers }: Content, timestampMs: bigint | null, maxBytes: number): boolean {
    const { baseMs, maxMs } = this.#timestamps ?? { baseMs: timestampMs ?? 0n, maxMs: timestampMs ?? 0n };
    const parts = [
      varint(0), // No attributes.
      timestampMs === null ? varint(0) : varlong(timestampMs - baseMs),
      varint(this.#records.length),
      ...sized(key),
      ...sized(value),
      varint(headers.length),
      ...headers.flatMap((header) => [...sized(header.key), ...sized(header.value)]),
    ];
    const record = Buffer.concat([varint(parts.reduce((sum, part) => sum + part.length, 0)), ...parts]);
    if (this.#records.length > 0 && this.#bytes + record.length > maxBytes) return false;
    this.#records.push(record);
    this.#bytes += record.length;
    if (timestampMs !== null) this.#timestamps = { baseMs, maxMs: timestampMs > maxMs ? timestampMs : maxMs };
    return true;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** A record that fitted its topic only because its producer compressed it is compressed again. */
  build(maxBytes: number): Batch {
    const records = Buffer.concat(this.#records);
    const gzipped = this.#bytes > maxBytes;
    return {
      count: this.#records.length,
      timestamps: this.#timestamps,
      gzipped,
      records: gzipped ? gzipSync(records) : records,
    };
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

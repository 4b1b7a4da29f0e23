import { createAPI } from '@kafka-codecs/apis/definitions.js';
import { Writer } from '@kafka-codecs/protocol/writer.js';
import { problem, type Problem } from '../../../../shared/problem.ts';
import { defineRequest } from '../bridge.ts';
import type { KafkaClient } from '../client.ts';
import { ErrorCode, kafkaProblem } from '../codes.ts';
import { splitBatches, type Batch } from './batches.ts';
import { ByteReader } from './bytes.ts';
import { settleCommitted, type AbortedTransaction } from './transactions.ts';

export interface FetchRequest {
  topic: string;
  /** Only the first that has records is sure to get a batch that is larger than the limits. */
  partitions: { partition: number; offset: bigint }[];
  /** Stop at the first open transaction, and learn which ones were aborted. */
  committed: boolean;
  maxWaitMs: number;
  partitionBytes: number;
}

export interface FetchedPartition {
  partition: number;
  errorCode: number;
  highWatermark: bigint;
  /** Where the first open transaction starts, or else the high watermark. */
  stableEnd: bigint;
  batches: Batch[];
}

interface FetchResponse {
  errorCode: number;
  partitions: (FetchedPartition & { aborted: AbortedTransaction[] })[];
}

const FETCH_KEY = 1;
const MAX_ANSWER_BYTES = 8 * 1024 * 1024;
export const PARTITION_BYTES = 1024 * 1024;

function encode(version: number, request: FetchRequest): Writer {
  const writer = Writer.create().appendInt32(-1).appendInt32(request.maxWaitMs).appendInt32(1);
  writer.appendInt32(MAX_ANSWER_BYTES).appendInt8(request.committed ? 1 : 0);
  // No fetch session, so that a reader takes none of the broker's slots for them.
  if (version >= 7) writer.appendInt32(0).appendInt32(-1);
  writer.appendInt32(1).appendString(request.topic, false).appendInt32(request.partitions.length);
  for (const { partition, offset } of request.partitions) {
    writer.appendInt32(partition);
    if (version >= 9) writer.appendInt32(-1);
    writer.appendInt64(offset);
    if (version >= 5) writer.appendInt64(-1n);
    writer.appendInt32(request.partitionBytes);
  }
  return version >= 7 ? writer.appendInt32(0) : writer;
}

function decode(version: number, bytes: Buffer): FetchResponse {
  const reader = new ByteReader(bytes, 4);
  const errorCode = version >= 7 ? reader.int16() : 0;
  if (version >= 7) reader.skip(4);
  const readPartition = () => {
    const head = {
      partition: reader.int32(),
      errorCode: reader.int16(),
      highWatermark: reader.int64(),
      stableEnd: reader.int64(),
    };
    if (head.stableEnd < 0n) head.stableEnd = head.highWatermark;
    if (version >= 5) reader.skip(8);
    const aborted = reader.array(() => ({ producerId: reader.int64(), firstOffset: reader.int64() }));
    return { ...head, aborted, batches: splitBatches(reader.nullable(reader.int32()) ?? Buffer.alloc(0)) };
  };
  const topics = reader.array(() => {
    reader.skip(reader.int16());
    return reader.array(readPartition);
  });
  return { errorCode, partitions: topics.flat() };
}

/** The library's own Fetch codecs parse every record at once, and give up on the whole answer over one. */
const codec = (version: number) =>
  createAPI<[FetchRequest], FetchResponse>(
    FETCH_KEY,
    version,
    (request: FetchRequest) => encode(version, request),
    (_correlationId, _apiKey, _apiVersion, reader) => decode(version, reader.buffer.buffer),
    false,
    false,
  );

// 10 is the first version that may carry zstd, and the last that only a leader answers.
const Fetch = defineRequest('Fetch', 'reads', codec(10), codec(4));

/** One Fetch. A broker that is throttling this client answers with no partitions at all. */
export async function fetchBatches(
  client: KafkaClient,
  leader: number,
  request: FetchRequest,
): Promise<FetchedPartition[]> {
  const { errorCode, partitions } = await client.send(leader, Fetch, request);
  if (errorCode !== ErrorCode.NONE) {
    const failed = { errorCode, highWatermark: -1n, stableEnd: -1n, batches: [] };
    return request.partitions.map(({ partition }) => ({ partition, ...failed }));
  }
  if (request.committed) for (const { batches, aborted } of partitions) settleCommitted(batches, aborted);
  return partitions;
}

export function readProblem(errorCode: number, topic: string): Problem {
  if (errorCode === ErrorCode.OFFSET_OUT_OF_RANGE) {
    return problem(
      'offset-out-of-range',
      `${topic} holds no such offset.`,
      'Retention may have removed it. Read from the earliest offset.',
    );
  }
  if (errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) {
    return problem(
      'unknown-topic',
      `There is no topic named ${topic}.`,
      'Check the name and the cluster. Names are case-sensitive.',
    );
  }
  return kafkaProblem(errorCode, { action: `read topic ${topic}`, right: `READ on topic ${topic}` });
}

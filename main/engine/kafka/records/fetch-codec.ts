import { createAPI } from '@kafka-codecs/apis/definitions.js';
import { Writer } from '@kafka-codecs/protocol/writer.js';
import { ByteReader } from './bytes.ts';
import type { AbortedTransaction } from './transactions.ts';

export interface FetchRequest {
  topic: string;
  /** With the topic's id, a broker of 3.1 or later refuses to answer from a newer topic of the same name. */
  uuid?: string | null;
  /** Only the first that has records is sure to get a batch that is larger than the limits. */
  partitions: { partition: number; offset: bigint }[];
  /** Stop at the first open transaction, and learn which ones were aborted. */
  committed: boolean;
  maxWaitMs: number;
  partitionBytes: number;
}

export interface WantedPartition {
  partition: number;
  offset: bigint;
  maxBytes: number;
}

interface ManyTopicsRequest extends Pick<FetchRequest, 'committed' | 'maxWaitMs'> {
  topics: (Pick<FetchRequest, 'topic' | 'uuid'> & { partitions: WantedPartition[] })[];
}

export interface PartitionAnswer {
  partition: number;
  errorCode: number;
  highWatermark: bigint;
  /** Where the first open transaction starts, or else the high watermark. */
  stableEnd: bigint;
  aborted: AbortedTransaction[];
  bytes: Buffer;
}

interface FetchResponse {
  errorCode: number;
  /** The topic is empty where it was asked for by id. */
  partitions: (PartitionAnswer & { topic: string })[];
}

const FETCH_KEY = 1;
export const MAX_ANSWER_BYTES = 8 * 1024 * 1024;
const UUID_BYTES = 16;

/** 13 names topics by id, and has compact lengths and tagged fields. 10 is the first that may carry zstd. */
type Version = 4 | 10 | 13;

function encode(version: Version, request: ManyTopicsRequest): Writer {
  const writer = Writer.create().appendInt32(-1).appendInt32(request.maxWaitMs).appendInt32(1);
  const count = (items: number) =>
    version === 13 ? writer.appendUnsignedVarInt(items + 1) : writer.appendInt32(items);
  const noTags = () => version === 13 && writer.appendUnsignedVarInt(0);
  writer.appendInt32(MAX_ANSWER_BYTES).appendInt8(request.committed ? 1 : 0);
  // No fetch session, so that a reader takes none of the broker's slots for them.
  if (version >= 10) writer.appendInt32(0).appendInt32(-1);
  count(request.topics.length);
  for (const { topic, uuid, partitions } of request.topics) {
    if (version === 13) writer.append(Buffer.from(uuid ?? '', 'base64url'));
    else writer.appendString(topic, false);
    count(partitions.length);
    // Each -1 is an epoch or a log start, which only replicas need to state.
    for (const { partition, offset, maxBytes } of partitions) {
      writer.appendInt32(partition);
      if (version >= 10) writer.appendInt32(-1);
      writer.appendInt64(offset);
      if (version === 13) writer.appendInt32(-1);
      if (version >= 10) writer.appendInt64(-1n);
      writer.appendInt32(maxBytes);
      noTags();
    }
    noTags();
  }
  // No topics to forget, and no rack.
  if (version >= 10) count(0);
  if (version === 13) count(0);
  noTags();
  return writer;
}

function decode(version: Version, reader: ByteReader): FetchResponse {
  const count = () => (version === 13 ? reader.unsignedVarint() - 1 : reader.int32());
  function array<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = count(); left > 0; left--) {
      items.push(read());
      for (let tags = version === 13 ? reader.unsignedVarint() : 0; tags > 0; tags--) {
        reader.unsignedVarint();
        reader.skip(reader.unsignedVarint());
      }
    }
    return items;
  }
  function readPartition(): PartitionAnswer {
    const head = { partition: reader.int32(), errorCode: reader.int16(), highWatermark: reader.int64() };
    const stableEnd = reader.int64();
    if (version >= 10) reader.skip(8); // The log's start.
    const aborted = array(() => ({ producerId: reader.int64(), firstOffset: reader.int64() }));
    if (version === 13) reader.skip(4); // A replica to prefer, for clients that name a rack.
    const bytes = reader.nullable(count()) ?? Buffer.alloc(0);
    return { ...head, stableEnd: stableEnd < 0n ? head.highWatermark : stableEnd, aborted, bytes };
  }
  reader.skip(4); // The throttle time.
  const errorCode = version >= 10 ? reader.int16() : 0;
  if (version >= 10) reader.skip(4); // The session.
  const topics = array(() => {
    const name = reader.slice(version === 13 ? UUID_BYTES : reader.int16());
    const topic = version === 13 ? '' : name.toString();
    return array(() => ({ topic, ...readPartition() }));
  });
  return { errorCode, partitions: topics.flat() };
}

/** The library's own Fetch codecs parse every record at once, and give up on the whole answer over one. */
const codec = <Request>(version: Version, widen: (request: Request) => ManyTopicsRequest) =>
  createAPI<[Request], FetchResponse>(
    FETCH_KEY,
    version,
    (request: Request) => encode(version, widen(request)),
    (_correlationId, _apiKey, _apiVersion, { buffer, position }) =>
      decode(version, new ByteReader(buffer.buffer, position)),
    version === 13,
    version === 13,
  );

export const fetchCodec = (version: Version) =>
  codec(version, ({ topic, uuid, partitions, partitionBytes, ...options }: FetchRequest) => ({
    ...options,
    topics: [{ topic, uuid, partitions: partitions.map((each) => ({ ...each, maxBytes: partitionBytes })) }],
  }));

export const manyTopicsCodec = (version: 4 | 10) => codec(version, (request: ManyTopicsRequest) => request);

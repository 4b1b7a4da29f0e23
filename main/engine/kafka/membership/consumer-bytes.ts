// What members of a classic group tell each other. The brokers pass it on unchecked, and the library's reader
// steps backwards at a negative length, so that a few bytes could stand for billions of topics.
import { ByteReader } from '../records/bytes.ts';

export interface TopicPartitions {
  topic: string;
  partitions: number[];
}

const VERSION_BYTES = 2;

function readList<Item>(reader: ByteReader, readItem: () => Item): Item[] {
  const items: Item[] = [];
  for (let left = reader.int32(); left > 0; left--) items.push(readItem());
  return items;
}

const readName = (reader: ByteReader) => reader.slice(reader.int16()).toString();

const readTopics = (reader: ByteReader): TopicPartitions[] =>
  readList(reader, () => ({ topic: readName(reader), partitions: readList(reader, () => reader.int32()) }));

/** The bytes are the clients' own business, so they may be empty or in a format of their own. That gives nothing. */
export function readAssignment(bytes: Buffer): TopicPartitions[] {
  try {
    return readTopics(new ByteReader(bytes, VERSION_BYTES));
  } catch {
    return [];
  }
}

/** Null if it cannot be understood. */
export function readSubscription(bytes: Buffer) {
  try {
    const reader = new ByteReader(bytes, VERSION_BYTES);
    const topics = readList(reader, () => readName(reader));
    return { topics, userData: reader.nullable(reader.int32()), owned: readTopics(reader) };
  } catch {
    return null;
  }
}

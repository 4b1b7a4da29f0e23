// Where a topic's log ends, and the timestamps of its last committed records.
import { uniqueBy } from '../../../shared/lists.ts';
import type { Context } from '../context.ts';
import type { OffsetQuery } from '../kafka/offsets.ts';
import { Topic } from '../kafka/records/topic.ts';
import { timeOf } from '../messages/scan.ts';
import { scanTopic } from '../messages/scanner.ts';
import { CLOCK_SLACK_MS, lossOf, type CheckedTopic } from './outcome.ts';

export interface Stamp {
  partition: number;
  offset: bigint;
  /** Null if it has none, or one in the future. */
  timeMs: number | null;
}

export interface Tail {
  stamps: Stamp[];
  loss: string | null;
  /** An open transaction hides later records. */
  heldBack: boolean;
}

const TAIL_RECORDS = 20;
export const MOST_PARTITIONS_ONE_BY_ONE = 64;

/** Nothing is decoded, so a schema file that has moved does not matter. */
export const undecoded = ({ connection, id }: CheckedTopic) =>
  ({ cluster: connection.name, topic: id, keyFormat: 'hex', valueFormat: 'hex' }) as const;

/** Asks each partition's leader for an offset. One that does not answer fails the whole. */
export async function offsetFinder({ connections }: Context, { connection, name }: CheckedTopic) {
  const topic = await Topic.open(connections.client(connection), name);
  return (query: OffsetQuery) => topic.allOffsets(query);
}

export async function readTail(context: Context, topic: CheckedTopic, signal: AbortSignal): Promise<Tail> {
  const tail: Tail = { stamps: [], loss: null, heldBack: false };
  let partitionCount = 0;
  async function read(partitions?: number[]): Promise<void> {
    const query = { ...undecoded(topic), start: { kind: 'last', count: TAIL_RECORDS } as const, partitions };
    for await (const update of scanTopic(context, query, { product: 'records' }, signal)) {
      const latestMs = Date.parse(context.now()) + CLOCK_SLACK_MS;
      for (const record of update.records) {
        const timeMs = timeOf(record);
        const { partition, offset } = record;
        tail.stamps.push({
          partition,
          offset,
          timeMs: timeMs !== null && timeMs <= latestMs ? timeMs : null,
        });
      }
      tail.loss ??= lossOf(update);
      tail.heldBack ||= update.status.heldBack.length > 0;
      partitionCount = Math.max(partitionCount, update.status.partitionCount);
    }
    signal.throwIfAborted();
  }
  await read();
  // Undatable records sort as the newest, and may have crowded out the other partitions' records.
  if (partitionCount > 1 && tail.stamps.some(({ timeMs }) => timeMs === null)) {
    if (partitionCount > MOST_PARTITIONS_ONE_BY_ONE)
      return {
        ...tail,
        loss: 'Records with no timestamp, or one in the future, hide the newest of the other partitions.',
      };
    tail.stamps = [];
    for (let partition = 0; partition < partitionCount; partition++) await read([partition]);
  }
  return tail;
}

/** The last record of each partition. */
export const lastStamps = ({ stamps }: Tail): Stamp[] => uniqueBy(stamps, (stamp) => stamp.partition);

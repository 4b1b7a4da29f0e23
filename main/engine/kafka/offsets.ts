import { attempt, passingProblem, type Problem } from '../../../shared/problem.ts';
import type { KafkaClient } from './client.ts';
import { kafkaProblem } from './codes.ts';
import type { TopicMetadata } from './metadata.ts';
import { ListOffsets } from './requests.ts';

/** `committed-end` is the last stable offset: the end for a reader that waits for open transactions. */
export type OffsetQuery = 'start' | 'end' | 'committed-end' | { timeMs: number };

export interface ListedOffsets {
  /** By topic and partition. Absent where it failed; -1 where no record is as late as the time asked for. */
  offsets: Map<string, Map<number, bigint>>;
  problems: Problem[];
}

const SENTINELS = { start: -2n, end: -1n, 'committed-end': -1n };

export const noLeader = (topic: string, partition: number): Problem =>
  passingProblem(
    'no-leader',
    `Partition ${partition} of ${topic} has no leader.`,
    'Start the brokers that hold its replicas.',
  );

/** One request to each leader. A failed broker or partition costs only its own offsets. */
export async function listOffsets(
  client: KafkaClient,
  topics: Pick<TopicMetadata, 'name' | 'partitions'>[],
  query: OffsetQuery,
): Promise<ListedOffsets> {
  const timestamp = typeof query === 'string' ? SENTINELS[query] : BigInt(query.timeMs);
  const offsets = new Map(topics.map(({ name }) => [name, new Map<number, bigint>()]));
  const problems: Problem[] = [];
  const all = topics.flatMap(({ name, partitions }) => partitions.map((each) => ({ name, ...each })));

  const askLeader = async ([leader, led]: [number | null, typeof all]) => {
    if (leader === null) {
      for (const { name, partition } of led) problems.push(noLeader(name, partition));
      return;
    }
    const asked = [...Map.groupBy(led, ({ name }) => name)].map(([name, partitions]) => ({
      name,
      partitions: partitions.map(({ partition }) => ({
        partitionIndex: partition,
        currentLeaderEpoch: -1,
        timestamp,
      })),
    }));
    const isolation = query === 'committed-end' ? 1 : 0;
    const reply = await attempt(() => client.send(leader, ListOffsets, -1, isolation, asked));
    if (!reply.ok) return void problems.push(reply.problem);
    for (const { name, partitions } of reply.value.topics) {
      for (const { partitionIndex, errorCode, offset } of partitions) {
        if (errorCode === 0) offsets.get(name)?.set(partitionIndex, offset);
        else {
          const attempted = { action: `read the offsets of ${name}`, right: `DESCRIBE on topic ${name}` };
          problems.push(kafkaProblem(errorCode, attempted));
        }
      }
    }
  };
  await Promise.all([...Map.groupBy(all, ({ leader }) => leader)].map(askLeader));
  return { offsets, problems };
}

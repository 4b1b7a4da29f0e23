import { attempt } from '../../../shared/problem.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { fetchRecords, type RawRecord } from '../kafka/records/read-partition.ts';
import type { Store } from '../store/store.ts';

const PARTITIONS = 3;

/**
 * Records from the end of a topic's fullest partitions, oldest first. It trusts the offsets of the last refresh, so
 * it costs one Fetch for each partition, where a scan costs a thread and a login. Empty if that gave nothing.
 */
export async function glance(
  store: Store,
  client: KafkaClient,
  { id, name }: { id: number; name: string },
  count: number,
): Promise<RawRecord[]> {
  const partitions = store.all<{ partition: number; leader: number; start: string; end: string }>(
    `SELECT partition, leader, CAST(start_offset AS TEXT) AS start, CAST(end_offset AS TEXT) AS end
     FROM cache_partitions WHERE topic = @id AND leader NOT NULL AND end_offset > start_offset
     ORDER BY end_offset - start_offset DESC LIMIT ${PARTITIONS}`,
    { id },
  );
  const answers = await Promise.all(
    partitions.map(({ partition, leader, start, end }) => {
      const from = BigInt(end) - BigInt(count);
      const offset = from > BigInt(start) ? from : BigInt(start);
      return attempt(() => fetchRecords(client, { topic: name, partition, leader, offset }));
    }),
  );
  return answers
    .flatMap((answer) => (answer.ok ? answer.value.records.slice(-count) : []))
    .sort((a, b) => Number(a.timestampMs - b.timestampMs))
    .slice(-count);
}

import { defineRequest } from '../bridge.ts';
import type { KafkaClient } from '../client.ts';
import { splitBatches } from './batches.ts';
import { manyTopicsCodec, type WantedPartition } from './fetch-codec.ts';
import type { FetchedPartition } from './fetch.ts';
import { settleCommitted } from './transactions.ts';

const FetchMany = defineRequest('Fetch', 'reads', manyTopicsCodec(10), manyTopicsCodec(4));

/** One Fetch across topics, which waits for nothing. A broker that throttles or fails it gives no partitions. */
export async function fetchMany(
  client: KafkaClient,
  leader: number,
  wanted: (WantedPartition & { topic: string })[],
  committed: boolean,
): Promise<(FetchedPartition & { topic: string; size: number })[]> {
  const topics = [...Map.groupBy(wanted, ({ topic }) => topic)].map(([topic, partitions]) => ({
    topic,
    partitions,
  }));
  const { partitions } = await client.send(leader, FetchMany, { topics, committed, maxWaitMs: 0 });
  return partitions.map(({ aborted, bytes, ...answer }) => {
    const batches = splitBatches(bytes);
    if (committed) settleCommitted(batches, aborted);
    return { ...answer, batches, size: bytes.length };
  });
}

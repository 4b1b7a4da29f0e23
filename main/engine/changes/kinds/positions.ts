import type { ResetTarget } from '../../../../shared/contract/changes.ts';
import { formatCount } from '../../../../shared/format.ts';
import { offsetsOf } from '../../kafka/admin/topics.ts';
import type { KafkaClient } from '../../kafka/client.ts';
import type { TopicMetadata } from '../../kafka/metadata.ts';

export const placeName = (topic: string, partition: number): string => `${topic}, partition ${partition}`;

export const showOffset = (offset: string | null): string =>
  offset === null ? 'no commit' : formatCount(BigInt(offset));

/** Where a target lies in each partition. `wanted` may be outside the log, and `offset` never is. */
export async function locateTarget(
  client: KafkaClient,
  topic: TopicMetadata,
  target: ResetTarget,
  committed: (partition: number) => bigint = () => 0n,
) {
  const startOf = await offsetsOf(client, topic, 'start');
  // The end first: if no record is as late as the time, one that arrives meanwhile must not be passed over.
  const endOf = await offsetsOf(client, topic, 'end');
  const atTime =
    target.type === 'time'
      ? await offsetsOf(client, topic, { timeMs: Math.max(0, Date.parse(target.time)) })
      : null;
  return topic.partitions.map(({ partition, leader }) => {
    const [start, end] = [startOf(partition), endOf(partition)];
    let wanted = target.type === 'earliest' ? start : end;
    if (target.type === 'offset') wanted = BigInt(target.offset);
    if (target.type === 'shift') wanted = committed(partition) + BigInt(target.by);
    if (atTime && atTime(partition) >= 0n) wanted = atTime(partition);
    return {
      partition,
      leader,
      start,
      end,
      wanted,
      offset: wanted < start ? start : wanted > end ? end : wanted,
    };
  });
}

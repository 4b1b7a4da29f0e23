import { randomInt } from 'node:crypto';
import { fail } from '../../../shared/problem.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { readTopicConfigs } from '../kafka/configs.ts';
import { partitionOfKey } from '../kafka/produce-partition.ts';
import { Topic } from '../kafka/records/topic.ts';

/** A topic to be written to. What its config says is unknown without DESCRIBE_CONFIGS. */
export interface Target {
  name: string;
  uuid: string | null;
  partitionCount: number;
  maxBatchBytes: number | null;
  compacted: boolean;
  /** Null if records are not known to expire. */
  retentionMs: number | null;
  stampsItself: boolean;
  /** The partition that is asked for, or else the key's. Records without a key share one, which keeps their order. */
  place(key: Buffer | null, partition?: number): number;
}

export async function openTarget(client: KafkaClient, name: string): Promise<Target> {
  const topic = await Topic.open(client, name);
  const [result] = await readTopicConfigs(client, [name]);
  const config = new Map(result?.reply.ok ? result.reply.value.map((each) => [each.name, each.value]) : []);
  const policy = config.get('cleanup.policy') ?? '';
  const retentionMs = Number(config.get('retention.ms') ?? -1);
  const partitionCount = topic.partitions.length;
  const led = topic.partitions.filter((partition) => topic.leaderOf(partition) !== null);
  const keyless = led[randomInt(Math.max(1, led.length))] ?? 0;
  return {
    name,
    uuid: topic.uuid,
    partitionCount,
    maxBatchBytes: Number(config.get('max.message.bytes')) || null,
    compacted: policy.includes('compact'),
    retentionMs: policy.includes('delete') && retentionMs >= 0 ? retentionMs : null,
    stampsItself: config.get('message.timestamp.type') === 'LogAppendTime',
    place(key, partition) {
      if (partition === undefined) return key === null ? keyless : partitionOfKey(key, partitionCount);
      if (partition < partitionCount) return partition;
      fail(
        'no-partition',
        `${name} has no partition ${partition}.`,
        `Choose from 0 to ${partitionCount - 1}.`,
      );
    },
  };
}

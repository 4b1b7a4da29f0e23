import type { RequestLogPlan } from '../../../shared/contract/request-log.ts';
import { fail } from '../../../shared/problem.ts';
import { LOGGING_LEVEL, REQUEST_LOGGER } from '../../../shared/request-log.ts';
import { formatAddress } from '../kafka/address.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { readLoggerLevel } from '../kafka/loggers.ts';
import { Topic } from '../kafka/records/topic.ts';

export async function readLevels(client: KafkaClient, ids: number[]) {
  const { clusterId, brokers: live } = await client.metadata([]);
  const brokers = await Promise.all(
    [...new Set(ids)]
      .sort((a, b) => a - b)
      .map(async (broker) => {
        const level = await readLoggerLevel(client, broker, REQUEST_LOGGER);
        const address = live.find(({ id }) => id === broker);
        return {
          broker,
          address: address ? formatAddress(address) : '',
          level,
          logsAlready: [LOGGING_LEVEL, 'TRACE', 'ALL'].includes(level),
        };
      }),
  );
  return { clusterId, brokers };
}

export async function planFor(client: KafkaClient, topic: string): Promise<Omit<RequestLogPlan, 'cluster'>> {
  const opened = await Topic.open(client, topic);
  const { partitions } = opened;
  const leaders = partitions.flatMap((partition) => opened.leaderOf(partition) ?? []);
  if (leaders.length === 0)
    fail(
      'no-leader',
      `No partition of ${topic} has a leader, so nobody can write to it.`,
      'Start its brokers.',
    );
  const { brokers } = await readLevels(client, leaders);
  return { topic, brokers, leaderless: partitions.length - leaders.length };
}

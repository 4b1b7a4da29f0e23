import type { DescribeConfigsResponseConfig } from '@kafka-codecs/apis/admin/describe-configs-v4.js';
import type { ConfigEntry } from '../../../shared/contract/catalog.ts';
import type { Reply } from '../../../shared/problem.ts';
import type { KafkaClient } from './client.ts';
import { kafkaProblem } from './codes.ts';
import { DescribeConfigs } from './requests.ts';

export const TOPIC_RESOURCE = 2;

// Kafka's ConfigSource: 2 to 4 are a broker's dynamic, default and static settings.
const SOURCES: Record<number, ConfigEntry['source']> = {
  1: 'topic',
  2: 'broker',
  3: 'broker',
  4: 'broker',
  5: 'default',
};

export const toConfigEntry = ({
  name,
  value,
  configSource,
  isSensitive,
}: DescribeConfigsResponseConfig): ConfigEntry => ({
  name,
  value: isSensitive ? null : (value ?? null),
  source: SOURCES[configSource] ?? 'unknown',
  sensitive: isSensitive,
});

export async function readTopicConfigs(
  client: KafkaClient,
  topics: string[],
): Promise<{ topic: string; errorCode: number; reply: Reply<ConfigEntry[]> }[]> {
  const resources = topics.map(
    (resourceName) => ({ resourceType: TOPIC_RESOURCE, resourceName, configurationKeys: null }) as const,
  );
  const { results } = await client.send('any', DescribeConfigs, resources, false, false);
  return results.map(({ resourceName: topic, errorCode, configs }) => {
    if (errorCode !== 0) {
      const attempted = {
        action: `read the config of ${topic}`,
        right: `DESCRIBE_CONFIGS on topic ${topic}`,
      };
      return { topic, errorCode, reply: { ok: false, problem: kafkaProblem(errorCode, attempted) } };
    }
    const value = configs.map(toConfigEntry).sort((a, b) => (a.name < b.name ? -1 : 1));
    return { topic, errorCode, reply: { ok: true, value } };
  });
}

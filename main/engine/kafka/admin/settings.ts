import type { Setting } from '../../../../shared/contract/housekeeping.ts';
import { attempt } from '../../../../shared/problem.ts';
import { HOUR_MS } from '../../../../shared/time.ts';
import type { KafkaClient } from '../client.ts';
import { toConfigEntry, TOPIC_RESOURCE } from '../configs.ts';
import { DescribeConfigs } from '../requests.ts';
import { assertAccepted } from './answers.ts';

const BROKER_RESOURCE = 4;
const SET_ON_TOPIC = 1;

/** Brokers leave a setting out of a topic's synonyms when they hold it in another unit. */
const IN_OTHER_UNITS: Record<string, Record<string, number>> = {
  'retention.ms': { 'log.retention.ms': 1, 'log.retention.minutes': 60_000, 'log.retention.hours': HOUR_MS },
  'segment.ms': { 'log.roll.ms': 1, 'log.roll.hours': HOUR_MS },
  'segment.jitter.ms': { 'log.roll.jitter.ms': 1, 'log.roll.jitter.hours': HOUR_MS },
};

/** Those of the settings that one broker has. It hides the value of any that Kafka's core does not define. */
export async function readBrokerConfigs(
  client: KafkaClient,
  configurationKeys: string[],
): Promise<Map<string, { value: string | null; hidden: boolean }>> {
  const broker = (await client.metadata([])).brokers[0]?.id ?? 0;
  const resource = {
    resourceType: BROKER_RESOURCE,
    resourceName: String(broker),
    configurationKeys,
  } as const;
  const { results } = await client.send(broker, DescribeConfigs, [resource], false, false);
  assertAccepted(results, { action: "read the brokers' settings", right: 'DESCRIBE_CONFIGS on the cluster' });
  return new Map(
    results.flatMap(({ configs }) =>
      configs.map(({ name, value, isSensitive }) => [name, { value: value ?? null, hidden: isSensitive }]),
    ),
  );
}

async function describeSettings(client: KafkaClient, topic: string, detailed: boolean) {
  const resource = { resourceType: TOPIC_RESOURCE, resourceName: topic, configurationKeys: null } as const;
  const { results } = await client.send('any', DescribeConfigs, [resource], detailed, detailed);
  assertAccepted(results, {
    action: `read the config of ${topic}`,
    right: `DESCRIBE_CONFIGS on topic ${topic}`,
  });
  return results.flatMap(({ configs }) => configs);
}

/** What is set on the topic itself. */
export const readOverrides = async (client: KafkaClient, topic: string): Promise<Map<string, string>> =>
  new Map(
    (await describeSettings(client, topic, false)).flatMap(({ name, value, configSource }) =>
      configSource === SET_ON_TOPIC ? [[name, value ?? '']] : [],
    ),
  );

export async function readSettings(client: KafkaClient, topic: string): Promise<Setting[]> {
  const configs = await describeSettings(client, topic, true);
  const broker = await attempt(() =>
    readBrokerConfigs(client, Object.values(IN_OTHER_UNITS).flatMap(Object.keys)),
  );
  function converted(name: string): string | null {
    for (const [key, unitMs] of Object.entries(IN_OTHER_UNITS[name] ?? {})) {
      const value = broker.ok ? broker.value.get(key)?.value : null;
      if (value) return BigInt(value) < 0n ? '-1' : String(BigInt(value) * BigInt(unitMs));
    }
    return null;
  }
  return configs
    .map((config) => {
      const entry = toConfigEntry(config);
      const synonym = config.synonyms.find(({ source }) => source !== SET_ON_TOPIC);
      const inherited =
        entry.source !== 'topic'
          ? entry.value
          : entry.name in IN_OTHER_UNITS
            ? converted(entry.name)
            : (synonym?.value ?? null);
      return {
        ...entry,
        inherited,
        documentation: config.documentation?.replace(/<\/?[a-z][^<>]*>/g, '') || null,
      };
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

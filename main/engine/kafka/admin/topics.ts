import { api as createPartitionsV1 } from '@kafka-codecs/apis/admin/create-partitions-v1.js';
import { api as createPartitionsV3 } from '@kafka-codecs/apis/admin/create-partitions-v3.js';
import { api as deleteRecordsV1 } from '@kafka-codecs/apis/admin/delete-records-v1.js';
import { api as deleteRecordsV2 } from '@kafka-codecs/apis/admin/delete-records-v2.js';
import { api as deleteTopicsV3 } from '@kafka-codecs/apis/admin/delete-topics-v3.js';
import { api as deleteTopicsV5 } from '@kafka-codecs/apis/admin/delete-topics-v5.js';
import { randomUUID } from 'node:crypto';
import { fail, ProblemError } from '../../../../shared/problem.ts';
import { defineRequest } from '../bridge.ts';
import type { KafkaClient } from '../client.ts';
import { ErrorCode } from '../codes.ts';
import { TOPIC_RESOURCE } from '../configs.ts';
import type { TopicMetadata } from '../metadata.ts';
import { listOffsets, noLeader, type OffsetQuery } from '../offsets.ts';
import { CreateTopics, IncrementalAlterConfigs } from '../requests.ts';
import { ADMIN_TIMEOUT_MS, assertAccepted, controllerOf } from './answers.ts';

const CreatePartitions = defineRequest('CreatePartitions', 'writes', createPartitionsV3, createPartitionsV1);
const DeleteTopics = defineRequest('DeleteTopics', 'writes', deleteTopicsV5, deleteTopicsV3);
const DeleteRecords = defineRequest('DeleteRecords', 'writes', deleteRecordsV2, deleteRecordsV1);

/** Null if it does not exist. */
export async function describeTopic(client: KafkaClient, name: string): Promise<TopicMetadata | null> {
  const [topic] = (await client.metadata([name])).topics;
  if (!topic || topic.errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) return null;
  assertAccepted([topic], { action: `describe ${name}`, right: `DESCRIBE on topic ${name}` });
  return topic;
}

export const existingTopic = async (client: KafkaClient, name: string): Promise<TopicMetadata> =>
  (await describeTopic(client, name)) ??
  fail('not-found', `There is no topic named ${name}.`, 'Check the spelling with `headwater search`.');

/** No topic has it, and no ACL but a wildcard or a prefix can cover it. */
export const probeTopicName = (): string => `_headwater.probe.${randomUUID()}`;

/** Brokers leave a hidden topic out without a word, but they refuse a name that nobody has been granted. */
export const hidesTopics = async (client: KafkaClient): Promise<boolean> =>
  (await client.metadata([probeTopicName()])).topics[0]?.errorCode === ErrorCode.TOPIC_AUTHORIZATION_FAILED;

/** The topic with only the chosen partitions. */
export function narrowTopic(topic: TopicMetadata, chosen: number[] | undefined): TopicMetadata {
  const unknown = chosen?.find((partition) => partition >= topic.partitions.length);
  if (unknown !== undefined)
    fail(
      'bad-input',
      `${topic.name} has no partition ${unknown}.`,
      `Its partitions are 0 to ${topic.partitions.length - 1}.`,
    );
  return {
    ...topic,
    partitions: topic.partitions.filter(({ partition }) => chosen?.includes(partition) ?? true),
  };
}

/** Every partition's offset, or a failure. */
export async function offsetsOf(
  client: KafkaClient,
  topic: TopicMetadata,
  query: OffsetQuery,
): Promise<(partition: number) => bigint> {
  const { offsets, problems } = await listOffsets(client, [topic], query);
  if (problems[0]) throw new ProblemError(problems[0]);
  return (partition) => {
    const offset = offsets.get(topic.name)?.get(partition);
    if (offset === undefined) throw new ProblemError(noLeader(topic.name, partition));
    return offset;
  };
}

export interface NewTopic {
  topic: string;
  partitions?: number | undefined;
  replicationFactor?: number | undefined;
  configs: Record<string, string>;
}

/** Gives the layout that the brokers chose, where they say. */
export async function createTopic(
  client: KafkaClient,
  { topic, partitions, replicationFactor, configs }: NewTopic,
  validateOnly: boolean,
) {
  const wanted = {
    name: topic,
    numPartitions: partitions ?? -1,
    replicationFactor: replicationFactor ?? -1,
    assignments: [],
    configs: Object.entries(configs).map(([name, value]) => ({ name, value })),
  };
  const { topics } = await client.send(
    await controllerOf(client),
    CreateTopics,
    [wanted],
    ADMIN_TIMEOUT_MS,
    validateOnly,
  );
  assertAccepted(topics, { action: `create ${topic}`, right: `CREATE on topic ${topic}` });
  const told = (count = -1) => (count > 0 ? count : undefined);
  return {
    partitions: partitions ?? told(topics[0]?.numPartitions),
    replicationFactor: replicationFactor ?? told(topics[0]?.replicationFactor),
  };
}

export async function deleteTopic(client: KafkaClient, name: string): Promise<void> {
  const { responses } = await client.send(
    await controllerOf(client),
    DeleteTopics,
    [{ name }],
    ADMIN_TIMEOUT_MS,
  );
  assertAccepted(responses, { action: `delete ${name}`, right: `DELETE on topic ${name}` });
}

export async function addPartitions(
  client: KafkaClient,
  name: string,
  count: number,
  validateOnly: boolean,
): Promise<void> {
  const { results } = await client.send(
    await controllerOf(client),
    CreatePartitions,
    [{ name, count, assignments: null }],
    ADMIN_TIMEOUT_MS,
    validateOnly,
  );
  assertAccepted(results, { action: `add partitions to ${name}`, right: `ALTER on topic ${name}` });
}

const [SET, DELETE] = [0, 1] as const;

/** Never the older AlterConfigs, which resets every setting that it is not given. */
export async function alterTopicConfigs(
  client: KafkaClient,
  topic: string,
  patch: Record<string, string | null>,
  validateOnly: boolean,
): Promise<void> {
  const configs = Object.entries(patch).map(([name, value]) =>
    value === null ? { name, configOperation: DELETE } : { name, configOperation: SET, value },
  );
  const { responses } = await client.send(
    'any',
    IncrementalAlterConfigs,
    [{ resourceType: TOPIC_RESOURCE, resourceName: topic, configs }],
    validateOnly,
  );
  assertAccepted(responses, {
    action: `change the config of ${topic}`,
    right: `ALTER_CONFIGS on topic ${topic}`,
  });
}

export async function deleteRecords(
  client: KafkaClient,
  name: string,
  cuts: { partition: number; leader: number | null; offset: bigint }[],
): Promise<void> {
  for (const [leader, led] of Map.groupBy(cuts, (cut) => cut.leader)) {
    if (leader === null) throw new ProblemError(noLeader(name, led[0]?.partition ?? 0));
    const partitions = led.map(({ partition, offset }) => ({ partitionIndex: partition, offset }));
    const { topics } = await client.send(leader, DeleteRecords, [{ name, partitions }], ADMIN_TIMEOUT_MS);
    assertAccepted(
      topics.flatMap((each) => each.partitions),
      { action: `delete records of ${name}`, right: `DELETE on topic ${name}` },
    );
  }
}

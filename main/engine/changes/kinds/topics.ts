import { plural, formatBytes, formatCount } from '../../../../shared/format.ts';
import { kafkaId } from '../../../../shared/ids.ts';
import { attempt, fail } from '../../../../shared/problem.ts';
import { describeConfig } from '../../../../shared/wording/config.ts';
import { topicDetail } from '../../catalog/topics.ts';
import { readOverrides } from '../../kafka/admin/settings.ts';
import {
  addPartitions,
  createTopic,
  deleteTopic,
  describeTopic,
  existingTopic,
  offsetsOf,
} from '../../kafka/admin/topics.ts';
import { topicsLacking } from '../../kafka/authorized-operations.ts';
import type { TopicMetadata } from '../../kafka/metadata.ts';
import { isInternal } from '../../produce/internal.ts';
import { aroundTopic } from '../affected.ts';
import { lacks, stepsTo, validated, when, type Planner, type Scene, type State } from '../draft.ts';

export const TOPIC_ID = "The topic's id";
const PARTITIONS = 'Partitions';
const CONTENTS = 'What it holds';
const EMPTY = 'It is empty';

/** The id tells a topic from one that was made again under its name. */
export const identity = (topic: TopicMetadata | null): State =>
  new Map(topic?.uuid ? [[TOPIC_ID, topic.uuid]] : []);

/** Decisions go by a topic's name, so they outlive it. */
function inherited({ context, connection }: Scene, topic: string): string[] {
  const kept = context.store.get<{ owner: string | null; tags: string | null }>(
    `SELECT metadata ->> 'owner' AS owner, (SELECT group_concat(value, ', ') FROM json_each(metadata, '$.tags')) AS tags
     FROM annotations WHERE workspace = @workspace AND subject = @subject`,
    { workspace: connection.workspace, subject: kafkaId(connection.clusterId, 'topic', topic) },
  );
  const named = [kept?.owner && `owner: ${kept.owner}`, kept?.tags && `tags: ${kept.tags}`].filter(Boolean);
  return when(
    named.length > 0,
    `The new topic takes over what is kept under its name (${named.join('; ')}).`,
  );
}

/** Refuses to destroy what Kafka or the team cannot do without, and warns of other frameworks' own topics. */
export function guardInternal({ context, connection }: Scene, { name, internal }: TopicMetadata): string[] {
  const { connections } = context;
  const isGovernance = connections
    .list()
    .some(
      (each) =>
        each.governanceTopic === name && connections.governanceHost(each).clusterId === connection.clusterId,
    );
  if (internal || isGovernance)
    fail(
      'protected-topic',
      `${name} holds ${internal ? "Kafka's own state" : "the team's tags, owners and history"}, so Headwater does not do this to it.`,
      "If you mean it, use Kafka's own tools.",
    );
  return when(
    isInternal(context, name),
    `${name} is named like the internal topic of a registry, Connect, MirrorMaker or Streams, which keeps its state there.`,
  );
}

export async function guardDeletion(scene: Scene, topic: TopicMetadata): Promise<string[]> {
  const warnings = guardInternal(scene, topic);
  const lacking = await topicsLacking(scene.client(), [topic.name], 'DELETE');
  return [...lacks(lacking.size > 0, `DELETE on topic ${topic.name}`), ...warnings];
}

const layoutOf = (partitions: number | undefined, replicas: number | undefined) =>
  `${partitions ? plural(partitions, 'partition') : 'the default partitions'}, ${replicas ? plural(replicas, 'replica') : 'the default replicas'}`;

const presence = (topic: TopicMetadata | null): State =>
  new Map(
    topic
      ? [
          [`Topic ${topic.name}`, layoutOf(topic.partitions.length, topic.partitions[0]?.replicas.length)],
          ...identity(topic),
        ]
      : [],
  );

export const planTopicCreate: Planner<'topic-create'> = async (scene, change) => {
  const { topic, configs } = change;
  const what = `Topic ${topic}`;
  async function read(): Promise<State> {
    const found = await describeTopic(scene.client(), topic);
    // The right to create a topic does not bring the right to read its config.
    const overrides = found && (await attempt(() => readOverrides(scene.client(), topic)));
    return new Map([...presence(found), ...(overrides?.ok ? overrides.value : [])]);
  }
  const seen = await read();
  if (seen.has(what))
    fail(
      'topic-exists',
      `There is already a topic named ${topic}.`,
      'Choose another name, or change that topic.',
    );
  const { result: layout = change, warnings } = await validated(scene, () =>
    createTopic(scene.client(), change, true),
  );
  const { brokers } = await scene.client().metadata([]);
  return {
    topic,
    read,
    seen,
    title: `Create topic ${topic}`,
    steps: [
      ...stepsTo(seen, [[what, layoutOf(layout.partitions, layout.replicationFactor)]]),
      ...stepsTo(seen, Object.entries(configs), {
        show: (value, name) => (value === null ? null : describeConfig(name, value)),
      }),
    ],
    // The brokers spell a value their own way, and choose the layout that was left out.
    shows: (_step, value) => value !== null,
    affected: aroundTopic(scene, topic),
    warnings: [
      ...warnings,
      ...inherited(scene, topic),
      ...when(
        layout.replicationFactor === 1 && brokers.length > 1,
        'With one replica, its records are lost with the disk that holds them.',
      ),
    ],
    undo: (after) => ({ kind: 'topic-delete', topic, uuid: after.get(TOPIC_ID) }),
    write: async () => void (await createTopic(scene.client(), change, false)),
  };
};

async function contentsOf(scene: Scene, topic: TopicMetadata): Promise<string> {
  const bounds = await attempt(() =>
    Promise.all([offsetsOf(scene.client(), topic, 'start'), offsetsOf(scene.client(), topic, 'end')]),
  );
  if (!bounds.ok) return 'Its records could not be counted';
  const [start, end] = bounds.value;
  const records = topic.partitions.reduce(
    (sum, { partition }) => sum + end(partition) - start(partition),
    0n,
  );
  const size = topicDetail(scene.context, scene.connection.name, topic.name)?.topic.sizeBytes;
  return records === 0n
    ? EMPTY
    : `It holds up to ${formatCount(records)} records${size ? `, ${formatBytes(size)}` : ''}`;
}

export const planTopicDelete: Planner<'topic-delete'> = async (scene, { topic, uuid }) => {
  const found = await existingTopic(scene.client(), topic);
  if (uuid && found.uuid !== uuid)
    fail(
      'topic-recreated',
      `${topic} has been deleted and created again since.`,
      'If you mean the new one, delete it directly.',
    );
  const warnings = await guardDeletion(scene, found);
  const seen = presence(found);
  const affected = aroundTopic(scene, topic, ['readers', 'writers']);
  const contents = await contentsOf(scene, found);
  // Whoever agreed to delete an empty topic did not agree to lose records.
  if (contents === EMPTY) seen.set(CONTENTS, 'nothing');
  async function read(): Promise<State> {
    const now = await describeTopic(scene.client(), topic);
    const state = presence(now);
    if (now && contents === EMPTY)
      state.set(CONTENTS, (await contentsOf(scene, now)) === EMPTY ? 'nothing' : 'perhaps records');
    return state;
  }
  return {
    topic,
    read,
    seen,
    affected,
    title: `Delete topic ${topic}`,
    steps: stepsTo(seen, [[`Topic ${topic}`, null]], { note: () => contents }),
    warnings: [
      ...warnings,
      ...when(
        affected.length > 0,
        'If the brokers create topics on demand, a client that still runs will make it again with default settings.',
      ),
    ],
    since: when(
      contents !== EMPTY,
      `${topic} is no longer known to be empty, and its records would go with it`,
    ),
    confirm: topic,
    undo: 'Kafka cannot bring back its records, or the offsets that groups had on it. Its ACLs, tags and owner stay.',
    write: () => deleteTopic(scene.client(), topic),
  };
};

export const planTopicPartitions: Planner<'topic-partitions'> = async (scene, { topic, partitions }) => {
  const stateOf = (found: TopicMetadata): State =>
    new Map([[PARTITIONS, String(found.partitions.length)], ...identity(found)]);
  const found = await existingTopic(scene.client(), topic);
  const has = found.partitions.length;
  if (partitions < has)
    fail(
      'bad-input',
      `${topic} has ${plural(has, 'partition')}, and Kafka cannot take any away.`,
      `Give the new total, above ${has}.`,
    );
  const warnings =
    partitions === has
      ? []
      : [
          ...guardInternal(scene, found),
          ...(await validated(scene, () => addPartitions(scene.client(), topic, partitions, true))).warnings,
          'Keys will go to other partitions than before. That breaks their order, compaction of their older records, and joins with topics of the old count.',
        ];
  return {
    topic,
    warnings,
    title: `Add partitions to ${topic}`,
    read: async () => stateOf(await existingTopic(scene.client(), topic)),
    seen: stateOf(found),
    steps: stepsTo(stateOf(found), [[PARTITIONS, String(partitions)]]),
    affected: aroundTopic(scene, topic),
    confirm: topic,
    undo: 'Kafka cannot take partitions away.',
    write: () => addPartitions(scene.client(), topic, partitions, false),
  };
};

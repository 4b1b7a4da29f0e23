// What a refresh would find on a cluster of any size, and what its people would have written about it.
import type { Registration } from '../../../shared/contract/apps.ts';
import type { ConfigEntry } from '../../../shared/contract/catalog.ts';
import { kafkaId, userSource } from '../../../shared/ids.ts';
import type { Survey } from '../../../main/engine/discovery/survey.ts';
import type { DiscoveredGroup } from '../../../main/engine/kafka/groups.ts';
import type { TopicMetadata } from '../../../main/engine/kafka/metadata.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { groupName, seeded, teamOf, topicName } from './names.ts';

export interface Size {
  topics: number;
  /** In all, shared evenly among the topics. */
  fields?: number;
  groups?: number;
  acls?: number;
  /** Governance events: owners, descriptions and tags. */
  events?: number;
}

export const CLUSTER_ID = 'generated-cluster';

const BROKERS = [1, 2, 3, 4, 5, 6];
const PARTITION_COUNTS = [1, 1, 1, 3, 3, 3, 6, 6];
/** Of the topics and groups, one in this many moves between two refreshes. */
const BUSY_ONE_IN = 5;

const numbered = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));

const CONFIGS = [1, 7, 30, -1].map((days): ConfigEntry[] =>
  Object.entries({
    'cleanup.policy': days < 0 ? 'compact' : 'delete',
    'retention.ms': String(days < 0 ? -1 : days * DAY_MS),
    'min.insync.replicas': '2',
  }).map(([name, value]) => ({ name, value, source: 'topic', sensitive: false })),
);

function topicAt(index: number): TopicMetadata {
  const name = topicName(index);
  const partitions = numbered(PARTITION_COUNTS[seeded(name, PARTITION_COUNTS.length)] ?? 1, (partition) => {
    const replicas = numbered(3, (copy) => ((index + partition + copy) % BROKERS.length) + 1);
    return { partition, leader: replicas[0] ?? null, replicas, inSync: replicas };
  });
  return { name, uuid: `uuid-${index}`, internal: false, errorCode: 0, partitions };
}

/** The one or two topics that a group reads. */
const readBy = (group: number, topics: number) => [
  ...new Set(numbered(1 + (group % 2), (nth) => seeded(`${group} reads ${nth}`, topics))),
];

const writtenBy = (app: number, topics: number) => seeded(`${app} writes`, topics);

function generatedAcls({ topics, acls = 0 }: Size): Extract<Survey['acls'], { ok: true }>['value'] {
  return numbered(acls, (index) => {
    const app = Math.floor(index / 5);
    const name = groupName(app);
    const read = topicName(readBy(app, topics)[0] ?? 0);
    const written = topicName(writtenBy(app, topics));
    const family = `${written.split('.').slice(0, 3).join('.')}.`;
    const [operation = '', resourceType = '', patternType = '', resourceName = ''] =
      [
        ['READ', 'TOPIC', 'LITERAL', read],
        ['READ', 'GROUP', 'LITERAL', name],
        ['WRITE', 'TOPIC', 'LITERAL', written],
        ['DESCRIBE', 'TOPIC', 'PREFIXED', family],
        ['WRITE', 'TRANSACTIONAL_ID', 'PREFIXED', `${name}-`],
      ][index % 5] ?? [];
    const principal = `User:${name}`;
    return { principal, permission: 'ALLOW', operation, resourceType, patternType, resourceName, host: '*' };
  });
}

/** The applications behind the first groups and principals. */
export const generatedApps = ({ topics }: Size, apps: number): Registration[] =>
  numbered(apps, (app) => ({
    name: groupName(app),
    owner: teamOf(groupName(app)),
    groups: [groupName(app)],
    principals: [`User:${groupName(app)}`],
    inputs: readBy(app, topics).slice(0, 1).map(topicName),
    outputs: [topicName(writtenBy(app, topics))],
  }));

/** Each later `round` is the next refresh, in which the busy topics have grown and their readers followed. */
export function generatedSurvey(size: Size, round = 0): Survey {
  const topics = numbered(size.topics, topicAt);
  const endOf = (topic: number, partition: number) =>
    10_000 + ((topic * 7919 + partition * 104_729) % 900_000) + (topic % BUSY_ONE_IN === 0 ? round * 500 : 0);
  const offsets = (of: typeof endOf) =>
    new Map(
      topics.map(({ name, partitions }, topic) => [
        name,
        new Map(partitions.map(({ partition }) => [partition, BigInt(of(topic, partition))])),
      ]),
    );
  const sizes = new Map(
    BROKERS.map((broker) => [
      broker,
      topics.flatMap(({ name, partitions }, topic) =>
        partitions
          .filter(({ replicas }) => replicas.includes(broker))
          .map(({ partition }) => ({ topic: name, partition, bytes: endOf(topic, partition) * 420 })),
      ),
    ]),
  );
  const groups = numbered(size.groups ?? 0, (index): DiscoveredGroup => {
    const name = groupName(index);
    const read = readBy(index, size.topics).map((at) => ({
      at,
      topic: topicName(at),
      partitions: topics[at]?.partitions.map(({ partition }) => partition) ?? [],
    }));
    const assignment = read.map(({ topic, partitions }) => ({ topic, partitions }));
    const host = `10.0.${(index >> 8) % 256}.${index % 256}`;
    const isIdle = index % 4 === 3;
    const behind = index % 10 === 3 ? seeded(`${name} lag`, 9000) : 0;
    return {
      name,
      type: 'classic',
      protocolType: 'consumer',
      state: isIdle ? 'Empty' : 'Stable',
      coordinator: (index % BROKERS.length) + 1,
      assignor: isIdle ? null : 'range',
      members: isIdle ? [] : [{ memberId: `${name}-1`, instanceId: null, clientId: name, host, assignment }],
      commits: read.flatMap(({ at, topic, partitions }) =>
        partitions.map((partition) => ({ topic, partition, offset: BigInt(endOf(at, partition) - behind) })),
      ),
      problem: null,
    };
  });
  const complete = <T>(found: T) => ({ found, problems: [] });
  const brokers = BROKERS.map((id) => ({ id, host: `kafka-${id}.invalid`, port: 9092, rack: null }));
  return {
    metadata: { clusterId: CLUSTER_ID, controller: 1, brokers, topics },
    topics: complete(topics),
    down: new Map(),
    groups: complete({ listed: groups, unreached: [], answered: BROKERS.length }),
    offsets: complete({ start: offsets(() => 0), end: offsets(endOf) }),
    configs: complete(
      new Map(topics.map(({ name }, index) => [name, CONFIGS[index % CONFIGS.length] ?? []])),
    ),
    sizes: complete(sizes),
    acls: { ok: true, value: generatedAcls(size) },
    quotas: { ok: true, value: [] },
  };
}

/** Records of a governance topic. Each topic in turn gets an owner, a description and a tag. */
export function generatedEvents({ topics, events = 0 }: Size, clusterId = CLUSTER_ID) {
  return numbered(events, (index) => {
    const at = Math.floor(index / 3);
    const name = topicName(at % topics);
    const [domain, thing, happening] = name.split('.');
    const tag = at % 10 === 0 ? 'PII' : `tier-${(at % 3) + 1}`;
    const [field, value] =
      [
        ['owner', teamOf(name)],
        ['description', `One record for each of the ${thing} that ${domain} has ${happening}.`],
        [`tag:${tag}`, true],
      ][index % 3] ?? [];
    const idOf = (event: number) => `generated-${String(event).padStart(9, '0')}`;
    const record = {
      specversion: '1.0',
      id: idOf(index),
      source: userSource(teamOf(name)),
      time: new Date(Date.UTC(2025, 0, 1) + index * 1000).toISOString(),
      type: 'headwater.metadata.set.v1',
      subject: kafkaId(clusterId, 'topic', name),
      data: { field, value, supersedes: at < topics ? [] : [idOf(index - 3 * topics)] },
    };
    return { key: record.id, value: JSON.stringify(record) };
  });
}

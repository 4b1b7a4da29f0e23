import type { Acl, ConfigEntry, Quota } from '../../../shared/contract/catalog.ts';
import type { Part } from '../../../shared/contract/discovery.ts';
import { attempt, passingProblem, type Problem, type Reply } from '../../../shared/problem.ts';
import { readAcls, readQuotas } from '../kafka/access.ts';
import { inChunks } from '../kafka/bridge.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { ErrorCode, kafkaProblem } from '../kafka/codes.ts';
import { readTopicConfigs } from '../kafka/configs.ts';
import { findCoordinators, readGroups, type DiscoveredGroup } from '../kafka/groups.ts';
import { readReplicaSizes, type ReplicaSize } from '../kafka/log-dirs.ts';
import type { ClusterMetadata, TopicMetadata } from '../kafka/metadata.ts';
import { listOffsets, type ListedOffsets } from '../kafka/offsets.ts';

/** What one part of a refresh found, and what it could not. */
export interface Finding<T> {
  found: T;
  problems: Problem[];
}

export interface Survey {
  metadata: ClusterMetadata;
  topics: Finding<TopicMetadata[]>;
  /** The brokers that could not be reached. */
  down: Map<number, Problem>;
  /** `unreached` are cached groups that may still exist, on a coordinator that did not answer. */
  groups: Finding<{ listed: DiscoveredGroup[]; unreached: string[]; answered: number }>;
  offsets: Finding<{ start: ListedOffsets['offsets']; end: ListedOffsets['offsets'] }>;
  configs: Finding<Map<string, ConfigEntry[]>>;
  sizes: Finding<Map<number, ReplicaSize[]>>;
  acls: Reply<Omit<Acl, 'cluster'>[]>;
  quotas: Reply<Omit<Quota, 'cluster'>[]>;
}

const TOPICS_PER_REQUEST = 500;

export const COORDINATOR_DOWN = passingProblem(
  'coordinator-down',
  'Some groups have no coordinator that answers, so their members and lag are unknown.',
  'Start the brokers that hold the partitions of __consumer_offsets.',
);

async function askBrokers<T>(
  brokers: number[],
  ask: (broker: number) => Promise<T>,
): Promise<Finding<Map<number, T>>> {
  const finding: Finding<Map<number, T>> = { found: new Map(), problems: [] };
  const askOne = async (broker: number) => {
    const reply = await attempt(() => ask(broker));
    if (reply.ok) finding.found.set(broker, reply.value);
    else finding.problems.push(reply.problem);
  };
  await Promise.all(brokers.map(askOne));
  return finding;
}

/** `known` maps each cached group to the broker that coordinated it. */
async function surveyGroups(
  client: KafkaClient,
  metadata: ClusterMetadata,
  known: Map<string, number | null>,
): Promise<Survey['groups']> {
  const { found, problems } = await askBrokers(
    metadata.brokers.map(({ id }) => id),
    (broker) => readGroups(client, broker),
  );
  // While a group moves, two brokers may list it. The answer without a problem wins.
  const all = [...found.values()].flat().sort((a, b) => Number(!a.problem) - Number(!b.problem));
  const listed = new Map(all.map((group) => [group.name, group]));

  // A broker that is down lists nothing, which must not look as if its groups had been deleted.
  const doubtful = [...known]
    .filter(([name, broker]) => !listed.has(name) && !found.has(broker ?? -1))
    .map(([name]) => name);
  const coordinators = await attempt(() =>
    doubtful.length > 0 ? findCoordinators(client, doubtful) : new Map<string, number>(),
  );
  const unreached = doubtful.filter(
    (name) => !coordinators.ok || !found.has(coordinators.value.get(name) ?? -1),
  );
  const offsetsTopic = metadata.topics.find(({ name }) => name === '__consumer_offsets');
  const leaderless = offsetsTopic?.partitions.some(({ leader }) => leader === null);
  if (problems.length === 0 && (unreached.length > 0 || leaderless)) problems.push(COORDINATOR_DOWN);

  const groups = [...listed.values()];
  return {
    found: { listed: groups, unreached, answered: found.size },
    problems: [...problems, ...groups.flatMap(({ problem }) => problem ?? [])],
  };
}

async function surveyOffsets(
  client: KafkaClient,
  all: TopicMetadata[],
  down: Survey['down'],
): Promise<Survey['offsets']> {
  // A broker that hangs has cost one time-out already, and is not waited for twice more.
  const downLeaders = new Set(
    all.flatMap(({ partitions }) => partitions.map(({ leader }) => down.get(leader ?? -1))),
  );
  const topics = all.map(({ name, partitions }) => ({
    name,
    partitions: partitions.filter(({ leader }) => !down.has(leader ?? -1)),
  }));
  // Start first: retention may move it past an end that was read earlier.
  const start = await listOffsets(client, topics, 'start');
  const end = await listOffsets(client, topics, 'end');
  return {
    found: { start: start.offsets, end: end.offsets },
    problems: [
      ...[...downLeaders].filter((problem) => problem !== undefined),
      ...(end.problems.length > 0 ? end.problems : start.problems),
    ],
  };
}

async function surveyConfigs(client: KafkaClient, topics: TopicMetadata[]): Promise<Survey['configs']> {
  const found = new Map<string, ConfigEntry[]>();
  // Equal configs share one array, which keeps 50,000 topics in little memory.
  const distinct = new Map<string, ConfigEntry[]>();
  const problems = await inChunks(
    topics.map(({ name }) => name),
    TOPICS_PER_REQUEST,
    async (names) => {
      const results = await attempt(() => readTopicConfigs(client, names));
      if (!results.ok) return [results.problem];
      return results.value.flatMap(({ topic, errorCode, reply }) => {
        if (!reply.ok) return errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION ? [] : [reply.problem];
        const key = JSON.stringify(reply.value);
        if (!distinct.has(key)) distinct.set(key, reply.value);
        found.set(topic, distinct.get(key) ?? reply.value);
        return [];
      });
    },
  );
  return { found, problems };
}

/** Reads everything about a cluster. It throws only if no broker gives metadata; any other failure costs its own part. */
export async function surveyCluster(
  client: KafkaClient,
  knownGroups: Map<string, number | null>,
  onPartDone: (part: Part) => void,
): Promise<Survey> {
  const track = <T>(part: Part, work: Promise<T>) => work.finally(() => onPartDone(part));
  const metadata = await track('topics', client.metadata(null));
  const topics = metadata.topics.filter(({ partitions }) => partitions.length > 0);
  const topicProblems = metadata.topics
    .filter(
      ({ partitions, errorCode }) =>
        partitions.length === 0 && errorCode !== ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
    )
    .map(({ name, errorCode }) =>
      kafkaProblem(errorCode, { action: `describe ${name}`, right: `DESCRIBE on topic ${name}` }),
    );
  const brokers = metadata.brokers.map(({ id }) => id);

  const down = new Map<number, Problem>();
  const probes = brokers.map(async (broker) => {
    const reply = await attempt(() => client.link(broker));
    if (!reply.ok) down.set(broker, reply.problem);
  });
  const readingGroups = track('groups', surveyGroups(client, metadata, knownGroups));
  const [groups, offsets, configs, sizes, acls, quotas] = await Promise.all([
    readingGroups,
    // After the commits, so that a commit is never ahead of the end it is compared with.
    track(
      'offsets',
      Promise.all([readingGroups, ...probes]).then(() => surveyOffsets(client, topics, down)),
    ),
    track('configs', surveyConfigs(client, topics)),
    track(
      'sizes',
      askBrokers(brokers, (broker) => readReplicaSizes(client, broker)),
    ),
    track(
      'acls',
      attempt(() => readAcls(client)),
    ),
    track(
      'quotas',
      attempt(() => readQuotas(client)),
    ),
  ]);
  return {
    metadata,
    topics: { found: topics, problems: topicProblems },
    down,
    groups,
    offsets,
    configs,
    sizes,
    acls,
    quotas,
  };
}

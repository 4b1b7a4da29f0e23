import type { Member } from '../../../shared/contract/catalog.ts';
import { attempt, ProblemError, type Problem, type Reply } from '../../../shared/problem.ts';
import { chooseCodec, inChunks } from './bridge.ts';
import type { KafkaClient } from './client.ts';
import { ErrorCode, kafkaProblem } from './codes.ts';
import { readAssignment } from './membership/consumer-bytes.ts';
import {
  ConsumerGroupDescribe,
  DescribeGroups,
  FindCoordinator,
  ListGroups,
  OffsetFetch,
} from './requests.ts';

export interface Commit {
  topic: string;
  partition: number;
  offset: bigint;
}

export interface DiscoveredGroup {
  name: string;
  type: string;
  protocolType: string;
  state: string;
  coordinator: number | null;
  assignor: string | null;
  /** Null when they could not be read; `problem` says why. */
  members: Member[] | null;
  commits: Commit[] | null;
  problem: Problem | null;
}

type Description = Pick<DiscoveredGroup, 'state' | 'assignor' | 'members'>;
/** By group name. A group that has gone since it was listed is null. */
type Answers<T> = [string, Reply<T> | null][];

const GROUPS_PER_REQUEST = 500;

function answer<T>(group: string, errorCode: number, value: () => T): Answers<T>[number] {
  if (errorCode === 0) return [group, { ok: true, value: value() }];
  if (errorCode === ErrorCode.GROUP_ID_NOT_FOUND) return [group, null];
  const problem = kafkaProblem(errorCode, {
    action: `describe group ${group}`,
    // A new-protocol group is refused whole if any topic that it reads is hidden.
    right:
      errorCode === ErrorCode.TOPIC_AUTHORIZATION_FAILED
        ? `DESCRIBE on every topic that ${group} reads`
        : `DESCRIBE on group ${group}`,
  });
  return [group, { ok: false, problem }];
}

/** A failed request fails the groups that it asked about, and no others. */
async function askAbout<T>(
  names: string[],
  perRequest: number,
  ask: (names: string[]) => Promise<Answers<T>>,
) {
  return inChunks(names, perRequest, async (chunk): Promise<Answers<T>> => {
    const reply = await attempt(() => ask(chunk));
    return reply.ok ? reply.value : chunk.map((name) => [name, reply]);
  });
}

const hostOf = (clientHost: string) => clientHost.replace(/^.*\//, '');

async function describeClassic(
  client: KafkaClient,
  broker: number,
  names: string[],
): Promise<Answers<Description>> {
  const { groups } = await client.send(broker, DescribeGroups, names, false);
  return groups.map((group) =>
    answer(group.groupId, group.errorCode, () => ({
      state: group.groupState,
      assignor: group.protocolData || null,
      // Dead: it has gone, or has just moved to the new protocol, which this request cannot describe.
      members:
        group.groupState === 'Dead'
          ? null
          : group.members.map((member) => ({
              memberId: member.memberId,
              instanceId: member.groupInstanceId ?? null,
              clientId: member.clientId,
              host: hostOf(member.clientHost),
              assignment: group.protocolType === 'consumer' ? readAssignment(member.memberAssignment) : [],
            })),
    })),
  );
}

async function describeConsumer(
  client: KafkaClient,
  broker: number,
  names: string[],
): Promise<Answers<Description>> {
  const { groups } = await client.send(broker, ConsumerGroupDescribe, names, false);
  return groups.map((group) =>
    answer(group.groupId, group.errorCode, () => ({
      state: group.groupState,
      assignor: group.assignorName || null,
      members: group.members.map((member) => ({
        memberId: member.memberId,
        instanceId: member.instanceId ?? null,
        clientId: member.clientId,
        host: hostOf(member.clientHost),
        assignment: member.assignment.topicPartitions.map(({ topicName, partitions }) => ({
          topic: topicName,
          partitions,
        })),
      })),
    })),
  );
}

async function fetchCommits(
  client: KafkaClient,
  broker: number,
  names: string[],
): Promise<Answers<Commit[]>> {
  const asked = names.map((groupId) => ({ groupId, memberEpoch: -1, topics: null }));
  const response = await client.send(broker, OffsetFetch, asked, false);
  // Before version 8 the answer is about one group, and stands at the top.
  const single = response as unknown as Omit<(typeof response.groups)[number], 'groupId'>;
  const groups = response.groups.length > 0 ? response.groups : [{ ...single, groupId: names[0] ?? '' }];
  return groups.map(({ groupId, errorCode, topics }) => {
    const partitions = topics.flatMap(({ name, partitions }) =>
      partitions.map((each) => ({ ...each, topic: name })),
    );
    const failure = errorCode || (partitions.find((each) => each.errorCode !== 0)?.errorCode ?? 0);
    return answer(groupId, failure, () =>
      partitions
        .filter(({ committedOffset }) => committedOffset >= 0n)
        .map(({ topic, partitionIndex, committedOffset }) => ({
          topic,
          partition: partitionIndex,
          offset: committedOffset,
        })),
    );
  });
}

/** Every group that one broker coordinates, or only one of them, with members and commits, in a few batched requests. */
export async function readGroups(
  client: KafkaClient,
  broker: number,
  only?: string,
): Promise<DiscoveredGroup[]> {
  const listing = await client.send(broker, ListGroups, [], []);
  if (listing.errorCode !== 0) {
    throw new ProblemError(
      kafkaProblem(listing.errorCode, { action: 'list groups', right: 'DESCRIBE on the groups' }),
    );
  }
  const listed = listing.groups
    .filter(({ groupId }) => groupId === (only ?? groupId))
    .map((group) => ({
      ...group,
      type: group.groupType?.toLowerCase() || 'classic',
    }));
  const named = (wanted: (type: string) => boolean) =>
    listed.filter(({ type }) => wanted(type)).map(({ groupId }) => groupId);
  const batchesCommits = (chooseCodec(await client.link(broker), OffsetFetch)?.version ?? 0) >= 8;
  const [classic, consumer, committed] = await Promise.all([
    askAbout(
      named((type) => type === 'classic'),
      GROUPS_PER_REQUEST,
      (names) => describeClassic(client, broker, names),
    ),
    askAbout(
      named((type) => type === 'consumer'),
      GROUPS_PER_REQUEST,
      (names) => describeConsumer(client, broker, names),
    ),
    // A share group keeps its progress elsewhere.
    askAbout(
      named((type) => type !== 'share'),
      batchesCommits ? GROUPS_PER_REQUEST : 1,
      (names) => fetchCommits(client, broker, names),
    ),
  ]);
  const descriptions = new Map([...classic, ...consumer]);
  const commitsByGroup = new Map(committed);

  return listed.map(({ groupId, type, protocolType, groupState }) => {
    const [description, commits] = [descriptions.get(groupId), commitsByGroup.get(groupId)];
    const described = description?.ok && description.value.members ? description.value : null;
    return {
      name: groupId,
      type,
      protocolType,
      coordinator: broker,
      ...(described ?? { state: groupState || 'Unknown', assignor: null, members: null }),
      commits: commits?.ok ? commits.value : null,
      problem: [description, commits].find((reply) => reply?.ok === false)?.problem ?? null,
    };
  });
}

/** The broker that coordinates each group now. A group with none is left out. */
export async function findCoordinators(client: KafkaClient, names: string[]): Promise<Map<string, number>> {
  const batches = (chooseCodec(await client.link('any'), FindCoordinator)?.version ?? 0) >= 4;
  const found = await inChunks(names, batches ? GROUPS_PER_REQUEST : 1, async (chunk) => {
    const { coordinators } = await client.send('any', FindCoordinator, 0, chunk);
    return coordinators
      .filter(({ errorCode }) => errorCode === 0)
      .map(({ key, nodeId }) => [batches ? key : (chunk[0] ?? ''), nodeId] as const);
  });
  return new Map(found);
}

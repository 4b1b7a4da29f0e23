import type { Change, ChangeOf } from '../../../../shared/contract/changes.ts';
import { formatCount, formatSome, plural } from '../../../../shared/format.ts';
import { kafkaId } from '../../../../shared/ids.ts';
import { fail } from '../../../../shared/problem.ts';
import { deleteGroup, describeGroup, setOffsets, type Position } from '../../kafka/admin/groups.ts';
import { existingTopic, hidesTopics, narrowTopic } from '../../kafka/admin/topics.ts';
import type { DiscoveredGroup } from '../../kafka/groups.ts';
import { around } from '../affected.ts';
import { stepsTo, when, type Draft, type Planner, type Scene, type State } from '../draft.ts';
import { locateTarget, placeName, showOffset } from './positions.ts';

const MEMBERS = 'The number of members';

type Place = Pick<Position, 'topic' | 'partition'>;
const inOrder = (a: Place, b: Place) => a.topic.localeCompare(b.topic) || a.partition - b.partition;

const stateOf = (group: DiscoveredGroup | null): State =>
  new Map([
    [MEMBERS, String(group?.members?.length ?? 0)],
    ...(group?.commits ?? [])
      .toSorted(inOrder)
      .map(({ topic, partition, offset }) => [placeName(topic, partition), String(offset)] as const),
  ]);

/** Null if it does not exist. */
async function stoppedGroup(scene: Scene, name: string): Promise<DiscoveredGroup | null> {
  const group = await describeGroup(scene.client(), name);
  if (!group || (group.members?.length === 0 && group.commits)) return group;
  if (!group.members || !group.commits)
    fail(
      'unsupported',
      `Headwater cannot read the members of ${name}, a group of the type ${group.type}.`,
      "Use Kafka's own tool for that type of group.",
    );
  const who = formatSome([...new Set(group.members.map(({ clientId, host }) => `${clientId} on ${host}`))]);
  fail(
    'group-live',
    `${name} is live, with ${plural(group.members.length, 'member')}: ${who}.`,
    'Stop its consumers, wait until the group is empty, and try again.',
  );
}

const noSuchGroup = (name: string): never =>
  fail('not-found', `There is no group named ${name}.`, 'Check the spelling with `headwater groups`.');

type Uuids = Map<string, string | null>;

async function uuidsOf(scene: Scene, positions: { topic: string }[]): Promise<Uuids> {
  const { topics } = await scene.client().metadata([...new Set(positions.map(({ topic }) => topic))]);
  return new Map(topics.map(({ name, uuid }) => [name, uuid]));
}

const withIds = (state: State, uuids: Uuids): State =>
  new Map([...state, ...[...uuids].map(([topic, uuid]) => [`The id of ${topic}`, uuid ?? ''] as const)]);

function restoring(group: string, places: Place[], seen: State, uuids: Uuids): () => Change {
  const offsets = places.toSorted(inOrder).map(({ topic, partition }) => ({
    topic,
    uuid: uuids.get(topic) ?? null,
    partition,
    offset: seen.get(placeName(topic, partition)) ?? null,
  }));
  return () => ({ kind: 'offsets-restore', group, offsets });
}

function distance(before: string | null, after: string | null): string | null {
  if (before === null || after === null) return null;
  const by = BigInt(after) - BigInt(before);
  return by > 0n ? `skips ${formatCount(by)}` : `reads ${formatCount(-by)} again`;
}

async function moving(
  scene: Scene,
  name: string,
  group: DiscoveredGroup | null,
  positions: (Position & { note?: string })[],
): Promise<Omit<Draft, 'title'>> {
  const uuids = await uuidsOf(scene, positions);
  const seen = withIds(stateOf(group), uuids);
  const byPlace = new Map(positions.map((each) => [placeName(each.topic, each.partition), each]));
  const steps = stepsTo(
    seen,
    [...byPlace].map(([place, { offset }]) => [place, offset === null ? null : String(offset)] as const),
    {
      show: showOffset,
      note: ({ what, before, after }) =>
        [distance(before, after), byPlace.get(what)?.note].filter(Boolean).join(', ') || null,
    },
  );
  const moved = steps.flatMap(({ what }) => byPlace.get(what) ?? []);
  const subject = kafkaId(scene.connection.clusterId, 'group', name);
  const read = async () =>
    withIds(stateOf(await describeGroup(scene.client(), name)), await uuidsOf(scene, positions));
  return {
    subject,
    read,
    seen,
    steps,
    affected: around(scene, subject, ['itself']),
    warnings: [
      ...when(!group, `There is no group named ${name}, so this creates it.`),
      ...when(
        group?.protocolType === '',
        'No consumer has joined this group. One that picks its own partitions, as Flink and Spark do, may still run, and may not start from these offsets.',
      ),
    ],
    undo: restoring(name, moved, seen, uuids),
    write: () => setOffsets(scene.client(), name, moved),
  };
}

function committedPlaces({
  name,
  commits,
}: DiscoveredGroup): NonNullable<ChangeOf<'offsets-reset'>['topics']> {
  if (!commits?.length)
    fail('bad-input', `${name} has committed no offset.`, 'Name the topics to set offsets on.');
  return [...new Set(commits.map(({ topic }) => topic))]
    .map((topic) => ({ topic }))
    .sort((a, b) => a.topic.localeCompare(b.topic));
}

export const planOffsetsReset: Planner<'offsets-reset'> = async (scene, { group: name, topics, to }) => {
  const group = await stoppedGroup(scene, name);
  const seen = stateOf(group);
  const positions = [];
  for (const { topic, partitions } of topics ?? committedPlaces(group ?? noSuchGroup(name))) {
    const found = narrowTopic(await existingTopic(scene.client(), topic), partitions);
    const committed = (partition: number) => seen.get(placeName(topic, partition));
    if (to.type === 'shift') {
      found.partitions = found.partitions.filter(({ partition }) => committed(partition) !== undefined);
      if (found.partitions.length < (partitions ? new Set(partitions).size : 1))
        fail(
          'bad-input',
          `${name} has no commit there on ${topic} to shift from.`,
          'Reset it to an offset, a time or an end.',
        );
    }
    for (const { partition, wanted, offset } of await locateTarget(scene.client(), found, to, (each) =>
      BigInt(committed(each) ?? 0),
    ))
      positions.push({
        topic,
        partition,
        offset,
        ...(wanted !== offset && { note: `held at the log's ${wanted < offset ? 'start' : 'end'}` }),
      });
  }
  return { ...(await moving(scene, name, group, positions)), title: `Reset the offsets of ${name}` };
};

export const planOffsetsRestore: Planner<'offsets-restore'> = async (scene, { group: name, offsets }) => {
  const group = await stoppedGroup(scene, name);
  const positions = [];
  for (const [topic, own] of Map.groupBy(offsets, (each) => each.topic)) {
    const found = narrowTopic(
      await existingTopic(scene.client(), topic),
      own.map(({ partition }) => partition),
    );
    if (own.some(({ uuid }) => uuid !== null && uuid !== found.uuid))
      fail(
        'topic-recreated',
        `${topic} has been deleted and created again since, so the old offsets mean nothing in it.`,
        'Reset the offsets instead.',
      );
    const starts = new Map(
      (await locateTarget(scene.client(), found, { type: 'earliest' })).map(({ partition, start }) => [
        partition,
        start,
      ]),
    );
    for (const { partition, offset: text } of own) {
      const offset = text === null ? null : BigInt(text);
      positions.push({
        topic,
        partition,
        offset,
        ...(offset !== null &&
          offset < (starts.get(partition) ?? 0n) && { note: 'the records there have gone' }),
      });
    }
  }
  return { ...(await moving(scene, name, group, positions)), title: `Restore the offsets of ${name}` };
};

export const planGroupDelete: Planner<'group-delete'> = async (scene, { group: name }) => {
  const what = `Group ${name}`;
  const withGroup = (found: DiscoveredGroup | null): State =>
    new Map([...(found ? [[what, 'exists'] as const] : []), ...stateOf(found)]);
  const group = (await stoppedGroup(scene, name)) ?? noSuchGroup(name);
  const seen = withGroup(group);
  const subject = kafkaId(scene.connection.clusterId, 'group', name);
  const gone = [...seen.keys()].filter((each) => each !== MEMBERS).map((each) => [each, null] as const);
  return {
    subject,
    seen,
    title: `Delete group ${name}`,
    read: async () => withGroup(await describeGroup(scene.client(), name)),
    steps: stepsTo(seen, gone, {
      show: (value, each) => (each === what || value === null ? null : showOffset(value)),
    }),
    affected: around(scene, subject, ['itself']),
    warnings: [
      ...when(
        group.commits?.length,
        'A consumer that joins under this name again starts where its auto.offset.reset says.',
      ),
      ...when(
        await hidesTopics(scene.client()),
        'This login may not see every topic. Offsets on hidden topics go too: they are not listed, and an undo cannot restore them.',
      ),
    ],
    confirm: name,
    undo: group.commits?.length
      ? restoring(name, group.commits, seen, await uuidsOf(scene, group.commits))
      : 'It has no offsets to restore. A consumer that joins creates it again.',
    write: () => deleteGroup(scene.client(), name),
  };
};

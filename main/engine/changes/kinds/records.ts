import { formatCount, formatSome } from '../../../../shared/format.ts';
import { attempt, fail } from '../../../../shared/problem.ts';
import { readSettings } from '../../kafka/admin/settings.ts';
import { deleteRecords, existingTopic, narrowTopic, offsetsOf } from '../../kafka/admin/topics.ts';
import { aroundTopic } from '../affected.ts';
import { when, type Planner, type Scene, type State } from '../draft.ts';
import { locateTarget, placeName, showOffset } from './positions.ts';
import { guardDeletion, identity } from './topics.ts';

/** As of the last refresh. */
const groupsBehind = (
  { context, connection }: Scene,
  topic: string,
  cuts: { partition: number; offset: bigint }[],
): string[] => [
  ...new Set(
    cuts.flatMap(({ partition, offset }) =>
      context.store
        .all<{ name: string }>(
          `SELECT name FROM cache_group_offsets o JOIN cache_entities e ON e.id = o.consumer_group
           WHERE connection = @key AND topic = @topic AND partition = @partition AND committed < @offset`,
          { key: connection.key, topic, partition, offset },
        )
        .map(({ name }) => name),
    ),
  ),
];

export const planRecordsDelete: Planner<'records-delete'> = async (scene, { topic, partitions, before }) => {
  const found = narrowTopic(await existingTopic(scene.client(), topic), partitions);
  const warnings = await guardDeletion(scene, found);
  const settings = await attempt(() => readSettings(scene.client(), topic));
  if (
    settings.ok &&
    settings.value.some(({ name, value }) => name === 'cleanup.policy' && value === 'compact')
  )
    fail(
      'compacted',
      `Kafka deletes no records by offset from ${topic}, whose cleanup.policy is compact.`,
      'Produce a tombstone for each key, or add delete to its policy.',
    );
  const located = await locateTarget(scene.client(), found, before);
  // A mistyped offset must not come to mean everything.
  const beyond = before.type === 'offset' && located.find(({ wanted, end }) => wanted > end);
  if (beyond)
    fail(
      'bad-input',
      `Partition ${beyond.partition} of ${topic} ends at offset ${beyond.end}.`,
      'Give an offset up to that, or choose other partitions.',
    );
  const cuts = located.filter(({ offset, start }) => offset > start);

  // Retention moves the start at any time, which is no reason to refuse. Only reaching the cut counts.
  async function read(): Promise<State> {
    const now = await existingTopic(scene.client(), topic);
    const startOf = await offsetsOf(scene.client(), narrowTopic(now, partitions), 'start');
    return new Map([
      ...identity(now),
      ...cuts.map(
        ({ partition, start, offset }) =>
          [placeName(topic, partition), String(startOf(partition) >= offset ? offset : start)] as const,
      ),
    ]);
  }
  const behind = groupsBehind(scene, topic, cuts);
  return {
    topic,
    read,
    title: `Delete records of ${topic}`,
    seen: new Map([
      ...identity(found),
      ...cuts.map(({ partition, start }) => [placeName(topic, partition), String(start)] as const),
    ]),
    steps: cuts.map(({ partition, start, offset, end }) => ({
      what: placeName(topic, partition),
      before: String(start),
      after: String(offset),
      beforeText: `starts at ${showOffset(String(start))}`,
      afterText: `starts at ${showOffset(String(offset))}`,
      note: `deletes up to ${formatCount(offset - start)}, ${offset === end ? 'all that it holds' : `keeps up to ${formatCount(end - offset)}`}`,
    })),
    affected: aroundTopic(scene, topic, behind.length > 0 ? ['readers'] : []),
    warnings: [
      ...warnings,
      ...when(behind.length > 0, `Some of these records have not been read by ${formatSome(behind)}.`),
    ],
    confirm: topic,
    undo: 'Kafka cannot bring deleted records back.',
    async write() {
      const leaders = (await existingTopic(scene.client(), topic)).partitions;
      await deleteRecords(
        scene.client(),
        topic,
        cuts.map((cut) => ({ ...cut, leader: leaders[cut.partition]?.leader ?? null })),
      );
    },
  };
};

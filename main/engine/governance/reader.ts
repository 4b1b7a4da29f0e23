import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { TopicMetadata } from '../kafka/metadata.ts';
import { listOffsets, noLeader } from '../kafka/offsets.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import type { Store } from '../store/store.ts';
import { applyFetched } from './apply.ts';
import { writeLedger } from './ledger.ts';
import { savedOffset, wasReadWhole } from './position.ts';
import { findTopic, type Channel } from './topic.ts';

const CONFIRM_DELETED_AFTER_MS = 500;
/** Enough to fill the longest slices in which records are applied. */
const FETCH_BYTES = 4 * 1024 * 1024;

const knownTopic = (store: Store, workspace: number) =>
  store.get<{ uuid: string | null; present: number | null }>(
    'SELECT topic_uuid AS uuid, topic_exists AS present FROM workspaces WHERE id = @workspace',
    { workspace },
  );

function markLost(store: Store, workspace: number, lost: 'deleted' | 'recreated'): void {
  writeLedger(store, workspace, (ledger) => {
    ledger.forgetTopic();
    store.run('UPDATE workspaces SET lost = @lost WHERE id = @workspace', { workspace, lost });
  });
}

/** Looks the topic up, and notes if it is no longer the one that this laptop has read. */
export async function trackTopic({ store }: Context, channel: Channel): Promise<TopicMetadata | null> {
  const { workspace } = channel;
  let topic = await findTopic(channel);
  if (!topic && knownTopic(store, workspace)?.present) {
    // The broker that was asked may not have heard of a topic made a moment ago.
    await sleep(CONFIRM_DELETED_AFTER_MS);
    topic = await findTopic(channel);
  }
  const isNews = () => {
    const known = knownTopic(store, workspace);
    return known?.present !== Number(topic !== null) || (topic !== null && known.uuid !== topic.uuid);
  };
  if (!isNews()) return topic;
  store.transaction(() => {
    if (!isNews()) return;
    const known = knownTopic(store, workspace);
    if (!topic && known?.present) markLost(store, workspace, 'deleted');
    if (topic && known?.uuid && known.uuid !== topic.uuid) markLost(store, workspace, 'recreated');
    store.run(
      `UPDATE workspaces SET topic_exists = @present, topic_uuid = coalesce(@uuid, topic_uuid),
         lost = CASE WHEN NOT @present OR lost IS NOT 'deleted' THEN lost WHEN @uuid IS NULL THEN 'recreated' END
       WHERE id = @workspace`,
      { workspace, present: Number(topic !== null), uuid: topic?.uuid ?? null },
    );
  });
  return topic;
}

async function startOffset({ client }: Channel, topic: TopicMetadata, partition: number): Promise<bigint> {
  const { offsets, problems } = await listOffsets(client, [topic], 'start');
  const offset = offsets.get(topic.name)?.get(partition);
  if (offset === undefined) throw new ProblemError(problems[0] ?? noLeader(topic.name, partition));
  return offset;
}

/** Returns false if the topic turned out to be another one, which must be read afresh. */
async function readPartition(
  context: Context,
  channel: Channel,
  topic: TopicMetadata,
  partition: number,
  leader: number,
) {
  const { store, emit } = context;
  const { workspace, client } = channel;
  let end: bigint | undefined;
  let skipTo = 0n;
  for (;;) {
    const saved = savedOffset(store, workspace, partition);
    const offset = saved !== null && saved > skipTo ? saved : skipTo;
    if (end !== undefined && offset >= end) return true;
    const from = { topic: topic.name, partition, leader, offset };
    const reply = await attempt(() => fetchRecords(client, from, { partitionBytes: FETCH_BYTES }));
    if (!reply.ok) {
      if (reply.problem.code !== 'offset-out-of-range') throw new ProblemError(reply.problem);
      skipTo = await startOffset(channel, topic, partition);
      if (skipTo > offset) continue;
      // The log is shorter than what was read from it. Without topic ids, only this shows a new topic.
      markLost(store, workspace, 'recreated');
      return false;
    }
    // Up to the end as it was at the start, so that a busy writer cannot keep this going for ever.
    end ??= reply.value.endOffset;
    if (reply.value.nextOffset <= offset) return true;
    // Fetch goes by name, so make sure that the name still meant the same topic.
    if ((await trackTopic(context, channel))?.uuid !== topic.uuid) return false;
    await applyFetched(context, channel, { partition, saved }, reply.value);
    emit({ type: 'changed' });
  }
}

/** False if the topic turned out to be another one. */
async function readTopic(context: Context, channel: Channel): Promise<boolean> {
  const topic = await trackTopic(context, channel);
  if (!topic) return true;
  for (const { partition, leader } of topic.partitions) {
    if (leader === null) throw new ProblemError(noLeader(topic.name, partition));
    if (!(await readPartition(context, channel, topic, partition, leader))) return false;
  }
  return true;
}

/**
 * Applies every record up to the topic's end. Offsets are saved in the transaction that applies them. The time of the
 * first whole read is noted, and a later one only with `renewsTime`, so that a reader with no news writes nothing.
 */
export async function readToEnd(
  context: Context,
  channel: Channel,
  { renewsTime = false } = {},
): Promise<void> {
  if (!(await readTopic(context, channel))) return readToEnd(context, channel, { renewsTime });
  const [{ store, now }, { workspace }] = [context, channel];
  const isFirst = !wasReadWhole(store, workspace);
  if (renewsTime || isFirst)
    store.run('UPDATE workspaces SET read_at = @time WHERE id = @workspace', { workspace, time: now() });
  // From now on, a field with no value is unset and no longer unknown.
  if (isFirst) context.emit({ type: 'changed' });
}

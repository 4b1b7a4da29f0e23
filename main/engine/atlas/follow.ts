import { ProblemError, unwrap, type Problem } from '../../../shared/problem.ts';
import type { AtlasImport } from '../../../shared/service/atlas.ts';
import type { Services } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { onOneInstance, shareTopics, type Share } from '../duties/sharing.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { pause } from '../timing/pause.ts';
import { noLeader } from '../kafka/offsets.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { Topic } from '../kafka/records/topic.ts';
import { Importer } from './importer.ts';
import { Notifications } from './notifications.ts';

const POLL_MS = 2000;
const IDLE_MS = 1000;

/** Where to read from, and whether notifications before it were missed. */
async function startOf(
  topic: Topic,
  { partition, committed }: Share,
): Promise<{ offset: bigint; missed: boolean }> {
  const offsetAt = async (where: 'start' | 'committed-end') =>
    unwrap(
      (await topic.offsets([partition], where)).get(partition) ?? {
        ok: false,
        problem: noLeader(topic.name, partition),
      },
    );
  const [start, end] = [await offsetAt('start'), await offsetAt('committed-end')];
  const missed = committed === null || committed < start || committed > end;
  return { offset: missed ? end : committed, missed };
}

async function follow(importer: Importer, client: KafkaClient, share: Share): Promise<void> {
  const { partition, signal } = share;
  await importer.resume(partition);
  const topic = await Topic.open(client, share.topic);
  const start = await startOf(topic, share);
  const notifications = new Notifications();
  let [offset, committed] = [start.offset, share.committed];
  // What happens during the import is after `offset`, so nothing falls between the two.
  if (start.missed) await importer.importAll(signal);
  while (!signal.aborted) {
    if (importer.isDue(partition === 0)) await importer.importAll(signal);
    const safe = notifications.heldOffset ?? offset;
    if (safe !== committed) await share.commit((committed = safe));
    const leader = topic.leaderOf(partition);
    if (leader === null) throw new ProblemError(noLeader(topic.name, partition));
    const place = { topic: topic.name, partition, leader, offset };
    const { records, unreadable, nextOffset } = await fetchRecords(client, place, { maxWaitMs: POLL_MS });
    const hints = records.flatMap(
      (record) => notifications.read(record.value, record.offset, Date.now()) ?? [],
    );
    await importer.importAround(hints, signal);
    await importer.setAside(partition, [
      ...unreadable.map(({ firstOffset, reason }) => ({ offset: firstOffset, reason })),
      ...notifications.takeSetAside(Date.now()),
    ]);
    await importer.recovered();
    offset = nextOffset;
  }
}

/** Keeps one of the config's imports going, shared with the other instances, until the signal aborts. */
export function keepImporting(
  context: Context,
  services: Services,
  connection: Connection,
  settings: AtlasImport,
  signal: AbortSignal,
): Promise<void> {
  const { name, notifications } = settings;
  const importer = new Importer(context, services, settings, connection.name);
  const sharing = {
    name: `atlas-${name}`,
    label: `Import from Atlas ${name}`,
    onProblem: (problem: Problem | null) => void (problem && importer.report(0, { problem })),
  };
  if (!notifications) {
    const repeat = async ({ signal: held }: Share) => {
      await importer.resume(0);
      for (; !held.aborted; await pause(IDLE_MS, held))
        await (importer.isDue(true) ? importer.importAll(held) : importer.recovered());
    };
    return onOneInstance(context, connection, sharing, repeat, signal);
  }
  const on = context.connections.choose(notifications.cluster);
  async function work(share: Share): Promise<void> {
    const client = context.connections.openClient(on);
    const close = () => client.close();
    share.signal.addEventListener('abort', close);
    try {
      await follow(importer, client, share);
    } catch (error) {
      if (!share.signal.aborted) throw error;
    } finally {
      share.signal.removeEventListener('abort', close);
      close();
    }
  }
  return shareTopics(context, connection, { ...sharing, topics: [notifications.topic], on }, work, signal);
}

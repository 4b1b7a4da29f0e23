// Follows a topic of log lines, whose partitions the instances share.
import { attempt, problem, ProblemError, unwrap } from '../../../shared/problem.ts';
import type { AuditLog } from '../../../shared/service/duties.ts';
import { Auditor } from '../audit/auditor.ts';
import { BATCH_LINES } from '../audit/read-file.ts';
import { retireDeleted } from '../audit/retire.ts';
import { hasNews, shareSightings } from '../evidence/share.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { pause } from '../timing/pause.ts';
import { noLeader } from '../kafka/offsets.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { Topic } from '../kafka/records/topic.ts';
import { denialPostings } from './denials.ts';
import { nameOn, type Station } from './duty.ts';
import { noteProblem } from './holdings.ts';
import { post, withTopic } from './post.ts';
import { shareTopics, type Share } from './sharing.ts';
import { shortDigest } from './status.ts';

const SAVE_EVERY_MS = 5000;
/** An auditor remembers what it has seen, for its report. */
const NEW_AUDITOR_EVERY_MS = 600_000;
const GATHER_MS = 200;

const labelOf = ({ topic }: AuditLog) => `Audit log ${topic}`;

async function follow(station: Station, log: AuditLog, share: Share, client: KafkaClient): Promise<void> {
  const { context, services, connection } = station;
  const { store } = context;
  const { partition, signal } = share;
  const topic = await Topic.open(client, log.topic);
  const edge = async (which: 'start' | 'end') =>
    unwrap(
      (await topic.offsets([partition], which)).get(partition) ?? {
        ok: false,
        problem: noLeader(log.topic, partition),
      },
    );
  const [start, end] = [await edge('start'), await edge('end')];
  const { committed } = share;
  if (committed !== null && committed < start) {
    const message = `Offsets ${committed} to ${start - 1n} of partition ${partition} were deleted before they were read.`;
    const missed = problem('missed-records', message, 'Give the topic a longer retention.');
    for (const each of [missed, null])
      noteProblem(context, connection, labelOf(log), each, `gap ${partition}`);
  }
  let offset = committed === null || committed < start || committed > end ? start : committed;
  let saved = { offset, atMs: -Infinity };
  const place = shortDigest(log.topic, topic.uuid, partition);
  const options = { timeZone: log.timeZone ?? null, service: log.service ?? null, again: false };

  /** The offset is committed only once Kafka has all that was found before it. */
  async function save(auditor: Auditor): Promise<void> {
    await topic.refresh();
    await services.intake.catchUp(connection.name);
    signal.throwIfAborted();
    const denials = await auditor.save(`share ${place}`, null);
    store.run('DELETE FROM log_denial_events');
    await attempt(() => retireDeleted(context, connection));
    if (hasNews(store, connection.workspace))
      await withTopic(context, services, connection, (send) =>
        shareSightings(store, connection.workspace, send),
      );
    signal.throwIfAborted();
    await post(context, services, connection, denialPostings(station, place, denials));
    await share.commit(offset);
    saved = { offset, atMs: performance.now() };
  }

  while (!signal.aborted) {
    const auditor = new Auditor(context, connection, log.topic, options);
    const renewAtMs = performance.now() + NEW_AUDITOR_EVERY_MS;
    do {
      const leader = topic.leaderOf(partition);
      if (leader === null) throw new ProblemError(noLeader(log.topic, partition));
      const leftMs = () => saved.atMs + SAVE_EVERY_MS - performance.now();
      const maxWaitMs = offset > saved.offset ? Math.max(0, Math.ceil(leftMs())) : SAVE_EVERY_MS;
      const fetched = await fetchRecords(
        client,
        { topic: log.topic, partition, leader, offset },
        { maxWaitMs },
      );
      auditor.readRecords(fetched.records, 'by offset');
      offset = fetched.nextOffset;
      if (offset > saved.offset && (leftMs() <= 0 || auditor.unsaved >= BATCH_LINES)) await save(auditor);
      // A request log has a line for each Fetch, this one's too.
      if (offset >= fetched.endOffset) await pause(GATHER_MS, signal);
    } while (!signal.aborted && (offset > saved.offset || performance.now() < renewAtMs));
  }
}

export async function shareAuditLog(station: Station, log: AuditLog): Promise<void> {
  const { context, connection, signal } = station;
  const on = log.from === undefined ? connection : context.connections.choose(log.from);
  if (on.mode === 'read-only')
    throw new ProblemError(
      problem(
        'read-only',
        `${on.name} is read-only, so no group can share ${log.topic} there.`,
        "Change the connection's mode to metadata.",
      ),
    );
  // Two tenants may keep their logs in one topic of a third cluster.
  const kind = `audit-${log.topic}`;
  const name = on.key === connection.key ? nameOn(connection, kind) : `${kind}-${connection.clusterId}`;
  const work = async (share: Share) => {
    const client = context.connections.openClient(on);
    const close = () => client.close();
    share.signal.addEventListener('abort', close);
    try {
      await follow(station, log, share, client);
    } finally {
      share.signal.removeEventListener('abort', close);
      close();
    }
  };
  await shareTopics(
    context,
    connection,
    { name, label: labelOf(log), topics: [log.topic], on },
    work,
    signal,
  );
}

// What an instance does for a destination while its group gives it the partition.
import { attempt } from '../../../shared/problem.ts';
import type { DestinationConfig } from '../../../shared/service/destinations.ts';
import { membersOf } from '../apps/rows.ts';
import type { Services } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import type { Share } from '../duties/sharing.ts';
import { scrubIfDue } from '../governance/ledger.ts';
import { openTopic } from '../governance/outbox.ts';
import { savedOffset } from '../governance/position.ts';
import type { Channel } from '../governance/topic.ts';
import { offsetsOf } from '../kafka/admin/topics.ts';
import { pause } from '../timing/pause.ts';
import type { Serving } from '../serving.ts';
import { existingTopic, type Position } from './feed.ts';
import { eventFilter } from './filter.ts';
import { openSender } from './kinds.ts';
import type { Letters } from './letters.ts';
import type { Post } from './outlet.ts';
import { Reporter } from './reporter.ts';
import { loadReports, reportRecord } from './reports.ts';
import { Runner } from './runner.ts';
import { startingOffset } from './start.ts';

/** What an instance delivered in its last moments before a crash is delivered again. */
const COMMIT_EVERY_MS = 250;
const REPORT_RETRY_MS = 5000;
const AWAIT_SCHEMAS_MS = 60_000;

export interface Appointment {
  context: Context;
  serving: Serving;
  services: Services;
  cluster: string;
  settings: DestinationConfig;
  lettersOf: (connection: Connection) => Letters;
  /** Where a destination starts that has never run. Null is the beginning. */
  fresh: () => Promise<Position | null>;
}

/** A mirror's first sync must not take a cache that is still empty for an empty cluster. */
async function awaitDiscovery({ context, connection, signal }: Post, { refresher }: Services): Promise<void> {
  const members = membersOf(context, connection);
  await Promise.all(members.map(({ key }) => refresher.refresh(key)));
  const lacksSchemas = ({ key, registryUrl }: Connection) =>
    registryUrl && readParts(context.store, key, ['schemas'])[0]?.state === 'never';
  for (let ms = 0; ms < AWAIT_SCHEMAS_MS && !signal.aborted && members.some(lacksSchemas); ms += 200)
    await pause(200, signal);
}

/** Commits and reports beside the delivery, which may be held up for long. */
function bookkeeper(post: Post, runner: Runner, share: Share, channel: Channel) {
  const { context, serving, labels, settings, reporter, signal, workspace } = post;
  let committed: Position | null = null;

  async function commit(): Promise<void> {
    const { position } = runner;
    const lag = (savedOffset(context.store, workspace, 0) ?? 0n) - position.offset;
    serving.measure('destination_lag_records', labels, Math.max(Number(lag), 0));
    serving.measure('destination_dead_letters_waiting', labels, runner.deadLetters);
    if (position.offset === committed?.offset && position.topicId === committed.topicId) return;
    try {
      await share.commit(position.offset);
      committed = position;
      runner.recovered('commit');
    } catch (error) {
      runner.failed('commit', error);
    }
  }

  async function report(): Promise<void> {
    const position = committed && { topicId: committed.topicId, offset: String(committed.offset) };
    const { name, type } = settings;
    const facts = {
      name,
      type,
      instance: serving.instance,
      position,
      deadLetters: runner.deadLetters,
    };
    const due = reporter.due(facts, signal.aborted);
    if (!due || !position) return;
    try {
      await (
        await openTopic(context, channel)
      )([reportRecord(due, context.now())]);
      reporter.told(due);
    } catch {
      // What keeps it from the topic is told by the delivery, or by the instance's own status.
      await pause(REPORT_RETRY_MS, signal);
    }
  }

  async function repeat(work: () => Promise<void>): Promise<void> {
    for (; !signal.aborted; await pause(COMMIT_EVERY_MS, signal)) await work();
  }

  return async function keepBooks(delivering: Promise<void>): Promise<void> {
    await Promise.all([delivering, repeat(commit), repeat(report)]);
    // A commit that goes through shows that no other instance speaks for the destination yet.
    committed = null;
    await commit();
    await report();
  };
}

export async function holdDestination(appointment: Appointment, share: Share): Promise<void> {
  const { context, serving, services, cluster, settings } = appointment;
  const { store, connections } = context;
  // An erasure that is applied here is no news to the follower, which would scrub only after its round.
  // It also tries again and reports, so a scrub that fails need not hold delivery up.
  const catchUp = () => services.intake.catchUp(cluster).then(() => attempt(() => scrubIfDue(store)));
  await catchUp();
  const { connection, channel } = await services.intake.reach(cluster);
  const { workspace } = channel;

  const before = loadReports(store, workspace).find(({ name }) => name === settings.name);
  const topic = await existingTopic(channel);
  const fresh = settings.from === 'earliest' ? null : await appointment.fresh();
  const known = { topicId: topic.uuid, committed: share.committed, reported: before?.position, fresh };
  const offset = startingOffset(known) ?? (await offsetsOf(channel.client, topic, 'start'))(0);

  const filter = eventFilter(store, workspace, settings.filter);
  const scope = { context, connection, workspace, covers: filter.covers };
  const labels = { workspace: connection.name, destination: settings.name };
  const stop = new AbortController();
  const post: Post = {
    ...scope,
    serving,
    settings,
    labels,
    filter,
    sender: await openSender(settings, scope),
    letters: appointment.lettersOf(connection),
    reporter: new Reporter(context.now, before),
    signal: AbortSignal.any([share.signal, stop.signal]),
  };
  if (post.signal.aborted) return;
  const client = connections.openClient(channel.host);
  post.signal.addEventListener('abort', () => client.close());
  const runner = new Runner(
    post,
    { channel: { ...channel, client }, catchUp },
    { topicId: topic.uuid, offset },
  );
  const keepBooks = bookkeeper(post, runner, share, channel);
  const discovered = post.sender.mirror ? awaitDiscovery(post, services) : Promise.resolve();
  // A counter that first appears at 1 shows no increase.
  for (const meter of ['delivered', 'failures', 'dead_letters'] as const)
    serving.measure(`destination_${meter}_total`, labels, 0);
  try {
    await keepBooks(discovered.then(() => runner.run()));
  } finally {
    stop.abort();
    serving.measure('destination_lag_records', labels, null);
    serving.measure('destination_dead_letters_waiting', labels, null);
  }
}

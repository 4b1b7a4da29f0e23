import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, type Problem } from '../../../shared/problem.ts';
import { markActivityFailed, sendActivity, waitingActivity } from '../activity/outbox.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { explain } from '../dispatcher.ts';
import { hasNews, shareSightings } from '../evidence/share.ts';
import { Serial } from '../timing/serial.ts';
import { toJson, type Store } from '../store/store.ts';
import { scrubIfDue } from './ledger.ts';
import { countWaiting, markAllFailed, openTopic, sendOutbox } from './outbox.ts';
import { readToEnd } from './reader.ts';
import { withAclCommand, type Channel } from './topic.ts';

// A leader that moves, or a topic that is still being made, passes within these.
const RETRY_DELAYS_MS = [100, 300, 900];
const PASSING_CODES = ['broker-error', 'no-leader', 'unknown-topic', 'connection-closed', 'broker-down'];

/** A cluster that cannot be reached, or refuses the login, is not tried a second time. */
const hopeless = (readProblem: Problem | null) => (readProblem?.code === 'denied' ? null : readProblem);

/** The workspaces whose topic is reached through one connection, with the connections that belong to each. */
export function hostedWorkspaces({ connections }: Context, host: Connection) {
  const guests = connections
    .list()
    .filter(({ name, governanceCluster }) => (governanceCluster ?? name) === host.name);
  return [...Map.groupBy(guests, ({ governanceTopic }) => governanceTopic)].map(([topic, members]) => ({
    topic,
    workspace: members[0]?.workspace ?? null,
    members,
  }));
}

/** Gives a test of whether anything has been written since, but for the time of a workspace's last read. */
function watchWrites(store: Store): () => boolean {
  const standing = () =>
    JSON.stringify(
      store
        .all<{ read_at: string | null }>('SELECT * FROM workspaces')
        .map((each) => ({ ...each, read_at: each.read_at !== null })),
    );
  const [mark, before] = [store.mark(), standing()];
  return () => store.writtenSince(mark, ['workspaces'])?.size !== 0 || standing() !== before;
}

/** Carries events between SQLite and the governance topics. Failures are recorded where screens find them, not thrown. */
export class Courier {
  readonly #context: Context;
  readonly #serial = new Serial<number>();
  readonly #retryBlocked = new Set<number>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Reads, sends the outbox and reads again, for every workspace that this connection hosts. */
  exchange(hostKey: number, { retryBlocked = true } = {}): Promise<void> {
    if (retryBlocked) this.#retryBlocked.add(hostKey);
    return this.#serial.run(hostKey, async () => {
      const { connections, store, emit } = this.#context;
      const retry = this.#retryBlocked.delete(hostKey);
      let host = connections.byKey(hostKey);
      if (!host || host.recording) return;
      const hasWritten = watchWrites(store);
      const client = connections.client(host);
      if (host.clusterId === null) {
        // The first contact tells which cluster, and so which workspace, this is.
        await attempt(() => client.metadata([]));
        host = connections.byKey(hostKey) ?? host;
      }
      for (const { workspace, topic } of hostedWorkspaces(this.#context, host)) {
        if (workspace !== null) await this.#exchange({ workspace, topic, host, client }, retry);
      }
      scrubIfDue(store);
      // The follower's rounds mostly find nothing, and each `changed` makes every open screen ask again.
      if (retry || hasWritten()) emit({ type: 'changed' });
    });
  }

  async #exchange(channel: Channel, isAskedToRetry: boolean): Promise<void> {
    const wasRefused = this.#context.store.count(
      "SELECT count(*) FROM workspaces WHERE id = @workspace AND NOT read_problem ->> 'retriable'",
      { workspace: channel.workspace },
    );
    // Reading first drops from the outbox whatever someone has erased meanwhile.
    const readProblem = await this.#read(channel);
    if (channel.host.mode === 'read-only') return;
    // What kept this laptop from reading, such as a refused login, blocked its edits too.
    const retryBlocked = isAskedToRetry || (wasRefused > 0 && !readProblem);
    await this.#sendEdits(channel, readProblem, retryBlocked);
    await this.#sendActivity(channel, readProblem, retryBlocked);
    // Unless the topic has been read, what is news to the team cannot be told.
    if (!readProblem) await this.#share(channel, retryBlocked);
  }

  async #sendActivity(channel: Channel, readProblem: Problem | null, retryBlocked: boolean): Promise<void> {
    const context = this.#context;
    const waiting = () => waitingActivity(context, channel.workspace, retryBlocked);
    if (waiting().length === 0) return;
    const problem =
      hopeless(readProblem) ??
      (await this.#try(async () => sendActivity(context, waiting(), await openTopic(context, channel))));
    if (problem)
      markActivityFailed(context, channel.workspace, withAclCommand(problem, channel, ['Read', 'Write']));
    else await this.#read(channel);
  }

  async #share(channel: Channel, retryBlocked: boolean): Promise<void> {
    const { store } = this.#context;
    const { workspace } = channel;
    const refused =
      "SELECT count(*) FROM workspaces WHERE id = @workspace AND NOT sharing_problem ->> 'retriable'";
    if ((!retryBlocked && store.count(refused, { workspace }) > 0) || !hasNews(store, workspace)) return;
    const problem = await this.#try(async () =>
      shareSightings(store, workspace, await openTopic(this.#context, channel)),
    );
    store.run('UPDATE workspaces SET sharing_problem = @problem WHERE id = @workspace', {
      workspace,
      problem: toJson(problem && withAclCommand(problem, channel, ['Read', 'Write'])),
    });
    if (!problem) await this.#read(channel);
  }

  async #sendEdits(channel: Channel, readProblem: Problem | null, retryBlocked: boolean): Promise<void> {
    const { store } = this.#context;
    const waiting = countWaiting(store, channel);
    if ((retryBlocked ? waiting.all : waiting.hopeful) === 0) return;
    const problem = hopeless(readProblem) ?? (await this.#try(() => sendOutbox(this.#context, channel)));
    if (problem) markAllFailed(store, channel, withAclCommand(problem, channel, ['Read', 'Write']));
    else await this.#read(channel);
  }

  async #read(channel: Channel): Promise<Problem | null> {
    const problem = await this.#try(() => readToEnd(this.#context, channel, { renewsTime: true }));
    this.#context.store.run(
      'UPDATE workspaces SET read_problem = @problem WHERE id = @id AND read_problem IS NOT @problem',
      { id: channel.workspace, problem: toJson(problem && withAclCommand(problem, channel, ['Read'])) },
    );
    return problem;
  }

  async #try(work: () => Promise<void>): Promise<Problem | null> {
    for (let tries = 0; ; tries++) {
      try {
        await work();
        return null;
      } catch (error) {
        const problem = explain(this.#context, 'governance', error);
        // The topic was there a moment ago. The next look tells whether it is very new or gone.
        const retriable = problem.retriable || problem.code === 'unknown-topic';
        const delayMs =
          retriable && PASSING_CODES.includes(problem.code) ? RETRY_DELAYS_MS[tries] : undefined;
        if (delayMs === undefined) return { ...problem, retriable };
        await sleep(delayMs, undefined, { signal: this.#context.closing });
      }
    }
  }
}

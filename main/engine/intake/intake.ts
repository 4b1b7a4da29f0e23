import type { Submitted, Submitter } from '../../../shared/contract/intake.ts';
import { fail, passingProblem, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readToEnd } from '../governance/reader.ts';
import { withAclCommand, type Channel } from '../governance/topic.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { Serial } from '../timing/serial.ts';
import { BARRED, firstBarred } from '../tokens/bars.ts';
import { receiptFor } from './compose.ts';
import { refuseAt, type Draft } from './draft.ts';
import { Lane } from './lane.ts';

type Reached = { connection: Connection & { workspace: number }; channel: Channel };

const CATCH_UP_MS = 10_000;
const REFUSED_PAUSE_MS = 60_000;

const BEHIND = passingProblem(
  'catching-up',
  'The governance topic has not been read to its end yet.',
  'Try again in a moment.',
);

function within<T>(ms: number, problem: Problem, work: Promise<T>): Promise<T> {
  const { promise, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new ProblemError(problem)), ms);
  return Promise.race([work, promise]).finally(() => clearTimeout(timer));
}

/** Writes events straight to the topic. Unlike an edit on a laptop, what Kafka does not take is not kept. */
export class Intake {
  readonly #context: Context;
  readonly #lanes = new Map<number, { lane: Lane; channel: Channel }>();
  readonly #refused = new WeakMap<KafkaClient, { problem: Problem; untilMs: number }>();
  readonly #reading = new Serial<number>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** The connection with its workspace, which only a first contact can tell. */
  async reach(cluster: string | undefined): Promise<Reached> {
    const { connections } = this.#context;
    const connection = connections.choose(cluster);
    const host = connections.governanceHost(connection);
    const client = connections.client(host);
    const { workspace, governanceTopic: topic } = connection;
    if (workspace !== null)
      return { connection: { ...connection, workspace }, channel: { workspace, topic, host, client } };
    await within(
      CATCH_UP_MS,
      BEHIND,
      this.#unlessRefused(client, () => client.metadata([])),
    );
    return this.reach(cluster);
  }

  /** Returns once the cache has all that was on the topic when it was called. */
  async catchUp(cluster: string | undefined, withinMs = CATCH_UP_MS): Promise<Reached['connection']> {
    const { connection, channel } = await this.reach(cluster);
    const reading = this.#reading.run(channel.workspace, () =>
      this.#unlessRefused(channel.client, () => readToEnd(this.#context, channel)),
    );
    await within(withinMs, BEHIND, reading).catch((error: unknown) => {
      throw error instanceof ProblemError
        ? new ProblemError(withAclCommand(error.problem, channel, ['Read']))
        : error;
    });
    return connection;
  }

  /** Returns once Kafka has every draft that is news. An idempotency key is tied to `request`. */
  async submit(from: Submitter, request: unknown, drafts: Draft[]): Promise<Submitted> {
    const { source, idempotencyKey, cluster } = from;
    const { connection, channel } = await this.reach(cluster);
    if (channel.host.mode === 'read-only')
      fail(
        'read-only',
        `${channel.host.name} is in read-only mode, so it takes no events.`,
        "Change the connection's mode to metadata.",
      );
    if (from.barredTags.length > 0) await this.#assertUnbarred(connection.name, from.barredTags, drafts);
    let entry = this.#lanes.get(channel.workspace);
    if (entry?.channel.client !== channel.client)
      this.#lanes.set(channel.workspace, (entry = { lane: new Lane(this.#context, channel), channel }));
    const receipt = idempotencyKey === undefined ? null : receiptFor(source, idempotencyKey, request);
    const { lane } = entry;
    return this.#unlessRefused(channel.client, () => lane.submit({ source, drafts, receipt }));
  }

  /** A refused login is not repeated for each request: that can lock the account. */
  async #unlessRefused<T>(client: KafkaClient, work: () => Promise<T>): Promise<T> {
    const refused = this.#refused.get(client);
    if (refused && performance.now() < refused.untilMs) throw new ProblemError(refused.problem);
    try {
      return await work();
    } catch (error) {
      if (error instanceof ProblemError && error.problem.code === 'login-failed')
        this.#refused.set(client, { problem: error.problem, untilMs: performance.now() + REFUSED_PAUSE_MS });
      throw error;
    }
  }

  async #assertUnbarred(cluster: string, barredTags: string[], drafts: Draft[]): Promise<void> {
    // A tag that was set a moment ago, or that a rule gives, bars too.
    await this.catchUp(cluster);
    const at = await firstBarred(this.#context, { cluster, barredTags }, drafts);
    if (at >= 0) refuseAt(`events.${at}.subject`, BARRED.code, BARRED.message, BARRED.remedy);
  }
}

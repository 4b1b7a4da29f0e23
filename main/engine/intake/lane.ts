import { setTimeout as sleep } from 'node:timers/promises';
import type { Submitted } from '../../../shared/contract/intake.ts';
import { sumOf } from '../../../shared/lists.ts';
import { passingProblem, ProblemError, toProblem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { openTopic } from '../governance/outbox.ts';
import { readToEnd, trackTopic } from '../governance/reader.ts';
import { withAclCommand, type Channel } from '../governance/topic.ts';
import { noLeader } from '../kafka/offsets.ts';
import { Backlog, BUSY } from './backlog.ts';
import { compose, type Submission, type TextRecord } from './compose.ts';
import { Layer } from './frontier.ts';
import { MAX_BACKLOG } from './rush.ts';

type Waiting = Submission & PromiseWithResolvers<Submitted> & { expired?: true };
type Open = {
  send: Awaited<ReturnType<typeof openTopic>>;
  leader: number;
  uuid: string | null;
  atMs: number;
};

const ANSWER_WITHIN_MS = 10_000;
const ROOM_POLL_MS = 20;
const MAX_WAITING_EVENTS = 50_000;
const GROUP_EVENTS = 5000;
/** Under a broker's default limit of 1 MiB. It is halved until the topic takes it. */
const BATCH_CHARACTERS = 900_000;
const RECORD_OVERHEAD = 80;
/** The topic's leader and its cleanup policy are looked up again after this. */
const REOPEN_AFTER_MS = 30_000;
/** A write that follows the last so closely counts as concurrent with whatever came between. */
const FRESH_MS = 20;
/** Each write costs the broker and every reader a round, so in a steady stream a few events share one. */
const PACE_MS = 3;

const SLOW = passingProblem(
  'timeout',
  'Kafka did not acknowledge the events within 10 seconds. They may or may not be written.',
  'Send the request again with the same idempotency key.',
);

/** Writes to one governance topic. Requests that arrive during a write share the next, in their order. */
export class Lane {
  readonly #context: Context;
  readonly #channel: Channel;
  readonly #queue: Waiting[] = [];
  #backlog: Backlog;
  #open: Open | null = null;
  #knownEndAtMs = -Infinity;
  #beganAtMs = -Infinity;
  #waitingEvents = 0;
  #running = false;
  #unapplied = 0;
  #batchCharacters = BATCH_CHARACTERS;

  constructor(context: Context, channel: Channel) {
    this.#context = context;
    this.#channel = channel;
    this.#backlog = new Backlog(context, channel.workspace);
  }

  submit(submission: Submission): Promise<Submitted> {
    if (this.#waitingEvents > MAX_WAITING_EVENTS) return Promise.reject(new ProblemError(BUSY));
    const waiting: Waiting = { ...submission, ...Promise.withResolvers<Submitted>() };
    const timer = setTimeout(() => {
      waiting.expired = true;
      waiting.reject(new ProblemError(SLOW));
    }, ANSWER_WITHIN_MS);
    this.#queue.push(waiting);
    this.#waitingEvents += waiting.drafts.length;
    if (!this.#running) void this.#run();
    return waiting.promise.finally(() => clearTimeout(timer));
  }

  async #run(): Promise<void> {
    this.#running = true;
    while (this.#queue.length > 0) {
      const earlyMs = this.#beganAtMs + PACE_MS - performance.now();
      if (earlyMs >= 1) await sleep(earlyMs);
      this.#beganAtMs = performance.now();
      let events = 0;
      const beyond = this.#queue.findIndex(
        ({ drafts }, at) => at > 0 && (events += drafts.length) > GROUP_EVENTS,
      );
      const group = this.#queue.splice(0, beyond < 0 ? this.#queue.length : beyond);
      for (const { drafts } of group) this.#waitingEvents -= drafts.length;
      const done = this.#context.rush.begin(sumOf(group, ({ drafts }) => drafts.length));
      await this.#write(group).catch((error: unknown) => {
        const problem = toProblem(error);
        const cause =
          error instanceof ProblemError
            ? new ProblemError(withAclCommand(problem, this.#channel, ['Read', 'Write']))
            : error;
        for (const { reject } of group) reject(cause);
      });
      done(this.#unapplied);
    }
    this.#running = false;
  }

  async #write(group: Waiting[]): Promise<void> {
    const wasOpen = this.#open !== null;
    let sent = false as boolean;
    try {
      // Clients are slowed to the cache's pace before they are refused.
      for (let waitedMs = 0; this.#backlog.settle() > MAX_BACKLOG; waitedMs += ROOM_POLL_MS) {
        if (waitedMs > ANSWER_WITHIN_MS / 2) throw new ProblemError(BUSY);
        await sleep(ROOM_POLL_MS);
      }
      const open = await this.#opened();
      const isFresh =
        performance.now() - this.#knownEndAtMs < FRESH_MS && !group.some(({ receipt }) => receipt);
      let composed = isFresh ? this.#compose(group) : null;
      // To say that an event is needless, the whole topic must be known.
      if (
        !composed?.answers.every(({ result }) => result?.events.every(({ outcome }) => outcome === 'written'))
      ) {
        await this.#backlog.look(this.#channel, open.leader, open.uuid);
        composed = this.#compose(group);
      }
      const { layer, records, answers } = composed;
      sent = records.length > 0;
      const start = sent ? await this.#send(open, records) : null;
      const isNext = start !== null && this.#backlog.append(layer, start, start + BigInt(records.length));
      this.#knownEndAtMs = isNext || !sent ? performance.now() : -Infinity;
      for (const { waiting, result, error } of answers)
        if (result) waiting.resolve(result);
        else waiting.reject(error);
    } catch (error) {
      const { code } = toProblem(error);
      this.#knownEndAtMs = -Infinity;
      if (code === BUSY.code) throw error;
      this.#open = null;
      this.#backlog = new Backlog(this.#context, this.#channel.workspace);
      // The leader may have moved, or the topic been made again, since it was looked up.
      if (code === 'offset-out-of-range') await readToEnd(this.#context, this.#channel);
      if (wasOpen && !sent) return this.#write(group);
      throw error;
    }
  }

  /** A request that is refused leaves no trace in the others. */
  #compose(group: Waiting[]) {
    this.#unapplied = this.#backlog.settle();
    const [layer, records, now] = [new Layer(), [] as TextRecord[], this.#context.now()];
    const answers = group
      .filter(({ expired }) => !expired)
      .map((waiting): { waiting: Waiting; result?: Submitted; error?: unknown } => {
        const own = new Layer();
        try {
          const composed = compose(this.#backlog.frontier(own, layer), waiting, now);
          own.mergeInto(layer);
          for (const record of composed.records) records.push(record);
          return { waiting, result: composed.result };
        } catch (error) {
          return { waiting, error };
        }
      });
    return { layer, records, answers };
  }

  /** The first offset, or null if someone else wrote between two batches. */
  async #send({ send }: Open, records: TextRecord[]): Promise<bigint | null> {
    let start: bigint | null | undefined;
    for (let from = 0, to; from < records.length;) {
      let size = 0;
      for (to = from; to < records.length; to++) {
        size += (records[to]?.value?.length ?? 0) + RECORD_OVERHEAD;
        if (size > this.#batchCharacters && to > from) break;
      }
      try {
        const offset = await send(records.slice(from, to));
        start =
          start === undefined ? offset : start !== null && start + BigInt(from) === offset ? start : null;
        from = to;
      } catch (error) {
        if (toProblem(error).code !== 'too-large' || to - from === 1) throw error;
        this.#batchCharacters /= 2;
      }
    }
    return start ?? null;
  }

  async #opened(): Promise<Open> {
    if (this.#open && performance.now() - this.#open.atMs < REOPEN_AFTER_MS) return this.#open;
    const send = await openTopic(this.#context, this.#channel);
    const topic = await trackTopic(this.#context, this.#channel);
    const leader = topic?.partitions[0]?.leader;
    if (!topic || leader == null) throw new ProblemError(noLeader(this.#channel.topic, 0));
    if (this.#open?.uuid !== topic.uuid) this.#backlog = new Backlog(this.#context, this.#channel.workspace);
    return (this.#open = { send, leader, uuid: topic.uuid, atMs: performance.now() });
  }
}

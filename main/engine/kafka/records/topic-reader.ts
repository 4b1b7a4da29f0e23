import { setImmediate as yieldToEvents, setTimeout as sleep } from 'node:timers/promises';
import { problem, ProblemError, toProblem, unwrap, type Problem } from '../../../../shared/problem.ts';
import { ErrorCode } from '../codes.ts';
import { noLeader, type OffsetQuery } from '../offsets.ts';
import { recycle } from '../frames.ts';
import type { Cursor } from './cursor.ts';
import { MAX_ANSWER_BYTES } from './fetch-codec.ts';
import { fetchBatches, PARTITION_BYTES, readProblem, type FetchedPartition } from './fetch.ts';
import { Outcomes } from './outcomes.ts';
import type { Topic } from './topic.ts';

export interface ReaderOptions {
  /** Stop at open transactions. Either way, every transactional batch is given its outcome. */
  committed: boolean;
  /** Told of records that this read will never see. */
  onGap: (problem: Problem) => void;
  onEnds: (partition: number, ends: Pick<FetchedPartition, 'highWatermark' | 'stableEnd'>) => void;
}

const REFRESH_MS = 3000;
const RETRY_MS = 250;
/** Long enough for a crashed leader to be replaced. A reader that follows never gives up. */
const GIVE_UP_MS = 30_000;
/** Tiered storage answers with nothing until it has been given time to read. */
const STALLED_WAIT_MS = 2000;
const EMPTY_ANSWERS_TO_SKIP = 6;
/** Shared by all partitions, so that a wide topic holds no more than a narrow one. */
const BUFFER_BYTES = 32 * 1024 * 1024;
const MIN_PARTITION_BYTES = 16 * 1024;

/**
 * Keeps cursors supplied with undecoded batches, with one Fetch in flight for each leader. It rides out leader
 * moves and restarts: a cursor moves only when a batch is taken from it, so a retry can neither skip nor repeat.
 */
export class TopicReader {
  readonly topic: Topic;
  readonly #options: ReaderOptions;
  readonly #running = new Set<number | 'refresh'>();
  readonly #outcomes = new Map<number, Outcomes>();
  /** The answers that pending batches lie in, and where each cursor's part of one ends. */
  #answers: { bytes: Buffer; parts: { cursor: Cursor; end: bigint }[] }[] = [];
  #refreshAtMs = performance.now() + REFRESH_MS;
  #calledAtMs = performance.now();
  /** Nothing is fetched until it ends. */
  #recheck: Promise<void> | undefined;
  #fatal: Problem | null = null;
  #wake: (() => void) | undefined;

  constructor(topic: Topic, options: ReaderOptions) {
    this.topic = topic;
    this.#options = options;
  }

  /**
   * Starts the fetches that these cursors need. Returns when any answer arrives, or soon without one; at once if
   * one of `wanted` has batches. Batches that were taken before this call may be overwritten.
   */
  async fill(cursors: Cursor[], maxWaitMs: number, wanted = cursors): Promise<void> {
    // After a pause, leaders may have moved, and on an old broker the name may mean another topic.
    if (performance.now() - this.#calledAtMs > REFRESH_MS) {
      this.#recheck ??= this.#refresh().finally(() => (this.#recheck = undefined));
      await Promise.race([this.#recheck, sleep(REFRESH_MS, null, { ref: false })]);
    }
    const now = (this.#calledAtMs = performance.now());
    if (this.#fatal) throw new ProblemError(this.#fatal);
    if (now >= this.#refreshAtMs) this.#start('refresh', () => this.#refresh());
    this.#recycleAnswers();

    const ready = this.#recheck ? [] : cursors.filter((each) => each.hungry && each.retryAtMs <= now);
    for (const [leader, led] of Map.groupBy(ready, ({ partition }) => this.topic.leaderOf(partition))) {
      if (leader !== null) this.#start(leader, () => this.#fetch(leader, led, maxWaitMs));
      else for (const cursor of led) this.#setBack(cursor, noLeader(this.topic.name, cursor.partition));
    }
    if (wanted.some(({ pending }) => pending.length > 0)) return yieldToEvents();
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, RETRY_MS);
      this.#wake = () => resolve(clearTimeout(timer));
    });
  }

  /** A broker that these cursors wait for, and that has been silent for a while. */
  silence(cursors: Cursor[]): Problem | null {
    const { client } = this.topic;
    if (this.#recheck) return client.silence('any');
    const leaders = new Set(
      cursors.flatMap(({ done, partition }) => (done ? [] : (this.topic.leaderOf(partition) ?? []))),
    );
    return [...leaders].map((leader) => client.silence(leader)).find(Boolean) ?? null;
  }

  #recycleAnswers(): void {
    this.#answers = this.#answers.filter(({ bytes, parts }) => {
      const inUse = parts.some(({ cursor, end }) => cursor.pending.length > 0 && cursor.position < end);
      if (!inUse) recycle(bytes);
      return inUse;
    });
  }

  #start(task: number | 'refresh', work: () => Promise<void>): void {
    if (this.#running.has(task)) return;
    this.#running.add(task);
    void work().finally(() => {
      this.#running.delete(task);
      this.#wake?.();
    });
  }

  async #refresh(): Promise<void> {
    try {
      await this.topic.refresh();
    } catch (error) {
      if (!toProblem(error).retriable) this.#fatal ??= toProblem(error);
    }
    this.#refreshAtMs = performance.now() + REFRESH_MS;
  }

  async #fetch(leader: number, cursors: Cursor[], maxWaitMs: number): Promise<void> {
    for (const cursor of cursors) cursor.askedLeader = leader;
    // If the leader moves while this one hangs, the new one is asked, and this answer no longer counts.
    const current = () => cursors.filter(({ askedLeader }) => askedLeader === leader);
    try {
      await this.#seek(cursors);
      // Longest unserved first: only the first place is sure to get a batch larger than the limits.
      const asked = cursors.filter(({ seek }) => seek === null).sort((a, b) => a.servedAtMs - b.servedAtMs);
      if (asked.length === 0) return;
      const partitions = asked.map(({ partition, unfetched }) => ({ partition, offset: unfetched }));
      const partitionBytes = asked.reduce((least, { fetchBytes }) => Math.min(least, fetchBytes), Infinity);
      const stalled = asked.some(({ emptyAnswers }) => emptyAnswers > 0);
      const answers = await this.#send(
        leader,
        partitions,
        stalled ? STALLED_WAIT_MS : maxWaitMs,
        partitionBytes,
      );
      if (!this.#options.committed) for (const answer of answers) await this.#settle(leader, answer);

      const allEmpty = answers.every(({ batches }) => batches.length === 0);
      const byPartition = new Map(current().map((cursor) => [cursor.partition, cursor]));
      const parts: { cursor: Cursor; end: bigint }[] = [];
      for (const answer of answers) {
        const cursor = byPartition.get(answer.partition);
        if (!cursor || cursor.done) continue;
        if (answer.errorCode === ErrorCode.NONE) this.#accept(cursor, answer, allEmpty);
        // What a fetch ahead runs into is dealt with once the batches before it have been taken.
        else if (cursor.pending.length > 0) cursor.flowing = false;
        else if (answer.errorCode === ErrorCode.OFFSET_OUT_OF_RANGE) await this.#backInRange(cursor);
        else this.#setBack(cursor, readProblem(answer.errorCode, this.topic.name));
        parts.push({ cursor, end: cursor.unfetched });
      }
      const bytes = answers.find(({ batches }) => batches.length > 0)?.batches[0]?.bytes;
      if (bytes) this.#answers.push({ bytes, parts });
    } catch (error) {
      const failure = toProblem(error);
      if (failure.retriable || ['unknown-topic', 'offset-out-of-range'].includes(failure.code))
        for (const cursor of current()) this.#setBack(cursor, failure);
      else this.#fatal ??= failure;
    }
  }

  #send(
    leader: number,
    partitions: { partition: number; offset: bigint }[],
    maxWaitMs: number,
    partitionBytes = PARTITION_BYTES,
  ) {
    const share = Math.floor(BUFFER_BYTES / this.topic.partitions.length);
    return fetchBatches(this.topic.client, leader, {
      topic: this.topic.name,
      uuid: this.topic.uuid,
      partitions,
      committed: this.#options.committed,
      maxWaitMs,
      partitionBytes: Math.min(partitionBytes, Math.max(MIN_PARTITION_BYTES, share)),
    });
  }

  async #offset(partition: number, query: OffsetQuery): Promise<bigint> {
    const answer = (await this.topic.offsets([partition], query)).get(partition);
    return unwrap(answer ?? { ok: false, problem: noLeader(this.topic.name, partition) });
  }

  async #seek(cursors: Cursor[]): Promise<void> {
    for (const cursor of cursors) {
      if (cursor.seek === null) continue;
      try {
        // The end comes first, so that a record written between the two answers is not missed.
        const end = await this.#offset(cursor.partition, this.#options.committed ? 'committed-end' : 'end');
        const found = await this.#offset(cursor.partition, cursor.seek);
        if (cursor.seek !== null) Object.assign(cursor, { position: found < 0n ? end : found, seek: null });
      } catch (error) {
        this.#setBack(cursor, toProblem(error));
      }
    }
  }

  #settle(leader: number, fetched: FetchedPartition): Promise<void> {
    const { partition } = fetched;
    const outcomes = this.#outcomes.get(partition) ?? new Outcomes();
    this.#outcomes.set(partition, outcomes);
    return outcomes.settle(fetched, async (offset) => {
      for (;;) {
        const [answer] = await this.#send(leader, [{ partition, offset }], 0);
        if (answer?.errorCode === ErrorCode.NONE) return answer.batches;
        if (answer) throw new ProblemError(readProblem(answer.errorCode, this.topic.name));
      }
    });
  }

  #accept(cursor: Cursor, answer: FetchedPartition, allEmpty: boolean): void {
    const { partition, position, unfetched } = cursor;
    this.#options.onEnds(partition, answer);
    const fresh = answer.batches.filter(({ lastOffset }) => lastOffset >= unfetched);
    if (fresh.length > 0) {
      cursor.pending = cursor.pending.concat(fresh);
      // A single record, or a few, should not set off a second fetch.
      cursor.flowing = cursor.servedAtMs > 0;
      cursor.lastAskedOffset = unfetched;
      cursor.fetchBytes = Math.min(2 * cursor.fetchBytes, MAX_ANSWER_BYTES);
      Object.assign(cursor, { trouble: null, emptyAnswers: 0, servedAtMs: performance.now() });
      return;
    }
    if (cursor.pending.length > 0) {
      if (allEmpty) cursor.flowing = false;
      return;
    }
    const end = this.#options.committed ? answer.stableEnd : answer.highWatermark;
    if (position >= end && cursor.end !== null) {
      // A new leader's end lags for a moment. If it stays short, the log was cut.
      const message = `Partition ${partition} now ends at offset ${end}, no longer at ${cursor.end}.`;
      return this.#setBack(cursor, problem('log-truncated', message, 'Read it again.'));
    }
    cursor.trouble = null;
    if (position >= end || (!allEmpty && answer.batches.length === 0)) return;
    // The broker has room and claims more records, but sends none: damage, or a tail that compaction emptied.
    cursor.retryAtMs = performance.now() + RETRY_MS;
    if (++cursor.emptyAnswers < EMPTY_ANSWERS_TO_SKIP) return;
    Object.assign(cursor, { position: end, emptyAnswers: 0 });
    this.#options.onGap(
      problem(
        'no-records',
        `The broker sends nothing for offsets ${position} to ${end - 1n} of partition ${partition}.`,
        "Compaction may have removed them. Otherwise look in the broker's log for a damaged or remote segment.",
      ),
    );
  }

  async #backInRange(cursor: Cursor): Promise<void> {
    const { partition, position } = cursor;
    await this.topic.refresh();
    const start = await this.#offset(partition, 'start');
    const end = await this.#offset(partition, 'end');
    if (cursor.position !== position || cursor.pending.length > 0) return;
    if (position < start) {
      cursor.position = start;
      const message = `Offsets ${position} to ${start - 1n} of partition ${partition} were deleted before they were read.`;
      this.#options.onGap(
        problem('records-removed', message, "Check the topic's retention. Reading goes on after them."),
      );
    } else if (position > end) {
      cursor.position = end;
      cursor.abandoned = cursor.end !== null;
      const message = `Partition ${partition} was cut back from offset ${position} to ${end}.`;
      this.#options.onGap(
        problem('log-truncated', message, 'Look for an unclean leader election: records were lost.'),
      );
    } else this.#setBack(cursor, readProblem(ErrorCode.OFFSET_OUT_OF_RANGE, this.topic.name));
  }

  #setBack(cursor: Cursor, failure: Problem): void {
    if (failure.code === 'denied') this.#fatal ??= failure;
    cursor.flowing = false;
    if (cursor.pending.length > 0) return;
    const now = performance.now();
    cursor.trouble = { problem: failure, sinceMs: cursor.trouble?.sinceMs ?? now };
    const troubledMs = now - cursor.trouble.sinceMs;
    cursor.retryAtMs = now + Math.min(RETRY_MS + troubledMs / 10, REFRESH_MS);
    cursor.abandoned ||= cursor.end !== null && troubledMs > GIVE_UP_MS;
    this.#refreshAtMs = Math.min(this.#refreshAtMs, cursor.retryAtMs - RETRY_MS / 2);
  }
}

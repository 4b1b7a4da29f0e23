import { fail, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { BatchBuilder, type Batch } from '../kafka/produce-batch.ts';
import { openTransactions } from '../kafka/produce-transaction.ts';
import { Topic } from '../kafka/records/topic.ts';
import { catchUp, outdatedMasks } from '../masking/catch-up.ts';
import { maskedPaths } from '../masking/plan.ts';
import { offsetsIn, type Range } from '../messages/ranges.ts';
import { scanTopic } from '../messages/scanner.ts';
import { loadKey, type Key } from './key.ts';
import { progressOf, saveProgress, type Progress } from './progress.ts';
import type { Copied } from './pseudonymiser.ts';
import { digestOf, offsetsAt, readPositions, stampOf } from './stamps.ts';
import type { Treatments } from './treatments.ts';

export interface CopyOrder extends Treatments {
  source: string;
  target: string;
  undecodable: 'skip' | 'stop';
}

/** Tags and the mode are looked at again after this many offsets of a partition. */
const ROUND_OFFSETS = 50_000n;
const BATCH_BYTES = 512 * 1024;

export const transactionalIdOf = (target: string): string => `_headwater-copy-${target}`;

export const pathsToTreat = (
  context: Context,
  connection: Subject,
  { source, fields }: CopyOrder,
): string[] => [...new Set([...Object.keys(fields), ...maskedPaths(context, connection, source)])].sort();

export function assertTreatsSomething(paths: string[], source: string): void {
  if (paths.length === 0)
    fail(
      'nothing-to-treat',
      `No field of ${source} is known to be sensitive, so its copy would hide nothing.`,
      'Scan it for personal data, tag its fields, or name those to treat.',
    );
}

type Copy = Extract<Copied, { content: unknown }>;

function batchesOf(copies: Copy[], stamp: (offset: bigint) => Copy['content']['headers']): Batch[] {
  const builders = [new BatchBuilder()];
  for (const { content, offset, timestampMs } of copies) {
    const stamped = { ...content, headers: [...content.headers, ...stamp(offset)] };
    while (!builders.at(-1)?.add(stamped, timestampMs, BATCH_BYTES)) builders.push(new BatchBuilder());
  }
  // Always compressed: JSON is larger than the Avro that it may come from.
  return builders.map((builder) => builder.build(0));
}

interface Session {
  source: Topic;
  target: Topic;
  key: Key;
  progress: Progress;
  commit?: Awaited<ReturnType<typeof openTransactions>>;
}

/** Keeps one copy. Records are written in transactions, and after any failure the position is read from the copy again. */
export class Copier {
  readonly #context: Context;
  #session: Session | null = null;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Copies what the source holds now. `onProgress` is called after each transaction. */
  async catchUp(
    connection: Subject,
    order: CopyOrder,
    signal: AbortSignal,
    onProgress?: (progress: Progress) => void,
  ): Promise<Progress> {
    try {
      const session = await this.#open(connection, order);
      const [highWatermark, end] = [
        await offsetsAt(session.source, 'end'),
        await offsetsAt(session.source, 'committed-end'),
      ];
      for (;;) {
        const ranges = await this.#nextRanges(connection, order, session, { end, highWatermark }, signal);
        if (ranges.length === 0) return session.progress;
        await this.#copy(connection, order, session, ranges, signal, onProgress);
      }
    } catch (error) {
      this.#session = null;
      throw error;
    }
  }

  async #open(connection: Subject, order: CopyOrder): Promise<Session> {
    const client = this.#context.connections.client(connection);
    const key = await loadKey(this.#context);
    const [source, target] = [await Topic.open(client, order.source), await Topic.open(client, order.target)];
    if (target.partitions.length < source.partitions.length)
      fail(
        'copy-too-narrow',
        `${target.name} has fewer partitions than ${source.name}.`,
        "Apply the policy's plan, which adds them.",
      );
    const progress = progressOf(this.#context.store, connection, source, target);
    const earlier = this.#session;
    const goesOn =
      earlier?.progress.between === progress.between &&
      earlier.key.fingerprint === key.fingerprint &&
      earlier.source.client === client;
    return (this.#session = goesOn ? { ...earlier, source, target } : { source, target, key, progress });
  }

  async #nextRanges(
    connection: Subject,
    order: CopyOrder,
    session: Session,
    { end, highWatermark }: Record<'end' | 'highWatermark', (partition: number) => bigint>,
    signal: AbortSignal,
  ): Promise<Range[]> {
    const { source, target, key, progress } = session;
    const nextOf = (partition: number) => BigInt(progress.next[partition] ?? 0);
    const waiting = () => source.partitions.filter((partition) => nextOf(partition) < end(partition));
    if (waiting().length > 0) this.#assertMayWrite(connection);
    if (waiting().length > 0 && !session.commit) {
      // In this order: once the id is taken over, no earlier writer can move the position that is read.
      session.commit = await openTransactions(source.client, transactionalIdOf(target.name), signal);
      const positions = await readPositions(
        this.#context,
        connection.name,
        { source, target, fingerprint: key.fingerprint },
        signal,
      );
      const expected = progress.treated ?? pathsToTreat(this.#context, connection, order);
      for (const [partition, { next, treated }] of positions) {
        if (next <= nextOf(partition)) continue;
        progress.next[partition] = String(next);
        // Another laptop went on with other paths, and which of them is not known here.
        progress.treated = treated === digestOf(expected) ? (progress.treated ?? expected) : [];
      }
    }
    const start = waiting().length > 0 ? await offsetsAt(source, 'start') : () => 0n;
    for (const partition of waiting().filter((each) => nextOf(each) < start(each))) {
      if (partition in progress.next) progress.missed += Number(start(partition) - nextOf(partition));
      progress.next[partition] = String(start(partition));
    }
    const ranges = waiting().map((partition) => ({
      partition,
      from: nextOf(partition),
      end: end(partition),
      highWatermark: highWatermark(partition),
    }));
    progress.behind = offsetsIn(ranges);
    saveProgress(this.#context.store, connection, target.name, progress);
    return ranges.map((range) =>
      range.end - range.from > ROUND_OFFSETS ? { ...range, end: range.from + ROUND_OFFSETS } : range,
    );
  }

  #assertMayWrite({ key, name }: Subject): void {
    const { connections, now } = this.#context;
    const connection = connections.byKey(key);
    if (!connection || connections.unlocks.modeOf(connection, now()) !== 'full')
      fail(
        'mode',
        `${name} is not in full mode, so nothing is copied.`,
        "Change the connection's mode to full.",
      );
  }

  async #copy(
    connection: Subject,
    order: CopyOrder,
    session: Session,
    ranges: Range[],
    signal: AbortSignal,
    onProgress?: (progress: Progress) => void,
  ): Promise<void> {
    const context = this.#context;
    const { progress, key } = session;
    // A reader may go on with the tags that it knows. A copy cannot be taken back, so it waits.
    const { problem } = await catchUp(context, connection);
    if (problem)
      throw new ProblemError({
        ...outdatedMasks(connection, problem),
        message: `The team's tags cannot be read, so nothing is copied. ${problem.message}`,
      });
    const paths = pathsToTreat(context, connection, order);
    assertTreatsSomething(paths, order.source);
    const copy = { key: key.secret, fields: order.fields, otherwise: order.otherwise };
    const query = { cluster: connection.name, topic: order.source, start: { kind: 'earliest' as const } };
    for await (const { copies, gaps, status } of scanTopic(
      context,
      query,
      { product: 'copies', copy, ranges, ordered: false },
      signal,
    )) {
      // The next round finds out whether offsets were deleted meanwhile, and counts them.
      const failure =
        status.unavailable[0]?.problem ??
        gaps.find(({ code }) => code !== 'unreadable-batch' || order.undecodable === 'stop');
      if (failure) throw new ProblemError({ ...failure, retriable: true });
      progress.missed += gaps.length;
      await this.#write(connection, order, session, copies, paths);
      if (copies.length > 0) onProgress?.(progress);
    }
    signal.throwIfAborted();
    for (const { partition, end } of ranges) progress.next[partition] = String(end);
  }

  async #write(
    connection: Subject,
    order: CopyOrder,
    { source, target, key, progress, commit }: Session,
    all: Copied[],
    paths: string[],
  ): Promise<void> {
    const stopAt = all.findIndex(
      (each) => 'wait' in each || ('skip' in each && order.undecodable === 'stop'),
    );
    const taken = stopAt < 0 ? all : all.slice(0, stopAt);
    const copies = taken.filter((each) => 'content' in each);
    if (copies.length > 0) {
      // Saved first, so that a crash cannot leave records that were made without a path that is claimed.
      progress.treated = progress.treated?.filter((path) => paths.includes(path)) ?? paths;
      saveProgress(this.#context.store, connection, target.name, progress);
      const treated = digestOf(progress.treated);
      const stamp = (offset: bigint) => stampOf(source, key.fingerprint, treated, offset);
      const byPartition = [...Map.groupBy(copies, ({ partition }) => partition)];
      await commit?.(
        target,
        new Map(byPartition.map(([partition, own]) => [partition, batchesOf(own, stamp)])),
      );
    }
    for (const each of taken) {
      progress.next[each.partition] = String(each.offset + 1n);
      if ('skip' in each)
        progress.lastSkip = { partition: each.partition, offset: String(each.offset), why: each.skip };
    }
    progress.found = [...new Set([...progress.found, ...copies.flatMap(({ found }) => found)])];
    progress.copied += copies.length;
    progress.skipped += taken.length - copies.length;
    progress.behind = Math.max(0, (progress.behind ?? 0) - taken.length);
    saveProgress(this.#context.store, connection, target.name, progress);
    const blocker = all[stopAt];
    if (blocker) throw new ProblemError(stoppedAt(order.source, blocker));
  }
}

function stoppedAt(topic: string, record: Copied): Problem {
  const where = `The copy stands at offset ${record.offset} in partition ${record.partition} of ${topic}.`;
  if ('wait' in record) return { ...record.wait, message: `${where} ${record.wait.message}` };
  return {
    code: 'copy-stopped',
    message: `${where} ${'skip' in record ? record.skip : ''}`,
    remedy: 'Save its format under Decoding, or let the policy skip such records.',
    retriable: false,
  };
}

import type { z } from 'zod';
import {
  ReadQuery,
  type Message,
  type Position,
  type Presentation,
  type TopicRef,
} from '../../../shared/contract/messages.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { Copied, CopyPlan } from '../copies/pseudonymiser.ts';
import { planDecoding } from '../formats/plan.ts';
import { withBuffers } from '../kafka/records/buffers.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { planMasks } from '../masking/plan.ts';
import { planWhere, type SelectionPlan, type SqlValue } from '../sql/selection.ts';
import { unlessStopped } from '../timing/unless-stopped.ts';
import { gather } from './gather.ts';
import type { Job, Product, ScanUpdate } from './job.ts';
import { failOnCluster, locate } from './locate.ts';
import { startPace } from './pace.ts';
import type { Range } from './ranges.ts';
import { connectThread } from './threads/connect.ts';
import { THREADS_FOR_A_SCAN } from './threads/thread.ts';

export interface ScanOptions {
  /**
   * By default `messages`, or `count` if the query says so. `records` are the bytes themselves, never masked,
   * though the conditions still see masked fields.
   */
  product?: Product;
  /** In place of the query's `where`. The product `rows` needs one. */
  selection?: SelectionPlan;
  /** The product `copies` needs one. */
  copy?: CopyPlan;
  /** In place of the query's start and partitions. */
  ranges?: Range[];
  /** False lets partitions run free of each other, which is faster. */
  ordered?: boolean;
  /** For the activity log, if the query reveals masked fields. */
  purpose?: string;
  /** For engine code that lets no value out, and has recorded its permission itself. */
  unmasked?: boolean;
  /** At most. By default one for each core. */
  threads?: number;
}

const BRIEF_READ_RECORDS = 10_000;

/** Reads one topic, off this thread. Nothing is fetched or decoded far ahead of what the caller takes. */
export async function* scanTopic(
  context: Context,
  input: z.input<typeof ReadQuery>,
  options: ScanOptions,
  signal: AbortSignal,
): AsyncGenerator<ScanUpdate> {
  const query = ReadQuery.parse(input);
  const { connection, name, clusterId } = locate(context, query);
  const { product = query.countOnly ? 'count' : 'messages', purpose = 'messages' } = options;
  const { cluster, topic, sameKeyAs } = query;
  const { follow, start } = query;
  const searching = query.contains || query.where || sameKeyAs || options.selection;
  const brief = !searching && query.limit !== undefined && query.limit <= BRIEF_READ_RECORDS;
  const threads = follow || start.kind === 'last' || brief ? 1 : (options.threads ?? THREADS_FOR_A_SCAN);
  const pace = startPace();
  // Before anything is planned: a recording has no brokers to read from.
  const [brokers, questions] = connectThread(context, connection, query, signal);
  context.scanners.warm(threads);
  if (
    clusterId !== null &&
    (await unlessStopped(context.connections.client(connection).metadata([]), signal)).clusterId !== clusterId
  )
    failOnCluster(clusterId);
  const decoding = await planDecoding(context, connection, name, query);
  const job: Job = {
    topic: name,
    threads,
    query,
    product,
    ordered: options.ordered ?? product !== 'count',
    selection: options.selection ?? (query.where?.trim() ? await planWhere(query.where) : null),
    copy: options.copy,
    ranges: options.ranges,
    decoding,
    masks: options.unmasked
      ? null
      : await unlessStopped(
          planMasks(context, connection, name, { reveal: query.reveal, purpose, decoding }),
          signal,
        ),
    key: sameKeyAs && (await getRecord(context, { cluster, topic, ...sameKeyAs }, signal)).key,
  };
  const run = (part: Job, partSignal: AbortSignal) =>
    context.scanners.run(part, brokers, questions, partSignal);
  for await (const { items, status, ...report } of gather(job, run, signal)) {
    yield {
      ...report,
      messages: product === 'messages' ? (items as Message[]) : [],
      records: product === 'records' ? (items as RawRecord[]).map(withBuffers) : [],
      rows: product === 'rows' ? (items as SqlValue[][]) : [],
      copies:
        product === 'copies'
          ? (items as Copied[]).map((each) =>
              'content' in each ? { ...each, content: withBuffers(each.content) } : each,
            )
          : [],
      status: {
        ...status,
        ...pace(status.fraction, status.phase === 'reading'),
        masked: job.masks?.paths ?? [],
      },
    };
  }
}

type Place = z.input<typeof TopicRef> & Position & Partial<Presentation>;

async function getOne<Item extends { offset: string | bigint }>(
  context: Context,
  { partition, offset, ...rest }: Place,
  product: Product,
  itemsOf: (update: ScanUpdate) => Item[],
  signal: AbortSignal,
): Promise<Item> {
  const query = {
    ...rest,
    start: { kind: 'offset', offset } as const,
    partitions: [partition],
    aborted: true,
    limit: 1,
  };
  const purpose = `partition ${partition}, offset ${offset}`;
  for await (const update of scanTopic(context, query, { product, purpose }, signal)) {
    const [first] = itemsOf(update);
    if (first && BigInt(first.offset) === BigInt(offset)) return first;
    const failure = update.gaps[0] ?? update.status.unavailable[0]?.problem;
    if (failure) throw new ProblemError(failure);
  }
  fail(
    'no-record',
    `Partition ${partition} holds no record at offset ${offset}.`,
    "Retention or compaction may have removed it, or the offset is a transaction's marker.",
  );
}

export const getMessage = (context: Context, place: Place, signal: AbortSignal): Promise<Message> =>
  getOne(context, place, 'messages', ({ messages }) => messages, signal);

/** One record's bytes, never masked. */
export const getRecord = (context: Context, place: Place, signal: AbortSignal): Promise<RawRecord> =>
  getOne(context, place, 'records', ({ records }) => records, signal);

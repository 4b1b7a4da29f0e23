import type { z } from 'zod';
import {
  ReadQuery,
  type Message,
  type Position,
  type Presentation,
  type TopicRef,
} from '../../../shared/contract/messages.ts';
import { fail, problem, ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { planDecoding } from '../formats/plan.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { Topic } from '../kafka/records/topic.ts';
import { planMasks } from '../masking/plan.ts';
import { planWhere, type SelectionPlan } from '../sql/selection.ts';
import type { Job, Product, ScanUpdate } from './job.ts';
import { failOnCluster, locate } from './locate.ts';
import { read } from './read.ts';

export interface ScanOptions {
  /**
   * By default `messages`, or `count` if the query says so. `records` are the bytes themselves, never masked,
   * though the conditions still see masked fields.
   */
  product?: Product;
  /** In place of the query's `where`. The product `rows` needs one. */
  selection?: SelectionPlan;
  /** False lets partitions run free of each other, which is faster. */
  ordered?: boolean;
  /** For the activity log, if the query reveals masked fields. */
  purpose?: string;
}

/** Reads one topic. Nothing is fetched or decoded far ahead of what the caller takes. */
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
  const job: Job = {
    query,
    product,
    ordered: options.ordered ?? product !== 'count',
    selection: options.selection ?? (query.where?.trim() ? await planWhere(query.where) : null),
    decoding: await planDecoding(context, connection, name, query),
    masks: await planMasks(context, connection, name, { reveal: query.reveal, purpose }),
    key: sameKeyAs && (await getRecord(context, { cluster, topic, ...sameKeyAs }, signal)).key,
  };
  const client = context.connections.openClient(connection);
  const close = () => client.close();
  signal.addEventListener('abort', close);
  try {
    if (clusterId !== null && (await client.metadata([])).clusterId !== clusterId) failOnCluster(clusterId);
    const findSchema = () => ({
      ok: false as const,
      problem: problem('no-registry', 'No registry.', 'Add one.'),
    });
    yield* read(await Topic.open(client, name), job, findSchema, signal);
  } finally {
    signal.removeEventListener('abort', close);
    close();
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

import type { Survey, Writing } from '../../../shared/contract/producers.ts';
import { sumOf, uniqueBy } from '../../../shared/lists.ts';
import { ProblemError } from '../../../shared/problem.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { describeProducers, findTransactionalIds } from '../kafka/producers.ts';
import { Topic } from '../kafka/records/topic.ts';
import { figuresOf, LONGEST_WINDOW_MS, windowOf, within, writesIn, type Write } from './figures.ts';
import { readRecentBatches, type Budget } from './recent-batches.ts';

export interface SurveyedProducer {
  writing: Writing;
  /** Its batches with their bytes, which must not reach the disk. */
  writes: Write[];
  /** The coordinator's word, such as `Ongoing`. Null if none lists the producer. */
  transactionState: string | null;
}

export interface TopicSurvey extends Survey {
  topicUuid: string | null;
  partitions: number;
  /** Every partition was read. */
  complete: boolean;
  /** The most bytes first. */
  producers: SurveyedProducer[];
}

/** For a survey that nobody asked for by name. */
export const GLANCE: Budget = { offsets: 2000, bytes: 512 * 1024 };
export const THOROUGH: Budget = { offsets: 50_000, bytes: 32 * 2 ** 20 };

export const producerIdOf = (id: bigint): string | null => (id === -1n ? null : String(id));

/** Who is in a topic's recent batches, and who holds a transaction open on it, however long ago that began. */
export async function surveyTopic(
  client: KafkaClient,
  name: string,
  { budget = THOROUGH, now, signal }: { budget?: Budget; now: () => string; signal: AbortSignal },
): Promise<TopicSurvey> {
  const topic = await Topic.open(client, name);
  const surveyedAt = now();
  const recent = await readRecentBatches(topic, budget, signal);
  const [failure] = recent.problems;
  if (failure && recent.read.length === 0) throw new ProblemError(failure);
  const described = await describeProducers(topic);

  const all = recent.read.flatMap(writesIn);
  const writesOf = Map.groupBy(all, ({ batch }) => batch.producerId);
  const statesOf = Map.groupBy(described.states, ({ producerId }) => producerId);
  // A flood can push a quiet producer out of the batches that were read.
  const sinceMs = Date.parse(surveyedAt) - LONGEST_WINDOW_MS;
  const isCutShort = new Set(recent.read.flatMap(({ partition, complete }) => (complete ? [] : partition)));
  const remembered = described.states.filter(
    ({ partition, currentTxnStartOffset, lastTimestamp }) =>
      currentTxnStartOffset >= 0n || (isCutShort.has(partition) && lastTimestamp >= sinceMs),
  );
  const ids = new Set([...writesOf.keys(), ...remembered.map(({ producerId }) => producerId)]);
  // With a partition unread, a rate would be too low by an unknown amount.
  const window = failure ? null : windowOf(recent.read, Date.parse(surveyedAt));
  const windowBytes = window ? sumOf(within(all, window), ({ bytes }) => bytes) : 0;
  const figures = [...ids].map((id) => {
    const writes = writesOf.get(id) ?? [];
    return { id, writes, ...figuresOf(writes, statesOf.get(id) ?? [], { window, windowBytes }) };
  });
  const transactions = await findTransactionalIds(
    client,
    figures.flatMap((each) => (each.transactional === false ? [] : [each.id])),
  );

  const problems = [...recent.problems, ...described.problems, ...transactions.problems];
  return {
    surveyedAt,
    window: window && { from: new Date(window.fromMs).toISOString(), to: surveyedAt },
    problems: uniqueBy(problems, (problem) => problem.message),
    topicUuid: topic.uuid,
    partitions: topic.partitions.length,
    complete: !failure,
    producers: figures
      .sort((a, b) => (b.share ?? 0) - (a.share ?? 0) || b.bytes - a.bytes)
      .map(({ id, writes, ...rest }) => ({
        writing: {
          producerId: producerIdOf(id),
          transactionalId: transactions.found.get(id)?.transactionalId ?? null,
          ...rest,
        },
        writes,
        transactionState: transactions.found.get(id)?.state ?? null,
      })),
  };
}

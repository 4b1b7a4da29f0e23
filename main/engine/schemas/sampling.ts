import type { SamplingStatus } from '../../../shared/contract/discovery.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { explain } from '../dispatcher.ts';
import { readDenied, topicsLacking } from '../kafka/authorized-operations.ts';
import { keptUntilWritten } from '../store/kept.ts';
import type { Store } from '../store/store.ts';
import { glance } from './glance.ts';
import { readSample } from './read-sample.ts';
import { END_OFFSETS, saveSample, saveSampleProblem } from './samples.ts';

export interface Budget {
  topics: number;
  /** No topic is begun after this long. */
  durationMs: number;
  /** A sample is taken again at this age, if the topic has new records. */
  oldAfterMs: number;
}

export const BUDGETS = {
  some: { topics: 500, durationMs: 5000, oldAfterMs: 15 * 60_000 },
  all: { topics: -1, durationMs: Infinity, oldAfterMs: 0 },
  background: { topics: 100, durationMs: 3000, oldAfterMs: 6 * 3_600_000 },
} satisfies Record<string, Budget>;

const RECORDS = 100;
const AT_ONCE = 4;
const TIMEOUT_MS = 10_000;

const WORTH_SAMPLING = `cache_entities e JOIN cache_topics t ON t.entity = e.id LEFT JOIN cache_samples s ON s.topic = e.id
  WHERE e.connection = @key AND e.kind = 'topic' AND t.records_at_most > 0
    AND NOT t.internal AND e.name NOT GLOB '_*' AND e.name <> @governanceTopic`;

type Counts = Omit<SamplingStatus, 'enabled'>;
const keptCounts = keptUntilWritten<Counts | undefined>();

export function samplingStatus(store: Store, { key, governanceTopic, sampling }: Connection): SamplingStatus {
  const counts = keptCounts(
    store,
    key,
    () =>
      store.get<Counts>(
        `SELECT count(s.records) AS sampled, count(*) - count(s.topic) AS waiting,
       count(s.topic) - count(s.records) AS unreadable FROM ${WORTH_SAMPLING}`,
        { key, governanceTopic },
      ),
    governanceTopic,
  );
  return { enabled: sampling !== false, sampled: 0, waiting: 0, unreadable: 0, ...counts };
}

/** Those never tried come first. A sample that was short, or failed for a passing reason, need not grow old. */
function dueTopics({ store, now }: Context, { key, governanceTopic }: Connection, budget: Budget) {
  const before = (ms: number) => new Date(Date.parse(now()) - ms).toISOString();
  return store.all<{ id: number; name: string }>(
    `SELECT e.id, e.name FROM ${WORTH_SAMPLING} AND (s.topic IS NULL
       OR s.end_offsets IS NOT ${END_OFFSETS} AND (s.tried_at <= @old OR s.problem IS NULL AND s.records < ${RECORDS})
       OR s.problem ->> 'retriable' AND s.tried_at <= @retry)
     ORDER BY s.tried_at NULLS FIRST, e.id DESC LIMIT @limit`,
    {
      key,
      governanceTopic,
      old: before(budget.oldAfterMs),
      retry: before(budget.oldAfterMs / 15),
      limit: budget.topics,
    },
  );
}

/** Samples the topics that are due, within the budget. */
export async function sampleDue(
  context: Context,
  connection: Connection,
  budget: Budget,
  signal: AbortSignal,
): Promise<void> {
  const { store, connections, now } = context;
  const due = dueTopics(context, connection, budget);
  if (due.length === 0 || signal.aborted) return;
  const deadline = performance.now() + budget.durationMs;
  // Its own sockets: closing them stops the run at once.
  const client = connections.openClient(connection);
  const close = () => client.close();
  signal.addEventListener('abort', close);

  async function work(queue: Iterable<(typeof due)[number]>) {
    for (const topic of queue) {
      if (signal.aborted || performance.now() > deadline) return;
      try {
        const atHand = await glance(store, client, topic, RECORDS);
        signal.throwIfAborted();
        const request = { topic: topic.name, records: RECORDS, atHand, timeoutMs: TIMEOUT_MS };
        saveSample(store, topic.id, await readSample(context, connection, request, signal));
      } catch (error) {
        if (!signal.aborted) saveSampleProblem(store, topic.id, now(), explain(context, 'sample', error));
      }
    }
  }

  try {
    // Asking first spares the broker a denied Fetch for each topic.
    const unreadable = await topicsLacking(
      client,
      due.map(({ name }) => name),
      'READ',
    );
    if (signal.aborted) return;
    store.transaction(() => {
      for (const { id, name } of due)
        if (unreadable.has(name)) saveSampleProblem(store, id, now(), readDenied(name));
    });
    const queue = due.filter(({ name }) => !unreadable.has(name)).values();
    await Promise.all(Array.from({ length: AT_ONCE }, () => work(queue)));
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}

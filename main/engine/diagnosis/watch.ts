// Surveys the topics that are being written, so that trouble shows before anyone asks.
import type { Watch } from '../../../shared/contract/diagnosis.ts';
import { attempt, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { refreshProducers } from '../producers/cache.ts';
import { GLANCE } from '../producers/survey.ts';
import { toJson, type Store } from '../store/store.ts';

const AGAIN_MS = 60_000;
const RETRY_MS = 15 * 60_000;

const IS_WATCHABLE = `e.connection = @key AND e.kind = 'topic'
  AND NOT t.internal AND e.name NOT GLOB '_*' AND coalesce(t.records_at_most, 1) > 0`;
const WATCHABLE = `FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
  LEFT JOIN cache_watched w ON w.connection = e.connection AND w.topic = e.name WHERE ${IS_WATCHABLE}`;

export const isWatched = (store: Store, key: number): boolean =>
  store.count('SELECT count(*) FROM unwatched WHERE connection = @key', { key }) === 0;

/** Those whose ends have moved, or whose producers were busy and may have stopped. The longest overdue first. */
export const dueTopics = ({ store, now }: Context, { key }: Connection, isAsked: boolean) =>
  store.all<{ topic: string; ends: number }>(
    `SELECT e.name AS topic, (SELECT total(end_offset) FROM cache_partitions WHERE topic = e.id) AS ends ${WATCHABLE}
       AND (w.topic IS NULL OR (@isAsked OR w.tried_ms <= @nowMs - iif(w.problem IS NULL OR w.problem ->> 'retriable', ${AGAIN_MS}, ${RETRY_MS})) AND (
         @isAsked OR w.problem NOT NULL OR w.ends <> (SELECT total(end_offset) FROM cache_partitions WHERE topic = e.id)
         OR EXISTS (SELECT 1 FROM writer_history h WHERE h.connection = @key AND h.topic = e.name AND h.time_ms > @nowMs - ${RETRY_MS})
         OR EXISTS (SELECT 1 FROM cache_producers p WHERE p.connection = @key AND p.topic = e.name AND p.writing ->> 'openTransactions' <> '[]')))
     ORDER BY w.topic NOT NULL AND w.ends = (SELECT total(end_offset) FROM cache_partitions WHERE topic = e.id) AND w.tried_ms > @nowMs - ${RETRY_MS},
       coalesce(w.tried_ms, @nowMs - ${5 * AGAIN_MS}), t.size_bytes DESC`,
    { key, nowMs: Date.parse(now()), isAsked: Number(isAsked) },
  );

/** On sockets of its own, so that a quota on reads holds nothing else back. It yields each topic that it has tried. */
export async function* surveyTopics(
  context: Context,
  connection: Connection,
  due: ReturnType<typeof dueTopics>,
  signal: AbortSignal,
): AsyncGenerator<string> {
  if (due.length === 0) return;
  const client = context.connections.openClient(connection);
  const close = () => client.close();
  signal.addEventListener('abort', close);
  try {
    for (const { topic, ends } of due) {
      const reply = await attempt(() =>
        refreshProducers(context, connection, topic, { signal, client, budget: GLANCE }),
      );
      if (signal.aborted) return;
      context.store.run(
        'INSERT OR REPLACE INTO cache_watched SELECT id, @topic, @nowMs, @ends, @problem FROM connections WHERE id = @key',
        {
          key: connection.key,
          topic,
          ends,
          nowMs: Date.parse(context.now()),
          problem: reply.ok ? null : toJson(reply.problem),
        },
      );
      yield topic;
    }
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}

export function watchOf({ store }: Context, { key, name: cluster }: Connection): Watch {
  const unreadable = store.all<{ topic: string; problem: string }>(
    `SELECT e.name AS topic, w.problem ${WATCHABLE}
       AND e.name IN (SELECT topic FROM cache_watched WHERE connection = @key AND problem NOT NULL) ORDER BY 1`,
    { key },
  );
  return {
    cluster,
    watching: isWatched(store, key),
    // In the order of the file, which is three times as fast as by name.
    topics: store.count(
      `SELECT count(*) FROM cache_topics t CROSS JOIN cache_entities e ON e.id = t.entity WHERE ${IS_WATCHABLE}`,
      { key },
    ),
    surveyed: store.count(
      `SELECT count(*) ${WATCHABLE} AND w.problem IS NULL AND e.name IN (SELECT topic FROM cache_surveys WHERE connection = @key)`,
      { key },
    ),
    unreadable: unreadable.map(({ topic, problem }) => ({ topic, problem: JSON.parse(problem) as Problem })),
  };
}

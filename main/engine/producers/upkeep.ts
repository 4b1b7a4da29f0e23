import { attempt } from '../../../shared/problem.ts';
import type { Upkeep } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { appendsMark } from './appends.ts';
import { readProducers, refreshProducers } from './cache.ts';
import { recordWriters } from './edges.ts';

const ROUND_MS = 2000;
/** Among many topics the pause grows, so that this takes at most a twentieth of the time. */
const PAUSE_FACTOR = 20;
const RETRY_MS = 60_000;

/** Brings the edges in line with the catalog, and drops the surveys of topics that are gone. True if any changed. */
function reattribute(context: Context, connection: Connection): boolean {
  const dropped = context.store.run(
    `DELETE FROM cache_surveys WHERE connection = @key
       AND surveyed_at < (SELECT synced_at FROM cache_parts WHERE connection = @key AND part = 'topics')
       AND topic NOT IN (SELECT name FROM cache_entities WHERE connection = @key AND kind = 'topic')`,
    { key: connection.key },
  );
  return recordWriters(context, connection, readProducers(context, connection)) || dropped > 0;
}

/** The surveyed topics of which a request log has told more since. */
const newlyLogged = ({ store }: Context, { key, clusterId }: Connection): string[] =>
  store
    .all<{ topic: string; mark: string }>(
      'SELECT topic, appends_mark AS mark FROM cache_surveys WHERE connection = @key',
      { key },
    )
    .filter(({ topic, mark }) => mark !== appendsMark(store, clusterId, topic))
    .map(({ topic }) => topic);

export const producerUpkeep = (context: Context): Upkeep => ({
  async afterSync(connection) {
    if (reattribute(context, connection)) context.emit({ type: 'changed' });
  },
  keeper({ key }, signal) {
    const { store, connections, emit } = context;
    const version = () => `${store.foreignVersion} ${store.count('SELECT total_changes()')}`;
    const triedAtMs = new Map<string, number>();
    let seen = '';
    return async () => {
      const connection = connections.byKey(key);
      if (!connection || version() === seen) return ROUND_MS;
      let changed = false;
      for (const topic of newlyLogged(context, connection)) {
        if (performance.now() < (triedAtMs.get(topic) ?? -Infinity) + RETRY_MS) continue;
        triedAtMs.set(topic, performance.now());
        changed =
          (await attempt(() => refreshProducers(context, connection, topic, { signal }))).ok || changed;
        if (signal.aborted) return ROUND_MS;
      }
      const startedAtMs = performance.now();
      if (reattribute(context, connection) || changed) emit({ type: 'changed' });
      seen = version();
      return Math.max(ROUND_MS, (performance.now() - startedAtMs) * PAUSE_FACTOR);
    };
  },
});

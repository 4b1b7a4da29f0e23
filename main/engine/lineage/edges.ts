import type { Grade } from '../../../shared/contract/lineage.ts';
import type { CacheTarget } from '../discovery/entities.ts';

const FORGET_AFTER_MS = 30 * 86_400_000;

/**
 * Records all the edges that one source shows now. Those it showed before stay for 30 days, as past.
 * Edges into `unread` entities stay as they are: not being able to look is no sign that they have ended.
 */
export function recordEdges(
  { store, connection, time }: CacheTarget,
  { source, grade }: { source: string; grade: Grade },
  edges: { from: string; to: string; relation: string }[],
  unread: string[] = [],
): void {
  store.run(
    `UPDATE cache_edges SET current = 0 WHERE connection = @connection AND source = @source
       AND target NOT IN (SELECT value FROM json_each(@unread))`,
    { connection, source, unread: JSON.stringify(unread) },
  );
  for (const edge of edges) {
    store.run(
      `INSERT INTO cache_edges VALUES (@connection, @from, @to, @relation, @source, @grade, @time, @time, 1)
       ON CONFLICT DO UPDATE SET grade = @grade, last_seen = @time, current = 1`,
      { connection, ...edge, source, grade, time },
    );
  }
  const cutoff = new Date(Date.parse(time) - FORGET_AFTER_MS).toISOString();
  store.run(
    'DELETE FROM cache_edges WHERE connection = @connection AND source = @source AND last_seen < @cutoff',
    {
      connection,
      source,
      cutoff,
    },
  );
}

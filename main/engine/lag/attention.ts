import type { Verdict } from '../../../shared/contract/catalog.ts';
import type { Severity } from '../../../shared/contract/diagnosis.ts';
import { formatAge } from '../../../shared/format.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';

export interface TroubledGroup {
  id: string;
  name: string;
  owner: string | null;
  verdict: Verdict;
  reason: string;
  severity: Severity;
}

const STALE_MS = 600_000;

/** The groups that need attention, the gravest first. A verdict that is old says so. */
export function troubledGroups({ store, now }: Context, connection: Connection): TroubledGroup[] {
  const { key, workspace, recording } = connection;
  const nowMs = Date.parse(now());
  const syncedAt = readParts(store, key, ['groups'])[0]?.syncedAt;
  const isStale = syncedAt && !recording && nowMs - Date.parse(syncedAt) > STALE_MS;
  return store.all<TroubledGroup>(
    `SELECT e.subject AS id, e.name, a.metadata ->> 'owner' AS owner, verdict, reason || @age AS reason, severity
     FROM cache_groups g JOIN cache_entities e ON e.id = g.entity
     LEFT JOIN annotations a ON a.workspace = @workspace AND a.subject = e.subject
     WHERE e.connection = @key AND severity NOT NULL
     ORDER BY severity = 'critical' DESC, severity = 'warning' DESC, lag_at_least DESC, e.name`,
    { key, workspace, age: isStale ? ` Last read ${formatAge(syncedAt, nowMs)}.` : '' },
  );
}

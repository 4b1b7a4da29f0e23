import type { LagByOwner, OwnerLag } from '../../../shared/contract/lag.ts';
import { sumOf } from '../../../shared/lists.ts';
import { claimIndex, soleApp } from '../apps/claims.ts';
import { loadApps } from '../apps/load.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { isHeadwaterName } from '../governance/own-names.ts';

interface GroupRow {
  name: string;
  owner: string | null;
  lag: number | null;
  lagAtLeast: number;
  lagMs: number | null;
  lagMsAtLeast: number;
}

function totalOf(owner: string | null, groups: GroupRow[]): OwnerLag {
  const lag = sumOf(groups, ({ lagAtLeast }) => lagAtLeast);
  const lagMs = groups.reduce((most, { lagMsAtLeast }) => Math.max(most, lagMsAtLeast), 0);
  const unknown = groups.filter((group) => group.lag === null).length;
  return {
    owner,
    groups: groups.length,
    unknown,
    lag: lag > 0 || unknown < groups.length ? lag : null,
    // Records wait, but of unknown age: that is no age of zero.
    lagMs: lagMs > 0 || (lag === 0 && groups.some((group) => group.lagMs !== null)) ? lagMs : null,
  };
}

/** Headwater's own groups are left out: they have meters of their own, and their names tell of other tenants. */
export function lagByOwner(
  { store, connections }: Context,
  connection: Connection,
  worst: number,
): LagByOwner {
  const { key, workspace } = connection;
  const [part] = readParts(store, key, ['groups']);
  // The cache keeps the last figures of a cluster that has gone away.
  if (!part?.syncedAt || part.state === 'failed') return { syncedAt: null, owners: [], worst: [] };
  const claimants = claimIndex(loadApps(store, connection));
  const all = connections.list();
  const groups = store
    .all<GroupRow>(
      `SELECT e.name, a.metadata ->> 'owner' AS owner, g.lag, g.lag_at_least AS lagAtLeast, g.lag_ms AS lagMs,
       g.lag_ms_at_least AS lagMsAtLeast
     FROM cache_entities e JOIN cache_groups g ON g.entity = e.id
     LEFT JOIN annotations a ON a.workspace = @workspace AND a.subject = e.subject
     WHERE e.connection = @key AND e.kind = 'group' ORDER BY g.lag DESC, e.name`,
      { key, workspace },
    )
    .filter(({ name }) => !isHeadwaterName(all, name));
  for (const group of groups) group.owner ??= soleApp(claimants('group', group.name))?.owner ?? null;
  return {
    syncedAt: part.syncedAt,
    owners: [...Map.groupBy(groups, ({ owner }) => owner)].map(([owner, own]) => totalOf(owner, own)),
    worst: groups.slice(0, worst).flatMap(({ name, owner, lag }) => (lag ? { name, owner, lag } : [])),
  };
}

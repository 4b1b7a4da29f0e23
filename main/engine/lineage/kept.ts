// Reading a large workspace's edges takes a good part of a second, so those who ask often share one reading.
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import { loadLandscape, type Landscape } from './landscape.ts';

/** Groups, ACLs and a store's catalog are only rewritten by a refresh, which its time stands for. */
export function stampOf(store: Store, connections: Connection[]): string {
  const own = 'connection IN (SELECT value FROM json_each(@keys))';
  const stamps = store.get(
    `SELECT (SELECT stamp FROM sensitivity_stamp),
       (SELECT group_concat(state || coalesce(synced_at, '')) FROM cache_parts WHERE ${own} AND part IN ('groups', 'acls')),
       (SELECT group_concat(settings) FROM cache_authorizers WHERE ${own}),
       (SELECT group_concat(options || coalesce(read_at, '') || coalesce(problem, '')) FROM rangers WHERE ${own}),
       (SELECT group_concat(settings) FROM endpoints WHERE ${own} AND kind = 'ranger'),
       (SELECT group_concat(subject || connection || coalesce(synced_at, '')) FROM stores WHERE ${own}),
       (SELECT group_concat(id || name || settings || coalesce(workspace, '')) FROM connections)`,
    { keys: JSON.stringify(connections.map(({ key }) => key)) },
  );
  return JSON.stringify(stamps);
}

const landscapes = new WeakMap<Store, Map<string, { stamp: string; landscape: Landscape }>>();

/** Callers share it, and must not alter it. When a sighting was last renewed may be as old as the last refresh. */
export function keptLandscape(context: Context, connections: Connection[]): Landscape {
  const { store } = context;
  const kept = landscapes.get(store) ?? new Map<string, { stamp: string; landscape: Landscape }>();
  const key = connections.map((each) => each.key).join();
  const [known, stamp] = [kept.get(key), stampOf(store, connections)];
  if (known?.stamp === stamp) return known.landscape;
  const landscape = loadLandscape(context, connections);
  landscapes.set(store, kept.set(key, { stamp, landscape }));
  return landscape;
}

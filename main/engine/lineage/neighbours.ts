import { encodeName } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';

/** Whether a workspace has an edge to anything on a cluster, as MirrorMaker's has to its source. */
function reaches(store: Store, { workspace }: Connection, { clusterId }: Connection): boolean {
  if (clusterId === null) return false;
  const has = (table: string) => `EXISTS (SELECT 1 FROM ${table} WHERE workspace = @workspace
    AND field GLOB 'edge:*' AND (instr(field, @prefix) OR instr(subject, @prefix)))`;
  const sql = `SELECT ${['sightings', 'observations', 'fields'].map(has).join(' OR ')}`;
  return store.count(sql, { workspace, prefix: `kafka://${encodeName(clusterId)}/` }) > 0;
}

/** The chosen connections, then those that their lineage runs on into: by a shared workspace, or by an edge. */
export function withNeighbours({ connections, store }: Context, chosen: Connection[]): Connection[] {
  const areJoined = (a: Connection, b: Connection) =>
    (a.workspace !== null && a.workspace === b.workspace) ||
    (a.clusterId !== b.clusterId && (reaches(store, a, b) || reaches(store, b, a)));
  const all = connections.select(undefined);
  const found = new Map(chosen.map((each) => [each.key, each]));
  // The loop also visits what it adds, so a chain of mirrors is followed to its end.
  for (const near of found.values())
    for (const other of all) if (!found.has(other.key) && areJoined(near, other)) found.set(other.key, other);
  return [...found.values()];
}

import { kafkaId, type KafkaKind } from '../../../shared/ids.ts';
import type { Store } from '../store/store.ts';

/** Where and when one refresh is being written. */
export interface CacheTarget {
  store: Store;
  connection: number;
  clusterId: string;
  time: string;
}

/** Makes the cached entities of one kind exactly these, leaving the search index alone for those that stay. */
export function replaceEntities(
  { store, connection, clusterId }: CacheTarget,
  kind: KafkaKind,
  names: string[],
) {
  const existing = store.all<{ id: number; name: string }>(
    'SELECT id, name FROM cache_entities WHERE connection = @connection AND kind = @kind',
    { connection, kind },
  );
  const wanted = new Set(names);
  const rowIds = new Map<string, number>();
  for (const { id, name } of existing) {
    if (wanted.has(name)) rowIds.set(name, id);
    else store.run('DELETE FROM cache_entities WHERE id = @id', { id });
  }
  for (const name of wanted) {
    if (rowIds.has(name)) continue;
    const id = store.count(
      `INSERT INTO cache_entities (connection, kind, name, subject)
       VALUES (@connection, @kind, @name, @subject) RETURNING id`,
      { connection, kind, name, subject: kafkaId(clusterId, kind, name) },
    );
    rowIds.set(name, id);
  }
  return (name: string): number | null => rowIds.get(name) ?? null;
}

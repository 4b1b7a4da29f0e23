import { kafkaId, type KafkaKind } from '../../../shared/ids.ts';
import type { Sliced } from '../timing/slices.ts';
import { toJson, type Store } from '../store/store.ts';

/** Where and when one refresh is being written. */
export interface CacheTarget {
  store: Store;
  connection: number;
  clusterId: string;
  time: string;
}

/** Compares what was found with what is saved, only reading, and gives the function that writes the difference. */
export type Planning = Sliced<() => void>;

/** Makes the cached entities of one kind exactly these, leaving the search index alone for those that stay. */
export function planEntities(
  { store, connection, clusterId }: CacheTarget,
  kind: KafkaKind,
  names: string[],
) {
  type Row = { id: number; name: string };
  const existing = store.all<Row>(
    'SELECT id, name FROM cache_entities WHERE connection = @connection AND kind = @kind',
    { connection, kind },
  );
  const wanted = new Set(names);
  const rowIds = new Map(existing.map(({ id, name }) => [name, id]));
  const gone = existing.filter(({ name }) => !wanted.has(name)).map(({ id }) => id);
  const added = [...wanted].filter((name) => !rowIds.has(name));
  return {
    /** Null for a new one, until it is written. */
    rowId: (name: string): number | null => rowIds.get(name) ?? null,
    /** Has it deleted, with all that hangs on it, and added again. */
    replace(name: string): void {
      gone.push(rowIds.get(name) ?? 0);
      added.push(name);
    },
    // One statement for them all, since the search index writes a segment for each.
    write(): void {
      store.run('DELETE FROM cache_entities WHERE id IN (SELECT value FROM json_each(@gone))', {
        gone: toJson(gone),
      });
      const rows = store.all<Row>(
        `INSERT INTO cache_entities (connection, kind, name, subject)
         SELECT @connection, @kind, value ->> 0, value ->> 1 FROM json_each(@added) RETURNING id, name`,
        { connection, kind, added: toJson(added.map((name) => [name, kafkaId(clusterId, kind, name)])) },
      );
      for (const { id, name } of rows) rowIds.set(name, id);
    },
  };
}

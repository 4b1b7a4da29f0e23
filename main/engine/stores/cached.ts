// The stores' catalogs, as they were last read.
import type { DatasetFacts, FieldFacts, StoreKind, StoreReader } from '../../../shared/contract/stores.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readerFinder, type Grants, type Role } from './postgres/readers.ts';

type Reader = Pick<Context, 'store'>;

export interface CachedDataset extends DatasetFacts {
  id: string;
  kind: StoreKind;
  store: string;
  /** The connection that its store stands beside. */
  cluster: string;
  syncedAt: string;
  fields: (FieldFacts & { id: string })[];
}

/** Every table and index beside these connections, with its fields in order. */
export function cachedDatasets({ store }: Reader, beside: Pick<Connection, 'key'>[]): CachedDataset[] {
  type Row = Omit<CachedDataset, keyof DatasetFacts | 'fields'> & Record<'facts' | 'fields', string>;
  const rows = store.all<Row>(
    `SELECT d.subject AS id, s.kind, s.name AS store, c.name AS cluster, s.synced_at AS syncedAt, d.facts,
       (SELECT json_group_array(json(f.facts) ORDER BY f.position) FROM cache_dataset_fields f WHERE f.dataset = d.id) AS fields
     FROM cache_datasets d JOIN stores s ON s.id = d.store JOIN connections c ON c.id = s.connection
     WHERE c.id IN (SELECT value FROM json_each(@keys)) ORDER BY d.subject`,
    { keys: JSON.stringify(beside.map(({ key }) => key)) },
  );
  return rows.map(({ facts, fields, ...row }) => ({
    ...row,
    ...(JSON.parse(facts) as DatasetFacts),
    fields: (JSON.parse(fields) as FieldFacts[]).map((field) => ({
      ...field,
      id: `${row.id}#${field.path}`,
    })),
  }));
}

/** Reads once, and then tells who holds SELECT on a table or a column, also in vain. `only` limits it to one table. */
export function granteeLookup(
  { store }: Reader,
  only: string | null = null,
): (id: string) => StoreReader[] | null {
  const finders = new Map(
    store
      .all<{ store: number; roles: string }>('SELECT store, roles FROM cache_store_roles')
      .map((row) => [row.store, readerFinder(JSON.parse(row.roles) as Role[])]),
  );
  const tables = new Map(
    store
      .all<{ subject: string; store: number; grants: string }>(
        `SELECT subject, store, grants FROM cache_datasets WHERE grants NOT NULL AND ${only ? 'subject = @only' : '@only IS NULL'}`,
        { only },
      )
      .map((row) => [row.subject, row]),
  );
  // Most tables of a store have the same grants.
  const answers = new Map<string, StoreReader[] | null>();
  return (id) => {
    const [subject = '', path = null] = id.split('#');
    const table = tables.get(subject);
    if (!table) return null;
    const key = `${table.store} ${table.grants} ${table.grants.includes('"columns":[]') ? '' : path}`;
    if (!answers.has(key))
      answers.set(key, finders.get(table.store)?.(JSON.parse(table.grants) as Grants, path) ?? null);
    return answers.get(key) ?? null;
  };
}

/** Reads once, and then tells who may read a table or a column. Null is unknown, as for an index. */
export function readerLookup(reader: Reader): (id: string) => StoreReader[] | null {
  const granteesOf = granteeLookup(reader);
  return (id) => granteesOf(id)?.filter(({ lacks }) => lacks === null) ?? null;
}

import type { Store } from '../store/store.ts';
import { contextOf } from './subjects.ts';
import type { SchemaBundle } from './types.ts';

/** One schema of one connection's registry. */
export interface CacheKey {
  connection: number;
  registry: string;
  ref: string;
}

export interface CachedSchema {
  bundle: SchemaBundle;
  confirmedAt: string;
  reusedAt: string | null;
}

type Row = Omit<CachedSchema, 'bundle'> & { bundle: string };
const fromRow = (row: Row): CachedSchema => ({ ...row, bundle: JSON.parse(row.bundle) as SchemaBundle });

export const refOfId = (id: number, subject: string): string => `id ${id} ${subject}`;

export function readCached(store: Store, key: CacheKey): CachedSchema | undefined {
  const row = store.get<Row>(
    `SELECT bundle, confirmed_at AS confirmedAt, reused_at AS reusedAt FROM cache_schemas
     WHERE connection = @connection AND registry = @registry AND ref = @ref`,
    { ...key },
  );
  return row && fromRow(row);
}

/** What a sync found under this id, in the subject's context. */
export function readSynced(store: Store, { connection, registry }: CacheKey, id: number, subject: string) {
  const row = store
    .all<Row & { name: string }>(
      `SELECT s.name, v.bundle, s.checked_at AS confirmedAt, NULL AS reusedAt
       FROM cache_subject_versions v JOIN cache_subjects s ON s.id = v.subject
       WHERE v.schema_id = @id AND s.connection = @connection AND s.registry = @registry`,
      { id, connection, registry },
    )
    .find(({ name }) => contextOf(name) === contextOf(subject));
  return row && fromRow(row);
}

/** Registries lay the same schema out differently from one call to another. */
export const isSameSchema = (one: SchemaBundle, other: SchemaBundle): boolean =>
  one.type === other.type && one.text.replace(/\s/g, '') === other.text.replace(/\s/g, '');

export function writeCached(store: Store, key: CacheKey, { bundle, ...times }: CachedSchema): void {
  store.run(
    `INSERT OR REPLACE INTO cache_schemas SELECT id, @registry, @ref, @bundle, @confirmedAt, @reusedAt
     FROM connections WHERE id = @connection`,
    { ...key, ...times, bundle: JSON.stringify(bundle) },
  );
}

/** Call before a sync replaces a version: if its id meant another schema until now, lookups must learn of it. */
export function noteSynced(
  store: Store,
  { connection, registry, time }: Omit<CacheKey, 'ref'> & { time: string },
  subject: string,
  bundle: SchemaBundle,
): void {
  if (bundle.id === undefined) return;
  const key = { connection, registry, ref: refOfId(bundle.id, subject) };
  const earlier = readCached(store, key) ?? readSynced(store, key, bundle.id, subject);
  if (earlier && !isSameSchema(earlier.bundle, bundle))
    writeCached(store, key, { bundle, confirmedAt: time, reusedAt: time });
}

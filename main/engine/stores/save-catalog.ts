import { hash } from 'node:crypto';
import { nameInStore } from '../../../shared/store-ids.ts';
import { parseId } from '../../../shared/ids.ts';
import type { Context } from '../context.ts';
import { recordSightings, type Sighting } from '../evidence/sightings.ts';
import { toJson, type Store } from '../store/store.ts';
import type { Catalog, FoundDataset } from './catalog.ts';
import type { SavedStore } from './saved.ts';

const searchText = (...parts: (string | null | undefined)[]) =>
  parts.filter(Boolean).join('\n').toLowerCase();

function saveDataset(
  store: Store,
  key: number,
  { id, facts, fields, grants }: FoundDataset,
  digestBefore?: string,
) {
  const digest = hash('sha1', JSON.stringify(fields));
  const dataset = store.count(
    `INSERT INTO cache_datasets (store, subject, text, facts, grants, field_count, digest)
     VALUES (@key, @id, @text, @facts, @grants, @count, @digest)
     ON CONFLICT DO UPDATE SET text = @text, facts = @facts, grants = @grants, field_count = @count, digest = @digest
     RETURNING id`,
    {
      key,
      id,
      digest,
      text: searchText(nameInStore(id), parseId(id)?.name, facts.comment),
      facts: JSON.stringify(facts),
      grants: toJson(grants),
      count: fields.length,
    },
  );
  if (digest === digestBefore) return;
  store.run('DELETE FROM cache_dataset_fields WHERE dataset = @dataset', { dataset });
  for (const [position, field] of fields.entries()) {
    store.run('INSERT INTO cache_dataset_fields VALUES (@dataset, @path, @position, @text, @facts)', {
      dataset,
      position,
      path: field.path,
      text: searchText(field.name, field.comment),
      facts: JSON.stringify(field),
    });
  }
}

/** It is not shared: a store's catalog is for those who have a login there. What it no longer shows ends. */
export function saveLineage(context: Context, { name, cluster }: SavedStore, lineage: Sighting[]): void {
  const { workspace } = context.connections.choose(cluster);
  if (workspace !== null)
    recordSightings(context, { workspace, name: `store/${name}`, shared: false }, lineage, () => true);
}

/** Call it in a transaction. */
export function saveCatalog(context: Context, saved: SavedStore, catalog: Catalog): void {
  const { store } = context;
  const { key } = saved;
  const left = new Map(
    store
      .all<{ subject: string; digest: string }>(
        'SELECT subject, digest FROM cache_datasets WHERE store = @key',
        { key },
      )
      .map(({ subject, digest }) => [subject, digest]),
  );
  for (const dataset of catalog.datasets) {
    saveDataset(store, key, dataset, left.get(dataset.id));
    left.delete(dataset.id);
  }
  for (const subject of left.keys())
    store.run('DELETE FROM cache_datasets WHERE subject = @subject', { subject });
  if (catalog.roles)
    store.run('REPLACE INTO cache_store_roles VALUES (@key, @roles)', {
      key,
      roles: JSON.stringify(catalog.roles),
    });
  store.run('REPLACE INTO cache_store_schemas VALUES (@key, @schemas)', {
    key,
    schemas: JSON.stringify(catalog.schemas),
  });
  saveLineage(context, saved, catalog.lineage);
  store.run(
    'UPDATE stores SET checked_at = @time, synced_at = @time, problem = NULL, summary = @summary, gaps = @gaps WHERE id = @key',
    { key, time: context.now(), summary: catalog.summary, gaps: JSON.stringify(catalog.gaps) },
  );
}

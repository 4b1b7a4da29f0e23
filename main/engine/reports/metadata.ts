import type { Entity, Metadata } from '../../../shared/contract/common.ts';
import { nameInStore } from '../../../shared/store-ids.ts';
import type { Subject } from '../audit/subject.ts';
import { toEntity, toMetadata } from '../catalog/entities.ts';
import type { Store } from '../store/store.ts';

/** What people wrote about each whole entity of a workspace, from one query. */
export function metadataLookup(store: Store, { workspace }: Subject): (id: string) => Metadata {
  const rows = store.all<{ subject: string; metadata: string }>(
    `SELECT subject, metadata FROM annotations WHERE workspace = @workspace AND kind <> 'field'`,
    { workspace },
  );
  const known = new Map(rows.map(({ subject, metadata }) => [subject, toMetadata(metadata)]));
  return (id) => known.get(id) ?? toMetadata(null);
}

/** Under the name that commands take. */
export function datasetEntity(id: string, cluster: string): Entity {
  const entity = toEntity(id, cluster);
  return { ...entity, name: nameInStore(id) ?? entity.name };
}

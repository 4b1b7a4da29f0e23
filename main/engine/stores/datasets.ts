import type { EntityRef } from '../../../shared/contract/common.ts';
import type {
  Dataset,
  DatasetDetail,
  DatasetFacts,
  DatasetField,
  FieldFacts,
} from '../../../shared/contract/stores.ts';
import { readablePath, storePlaceOf } from '../../../shared/store-ids.ts';
import { resolveEntity, toEntity, toMetadata } from '../catalog/entities.ts';
import { inCluster } from '../catalog/listing.ts';
import { Conditions, parseQuery } from '../catalog/query.ts';
import type { Context } from '../context.ts';
import { granteeLookup } from './cached.ts';
import { chooseStore, listStores, toDataStore } from './saved.ts';

export const DATASET_TABLES = `cache_datasets d JOIN stores s ON s.id = d.store JOIN connections c ON c.id = s.connection`;
/** `#` and `$` are neighbours, so this is a range of the index. */
const FIELD_TAGS = `annotations n, json_each(n.metadata, '$.tags') t
  WHERE n.workspace = c.workspace AND n.subject > d.subject || '#' AND n.subject < d.subject || '$'`;

type Row = Record<'id' | 'cluster' | 'store' | 'facts' | 'fieldTags' | 'syncedAt', string> & {
  fieldCount: number;
  metadata: string | null;
};

function selectDatasets({ store }: Context, where: Conditions): Dataset[] {
  const rows = store.all<Row>(
    `SELECT d.subject AS id, c.name AS cluster, s.name AS store, s.synced_at AS syncedAt, d.facts, a.metadata,
       d.field_count AS fieldCount, (SELECT json_group_array(DISTINCT t.value) FROM ${FIELD_TAGS}) AS fieldTags
     FROM ${DATASET_TABLES} LEFT JOIN annotations a ON a.workspace = c.workspace AND a.subject = d.subject
     WHERE ${where.sql} ORDER BY s.name, d.facts ->> 'label'`,
    where.params,
  );
  return rows.map(({ id, cluster, facts, metadata, fieldTags, ...row }) => ({
    ...toEntity(id, cluster),
    ...(JSON.parse(facts) as DatasetFacts),
    ...toMetadata(metadata),
    ...row,
    fieldTags: (JSON.parse(fieldTags) as string[]).sort(),
  }));
}

/** SQL for whether a dataset `d` of a store `s` is what `kind:` asks for. */
export const isOfKind = (kind: string): string =>
  `${kind} IN ('', s.kind, iif(s.kind = 'postgres', 'table', 'index'), d.facts ->> 'type')`;

export function listDatasets(
  context: Context,
  { cluster, store, query }: { cluster?: string | undefined; store?: string | undefined; query: string },
): Dataset[] {
  const { words, filters } = parseQuery(query);
  const where = inCluster(context, cluster);
  if (store !== undefined) where.add(`s.id = ${where.bind(chooseStore(context, store, cluster).key)}`);
  for (const word of words) {
    const bound = where.bind(word.toLowerCase());
    where.add(`instr(d.text, ${bound}) OR instr(fold(a.text), ${bound})
      OR EXISTS (SELECT 1 FROM cache_dataset_fields f WHERE f.dataset = d.id AND instr(f.text, ${bound}))`);
  }
  for (const { name, value } of filters) {
    if (name === 'kind') where.add(isOfKind(where.bind(value)));
    else if (name === 'tag') {
      const isIt = `${where.bind(value)} IN ('', fold(t.value))`;
      where.add(`EXISTS (SELECT 1 FROM json_each(a.metadata, '$.tags') t WHERE ${isIt})
        OR EXISTS (SELECT 1 FROM ${FIELD_TAGS} AND ${isIt})`);
    } else where.addFilters({ words: [], filters: [{ name, value }] }, 's.kind');
  }
  return selectDatasets(context, where);
}

function fieldsOf({ store }: Context, workspace: number | null, dataset: string): DatasetField[] {
  const written = new Map(
    store
      .all<{ subject: string; metadata: string }>(
        `SELECT subject, metadata FROM annotations
         WHERE workspace = @workspace AND subject > @dataset || '#' AND subject < @dataset || '$'`,
        { workspace, dataset },
      )
      .map(({ subject, metadata }) => [subject, metadata]),
  );
  const present = store
    .all<{ facts: string }>(
      `SELECT f.facts FROM cache_dataset_fields f JOIN cache_datasets d ON d.id = f.dataset
       WHERE d.subject = @dataset ORDER BY f.position`,
      { dataset },
    )
    .map(({ facts }) => {
      const field = JSON.parse(facts) as FieldFacts;
      const id = `${dataset}#${field.path}`;
      const metadata = toMetadata(written.get(id) ?? null);
      written.delete(id);
      return { id, ...field, ...metadata, present: true };
    });
  const gone = [...written].map(([id, metadata]): DatasetField => {
    const path = id.slice(dataset.length + 1);
    const facts = {
      path,
      name: readablePath(path),
      type: 'unknown',
      nullable: null,
      primaryKey: false,
      comment: null,
    };
    return { id, ...facts, ...toMetadata(metadata), present: false };
  });
  // A source's edge also makes an annotation, and may name a column that never was.
  return [
    ...present,
    ...gone.filter(
      ({ tags, owner, description, sensitivity }) => tags[0] ?? owner ?? description ?? sensitivity,
    ),
  ];
}

export function datasetDetail(context: Context, ref: EntityRef): DatasetDetail | null {
  const { id, connection } = resolveEntity(context, ref);
  const place = storePlaceOf(id);
  const saved = listStores(context).find(({ name, kind }) => name === place?.store && kind === place.kind);
  if (!saved || !place?.dataset) return null;
  const where = new Conditions();
  const [dataset = null] = selectDatasets(context, where.add(`d.subject = ${where.bind(place.dataset)}`));
  const fields = fieldsOf(context, connection.workspace, place.dataset);
  const isThere = place.path === null || fields.some((each) => each.id === id && each.present);
  return {
    store: toDataStore(saved),
    dataset,
    fields,
    readers: isThere ? granteeLookup(context, place.dataset)(id) : null,
  };
}

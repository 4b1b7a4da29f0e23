// The facets of entities, read for many at once.
import { tagOf } from '../../../../../shared/metadata/fields.ts';
import { formatValue } from '../../../../../shared/format.ts';
import { uniqueBy } from '../../../../../shared/lists.ts';
import { sourceNameOf } from '../../../evidence/observation.ts';
import { fromJson, type Store } from '../../../store/store.ts';
import type { IsBarred } from '../../../tokens/barrier.ts';
import { entityOf } from '../../filter.ts';
import { columnOf } from './names.ts';
import { isOpenLineageSource, type Facets } from './spec.ts';

/** One workspace, and the keys of its connections as JSON. */
export interface Place {
  store: Store;
  workspace: number;
  keys: string;
  /** A field may have a tag that the filter leaves out, though its dataset has none. */
  isBarred: IsBarred;
}

interface Said {
  subject: string;
  field: string;
  value: unknown;
}

interface Column {
  id: string;
  type: string;
  doc: string | null;
  tags: string | null;
}

const EXPORTED = "(field IN ('owner', 'description', 'sensitivity') OR field GLOB 'tag:?*')";
/** An entity and its fields: `$` follows `#`, and precedes every other character of an id. */
const within = (table: string) => `json_each(@ids) id CROSS JOIN ${table} t
  ON t.workspace = @workspace AND t.subject >= id.value AND t.subject < id.value || '$' AND ${EXPORTED}`;

/** The current values, also cleared ones, but for those that only OpenLineage gave. */
function readSaid({ store, workspace }: Place, ids: string): Said[] {
  type Row = Record<'subject' | 'field' | 'value' | 'source', string>;
  const select = (columns: string, table: string) =>
    store.all<Row>(`SELECT t.subject, t.field, ${columns} FROM ${within(table)}`, { ids, workspace });
  const sayers = Map.groupBy(
    ['observations', 'sightings', 'decisions'].flatMap((table) => select('t.value, t.source', table)),
    ({ subject, field, value }) => `${subject} ${field} ${value}`,
  );
  return select('t.value', 'fields').flatMap(({ subject, field, value }) =>
    sayers
      .get(`${subject} ${field} ${value}`)
      ?.every(({ source }) => isOpenLineageSource(sourceNameOf(source)))
      ? []
      : { subject, field, value: fromJson(value) },
  );
}

function readColumns({ store, keys }: Place, ids: string): Column[] {
  const rows = store.all<Column>(
    `SELECT e.subject || '#' || f.path AS id, f.detail ->> 'type' AS type, f.detail ->> 'doc' AS doc, f.tags,
       f.path NOT GLOB 'value*' AS side, f.position
     FROM json_each(@ids) id CROSS JOIN cache_entities e ON e.subject = id.value JOIN cache_fields f ON f.topic = e.id
     WHERE e.connection IN (SELECT value FROM json_each(@keys))
     UNION ALL
     SELECT d.subject || '#' || f.path, f.facts ->> 'type', f.facts ->> 'comment', NULL, 0, f.position
     FROM json_each(@ids) id CROSS JOIN cache_datasets d ON d.subject = id.value JOIN stores s ON s.id = d.store
     JOIN cache_dataset_fields f ON f.dataset = d.id
     WHERE s.connection IN (SELECT value FROM json_each(@keys)) ORDER BY side, position`,
    { ids, keys },
  );
  // Two connections may lead to one cluster.
  return uniqueBy(rows, (row) => row.id);
}

function tagsOf(said: Said[], columns: Column[]) {
  const all = [
    ...said.flatMap(({ subject, field, value }) => {
      if (field === 'sensitivity' && value !== null)
        return { subject, key: field, value: formatValue(value) };
      const key = tagOf(field);
      return key && value === true ? { subject, key, value: 'true' } : [];
    }),
    ...columns.flatMap(({ id: subject, tags }) =>
      (fromJson<string[]>(tags) ?? []).map((key) => ({ subject, key, value: 'true' })),
    ),
  ];
  return uniqueBy(all, (tag) => `${tag.subject} ${tag.key}`).map(({ subject, key, value }) => ({
    key,
    value,
    source: 'HEADWATER',
    ...(subject.includes('#') && { field: columnOf(subject) }),
  }));
}

function facetsOf(id: string, said: Said[], columns: Column[]): Facets {
  const values = new Map(said.map(({ subject, field, value }) => [`${subject} ${field}`, value]));
  const text = (subject: string, field: string) => {
    const value = values.get(`${subject} ${field}`);
    return value == null ? value : formatValue(value);
  };
  const [owner, description, tags] = [text(id, 'owner'), text(id, 'description'), tagsOf(said, columns)];
  const hadTags = said.some(({ field }) => field === 'sensitivity' || tagOf(field));
  const fields = columns.map(({ id: column, type, doc }) => ({
    name: columnOf(column),
    type,
    description: text(column, 'description') ?? doc ?? undefined,
  }));
  return {
    ...(fields.length > 0 && { schema: { fields } }),
    ...(owner !== undefined && { ownership: owner ? { owners: [{ name: `team:${owner}` }] } : null }),
    ...(description !== undefined && { documentation: description ? { description } : null }),
    ...((tags.length > 0 || hadTags) && { tags: tags.length > 0 ? { tags } : null }),
  };
}

export function describeAll(place: Place, subjects: string[]): Map<string, Facets> {
  const ids = JSON.stringify(subjects);
  const said = Map.groupBy(
    readSaid(place, ids).filter(({ subject }) => !place.isBarred(subject)),
    ({ subject }) => entityOf(subject),
  );
  const columns = Map.groupBy(
    readColumns(place, ids).filter(({ id }) => !place.isBarred(id)),
    ({ id }) => entityOf(id),
  );
  return new Map(subjects.map((id) => [id, facetsOf(id, said.get(id) ?? [], columns.get(id) ?? [])]));
}

/** The topics, tables and indexes that were visible at the last refresh. */
export const visibleDatasets = ({ store, keys }: Place): string[] =>
  store
    .all<{ subject: string }>(
      `SELECT subject FROM cache_entities WHERE kind = 'topic' AND connection IN (SELECT value FROM json_each(@keys))
       UNION SELECT d.subject FROM cache_datasets d JOIN stores s ON s.id = d.store
       WHERE s.connection IN (SELECT value FROM json_each(@keys))`,
      { keys },
    )
    .map(({ subject }) => subject);

/** Whatever has a value that is exported, or had one. */
export const describedSubjects = ({ store, workspace }: Place): string[] =>
  store
    .all<{ subject: string }>(
      `SELECT DISTINCT subject FROM fields WHERE workspace = @workspace AND ${EXPORTED}`,
      { workspace },
    )
    .map(({ subject }) => entityOf(subject));

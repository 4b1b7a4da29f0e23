import type { Found } from '../../../shared/contract/catalog.ts';
import { toEntity, toMetadata } from '../catalog/entities.ts';
import { inCluster } from '../catalog/listing.ts';
import type { Conditions, Query } from '../catalog/query.ts';
import type { Context } from '../context.ts';
import { DATASET_TABLES, isOfKind } from './datasets.ts';

/** An annotation's text starts with its entity's name, which for a column includes its table's. */
const WRITTEN = 'fold(substr(a.text, length(a.name) + 1))';
const FIELD_ID = "d.subject || '#' || f.path";

/** What the stores' catalogs hold, by names, comments and what people wrote. */
export function searchStores(context: Context, cluster: string | undefined, query: Query, limit: number) {
  const words = query.words.map((word) => word.toLowerCase());
  const kinds = query.filters.filter(({ name }) => name === 'kind');
  const others = query.filters.filter((filter) => !kinds.includes(filter));

  interface Selection {
    id: string;
    from: string;
    text: string;
    isKind: (kind: string) => string;
    narrow?: (where: Conditions) => string;
    order?: (where: Conditions) => string;
  }
  function select({ id, from, text, isKind, narrow, order }: Selection): Found[] {
    const where = inCluster(context, cluster);
    if (narrow) where.add(narrow(where));
    where.addFilters({ words, filters: others }, 's.kind');
    for (const { value } of kinds) where.add(isKind(where.bind(value)));
    for (const word of words.map((each) => where.bind(each)))
      where.add(`instr(${text}, ${word}) OR instr(${WRITTEN}, ${word})`);
    const sql = `SELECT ${id} AS id, c.name AS cluster, a.metadata FROM ${from} WHERE ${where.sql}
      ${order ? `ORDER BY ${order(where)}` : ''} LIMIT @limit`;
    return context.store
      .all<{ id: string; cluster: string; metadata: string | null }>(sql, { ...where.params, limit })
      .map((row) => ({ ...toEntity(row.id, row.cluster), ...toMetadata(row.metadata), visible: true }));
  }
  const written = (id: string) =>
    `LEFT JOIN annotations a ON a.workspace = c.workspace AND a.subject = ${id}`;

  const stores = select({
    id: 's.subject',
    from: `stores s JOIN connections c ON c.id = s.connection ${written('s.subject')}`,
    text: 'fold(s.name)',
    isKind: (kind) => `${kind} IN ('', 'store', s.kind)`,
  });
  const datasets = select({
    id: 'd.subject',
    from: `${DATASET_TABLES} ${written('d.subject')}`,
    text: 'd.text',
    isKind: isOfKind,
    order: (where) => `fold(d.facts ->> 'relation') = ${where.bind(words.join(' '))} DESC, d.subject`,
  });

  // One word must be about the field itself, or every column of a table would match the table's name.
  const ends = words.flatMap((word) => [word, word.split(/[.#]/).findLast(Boolean) ?? word]);
  const anyIn = (text: string) => (where: Conditions) =>
    ends.map((end) => `instr(${text}, ${where.bind(end)})`).join(' OR ') || 'TRUE';
  const field = {
    id: FIELD_ID,
    text: "d.text || char(10) || fold(s.name || '/' || (d.facts ->> 'label') || '#') || f.text || char(10) || fold((d.facts ->> 'relation') || '.') || f.text",
    isKind: (kind: string) => `${kind} IN ('', 'field', iif(s.kind = 'postgres', 'column', 'field'))`,
  };
  const owners = 'CROSS JOIN stores s ON s.id = d.store CROSS JOIN connections c ON c.id = s.connection';
  const named =
    words.length > 0 || (kinds.length > 0 && others.every(({ name }) => name === 'cluster'))
      ? select({
          ...field,
          from: `cache_dataset_fields f CROSS JOIN cache_datasets d ON d.id = f.dataset ${owners} ${written(FIELD_ID)}`,
          narrow: anyIn('f.text'),
        })
      : [];
  const described = select({
    ...field,
    from: `cache_datasets d ${owners}
      CROSS JOIN annotations a ON a.workspace = c.workspace AND a.subject > d.subject || '#' AND a.subject < d.subject || '$'
      CROSS JOIN cache_dataset_fields f ON f.dataset = d.id AND f.path = substr(a.subject, length(d.subject) + 2)`,
    narrow: anyIn(WRITTEN),
  });
  return { datasets: [...stores, ...datasets], fields: [...named, ...described] };
}

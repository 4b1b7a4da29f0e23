import type { Found } from '../../../shared/contract/catalog.ts';
import type { Context } from '../context.ts';
import { fromJson } from '../store/store.ts';
import { toMetadata } from './entities.ts';
import { inCluster } from './listing.ts';
import type { Query } from './query.ts';

type Row = Record<'id' | 'cluster' | 'topic' | 'path' | 'type', string> &
  Record<'metadata' | 'tags', string | null>;

/**
 * The fields of schemas and samples. One word must be in the field's own name, and the others anywhere in its topic
 * and path. With a limit the rows are taken as the indexes give them, so a word that is in most names costs no more.
 */
export function searchFields(
  context: Context,
  cluster: string | undefined,
  query: Query,
  limit: number,
): Found[] {
  // Only people give a field an owner or the like, and what they wrote has an index of its own.
  if (query.filters.some(({ name }) => !['tag', 'cluster', 'kind'].includes(name))) return [];
  const words = query.words.map((word) => word.toLowerCase());
  const tags = query.filters.filter(({ name }) => name === 'tag');
  const asksForFields = query.filters.some(({ name, value }) => name === 'kind' && value === 'field');

  function select(from: string, narrow: (bind: (value: string) => string) => string, most: number): Row[] {
    const where = inCluster(context, cluster);
    where.add(narrow((value) => where.bind(value)));
    where.addFilters({ words, filters: query.filters.filter((filter) => !tags.includes(filter)) }, "'field'");
    for (const word of words)
      where.add(`instr(lower(e.name || '#' || f.path || ' ') || f.name, ${where.bind(word)})`);
    for (const { value } of tags) {
      const among = (list: string) =>
        `EXISTS (SELECT 1 FROM json_each(${list}) t WHERE ${value ? `fold(t.value) = ${where.bind(value)}` : 'TRUE'})`;
      where.add(`${among('f.tags')} OR ${among("a.metadata, '$.tags'")}`);
    }
    const rows = context.store.all<Row>(
      `SELECT e.subject || '#' || f.path AS id, c.name AS cluster, e.name AS topic, f.path, f.detail ->> 'type' AS type,
         f.tags, a.metadata
       FROM ${from} CROSS JOIN cache_entities e ON e.id = f.topic CROSS JOIN connections c ON c.id = e.connection
       LEFT JOIN annotations a ON a.workspace = c.workspace AND a.subject = e.subject || '#' || f.path
       WHERE ${where.sql} LIMIT @most`,
      { ...where.params, most },
    );
    const order = ({ topic, path }: Row) => `${topic} ${path}`;
    return rows.sort((a, b) => (order(a) < order(b) ? -1 : 1));
  }

  const names = words.map((word) => word.replaceAll('[]', '').split(/[.#]/).findLast(Boolean) ?? word);
  // The trigram index knows nothing shorter, so such a word must be a whole name.
  const phrases = [...names, ...words]
    .filter((name) => [...name].length >= 3)
    .map((name) => `"${name.replaceAll('"', '""')}"`);
  const rows: Row[][] = [];
  if (words.length > 0)
    rows.push(
      select('cache_fields f', (bind) => `f.name IN (${[...names, ...words].map(bind).join()})`, limit),
    );
  else if (tags.length > 0) rows.push(select('cache_fields f', () => 'f.tags NOT NULL', limit));
  else if (asksForFields) rows.push(select('cache_fields f', () => 'TRUE', limit));
  if (phrases.length > 0 && rows[0]?.length !== limit) {
    const from = 'cache_field_search s CROSS JOIN cache_fields f ON f.id = s.rowid';
    rows.push(
      select(from, (bind) => `cache_field_search MATCH ${bind([...new Set(phrases)].join(' OR '))}`, limit),
    );
  }
  return rows.flat().map(({ id, cluster, topic, path, type, tags, metadata }) => ({
    name: `${topic}#${path}`,
    id,
    kind: 'field',
    cluster,
    visible: true,
    ...toMetadata(metadata),
    field: { topic, path, type, schemaTags: fromJson<string[]>(tags) ?? [] },
  }));
}

import type { Found } from '../../../shared/contract/catalog.ts';
import type { Context } from '../context.ts';
import { fromJson, toJson, type Store } from '../store/store.ts';
import { toMetadata } from './entities.ts';
import { inCluster } from './listing.ts';
import { phraseOf, type Query } from './query.ts';

type Row = Record<'id' | 'cluster' | 'topic' | 'path' | 'type', string> &
  Record<'metadata' | 'tags', string | null>;

const FEW_TOPICS = 3000;

/** Every step of a path is a side, or the name of a field. */
const mayBeInPath = (store: Store, word: string): boolean =>
  /[#%]/.test(word) ||
  (word.match(/[a-z_]{3,}/g) ?? []).every(
    (piece) =>
      'value key headers'.includes(piece) ||
      store.get('SELECT 1 FROM cache_field_search WHERE cache_field_search MATCH @phrase', {
        phrase: phraseOf(piece),
      }),
  );

/** The topics that have a word which no path has, unless they are many. Reading theirs beats reading every `id`. */
function fewTopicsWith(store: Store, words: string[]): number[] | null {
  for (const word of words.filter((each) => !mayBeInPath(store, each))) {
    const topics = store.all<{ id: number }>(
      `SELECT rowid AS id FROM cache_name_search WHERE cache_name_search MATCH @phrase LIMIT ${FEW_TOPICS}`,
      { phrase: phraseOf(word) },
    );
    if (topics.length < FEW_TOPICS) return topics.map(({ id }) => id);
  }
  return null;
}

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
  const topics = words.length > 1 ? fewTopicsWith(context.store, words) : null;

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
      { ...where.params, topics: toJson(topics), most },
    );
    const order = ({ topic, path }: Row) => `${topic} ${path}`;
    return rows.sort((a, b) => (order(a) < order(b) ? -1 : 1));
  }

  const names = words.map((word) => word.replaceAll('[]', '').split(/[.#]/).findLast(Boolean) ?? word);
  // The trigram index knows nothing shorter, so such a word must be a whole name.
  const wholeNames = [...new Set([...names, ...words])];
  const parts = wholeNames.filter((name) => [...name].length >= 3);
  const ofTopics = topics && 'json_each(@topics) few CROSS JOIN cache_fields f ON f.topic = few.value';
  const rows: Row[][] = [];
  if (words.length > 0) {
    const name = ofTopics ? '+f.name' : 'f.name';
    rows.push(
      select(ofTopics ?? 'cache_fields f', (bind) => `${name} IN (${wholeNames.map(bind).join()})`, limit),
    );
  } else if (tags.length > 0) rows.push(select('cache_fields f', () => 'f.tags NOT NULL', limit));
  else if (asksForFields) rows.push(select('cache_fields f', () => 'TRUE', limit));
  if (parts.length > 0 && rows[0]?.length !== limit) {
    const indexed = 'cache_field_search s CROSS JOIN cache_fields f ON f.id = s.rowid';
    rows.push(
      ofTopics
        ? select(ofTopics, (bind) => parts.map((part) => `instr(f.name, ${bind(part)})`).join(' OR '), limit)
        : select(
            indexed,
            (bind) => `cache_field_search MATCH ${bind(parts.map(phraseOf).join(' OR '))}`,
            limit,
          ),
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

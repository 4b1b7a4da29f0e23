import type { Found } from '../../../shared/contract/catalog.ts';
import type { Metadata } from '../../../shared/contract/common.ts';
import { storePlaceOf } from '../../../shared/store-ids.ts';
import type { Context } from '../context.ts';
import { toJson } from '../store/store.ts';
import { inCatalogSql } from '../stores/names.ts';
import { searchStores } from '../stores/search.ts';
import { deletedSql, toMetadata } from './entities.ts';
import { searchFields } from './field-search.ts';
import { inCluster } from './listing.ts';
import { asksForNotes, likeLiteral, parseQuery, type Query } from './query.ts';

type Row = Omit<Found, keyof Metadata | 'visible'> & { metadata: string | null; visible: number };

const IS_VISIBLE = `(a.cluster_id IS NULL AND NOT ${deletedSql('a.workspace', 'a.subject')}
    AND ${inCatalogSql('a.subject', 'a.workspace')} IS NULL)
  OR EXISTS (SELECT 1 FROM cache_entities
    WHERE connection = c.id AND subject = substr(a.subject, 1, instr(a.subject || '#', '#') - 1))`;

const typedOf = ({ words }: Query) => words.join(' ').toLowerCase();

/** The very name comes first, then what is visible, and then it counts where in the name the words stand. */
const BEST_FIRST = `ORDER BY found.name = @typed COLLATE NOCASE DESC, visible DESC, found.kind = 'principal',
  found.name LIKE @starts ESCAPE '\\' DESC, found.name LIKE @holds ESCAPE '\\' DESC,
  found.kind <> 'topic', found.name, connection LIMIT @limit`;

function rankingBy(query: Query, limit: number) {
  const literal = likeLiteral(typedOf(query));
  return { typed: typedOf(query), starts: `${literal}%`, holds: `%${literal}%`, limit };
}

/** The best of the cached entities whose names have all the words. */
function searchNames(context: Context, cluster: string | undefined, query: Query, limit: number) {
  const where = inCluster(context, cluster).addFilters(query, 'kind');
  for (const word of query.words)
    where.add(where.matches('cache_name_search', 'found.id', 'found.name', word));
  return context.store.all<{ id: number; kind: string; name: string }>(
    `SELECT found.id, kind, found.name, 1 AS visible FROM cache_entities found
     CROSS JOIN connections c ON c.id = found.connection WHERE ${where.sql} ${BEST_FIRST}`,
    { ...where.params, ...rankingBy(query, limit) },
  );
}

/**
 * The names in the cache and all that people wrote, also about what is no longer visible. An annotation's text
 * includes its entity's name, so each half needs only its own index, and gives only its own best rows.
 */
function searchEntities(context: Context, cluster: string | undefined, query: Query, limit: number): Found[] {
  const typed = typedOf(query);
  const named = asksForNotes(query) ? [] : searchNames(context, cluster, query, limit);
  const where = inCluster(context, cluster).addFilters(query, 'kind');
  const last = named[limit - 1];
  // The list is full of good matches, so a topic or a group that is not on it could only get there by its very name.
  if (last && last.kind !== 'principal' && last.name.toLowerCase().includes(typed))
    where.add("a.cluster_id IS NULL OR a.kind = 'field' OR a.name = @typed COLLATE NOCASE");
  for (const word of query.words) where.add(where.matches('annotation_search', 'a.id', 'a.text', word));
  const params = { ...where.params, ...rankingBy(query, limit), only: cluster ?? null };
  const bestNotes = (isVisible: string) =>
    context.store.all<{ connection: number; note: number; visible: number }>(
      `SELECT connection, note, ${IS_VISIBLE} AS visible FROM (SELECT * FROM (
         SELECT c.id AS connection, a.id AS note, a.kind, a.name, ${isVisible} AS visible
         FROM annotations a CROSS JOIN connections c ON c.workspace = a.workspace
           AND (c.cluster_id = a.cluster_id OR a.cluster_id IS NULL AND c.id = (SELECT min(id) FROM connections c
             WHERE workspace = a.workspace AND (@only IS NULL OR name = @only)))
         WHERE ${where.sql} AND (a.cluster_id NOT NULL OR ${inCatalogSql('a.subject', 'a.workspace')} IS NOT 1)
       ) found ${BEST_FIRST}) CROSS JOIN annotations a ON a.id = note CROSS JOIN connections c ON c.id = connection`,
      params,
    );
  // Most are visible, and it is costly to ask that of every match.
  const hoped = bestNotes('1');
  const notes =
    hoped.length !== limit || hoped.every(({ visible }) => visible) ? hoped : bestNotes(IS_VISIBLE);
  return context.store
    .all<Row>(
      `SELECT found.name, found.subject AS id, found.kind, c.name AS cluster, a.metadata, visible FROM (
         SELECT connection, subject, kind, name, 1 AS visible FROM cache_entities
         WHERE id IN (SELECT value ->> 'id' FROM json_each(@named))
         UNION SELECT n.value ->> 'connection', subject, kind, name, n.value ->> 'visible'
         FROM json_each(@notes) n CROSS JOIN annotations a ON a.id = n.value ->> 'note'
       ) found CROSS JOIN connections c ON c.id = found.connection
       LEFT JOIN annotations a ON a.workspace = c.workspace AND a.subject = found.subject ${BEST_FIRST}`,
      { ...params, named: toJson(named), notes: toJson(notes) },
    )
    .map(({ metadata, visible, ...row }) => ({ ...row, visible: visible === 1, ...toMetadata(metadata) }));
}

/** Payload fields and columns follow the rest. */
export function search(context: Context, cluster: string | undefined, text: string, limit = -1): Found[] {
  const query = parseQuery(text);
  const wanted = typedOf(query);
  const found = searchEntities(context, cluster, query, limit);
  const keyOf = ({ cluster, id }: Found) => `${id} ${cluster}`;
  const fields = new Map(searchFields(context, cluster, query, limit).map((field) => [keyOf(field), field]));
  const inStores = searchStores(context, cluster, query, limit);
  const isNamed = ({ id, name }: Found) =>
    [name, storePlaceOf(id)?.label?.replace(/^[^.]*\./, '')].some((each) => each?.toLowerCase() === wanted);
  const rankOf = (each: Found) => (isNamed(each) ? 0 : each.visible ? 1 : 2);
  const ranked = [...found, ...inStores.datasets].sort((a, b) => rankOf(a) - rankOf(b));
  const all = new Map(ranked.map((each) => [keyOf(each), fields.get(keyOf(each)) ?? each]));
  // With a limit, payload fields leave some room for columns.
  const room = limit < 0 ? Infinity : limit - all.size - Math.min(inStores.fields.length, limit / 5);
  const payload = [...fields.values()];
  const cut = Math.max(0, Math.ceil(room));
  for (const field of [...payload.slice(0, cut), ...inStores.fields, ...payload.slice(cut)])
    all.set(keyOf(field), field);
  return [...all.values()].slice(0, limit < 0 ? undefined : limit);
}

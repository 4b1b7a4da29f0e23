import type { Found } from '../../../shared/contract/catalog.ts';
import type { Metadata } from '../../../shared/contract/common.ts';
import { storePlaceOf } from '../../../shared/store-ids.ts';
import type { Context } from '../context.ts';
import { inCatalogSql } from '../stores/names.ts';
import { searchStores } from '../stores/search.ts';
import { deletedSql, toMetadata } from './entities.ts';
import { searchFields } from './field-search.ts';
import { inCluster } from './listing.ts';
import { parseQuery } from './query.ts';

type Row = Omit<Found, keyof Metadata | 'visible'> & { metadata: string | null; visible: number };

/**
 * Searches the names in the cache and all that people wrote, also about what is no longer visible.
 * Payload fields and columns follow the rest. An annotation's text includes its entity's name, so each half needs only its own index.
 */
export function search(context: Context, cluster: string | undefined, text: string, limit = -1): Found[] {
  const query = parseQuery(text);
  const where = inCluster(context, cluster);
  const inNames = query.words.map((word) => where.matches('cache_name_search', 'e.id', 'e.name', word));
  const inNotes = query.words.map((word) => where.matches('annotation_search', 'a.id', 'a.text', word));
  where.addFilters(query, 'found.kind');
  const wanted = query.words.join(' ').toLowerCase();
  const typed = where.bind(wanted);

  const rows = context.store.all<Row>(
    `WITH found AS (
       SELECT e.connection, e.subject, e.kind, e.name FROM cache_entities e WHERE ${inNames.join(' AND ') || 'TRUE'}
       UNION
       SELECT c.id, a.subject, a.kind, a.name FROM annotations a
       JOIN connections c ON c.workspace = a.workspace
         AND (c.cluster_id = a.cluster_id OR a.cluster_id IS NULL AND c.id = (SELECT min(id) FROM connections c
           WHERE workspace = a.workspace AND (@only IS NULL OR name = @only)))
       WHERE ${inNotes.join(' AND ') || 'TRUE'} AND (a.cluster_id NOT NULL OR ${inCatalogSql('a.subject', 'a.workspace')} IS NOT 1)
     )
     SELECT found.name, found.subject AS id, found.kind, c.name AS cluster, a.metadata,
       (a.id NOT NULL AND a.cluster_id IS NULL AND NOT ${deletedSql('a.workspace', 'a.subject')}
         AND ${inCatalogSql('a.subject', 'a.workspace')} IS NULL)
       OR EXISTS (SELECT 1 FROM cache_entities
         WHERE connection = c.id AND subject = substr(found.subject, 1, instr(found.subject || '#', '#') - 1)) AS visible
     FROM found JOIN connections c ON c.id = found.connection
     LEFT JOIN annotations a ON a.workspace = c.workspace AND a.subject = found.subject
     WHERE ${where.sql}
     ORDER BY lower(found.name) = ${typed} DESC, visible DESC, found.kind = 'principal',
       min(nullif(instr(lower(found.name), ${typed}), 0), 2) NULLS LAST, found.kind <> 'topic', found.name, c.id
     LIMIT @limit`,
    { ...where.params, only: cluster ?? null, limit },
  );
  const found = rows.map(({ metadata, visible, ...row }) => ({
    ...row,
    visible: visible === 1,
    ...toMetadata(metadata),
  }));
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

import { claimOf, edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { termOf } from '../../../shared/metadata/fields.ts';
import { canonicalId, kafkaId, namedId } from '../../../shared/ids.ts';
import { tagKey } from '../../../shared/metadata/sensitive.ts';
import { storePlaceOf } from '../../../shared/store-ids.ts';
import type { Store } from '../store/store.ts';

/** A request about a few entities asks for each. After this many, reading all at once is cheaper. */
const ASKED_ONE_BY_ONE = 100;

/** Their text is about other entities, and whoever may change a rule can take its tag away. */
const ABOUT_OTHERS = /^(rule|policy|incident):\/\//;

const IS_BARRED = 'IN (SELECT value FROM json_each(@tags))';

// A tag in conflict bars too: one side of it says that the entity must not be seen.
const BY_PEOPLE = `SELECT subject AS id FROM fields WHERE workspace = @workspace AND field >= 'tag:' AND field < 'tag;'
  AND fold(trim(substr(field, 5))) ${IS_BARRED}`;
const BY_SCHEMAS = `SELECT e.subject || '#' || f.path AS id FROM connections c
  JOIN cache_entities e ON e.connection = c.id JOIN cache_fields f ON f.topic = e.id, json_each(f.tags) t
  WHERE c.workspace = @workspace AND f.tags NOT NULL AND fold(t.value) ${IS_BARRED}`;

const ALL = `${BY_PEOPLE} AND value = 'true' UNION ${BY_PEOPLE} AND conflict UNION ${BY_SCHEMAS}`;
const ONE = `${BY_PEOPLE} AND subject = @id AND (value = 'true' OR conflict)
  UNION ALL ${BY_SCHEMAS} AND e.subject = @dataset AND f.path = @path`;

/** An id, and all that it is a part of: the fields above it, its dataset and its store. */
function withWholes(id: string): string[] {
  const hash = id.indexOf('#');
  const parents = hash < 0 ? [] : [...id.slice(hash).matchAll(/[#.[]/g)].map(({ index }) => hash + index);
  const place = storePlaceOf(id);
  return [
    id,
    ...parents.map((end) => id.slice(0, end)),
    ...(place ? [namedId(place.kind, place.store)] : []),
  ];
}

export type IsBarred = (id: string) => boolean;

/** Whether a token with these bars is kept from an entity. It remembers its answers, so make one for each request. */
export function barrier(store: Store, workspace: number | null, barredTags: string[]): IsBarred {
  if (barredTags.length === 0) return () => false;
  const params = { workspace, tags: JSON.stringify(barredTags.map(tagKey)) };
  const asked = new Map<string, boolean>();
  let all: Set<string> | undefined;

  function isTagged(id: string): boolean {
    if (asked.size >= ASKED_ONE_BY_ONE)
      return (all ??= new Set(store.all<{ id: string }>(ALL, params).map((row) => row.id))).has(id);
    const [dataset = id, path = null] = id.split('#');
    if (!asked.has(id)) asked.set(id, store.get(ONE, { ...params, id, dataset, path }) !== undefined);
    return asked.get(id) === true;
  }

  return (id) => ABOUT_OTHERS.test(id) || withWholes(id).some(isTagged);
}

const ID_IN_TEXT = /[a-z][a-z0-9+.-]{0,30}:\/\/[^\s"\\,]+/g;

export const idsIn = (text: string): string[] =>
  text.includes('://') ? (text.match(ID_IN_TEXT) ?? []).flatMap((found) => canonicalId(found) ?? []) : [];

/** The other entities that a field's name stands for, as an edge's does. A claim is on each of these clusters. */
export function namedByField(subject: string, field: string, clusterIds: string[]): string[] {
  const [edge, claim, term] = [edgeOf(subject, field), claimOf(field), termOf(field)];
  if (edge) return [edge.from, edge.to];
  if (term !== null) return [namedId('term', term)];
  const kind = claim?.kind;
  if (claim && (kind === 'group' || kind === 'principal'))
    return clusterIds.map((clusterId) => kafkaId(clusterId, kind, claim.name));
  return idsIn(field);
}

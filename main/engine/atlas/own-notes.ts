// What the workspace says of its entities, leaving out all that it has only from an Atlas.
import { APP_FIELDS } from '../../../shared/contract/apps.ts';
import { tagOf, termOf } from '../../../shared/metadata/fields.ts';
import { formatValue } from '../../../shared/format.ts';
import { namedId } from '../../../shared/ids.ts';
import { eventSourceOf } from '../evidence/observation.ts';
import { loadDefinitions } from '../glossary/definitions.ts';
import type { Store } from '../store/store.ts';

export const SOURCE_PREFIX = 'atlas/';
export const isAtlasSource = (name: string): boolean => name.startsWith(SOURCE_PREFIX);

export interface Notes {
  /** By field. */
  texts: Record<string, string>;
  tags: string[];
  /** Tags that a rule or a schema gives. They rest on the cache, so they are null while it lacks the entity. */
  derivedTags: string[] | null;
  terms: string[];
}

export const noNotes = (): Notes => ({ texts: {}, tags: [], derivedTags: [], terms: [] });

export const isBlank = ({ texts, tags, derivedTags, terms }: Notes): boolean =>
  !texts.description && !texts.owner && tags.length + terms.length + (derivedTags?.length ?? 0) === 0;

const FIELDS = JSON.stringify([
  'description',
  'owner',
  'service',
  'exists',
  'steward',
  'parent',
  ...APP_FIELDS,
]);
const HERE = 'workspace = f.workspace AND subject = f.subject AND field = f.field';
const observed = (test: string) =>
  `SELECT value FROM observations WHERE ${HERE} AND source ${test} @eventSources AND record -> '$.data.endedAt' IS NULL`;
const sighted = (test: string) =>
  `SELECT value FROM sightings WHERE ${HERE} AND source ${test} @sources AND ended_at IS NULL`;
const DECIDED = `EXISTS (SELECT 1 FROM decisions WHERE ${HERE} AND live AND NOT redacted)`;
const RULED = `SELECT value FROM rule_values WHERE ${HERE}`;

function ownValues(store: Store, workspace: number, ids: string[]) {
  return store.all<{ subject: string; field: string; value: string | null; ruled: number }>(
    `SELECT f.subject, f.field, EXISTS (${RULED}) AND NOT ${DECIDED} AS ruled,
       CASE WHEN (EXISTS (${observed('GLOB')}) OR EXISTS (${sighted('GLOB')})) AND NOT ${DECIDED}
       THEN coalesce((${observed('NOT GLOB')} ORDER BY time DESC), (${sighted('NOT GLOB')} ORDER BY last_seen DESC), (${RULED}))
       ELSE f.value END AS value
     FROM json_each(@ids) j CROSS JOIN fields f
     WHERE f.workspace = @workspace AND ${withItsFields('f.subject')}
       AND (f.field GLOB 'tag:?*' OR f.field GLOB 'term:?*' OR f.field IN (SELECT value FROM json_each(@fields)))
     ORDER BY f.subject, f.field`,
    {
      workspace,
      ids: JSON.stringify(ids),
      fields: FIELDS,
      sources: `${SOURCE_PREFIX}*`,
      eventSources: `${eventSourceOf(SOURCE_PREFIX)}*`,
    },
  );
}

/** The subject is `j.value`, or one of its fields: nothing else in an id sorts before `$`. */
export const withItsFields = (column: string): string =>
  `${column} >= j.value AND ${column} < j.value || '$'`;

export const deletedTerms = (store: Store, workspace: number): Set<string> =>
  new Set(loadDefinitions(store, workspace, 'term').flatMap(({ id, deleted }) => (deleted ? id : [])));

/** By subject, for these entities and their fields. */
export function loadNotes(store: Store, workspace: number, ids: string[], deleted: Set<string>) {
  const all = new Map<string, Notes>();
  for (const { subject, field, value: json, ruled } of ownValues(store, workspace, ids)) {
    const value: unknown = JSON.parse(json ?? 'null');
    if (value === null || value === false) continue;
    const notes = all.get(subject) ?? noNotes();
    all.set(subject, notes);
    const [tag, term] = [tagOf(field), termOf(field)];
    if (tag !== null) (ruled ? notes.derivedTags : notes.tags)?.push(tag);
    else if (term === null) notes.texts[field] = formatValue(value);
    else if (!deleted.has(namedId('term', term))) notes.terms.push(term);
  }
  return all;
}

import { LISTED_FIELD, runnerOf } from '../../../shared/metadata/app-fields.ts';
import type { Metadata } from '../../../shared/contract/common.ts';
import { claimOf } from '../../../shared/metadata/evidence-fields.ts';
import { isFeatureField, isMemberField, synonymOf, tagOf, termOf } from '../../../shared/metadata/fields.ts';
import { formatValue } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { SCAN_FIELD } from '../../../shared/metadata/pii.ts';
import { wordsOfTerm } from '../glossary/term-links.ts';
import type { Store } from '../store/store.ts';
import { currentFields } from './derive.ts';

/** These have screens of their own, and are nothing to search for. */
const UNLISTED = /^(service|incident):\/\//;

function annotationOf(store: Store, workspace: number, subject: string): (string | null)[] | null {
  // A scan alone does not make a topic one that people wrote about.
  const fields = currentFields(store, workspace, subject).filter(({ field }) => field !== SCAN_FIELD);
  const entity = parseId(subject);
  type Field = (typeof fields)[number];
  const isMember = ({ field, value }: Field) =>
    isMemberField(field) || (claimOf(field) && typeof value === 'boolean');
  const isSet = (each: Field) => (isMember(each) ? each.value === true : each.value !== null);
  if (!entity || !fields.some((each) => isSet(each) || each.conflict)) return null;

  const texts = new Map(
    fields
      .filter(
        (each) =>
          isSet(each) &&
          !isMember(each) &&
          !isFeatureField(each.field) &&
          each.field !== LISTED_FIELD &&
          !runnerOf(each.field),
      )
      .map(({ field, value }) => [field, formatValue(value)]),
  );
  const members = fields.filter(isSet).flatMap(({ field }) => {
    const term = termOf(field);
    return term === null
      ? (claimOf(field)?.name ?? synonymOf(field) ?? [])
      : wordsOfTerm(store, workspace, term);
  });
  const metadata: Metadata = {
    tags: fields.filter(isSet).flatMap(({ field }) => tagOf(field) || []),
    owner: texts.get('owner') ?? null,
    service: texts.get('service') ?? null,
    description: texts.get('description') ?? null,
    sla: texts.get('sla') ?? null,
    sensitivity: texts.get('sensitivity') ?? null,
    conflicts: fields.filter(({ conflict }) => conflict).map(({ field }) => field),
  };
  const text = [entity.name, ...metadata.tags, ...texts.values(), ...members].join('\n').toWellFormed();
  return [subject, entity.clusterId, entity.kind, entity.name, JSON.stringify(metadata), text];
}

/** Brings what lists and search show of these entities in line with their fields. */
export function deriveAnnotations(store: Store, workspace: number, touched: Iterable<string>): void {
  const subjects = [...touched].filter((subject) => !UNLISTED.test(subject));
  if (subjects.length === 0) return;
  const rows = subjects.map((subject) => annotationOf(store, workspace, subject)).filter(Boolean);
  // Two statements for them all: the search index writes a segment for each, and at each step back in row order.
  store.run(
    `DELETE FROM annotations WHERE id IN (
       SELECT a.id FROM json_each(@subjects) s CROSS JOIN annotations a ON a.workspace = @workspace AND a.subject = s.value)`,
    { workspace, subjects: JSON.stringify(subjects) },
  );
  store.run(
    `INSERT INTO annotations (workspace, subject, cluster_id, kind, name, metadata, text)
     SELECT @workspace, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5 FROM json_each(@rows)`,
    { workspace, rows: JSON.stringify(rows) },
  );
}

import { LISTED_FIELD, runnerOf } from '../../../shared/app-fields.ts';
import type { Metadata } from '../../../shared/contract/common.ts';
import { claimOf } from '../../../shared/evidence-fields.ts';
import { isFeatureField, isMemberField, synonymOf, tagOf, termOf } from '../../../shared/fields.ts';
import { formatValue } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { SCAN_FIELD } from '../../../shared/pii.ts';
import { isLeftToRules, ruledValue } from '../glossary/rule-values.ts';
import { linkedTo, wordsOfTerm } from '../glossary/term-links.ts';
import { holdMask } from '../masking/held.ts';
import { fromJson, type Store } from '../store/store.ts';
import { decisionsOn } from './decisions.ts';
import { resolveField } from './resolve.ts';
import { disagree, saidBySources } from './said.ts';

/** These have screens of their own, and are nothing to search for. */
const UNLISTED = /^(service|incident):\/\//;

export function currentFields(store: Store, workspace: number | null, subject: string) {
  return store
    .all<{ field: string; value: string; conflict: number }>(
      'SELECT field, value, conflict FROM fields WHERE workspace = @workspace AND subject = @subject ORDER BY field',
      { workspace, subject },
    )
    .map(({ field, value, conflict }) => ({
      field,
      value: JSON.parse(value) as unknown,
      conflict: conflict === 1,
    }));
}

function observedValue(store: Store, workspace: number, subject: string, field: string): string | undefined {
  const said = saidBySources(store, workspace, subject, field);
  // An application's owner gets paged, so no source wins by being later.
  return field === 'owner' && subject.startsWith('app://') && disagree(said) ? undefined : said[0]?.value;
}

function deriveField(store: Store, workspace: number, subject: string, field: string): void {
  const place = { workspace, subject, field };
  const here = 'workspace = @workspace AND subject = @subject AND field = @field';
  const decisions = decisionsOn(store, workspace, subject, field);
  const { live, winner, conflict } = resolveField(field, decisions);
  const liveNow = new Set(live);
  for (const { id } of decisions.filter((each) => each.live !== liveNow.has(each))) {
    store.run('UPDATE decisions SET live = NOT live WHERE workspace = @workspace AND id = @id', {
      workspace,
      id,
    });
  }
  // A decision outranks any observation, and both outrank a rule.
  const said = winner ? JSON.stringify(winner.value) : observedValue(store, workspace, subject, field);
  const isOpen = (said ?? 'null') === 'null' && isLeftToRules(winner, decisions);
  const value = (isOpen ? ruledValue(store, workspace, place) : undefined) ?? said;
  const before = store.get<{ value: string }>(`DELETE FROM fields WHERE ${here} RETURNING value`, place);
  const known = [value, before?.value].map((json) => fromJson(json ?? null));
  holdMask(store, place, [...known, ...live.map((each) => each.value)]);
  if (value === undefined) return;
  store.run('INSERT INTO fields VALUES (@workspace, @subject, @field, @value, @conflict)', {
    ...place,
    value,
    conflict: Number(conflict),
  });
}

function deriveAnnotation(store: Store, workspace: number, subject: string): void {
  if (UNLISTED.test(subject)) return;
  store.run('DELETE FROM annotations WHERE workspace = @workspace AND subject = @subject', {
    workspace,
    subject,
  });
  // A scan alone does not make a topic one that people wrote about.
  const fields = currentFields(store, workspace, subject).filter(({ field }) => field !== SCAN_FIELD);
  const entity = parseId(subject);
  type Field = (typeof fields)[number];
  const isMember = ({ field, value }: Field) =>
    isMemberField(field) || (claimOf(field) && typeof value === 'boolean');
  const isSet = (each: Field) => (isMember(each) ? each.value === true : each.value !== null);
  if (!entity || !fields.some((each) => isSet(each) || each.conflict)) return;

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
  store.run(
    `INSERT INTO annotations (workspace, subject, cluster_id, kind, name, metadata, text)
     VALUES (@workspace, @subject, @clusterId, @kind, @name, @metadata, @text)`,
    {
      workspace,
      subject,
      ...entity,
      metadata: JSON.stringify(metadata),
      text: [entity.name, ...metadata.tags, ...texts.values(), ...members].join('\n'),
    },
  );
}

/** Brings an entity's current values and its search entry in line with the events on some of its fields. */
export function deriveSubject(
  store: Store,
  workspace: number,
  subject: string,
  fields: Iterable<string>,
): void {
  const term = subject.startsWith('term://') ? parseId(subject)?.name : undefined;
  const words = () => (term === undefined ? '' : wordsOfTerm(store, workspace, term).join('\n'));
  const wordsBefore = words();
  for (const field of fields) deriveField(store, workspace, subject, field);
  deriveAnnotation(store, workspace, subject);
  if (term !== undefined && words() !== wordsBefore)
    for (const linked of linkedTo(store, workspace, term)) deriveAnnotation(store, workspace, linked);
}

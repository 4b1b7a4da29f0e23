import { v7 as uuidV7 } from 'uuid';
import {
  isMemberField,
  isTextField,
  POLICY_TEXT_FIELD,
  tagField,
  tagOf,
} from '../../../shared/metadata/fields.ts';
import { fail } from '../../../shared/problem.ts';
import type { ResolvedEntity } from '../catalog/entities.ts';
import type { Context } from '../context.ts';
import { fieldTagsFrom, isLeftToRules, isRule, ruledValue } from '../glossary/rule-values.ts';
import { releaseMask } from '../masking/held.ts';
import { fromJson } from '../store/store.ts';
import { decisionsOn, type StoredDecision } from './decisions.ts';
import { decisionEvent, parseEvent, sortableTime, type DecisionEvent } from './events.ts';
import type { FieldChange } from './field-change.ts';
import { continueLedger } from './ledger.ts';
import { newestFirst, resolveField, sameValue } from './resolve.ts';

export interface Edit extends FieldChange {
  entity: ResolvedEntity;
  /** The topic could not be read, so the value that is known here may no longer be the team's. */
  blind?: boolean;
}

const MAX_FIELD_LENGTH = 1000;
const MAX_TAG_LENGTH = 100;

/** Trims, treats blank text as clearing, and refuses what no reader could make sense of. */
export function normalizeChange({ field: typed, value: given, seen }: FieldChange): FieldChange {
  const tag = tagOf(typed)?.trim();
  const lowered = typed.trim().toLowerCase();
  const field = tag !== undefined ? tagField(tag) : isTextField(lowered) ? lowered : typed.trim();
  const isTrimmed = typeof given === 'string' && (field !== POLICY_TEXT_FIELD || given.trim() === '');
  const value = isTrimmed ? given.trim() || null : given;
  if (tag !== undefined && (tag === '' || tag.length > MAX_TAG_LENGTH || /\p{Cc}/u.test(tag))) {
    fail(
      'bad-input',
      `A tag is one line of 1 to ${MAX_TAG_LENGTH} characters.`,
      'Use a short label such as PII.',
    );
  }
  if (field === '' || field.length > MAX_FIELD_LENGTH || /\p{Cc}/u.test(field)) {
    fail(
      'bad-input',
      'The name of the field is empty, too long or not one line.',
      'Use a name such as owner.',
    );
  }
  if (lowered === 'tags' || lowered === 'tag') {
    fail(
      'bad-input',
      'Tags are set one by one, not as a field.',
      'Use `headwater tag ENTITY TAG…`, or set tag:NAME to true.',
    );
  }
  if (isMemberField(field) && value !== null && typeof value !== 'boolean') {
    fail('bad-input', `${field} is either true or false.`, 'Give true or false as its value.');
  }
  return { field, value, seen };
}

export function placeOf({ connections }: Context, { connection }: ResolvedEntity) {
  const host = connections.governanceHost(connection);
  if (connection.workspace === null) {
    fail(
      'no-workspace',
      `${host.name} has never been reached, so Headwater cannot tell which workspace this edit belongs to.`,
      `Sync ${host.name} once. After that, edits also work offline.`,
    );
  }
  return { workspace: connection.workspace, via: host.key };
}

/** Null if the field is known to have that value already, undisputed, or an unsent edit gives it. */
function draft(
  context: Context,
  workspace: number,
  { entity, field, value, seen, blind, always }: Edit,
): DecisionEvent | null {
  const { store, author, now } = context;
  const decisions = decisionsOn(store, workspace, entity.id, field);
  const { live, winner, conflict } = resolveField(field, decisions);
  const isIn = (table: string) =>
    store.count(
      `SELECT count(*) FROM ${table} WHERE workspace = @workspace AND subject = @id AND field = @field`,
      { workspace, id: entity.id, field },
    ) > 0;
  // Only `false` rejects what a source sees, so it is news after a `null` too.
  const rejects = value === false && winner?.value === null && (isIn('sightings') || isIn('observations'));
  const isObserved = () => rejects || (!winner && isIn('fields'));
  const unsure = blind && (winner?.onTopic ?? true);
  // An app that others only wrote about has no `exists`, and can be deleted all the same.
  const deletes = field === 'exists' && value === false && winner?.value !== false;
  const isSame = !conflict && sameValue(field, winner?.value ?? null, value);
  // Between an input and an output, `false` rules a flow out and `null` leaves it possible.
  const rules = field.startsWith('edge:feeds:') && value !== (winner?.value ?? null);
  // Where a name rule gives a value, an empty one either overrules it or hands the field back.
  const turnsRule = () =>
    ruledValue(store, workspace, { subject: entity.id, field }) !== undefined &&
    (isMemberField(field) ? value !== winner?.value : isLeftToRules(winner, decisions));
  if (isSame && !always && !unsure && !deletes && !rules && !isObserved() && !turnsRule()) return null;
  const event = decisionEvent({
    id: uuidV7(),
    source: author,
    subject: entity.id,
    field,
    value,
    time: sortableTime(now()) ?? '',
    supersedes: seen ?? live.map(({ id }) => id),
    redacted: false,
  });
  // Written as every reader will read it, and never if they would set it aside.
  const read = parseEvent(Buffer.from(event.record));
  if (read.kind === 'bad')
    fail('bad-input', `The value of ${field} cannot be shared. ${read.reason}`, 'Shorten or simplify it.');
  return read as DecisionEvent;
}

/** Commits all of the edits with their outbox rows, or none. Returns the ids written, and what needed no change. */
export function commitEdits(context: Context, edits: Edit[]): { written: string[]; unchanged: Edit[] } {
  const written: string[] = [];
  const unchanged: Edit[] = [];
  context.store.transaction(() => {
    for (const group of Map.groupBy(edits, ({ entity }) => entity.connection.key).values()) {
      const { workspace, via } = placeOf(context, (group[0] as Edit).entity);
      const ruleIds = group.map(({ entity }) => entity.id).filter(isRule);
      const ruled = fieldTagsFrom(context.store, workspace, ruleIds);
      continueLedger(context.store, workspace, (ledger) => {
        for (const edit of group) {
          const event = draft(context, workspace, edit);
          if (!event) unchanged.push(edit);
          else {
            ledger.decide(event, via);
            written.push(event.id);
          }
        }
      });
      for (const { entity, field } of group)
        releaseMask(context.store, { workspace, subject: entity.id, field });
      // Changing a rule here is an act on this laptop, so it lifts the masks that only the rule gave.
      for (const place of ruled.filter((each) => !ruledValue(context.store, workspace, each)))
        releaseMask(context.store, { ...place, workspace });
    }
  });
  return { written, unchanged };
}

/** The edit that brings back what a decision replaced. */
export function undoOf({ store }: Context, entity: ResolvedEntity, decision: StoredDecision): Edit {
  const { subject, field, supersedes } = decision;
  if (decision.redacted) {
    fail(
      'erased',
      'That edit was erased, so there is nothing to undo.',
      'Set the field to the value that you want.',
    );
  }
  const [previous] = decisionsOn(store, entity.connection.workspace, subject, field)
    .filter(({ id, redacted }) => supersedes.includes(id) && !redacted)
    .sort(newestFirst);
  const ruled = fromJson(ruledValue(store, entity.connection.workspace, decision) ?? null);
  // Another `null` would overrule the rule again.
  if (ruled !== null && decision.value === null && !previous?.value) return { entity, field, value: ruled };
  return { entity, field, value: previous ? previous.value : isMemberField(field) && !ruled ? false : null };
}

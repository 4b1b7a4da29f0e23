import { isMemberField } from '../../../shared/metadata/fields.ts';
import type { ResolvedEntity } from '../catalog/entities.ts';
import type { Context } from '../context.ts';
import { releaseMask } from '../masking/held.ts';
import type { Store } from '../store/store.ts';
import { loadDecisions, type StoredDecision } from './decisions.ts';
import { placeOf } from './edits.ts';
import { decisionEvent } from './events.ts';
import { scrubIfDue, writeLedger } from './ledger.ts';

/** `tag:` for `tag:PII`. A member's text is in the name of its field, for adding and removing alike. */
const setOf = (field: string) => (isMemberField(field) ? /^\w+:/.exec(field)?.[0] : undefined);

/** The decisions that still hold this one's text, on any entity of the workspace. It is among them until erased. */
export function copiesOf(store: Store, workspace: number | null, decision: StoredDecision): StoredDecision[] {
  const { id, field, value, redacted } = decision;
  if (redacted) return [];
  if (setOf(field)) return loadDecisions(store, workspace, 'NOT redacted AND field = @field', { field });
  // Null, true and false are no one's text, and countless decisions have them.
  const same = value === null || typeof value === 'boolean' ? null : JSON.stringify(value);
  return loadDecisions(store, workspace, 'NOT redacted AND (id = @id OR value = @same)', { id, same });
}

/** Erases a decision with its copies on the same field, such as an undo makes, or with all its copies. */
export function erase(
  context: Context,
  entity: ResolvedEntity,
  decision: StoredDecision,
  everywhere: boolean,
): StoredDecision[] {
  const { store } = context;
  const { workspace, via } = placeOf(context, entity);
  const erased = writeLedger(store, workspace, (ledger) => {
    const copies = copiesOf(store, workspace, decision).filter(
      ({ subject, field }) => everywhere || (subject === decision.subject && field === decision.field),
    );
    for (const copy of copies)
      ledger.decide(decisionEvent({ ...copy, field: setOf(copy.field) ?? copy.field, redacted: true }), via);
    return copies;
  });
  for (const { subject, field } of erased) releaseMask(store, { workspace, subject, field });
  scrubIfDue(store);
  return erased;
}

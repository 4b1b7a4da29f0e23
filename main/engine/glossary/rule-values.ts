// What rules give, kept beside decisions and observations. `deriveField` ranks the three.
import { isMemberField } from '../../../shared/metadata/fields.ts';
import { parseId } from '../../../shared/ids.ts';
import type { DecisionEvent } from '../governance/events.ts';
import { toJson, type Store } from '../store/store.ts';
import { loadCandidates } from './candidates.ts';
import { activeRules, offersFor } from './rules.ts';

type Place = { subject: string; field: string };
type Row = Place & { value: string | null; offers: string };
type Said = Pick<DecisionEvent, 'id' | 'field' | 'value' | 'supersedes'>;

export const isRule = (subject: string): boolean => subject.startsWith('rule://');

/** As JSON. Undefined if no rule gives one, or they disagree. */
export const ruledValue = (store: Store, workspace: number | null, { subject, field }: Place) =>
  store.get<{ value: string | null }>(
    'SELECT value FROM rule_values WHERE workspace = @workspace AND subject = @subject AND field = @field',
    { workspace, subject, field },
  )?.value ?? undefined;

/** Clearing a person's value hands the field back to the rules. Clearing what a rule gave overrules it. */
export const isLeftToRules = (winner: Said | undefined, decisions: Said[]): boolean =>
  !winner ||
  (winner.value === null &&
    (isMemberField(winner.field) ||
      decisions.some(({ id, value }) => value !== null && winner.supersedes.includes(id))));

/** Works out what the rules give now. Returns the places whose value has changed, which must be derived again. */
export function reassign(store: Store, workspace: number, dueOnly: boolean): Place[] {
  const rules = activeRules(store, workspace);
  // `$` follows `#`, so the range holds an entity and its fields.
  const due = `rules_due d CROSS JOIN rule_values v ON v.subject >= d.subject AND v.subject < d.subject || '$'`;
  const saved = store.all<Row>(
    `SELECT v.subject, field, value, offers FROM ${dueOnly ? due : 'rule_values v'} WHERE workspace = @workspace`,
    { workspace },
  );
  const stale = new Map(saved.map((row) => [`${row.subject} ${row.field}`, row]));
  const changed: Place[] = [];
  for (const candidate of loadCandidates(store, workspace, new Set(rules.map(({ kind }) => kind)), dueOnly)) {
    for (const [field, offered] of offersFor(rules, candidate)) {
      const row = {
        subject: candidate.id,
        field,
        value: toJson(offered.value),
        offers: JSON.stringify(offered.offers),
      };
      const before = stale.get(`${row.subject} ${field}`);
      stale.delete(`${row.subject} ${field}`);
      if (before?.offers === row.offers) continue;
      store.run('INSERT OR REPLACE INTO rule_values VALUES (@workspace, @subject, @field, @value, @offers)', {
        ...row,
        workspace,
      });
      if (before?.value !== row.value) changed.push(row);
    }
  }
  for (const { subject, field } of stale.values())
    store.run(
      'DELETE FROM rule_values WHERE workspace = @workspace AND subject = @subject AND field = @field',
      {
        workspace,
        subject,
        field,
      },
    );
  return [...changed, ...stale.values()];
}

/** The tags that these rules put on fields and columns. */
export const fieldTagsFrom = (store: Store, workspace: number, ruleIds: string[]): Place[] =>
  ruleIds.length === 0
    ? []
    : store.all<Place>(
        `SELECT DISTINCT subject, field FROM rule_values, json_each(offers) o
         WHERE workspace = @workspace AND field <> 'owner' AND instr(subject, '#')
           AND o.value ->> 'rule' IN (SELECT value FROM json_each(@names))`,
        { workspace, names: JSON.stringify(ruleIds.map((id) => parseId(id)?.name)) },
      );

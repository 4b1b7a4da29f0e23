// What terms, tag definitions and rules have in common: a name, and fields on `SCHEME://NAME`.
import { namedId, parseId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { FieldChange } from '../governance/field-change.ts';
import type { Store } from '../store/store.ts';
import { inScheme } from './tag-rules.ts';

export type Scheme = 'term' | 'tag' | 'rule';

export interface Definition {
  id: string;
  name: string;
  /** Only those that have a value. */
  fields: Map<string, unknown>;
  conflicts: string[];
  deleted: boolean;
}

/** A change, and the id of what it is made to. */
export type SubjectChange = FieldChange & { subject: string };

const MAX_NAME_LENGTH = 100;

/** In the order of their ids. The deleted ones are included. */
export function loadDefinitions(store: Store, workspace: number | null, scheme: Scheme): Definition[] {
  const rows = store.all<{ subject: string; field: string; value: string; conflict: number }>(
    `SELECT subject, field, value, conflict FROM fields
     WHERE workspace = @workspace AND ${inScheme(scheme)} AND value <> 'null' AND NOT instr(subject, '#')
     ORDER BY subject, field`,
    { workspace },
  );
  return [...Map.groupBy(rows, ({ subject }) => subject)].map(([id, own]) => {
    const fields = new Map(own.map(({ field, value }) => [field, JSON.parse(value) as unknown]));
    return {
      id,
      name: parseId(id)?.name ?? id,
      fields,
      conflicts: own.filter(({ conflict }) => conflict).map(({ field }) => field),
      deleted: fields.get('exists') === false,
    };
  });
}

/** Anyone may write to the topic, so a field may hold anything. */
export function textIn({ fields }: Pick<Definition, 'fields'>, field: string): string | null {
  const value = fields.get(field);
  return typeof value === 'string' && value.trim() ? value : null;
}

export function checkedLabel(typed: string, what: string): string {
  const label = typed.trim();
  if (label === '' || label.length > MAX_NAME_LENGTH || /\p{Cc}/u.test(label))
    fail('bad-input', `A ${what} is one line of 1 to ${MAX_NAME_LENGTH} characters.`, 'Give a short name.');
  return label;
}

const fold = (name: string) => name.normalize('NFKC').toLowerCase();

/** Finds by the exact name, or else in any letter case. */
export function nameIndex<Item extends { name: string }>(items: Item[]): (name: string) => Item | undefined {
  const exact = new Map(items.map((item) => [item.name, item]));
  const folded = new Map(items.toReversed().map((item) => [fold(item.name), item]));
  return (name) => exact.get(name) ?? exact.get(name.trim()) ?? folded.get(fold(name.trim()));
}

export function failOnUnknown(scheme: Scheme, name: string): never {
  fail('not-found', `There is no ${scheme} named ${name}.`, `To list them: headwater ${scheme}s`);
}

export function failOnTaken(scheme: Scheme, name: string): never {
  fail('exists', `There is a ${scheme} named ${name} already.`, 'Edit that one, or choose another name.');
}

/** A field that is undefined is left as it is. */
export const changesOf = (scheme: Scheme, name: string, fields: Record<string, unknown>): SubjectChange[] =>
  Object.entries(fields).flatMap(([field, value]) =>
    value === undefined ? [] : { subject: namedId(scheme, name), field, value },
  );

/** Its fields are cleared too, so that nothing comes back with a new one of that name. */
export const deletionOf = ({ id, fields }: Pick<Definition, 'id' | 'fields'>): SubjectChange[] =>
  [...new Set([...fields.keys(), 'exists'])].map((field) => ({
    subject: id,
    field,
    value: field === 'exists' ? false : null,
  }));

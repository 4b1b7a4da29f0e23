import { hash } from 'node:crypto';
import type { ImportChange, ImportPlan } from '../../../shared/contract/transfer.ts';
import { isMemberField } from '../../../shared/metadata/fields.ts';
import type { Context } from '../context.ts';
import { isRule } from '../glossary/rule-values.ts';
import type { Members } from '../glossary/workspace.ts';
import { sameValue } from '../governance/resolve.ts';
import type { Rows } from './columns.ts';
import { warningsOf } from './warnings.ts';
import { readWishes, type Wish } from './wishes.ts';
import { decidedValues, entityNamer, shownValues } from './written.ts';

type Fields = Map<string, unknown> | undefined;

const isEmpty = (field: string, value: unknown) => value == null || (value === false && isMemberField(field));

/** The members that an entity has, and that a list of the file lacks. */
const unlisted = ({ values, lists }: Wish, decided: Fields) =>
  [...lists].flatMap(([prefix, list]) =>
    [...(decided ?? [])].flatMap(([field, value]) =>
      value === true && field.startsWith(prefix) && !values.has(field) ? { field, ...list } : [],
    ),
  );

function isChange(
  field: string,
  after: unknown,
  decided: Fields,
  shown: Fields,
  addsRules: boolean,
): boolean {
  if (!isEmpty(field, after)) return !sameValue(field, decided?.get(field), after);
  if (!isEmpty(field, shown?.get(field))) return true;
  // With nothing to remove, it may still overrule a source, or a rule that comes with this file.
  return !decided?.has(field) && (after === false || (addsRules && field === 'owner'));
}

/** What importing these rows would change. It writes nothing. */
export function planImport(context: Context, members: Members, file: Rows, replace: boolean): ImportPlan {
  const { store } = context;
  const { workspace } = members[0];
  const decided = decidedValues(store, workspace);
  const { wishes, skipped, ownFields, ...checked } = readWishes(
    context,
    members,
    file.rows,
    decided,
    replace,
  );
  const shown = shownValues(store, workspace, [...wishes.keys()]);
  const nameOf = entityNamer(store, members[0]);
  const addsRules = [...wishes.keys()].some(isRule);
  let kept = 0;

  const changes = [...wishes].flatMap(([id, wish]) => {
    const lacking = unlisted(wish, decided.get(id));
    const removed = lacking.flatMap(({ field, line, exact }) =>
      exact ? [[field, { line, value: false }] as const] : [],
    );
    kept += lacking.length - removed.length;
    return [...wish.values, ...removed]
      .filter(([field, { value }]) => isChange(field, value, decided.get(id), shown.get(id), addsRules))
      .sort(([a], [b]) => Number(b === 'exists') - Number(a === 'exists') || (a < b ? -1 : 1))
      .map(([field, { line, value: after }]): ImportChange => {
        const was = shown.get(id)?.get(field) ?? null;
        // What only a rule or a source gave becomes a decision.
        const before = isEmpty(field, was) || sameValue(field, was, after) ? null : was;
        const action = isEmpty(field, after) ? 'remove' : before === null ? 'add' : 'change';
        return { line, id, entity: nameOf(id), field, action, before, after };
      });
  });

  return {
    digest: hash(
      'sha256',
      JSON.stringify(changes.map(({ id, field, before, after }) => [id, field, before, after])),
    ),
    rows: file.rows.length + file.badRows.length - skipped.length,
    changes,
    badRows: [...file.badRows, ...checked.badRows].sort((a, b) => a.line - b.line),
    hasUnknownNames: checked.hasUnknownNames,
    warnings: warningsOf(store, workspace, { changes, skipped, ownFields, kept }),
  };
}

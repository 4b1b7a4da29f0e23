import { hash } from 'node:crypto';
import type { ImportChange, ImportPlan } from '../../../shared/contract/transfer.ts';
import { isMemberField } from '../../../shared/fields.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import { problem, type Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { isRule } from '../glossary/rule-values.ts';
import type { Members } from '../glossary/workspace.ts';
import { sameValue } from '../governance/resolve.ts';
import type { Store } from '../store/store.ts';
import { NONE, type Rows } from './columns.ts';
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

/** A tag on a misspelt path masks nothing, and an id is taken as given, so nothing else would show a typo. */
function unseen(store: Store, workspace: number | null, changes: ImportChange[]): string[] {
  const ids = new Set(
    changes.flatMap(({ id }) => (/^(kafka|postgres|elasticsearch):\/\/[^/]+\//.test(id) ? id : [])),
  );
  const missing = store.all<{ id: string }>(
    `WITH asked AS (SELECT value AS id, substr(value, 1, instr(value || '#', '#') - 1) AS whole,
       substr(value, instr(value || '#', '#') + 1) AS path FROM json_each(@ids))
     SELECT a.id FROM asked a WHERE NOT EXISTS (
       SELECT 1 FROM cache_entities e CROSS JOIN connections c ON c.id = e.connection
       WHERE e.subject = a.whole AND c.workspace = @workspace AND (a.path NOT GLOB 'value.*'
         OR NOT EXISTS (SELECT 1 FROM cache_fields WHERE topic = e.id)
         OR EXISTS (SELECT 1 FROM cache_fields WHERE topic = e.id AND path = a.path))
     ) AND NOT EXISTS (
       SELECT 1 FROM cache_datasets d WHERE d.subject = a.whole
         AND (a.path = '' OR EXISTS (SELECT 1 FROM cache_dataset_fields WHERE dataset = d.id AND path = a.path)))`,
    { workspace, ids: JSON.stringify([...ids]) },
  );
  const byId = new Map(changes.toReversed().map((change) => [change.id, change]));
  return missing.map(({ id }) => `${byId.get(id)?.entity} (line ${byId.get(id)?.line})`);
}

/** What importing these rows would change. It writes nothing. */
export function planImport(context: Context, members: Members, file: Rows, replace: boolean): ImportPlan {
  const { store } = context;
  const { workspace } = members[0];
  const [decided, shown] = [decidedValues(store, workspace), shownValues(store, workspace)];
  const { wishes, skipped, ownFields, ...checked } = readWishes(
    context,
    members,
    file.rows,
    decided,
    replace,
  );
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

  const [notSeen, warnings] = [unseen(store, workspace, changes), [] as Problem[]];
  const warn = (code: string, message: string, remedy: string) =>
    warnings.push(problem(code, message, remedy));
  const newFields = ownFields.filter((name) => changes.some(({ field }) => field === name));
  if (newFields.length > 0)
    warn(
      'own-fields',
      `Kept as fields of your own: ${formatSome(newFields, 8)}.`,
      'If one means owner, description or tags, rename it so.',
    );
  if (notSeen.length > 0)
    warn(
      'not-visible',
      `Not seen at the last sync: ${formatSome(notSeen)}.`,
      'They are imported all the same. Check their spelling.',
    );
  if (skipped.length > 0)
    warn(
      'rows-skipped',
      `Skipped ${skipped.length > 1 ? 'lines' : 'line'} ${formatSome(skipped.map(String), 8)}: nothing known is named there, and nothing is set.`,
      'A heading or a footer needs no change.',
    );
  if (kept > 0)
    warn(
      'members-kept',
      `Kept, though the file does not list them: ${plural(kept, 'tag, term or synonym', 'tags, terms or synonyms')}.`,
      `To remove them, replace the lists (--replace), or write ${NONE} in a cell.`,
    );
  return {
    digest: hash(
      'sha256',
      JSON.stringify(changes.map(({ id, field, before, after }) => [id, field, before, after])),
    ),
    rows: file.rows.length + file.badRows.length - skipped.length,
    changes,
    badRows: [...file.badRows, ...checked.badRows].sort((a, b) => a.line - b.line),
    hasUnknownNames: checked.hasUnknownNames,
    warnings,
  };
}

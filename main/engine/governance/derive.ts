import { parseId } from '../../../shared/ids.ts';
import { isLeftToRules, ruledValue } from '../glossary/rule-values.ts';
import { linkedTo, wordsOfTerm } from '../glossary/term-links.ts';
import { holdMask } from '../masking/held.ts';
import { fromJson, type Store } from '../store/store.ts';
import { decisionById, decisionsOn, liveOn } from './decisions.ts';
import { chooseAmong, resolveField } from './resolve.ts';
import { disagree, saidBySources } from './said.ts';

/** Without the plus signs, SQLite takes four times as long over this order. */
export function currentFields(store: Store, workspace: number | null, subject: string) {
  return store
    .all<{ field: string; value: string; conflict: number }>(
      'SELECT field, value, conflict FROM fields WHERE workspace = +@workspace AND subject = +@subject ORDER BY field',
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

/** Works out which of a field's decisions are live from its whole history. */
export function markLive(store: Store, workspace: number, subject: string, field: string): void {
  const decisions = decisionsOn(store, workspace, subject, field);
  const live = new Set(resolveField(field, decisions).live);
  for (const { id } of decisions.filter((each) => each.live !== live.has(each)))
    store.run('UPDATE decisions SET live = NOT live WHERE workspace = @workspace AND id = @id', {
      workspace,
      id,
    });
}

const HERE = 'workspace = @workspace AND subject = @subject AND field = @field';

function deriveField(store: Store, workspace: number, subject: string, field: string): void {
  const place = { workspace, subject, field };
  const { live, winner, conflict } = chooseAmong(field, liveOn(store, workspace, subject, field));
  const replaced = () =>
    (winner?.supersedes ?? [])
      .flatMap((id) => decisionById(store, workspace, id) ?? [])
      .filter((each) => each.subject === subject && each.field === field);
  // A decision outranks any observation, and both outrank a rule.
  const said = winner ? JSON.stringify(winner.value) : observedValue(store, workspace, subject, field);
  const isOpen = (said ?? 'null') === 'null' && isLeftToRules(winner, replaced());
  const value = (isOpen ? ruledValue(store, workspace, place) : undefined) ?? said;
  const before = store.get<{ value: string }>(`SELECT value FROM fields WHERE ${HERE}`, place);
  const known = [value, before?.value].map((json) => fromJson(json ?? null));
  holdMask(store, place, [...known, ...live.map((each) => each.value)]);
  if (before) store.run(`DELETE FROM fields WHERE ${HERE}`, place);
  if (value === undefined) return;
  store.run('INSERT INTO fields VALUES (@workspace, @subject, @field, @value, @conflict)', {
    workspace,
    subject,
    field,
    value,
    conflict: Number(conflict),
  });
}

/** Brings an entity's current values in line with the events on some of its fields. Gives the entities whose words change with it. */
export function deriveSubject(
  store: Store,
  workspace: number,
  subject: string,
  fields: Iterable<string>,
): string[] {
  const term = subject.startsWith('term://') ? parseId(subject)?.name : undefined;
  const words = () => (term === undefined ? '' : wordsOfTerm(store, workspace, term).join('\n'));
  const wordsBefore = words();
  for (const field of fields) deriveField(store, workspace, subject, field);
  return term !== undefined && words() !== wordsBefore
    ? [subject, ...linkedTo(store, workspace, term)]
    : [subject];
}

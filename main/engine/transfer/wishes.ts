import { isDeepStrictEqual } from 'node:util';
import type { BadRow } from '../../../shared/contract/transfer.ts';
import { formatValue } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { nameIndex } from '../glossary/definitions.ts';
import { failOnCycle, listTerms, termsInCycles } from '../glossary/terms.ts';
import type { Members } from '../glossary/workspace.ts';
import { normalizeChange } from '../governance/edits.ts';
import { MAX_RECORD_BYTES } from '../governance/events.ts';
import { stemOf, type Row } from './columns.ts';
import { isScheme, subjectFinder } from './subjects.ts';
import { readCells, SETS } from './values.ts';
import type { FieldValues } from './written.ts';

/** All that a file asks of one entity, over however many rows. */
export interface Wish {
  line: number;
  values: Map<string, { value: unknown; line: number }>;
  /** By the prefix of their members' fields, the lists that were given. */
  lists: Map<string, { exact: boolean; line: number }>;
}

/** Leaves room for the rest of the record. */
const MAX_VALUE_BYTES = MAX_RECORD_BYTES - 8192;

function wishFor(wish: Wish, line: number, typed: string, given: unknown): void {
  const { field, value } = normalizeChange({ field: typed, value: given });
  if (Buffer.byteLength(JSON.stringify(value)) > MAX_VALUE_BYTES)
    fail('bad-input', `The value of ${field} is too long to share.`, 'Shorten it to less than 248 KiB.');
  const earlier = wish.values.get(field);
  if (!earlier) wish.values.set(field, { value, line });
  else if (!isDeepStrictEqual(earlier.value, value)) {
    const shown = (each: unknown) => `“${formatValue(each).slice(0, 60)}”`;
    fail(
      'bad-input',
      `${field} is ${shown(value)} here, and ${shown(earlier.value)} on line ${earlier.line}.`,
      'Keep one of the two.',
    );
  }
}

function fieldSpeller(decided: FieldValues): (label: string) => string {
  const names = new Set([...decided.values()].flatMap((fields) => [...fields.keys()]));
  const plain = [...names].filter((name) => !name.includes(':') && stemOf(name));
  const byStem = new Map(plain.map((name) => [stemOf(name), name]));
  return (label) => (names.has(label) || label.includes(':') ? label : (byStem.get(stemOf(label)) ?? label));
}

/** Checks every row, and goes on past a bad one so that all of them are named at once. */
export function readWishes(
  context: Context,
  members: Members,
  rows: Row[],
  decided: FieldValues,
  replace: boolean,
) {
  const wishes = new Map<string, Wish>();
  const [badRows, skipped, ownFields] = [[] as BadRow[], [] as number[], new Set<string>()];
  let hasUnknownNames = false;
  function checking<T>(line: number, work: () => T, mayBeRemark = false): T[] {
    try {
      return [work()];
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      const { code, message, remedy } = error.problem;
      if (mayBeRemark) skipped.push(line);
      else badRows.push({ line, message, remedy });
      hasUnknownNames ||= code === 'not-found';
      return [];
    }
  }

  const findSubject = subjectFinder(context, members);
  // A lone cell that names nothing is a heading or a footer, and would set nothing anyway.
  const isLone = ({ cells }: Row) => cells.length === 1 && cells[0]?.meaning === 'entity';
  const found = rows.flatMap((row) =>
    checking(row.line, () => ({ ...findSubject(row), line: row.line }), isLone(row)),
  );
  const terms = listTerms(context.store, members[0]);
  const newTerms = found.flatMap(({ id }) => (parseId(id)?.kind === 'term' && parseId(id)) || []);
  const findTerm = nameIndex([...terms, ...newTerms]);
  const termNamed = (name: string) =>
    findTerm(name)?.name ??
    fail(
      'bad-input',
      `There is no term “${name}”.`,
      `Correct it, or define it in a row of its own: term:${name}`,
    );
  const parents = new Map(terms.map(({ name, parent }) => [name, parent]));
  const moved: { name: string; parent: string; line: number }[] = [];
  const spell = fieldSpeller(decided);

  for (const { id, cells, line } of found) {
    checking(line, () => {
      const { kind, name = '' } = parseId(id) ?? {};
      const saved = decided.get(id) ?? new Map<string, unknown>();
      const asked = readCells(id, cells, { replace, spell, savedRule: saved.get('rule') });
      const wish = wishes.get(id) ?? { line, values: new Map(), lists: new Map() };
      wishes.set(id, wish);
      const exists = kind === 'term' ? parents.has(name) : saved.size > 0 && saved.get('exists') !== false;
      if (isScheme(kind) && !exists && !asked.values.some(([field]) => field === 'exists'))
        wishFor(wish, line, 'exists', true);
      for (const [field, value] of asked.values) wishFor(wish, line, field, value);
      for (const field of asked.own) ownFields.add(field);
      const had = nameIndex([...saved].flatMap(([field, value]) => (value === true ? { name: field } : [])));
      for (const { prefix, members: names, exact } of asked.lists) {
        wish.lists.set(prefix, { line, exact: exact || wish.lists.get(prefix)?.exact === true });
        for (const field of names.map((each) => prefix + (prefix === SETS.terms ? termNamed(each) : each)))
          wishFor(wish, line, had(field)?.name ?? field, true);
      }
      if (asked.parent === undefined) return;
      const parent = termNamed(asked.parent);
      wishFor(wish, line, 'parent', parent);
      if (parent !== parents.get(name)) moved.push({ name, parent, line });
    });
  }

  for (const [id, { values }] of wishes) {
    const parent = id.startsWith('term://') ? values.get('parent')?.value : undefined;
    if (parent !== undefined)
      parents.set(parseId(id)?.name ?? '', typeof parent === 'string' ? parent : null);
  }
  const looping = termsInCycles(parents.keys(), (name) => parents.get(name));
  for (const { name, parent, line } of moved)
    if (looping.has(name)) checking(line, () => failOnCycle(name, parent));
  return { wishes, badRows, skipped, ownFields: [...ownFields], hasUnknownNames };
}

import { sqlName, sqlString } from '../../../shared/payloads/sql-paths.ts';
import { SQL_COLUMNS, type SqlColumn } from '../../../shared/payloads/sql-words.ts';
import { failAt, nearest, type Span } from './mistakes.ts';
import type { Slot } from './slots.ts';
import type { Expr, ExprOf, Step } from './syntax.ts';
import type { Reading } from './values.ts';

/** A topic in FROM. */
export interface TopicTable {
  kind: 'topic';
  /** Its name in the generated SQL. */
  id: string;
  name: string;
  topic: string;
  slots: Map<string, Slot>;
}

export interface DerivedColumn {
  name: string;
  time: boolean;
  aggregate: boolean;
  /** Column `cN` has a companion `wN`: its JSON, where the value alone does not say it. */
  written: boolean;
}

/** A subquery in FROM. */
export interface DerivedTable {
  kind: 'derived';
  id: string;
  name: string;
  columns: DerivedColumn[];
}

export type Table = TopicTable | DerivedTable;

export type TopicField = { table: TopicTable; column: SqlColumn; steps: Step[] };
export type Field = TopicField | { table: DerivedTable; column: DerivedColumn; steps: Step[] };

export const isTopicField = (field: Field | undefined): field is TopicField => field?.table.kind === 'topic';
export const hasPaths = (column: SqlColumn) => column === 'key' || column === 'value' || column === 'headers';
export const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

function fieldIn(table: Table, [root, ...steps]: Step[]): Field | undefined {
  if (typeof root !== 'string') return undefined;
  if (table.kind === 'topic') {
    const column = root.toLowerCase();
    return Object.hasOwn(SQL_COLUMNS, column) ? { table, column: column as SqlColumn, steps } : undefined;
  }
  // A subquery's column may itself be named `value.status`, which `status` finds too.
  for (let taken = steps.length; taken >= 0; taken--) {
    const name = [root, ...steps.slice(0, taken)].join('.');
    const column = table.columns.find((each) => (taken > 0 ? each.name === name : sameName(each.name, name)));
    if (column) return { table, column, steps: steps.slice(taken) };
  }
  const [column, another] = table.columns.filter(
    ({ name }) => /^[\w.]+$/.test(name) && name.endsWith(`.${root}`),
  );
  return column && !another ? { table, column, steps } : undefined;
}

/** The names that one SELECT can see. */
export class Scope {
  readonly text: string;
  readonly outer: Scope | null;
  readonly tables: Table[] = [];
  /** The result's aliases, once its clauses may use them. */
  aliases = new Map<string, Expr>();

  constructor(text: string, outer: Scope | null) {
    this.text = text;
    this.outer = outer;
  }

  fail(span: Span, message: string, remedy: string): never {
    failAt(this.text, span, message, remedy);
  }

  /** The field of one of this SELECT's own tables. */
  own(name: ExprOf<'name'>): Field | undefined {
    const { root, steps, star } = name;
    const starred = star && this.tables.find(({ id }) => id === star[0]);
    if (starred?.kind === 'topic') return fieldIn(starred, [root]);
    const column = star && starred?.columns[star[1]];
    if (starred && column) return { table: starred, column, steps };
    const named = this.tables
      .filter((table) => sameName(table.name, root))
      .flatMap((table) => fieldIn(table, steps) ?? []);
    const [field, another] =
      named.length > 0 ? named : this.tables.flatMap((table) => fieldIn(table, [root, ...steps]) ?? []);
    if (field && another)
      this.fail(
        name,
        `"${root}" could belong to more than one table`,
        `Give each table an alias and put it first: ${sqlName(field.table.name || 'a')}.${this.text.slice(name.start, name.end)}.`,
      );
    return field;
  }

  /** Replaces the result's aliases with what they stand for. A column of the same name comes first, as in SQLite. */
  expand(expr: Expr): Expr {
    if (expr.kind !== 'name') {
      const args = expr.args.map((arg) => this.expand(arg));
      return expr.kind === 'call' && expr.filter
        ? { ...expr, args, filter: this.expand(expr.filter) }
        : { ...expr, args };
    }
    const aliased = this.aliases.get(expr.root.toLowerCase());
    if (!aliased || this.own(expr)) return expr;
    if (expr.steps.length === 0) return aliased;
    return aliased.kind === 'name' ? { ...aliased, steps: [...aliased.steps, ...expr.steps] } : expr;
  }

  resolve(name: ExprOf<'name'>): Field {
    const field = this.#find(name) ?? this.#unknown(name);
    if (!isTopicField(field) || field.steps.length === 0) return field;
    if (!hasPaths(field.column))
      this.fail(name, `${field.column} has no fields`, 'Only key, value and headers take a path.');
    if (
      field.column === 'headers' &&
      typeof field.steps[0] === 'string' &&
      field.steps.some((step) => typeof step !== 'string')
    )
      this.fail(
        name,
        'A header is text, not an array',
        "For repeated headers write any(headers[].key = 'a' AND headers[].value = 'b').",
      );
    return field;
  }

  #find(name: ExprOf<'name'>): Field | undefined {
    return this.own(name) ?? (this.outer ? this.outer.#find(name) : undefined);
  }

  #unknown(name: ExprOf<'name'>): never {
    const { root, steps, quoted } = name;
    const typed = this.text.slice(name.start, name.end);
    const message = `There is no column ${quoted ? typed : `"${typed}"`}`;
    const table = this.tables.find((each) => sameName(each.name, root));
    const hasTopic = this.tables.some(({ kind }) => kind === 'topic');
    const columns = this.tables.flatMap((each) =>
      each.kind === 'topic' ? Object.keys(SQL_COLUMNS) : each.columns.map((column) => column.name),
    );
    const near = nearest(root, [...columns, ...this.aliases.keys()]);
    const hints: string[] = [];
    if (quoted && steps.length === 0) hints.push(`For text use single quotes: ${sqlString(root)}.`);
    if (near) hints.push(`Did you mean ${near}?`);
    if (table?.kind === 'topic' && steps.length > 0)
      hints.push(`For a field write ${typed.replace('.', '.value.')}.`);
    else if (hasTopic)
      hints.push(
        `For a field write value.${/^(?:key|value|headers)\./.test(root) ? root.replace(/^\w+\./, '') : typed}.`,
      );
    else
      hints.push(columns.length > 0 ? `The columns are ${columns.join(', ')}.` : 'Name a topic with FROM.');
    if (!quoted && steps.length === 0 && !near) hints.push(`For text write ${sqlString(root)}.`);
    this.fail(name, message, hints.join(' '));
  }
}

export function slotOf({ table, column, steps }: TopicField, reading: Reading, parts?: Slot['parts']): Slot {
  const key = JSON.stringify([column, steps, reading, parts]);
  const slot = table.slots.get(key) ?? { name: `s${table.slots.size}`, column, steps, reading, parts };
  table.slots.set(key, slot);
  return slot;
}

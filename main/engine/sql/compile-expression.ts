import { sqlString } from '../../../shared/payloads/sql-paths.ts';
import { Compilation, type Compiler } from './compilation.ts';
import { compileCall, isAggregate } from './compile-call.ts';
import { compileTest } from './compile-test.ts';
import { hasPaths, isTopicField, slotOf, type Field, type Scope, type TopicField } from './scope.ts';
import type { Slot } from './slots.ts';
import { childrenOf, type Expr, type ExprOf, type Ordering, type Query, type Step } from './syntax.ts';
import type { Reading } from './values.ts';

const MAX_SQL_CHARS = 4_000_000;

export const textSql = (text: string): string =>
  // SQLite would take a NUL for the end of the SQL. The plus drops the cast's affinity.
  text.includes('\0') ? `(+CAST(x'${Buffer.from(text).toString('hex')}' AS TEXT))` : sqlString(text);

/** SQLite and JavaScript may round a long literal differently, and a field is read by JavaScript. */
const numberSql = (digits: string) =>
  /^-?(?:0x.*|\d{1,19}|[\d.]{1,15})$/i.test(digits) ? `(${digits})` : `real('${digits}')`;

/** Keeps a list of thousands within SQLite's limit on depth. */
export function joinBalanced(terms: string[], op: string): string {
  if (terms.length <= 8) return `(${terms.join(` ${op} `)})`;
  const half = terms.length >> 1;
  return `(${joinBalanced(terms.slice(0, half), op)} ${op} ${joinBalanced(terms.slice(half), op)})`;
}

const isAny = (expr: Expr) => expr.kind === 'call' && expr.name === 'any';
const arrayOf = (steps: Step[]) => steps.slice(0, steps.lastIndexOf(null) + 1);

/** Turns a parsed expression into SQL for SQLite. Nothing that was typed reaches it but as a literal. */
export class Expressions implements Compiler {
  readonly shared: Compilation;
  readonly scope: Scope;
  /** The clause in which aggregates are a mistake, while it is compiled. */
  noAggregatesIn: string | null = null;
  /** Set to compute aggregates in two steps. Gives the SQL of the second, or nothing to compute it in one. */
  splitAggregate: ((call: ExprOf<'call'>) => string | undefined) | null = null;
  /** The array whose elements are being tested. */
  #array: { parts: NonNullable<Slot['parts']> } | null = null;

  constructor(shared: Compilation, scope: Scope) {
    this.shared = shared;
    this.scope = scope;
  }

  sql(expr: Expr): string {
    const sql = this.#compile(expr);
    if (sql.length > MAX_SQL_CHARS)
      this.scope.fail(expr, 'This expression is too complex', 'Write it more simply.');
    return sql;
  }

  /** Compiles a part in which aggregates are a mistake. */
  within<Made>(clause: string, compile: () => Made): Made {
    const before = this.noAggregatesIn;
    this.noAggregatesIn = clause;
    const made = compile();
    this.noAggregatesIn = before;
    return made;
  }

  /** `exact` may add terms, for which a window's RANGE has no room. */
  orderings(orderings: Ordering[], { exact = false } = {}): string {
    const terms = orderings.flatMap(({ by, direction }) => {
      const field = this.field(by);
      // Milliseconds sort the same, and cost far less to make.
      if (isTopicField(field) && field.column === 'timestamp') return this.epochMs(by) + direction;
      const identity = exact && this.readAs(by, 'identity');
      const tie = identity ? [`iif(${identity} IS NULL,0,rounded_off(${identity}))`] : [];
      return [this.sortable(by) ?? this.term(by), ...tie].map((term) => term + direction);
    });
    return terms.length > 0 ? ` ORDER BY ${terms.join()}` : '';
  }

  /** A term of GROUP BY or ORDER BY, where SQLite would take a number for a column's position. */
  term(expr: Expr): string {
    const sql = this.sql(expr);
    return /^[-+()\s\dx]*$/.test(sql) ? `coalesce(${sql},NULL)` : sql;
  }

  field(expr: Expr): Field | undefined {
    return expr.kind === 'name' ? this.scope.resolve(expr) : undefined;
  }

  /** An expression read in another way, if it is a path that can be. */
  readAs(expr: Expr, reading: Reading): string | undefined {
    const field = this.field(expr);
    if (!field || !(isTopicField(field) ? hasPaths(field.column) : field.column.written)) return undefined;
    return this.read(field, reading);
  }

  /** A topic's field as it is ranked: in CSV, XML and headers, 9.50 comes before 12.50. */
  sortable(expr: Expr): string | undefined {
    const field = this.field(expr);
    return isTopicField(field) && field.steps.length > 0 ? this.read(field, 'ordered') : undefined;
  }

  read(field: Field, reading: Reading): string {
    if (isTopicField(field)) {
      const array = arrayOf(field.steps);
      if (!this.#array || array.length === 0) return this.#slot(field, reading);
      const at = this.#array.parts.push({ steps: field.steps.slice(array.length), reading }) - 1;
      return `(element.value->>${at})`;
    }
    const { table, column, steps } = field;
    this.shared.uses.push({ table });
    const at = table.columns.indexOf(column);
    const written = column.written ? `${table.id}.w${at}` : 'NULL';
    if (steps.length === 0 && reading === 'value') return `${table.id}.c${at}`;
    if (steps.length === 0 && reading === this.shared.spelling) return written;
    return `field(${table.id}.c${at},${written},${textSql(JSON.stringify([steps, reading]))})`;
  }

  isTime(expr: Expr): boolean {
    if (expr.kind === 'call') {
      const [first] = expr.args;
      const passesOn = /^(?:min|max|lag|lead|first_value|last_value)$/.test(expr.name);
      return /^(?:time_bucket|ago|now)$/.test(expr.name) || (passesOn && !!first && this.isTime(first));
    }
    const field = this.field(expr);
    return isTopicField(field) ? field.column === 'timestamp' : !!field?.column.time;
  }

  /** Milliseconds since 1970, of a time in ISO 8601 or already in milliseconds. */
  epochMs(expr: Expr): string {
    const field = this.field(expr);
    if (isTopicField(field) && field.column.startsWith('timestamp'))
      return this.read({ ...field, column: 'timestamp_ms' }, 'value');
    return `epoch_ms(${this.sql(expr)})`;
  }

  subquery(expr: Expr, query: Query, exists: boolean): string {
    const { shared } = this;
    if (!shared.subquery || this.#array)
      this.scope.fail(expr, 'A subquery cannot stand here', 'Use one in a whole query, outside any().');
    shared.uses.push(null);
    return `(${shared.subquery(query, this.scope, exists)})`;
  }

  /** True if the condition holds for an element of the array that its paths lead through. Null without the array. */
  anyElement(condition: Expr, compile: () => string): string {
    const [first, ...others] = this.#arrayPaths(condition);
    if (!first)
      this.scope.fail(condition, 'any() needs a path with [] in it', 'Write any(value.items[].qty > 1).');
    const keyOf = ({ table, column, steps }: TopicField) =>
      JSON.stringify([table.id, column, arrayOf(steps)]);
    const key = keyOf(first);
    if (this.#array || others.some((field) => keyOf(field) !== key))
      this.scope.fail(
        condition,
        'One test cannot look into two arrays',
        'Test each by itself, and join the tests with AND.',
      );
    const parts: Slot['parts'] = [];
    this.#array = { parts };
    const test = compile();
    this.#array = null;
    const elements = this.#slot({ ...first, steps: arrayOf(first.steps) }, 'value', parts);
    return `iif(${elements} IS NULL,NULL,EXISTS(SELECT 1 FROM json_each(${elements}) element WHERE ${test}))`;
  }

  #arrayPaths(expr: Expr, root = true): TopicField[] {
    const field = this.field(expr);
    if (field?.steps.includes(null) && !isTopicField(field))
      this.scope.fail(expr, "[] cannot test a subquery's column", 'Move the test into the subquery.');
    if (isTopicField(field)) return field.steps.includes(null) ? [field] : [];
    if (!root && (isAny(expr) || isAggregate(expr))) return [];
    return childrenOf(expr).flatMap((child) => this.#arrayPaths(child, false));
  }

  #slot(field: TopicField, reading: Reading, parts?: Slot['parts']): string {
    const slot = slotOf(field, reading, parts);
    this.shared.uses.push({ table: field.table, slot });
    return `${field.table.id}.${slot.name}`;
  }

  #compile(expr: Expr): string {
    const args = () => expr.args.map((arg) => this.sql(arg));
    switch (expr.kind) {
      case 'text':
        return textSql(expr.value);
      case 'number':
        return numberSql(expr.digits);
      case 'null':
        return 'NULL';
      case 'name':
        return this.read(this.scope.resolve(expr), 'value');
      case 'prefix':
        return `(${expr.op} ${args().join()})`;
      case 'logic':
        return joinBalanced(args(), expr.op);
      case 'infix': {
        const [left, right] = args();
        if (expr.op === '||') return `bounded(${left}||${right})`;
        return expr.op.startsWith('->')
          ? `(json_or_null(${left})${expr.op}${right})`
          : `(${left} ${expr.op} ${right})`;
      }
      case 'test':
        return !this.#array && this.#arrayPaths(expr).length > 0
          ? this.anyElement(expr, () => compileTest(this, expr))
          : compileTest(this, expr);
      case 'call':
        return compileCall(this, expr);
      case 'cast':
        return `CAST(${args().join()} AS ${expr.type})`;
      case 'collate':
        return `(${args().join()} COLLATE ${expr.collation})`;
      case 'case':
        return `(CASE ${args()
          .map((arg, at) => `${expr.words[at]} ${arg}`)
          .join(' ')} END)`;
      case 'subquery':
        return `(${expr.exists ? 'EXISTS' : ''}${this.subquery(expr, expr.query, expr.exists)})`;
    }
  }
}

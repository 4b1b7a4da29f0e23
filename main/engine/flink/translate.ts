// A query's expressions as trees for Expression.java. Each case mirrors one of sql/compile-test.ts.
import { childPath, EACH } from '../../../shared/metadata/field-paths.ts';
import { constantMs, operandsOf } from '../sql/compile-test.ts';
import type { Expressions } from '../sql/compile-expression.ts';
import { hasPaths, type TopicField } from '../sql/scope.ts';
import { childrenOf, type Expr, type ExprOf, type Step } from '../sql/syntax.ts';
import { sortableInstant } from '../sql/time.ts';
import { isTooLong, numberOf, toJson } from '../sql/values.ts';

export type Tree = unknown;
type Reading = 'value' | 'number' | 'untyped' | 'json';

const FUNCTIONS: Record<string, string> = {
  lower: 'lower',
  upper: 'upper',
  length: 'length',
  coalesce: 'coalesce',
  ifnull: 'coalesce',
};

const { rawJSON } = JSON as unknown as { rawJSON: (text: string) => unknown };
const listOf = (steps: Step[]) => steps.slice(0, steps.lastIndexOf(null) + 1);

/** As the catalog spells it. */
export function pathOf({ column, steps }: TopicField): string {
  if (column === 'headers') return childPath(column, steps.join('.'));
  return steps.reduce<string>(
    (path, step) => (typeof step === 'string' ? childPath(path, step) : path + EACH),
    column,
  );
}

export class Translator {
  /** The fields that were read since this was last emptied. */
  readonly paths = new Set<string>();
  readonly #compiler: Expressions;
  readonly #topic: string;
  #isInList = false;

  constructor(compiler: Expressions, topic: string) {
    this.#compiler = compiler;
    this.#topic = topic;
  }

  refuse(expr: Expr, what: string, remedy = 'Write the query without it, or run it here.'): never {
    this.#compiler.scope.fail(expr, `${what} cannot be translated faithfully for Flink`, remedy);
  }

  fieldOf(expr: Expr): TopicField | undefined {
    return this.#compiler.field(expr) as TopicField | undefined;
  }

  tree(expr: Expr, reading: Reading = 'value'): Tree {
    const args = () => expr.args.map((arg) => this.tree(arg));
    switch (expr.kind) {
      case 'text':
        return expr.value.toWellFormed();
      case 'null':
        return null;
      case 'number':
        return this.#number(expr);
      case 'name':
        return this.#field(expr, reading);
      case 'logic':
        return [expr.op.toLowerCase(), ...args()];
      case 'prefix':
        return expr.op === 'NOT' ? ['not', ...args()] : this.refuse(expr, `The operator ${expr.op}`);
      case 'test':
        return this.#isInList ? this.#test(expr) : this.#overList(expr, () => this.#test(expr));
      case 'call': {
        const [first] = expr.args;
        if (expr.name === 'any' && first) return this.#overList(first, () => this.tree(first));
        const name = Object.hasOwn(FUNCTIONS, expr.name) && FUNCTIONS[expr.name];
        return name ? [name, ...args()] : this.refuse(expr, `${expr.name}()`);
      }
      case 'infix':
        return this.refuse(expr, `The operator ${expr.op}`);
      default:
        return this.refuse(expr, expr.kind === 'subquery' ? 'A subquery' : expr.kind.toUpperCase());
    }
  }

  #number(expr: ExprOf<'number'>): Tree {
    if (/x/i.test(expr.digits)) this.refuse(expr, 'A hexadecimal number', 'Write it in decimal.');
    if (isTooLong(expr.digits)) this.refuse(expr, 'A number with more digits than 64 bits hold');
    const value = numberOf(expr.digits);
    return rawJSON(
      typeof value === 'number' && Number.isInteger(value) ? value.toExponential() : toJson(value),
    );
  }

  #field(expr: Expr, reading: Reading): Tree {
    const field = this.fieldOf(expr) as TopicField;
    const { column, steps } = field;
    if (column === 'topic') return this.#topic;
    if (column === 'timestamp') return ['timestamp'];
    if (column.endsWith('_format')) this.refuse(expr, column);
    if (!hasPaths(column)) return ['column', column];
    if (column === 'headers' && typeof steps[0] !== 'string')
      this.refuse(expr, 'The list of headers', 'Flink keeps only the last of each name. Write headers.NAME.');
    this.paths.add(pathOf(field));
    const how = reading === 'value' ? [] : [reading];
    if (column === 'headers') return ['header', steps.join('.'), ...how];
    const { length } = listOf(steps);
    return this.#isInList && length > 0
      ? ['element', steps.slice(length), ...how]
      : ['field', [column, ...steps], ...how];
  }

  /** The local planner has made sure that there is at most one. */
  #listIn(expr: Expr, isRoot = true): TopicField | undefined {
    const field = this.fieldOf(expr);
    if (field) return field.steps.includes(null) ? field : undefined;
    if (!isRoot && expr.kind === 'call' && expr.name === 'any') return undefined;
    return childrenOf(expr).flatMap((child) => this.#listIn(child, false) ?? [])[0];
  }

  #overList(condition: Expr, translate: () => Tree): Tree {
    const list = this.#listIn(condition);
    if (!list) return translate();
    this.#isInList = true;
    const test = translate();
    this.#isInList = false;
    return ['any', [list.column, ...listOf(list.steps)], test];
  }

  #test(test: ExprOf<'test'>): Tree {
    if (test.query) this.refuse(test, 'A subquery');
    if (test.op === 'GLOB' || test.op === 'REGEXP')
      this.refuse(test, test.op, 'Use LIKE, or run the query here.');
    const tree = test.op === 'LIKE' ? this.#like(test) : this.#comparison(test);
    return test.not ? ['not', tree] : tree;
  }

  #like({ args }: Expr): Tree {
    const [, , escape] = args;
    if (escape && (escape.kind !== 'text' || !/^.$/su.test(escape.value)))
      this.refuse(escape, 'An ESCAPE that is not one character in quotes');
    return ['like', ...args.map((arg) => this.tree(arg))];
  }

  #milliseconds(expr: Expr): Tree {
    if (this.fieldOf(expr)?.column.startsWith('timestamp')) return ['column', 'timestamp_ms'];
    if (expr.kind === 'null') return null;
    if (expr.kind === 'call')
      this.refuse(expr, `${expr.name}()`, "Write a fixed time, such as '2026-03-01'.");
    const ms = constantMs(this.#compiler, expr);
    return ms !== undefined && Number.isFinite(ms)
      ? ms
      : this.refuse(expr, 'Comparing timestamp with a field');
  }

  #comparison(test: ExprOf<'test'>): Tree {
    const { op, args } = test;
    const compare = ([left, ...right]: Tree[]): Tree =>
      op === 'BETWEEN'
        ? ['and', ['>=', left, right[0]], ['<=', left, right[1]]]
        : [op.toLowerCase(), left, ...right];
    const [first, last] = [args[0] as Expr, args.at(-1)];
    if (op === 'IS' && last?.kind === 'number' && last.truth !== undefined)
      return ['is', ['not', this.tree(first, 'untyped')], last.truth ? 0 : 1];
    if (args.some((arg) => this.#compiler.isTime(arg)))
      return compare(args.map((arg) => this.#milliseconds(arg)));

    const operands = operandsOf(this.#compiler, test);
    const isEquality = op === '=' || op === 'IS' || op === 'IN';
    const texts = operands.flatMap((each) => (each.kind === 'text' ? each.value : []));
    const isNumeric = texts.length === 0 && operands.some(({ kind }) => kind === 'number');
    const trees = operands.map((each) =>
      this.tree(each, !isNumeric ? 'value' : isEquality ? 'untyped' : 'number'),
    );
    return !isEquality && texts.some((text) => text.includes(':') && sortableInstant(text) !== null)
      ? ['coalesce', compare(trees.map((tree) => ['instant', tree])), compare(trees)]
      : compare(trees);
  }
}

import type { Use } from './compilation.ts';
import { countedArgument, isAggregate, numericArgument } from './compile-call.ts';
import type { Expressions } from './compile-expression.ts';
import { partsOf, type Expr, type ExprOf } from './syntax.ts';

const MERGED_BY: Record<string, string> = {
  count: 'sum',
  sum: 'sum',
  total: 'total',
  min: 'min',
  max: 'max',
};

/** Whether each aggregate of the whole follows from its results for the parts. */
export const canSplit = (exprs: Expr[]): boolean =>
  exprs
    .flatMap(partsOf)
    .every(
      (part) =>
        !isAggregate(part) || (part.kind === 'call' && (part.name === 'avg' || part.name in MERGED_BY)),
    );

/**
 * Aggregates in steps, so that memory grows with the groups and not with the records. Each batch is grouped on the
 * scanner's thread into rows that hold its partial results, and the slots of one record of each group. From those
 * slots, the same GROUP BY finds the group again when such rows are merged.
 */
export class PartialAggregates {
  /** What the first step reads. */
  readonly uses: Use[] = [];
  /** The arguments of DISTINCT aggregates, whose values must all be kept. */
  readonly keys: string[] = [];
  readonly parts: { name: string; first: string; merge: string }[] = [];
  readonly #compiler: Expressions;

  constructor(compiler: Expressions) {
    this.#compiler = compiler;
  }

  /** The SQL of an aggregate over the partial results. */
  split(call: ExprOf<'call'>): string {
    const { name, args, filter, distinct } = call;
    const [arg] = args;
    const compiler = this.#compiler;
    const compile = () => {
      const value = arg
        ? (numericArgument(compiler, name, arg) ?? countedArgument(compiler, call, arg) ?? compiler.term(arg))
        : '1';
      return filter ? `iif(${compiler.sql(filter)},${value},NULL)` : value;
    };
    if (distinct) {
      const value = compile();
      this.keys.push(value);
      return `${name}(DISTINCT ${value})`;
    }
    const { made: value, uses } = compiler.shared.apart(compile);
    this.uses.push(...uses);
    if (name === 'avg') return `(${this.#part('total', value)}/${this.#part('count', value)})`;
    return name === 'count' ? `coalesce(${this.#part(name, value)},0)` : this.#part(name, value);
  }

  #part(aggregate: string, value: string): string {
    const first = `${aggregate}(${value})`;
    const known = this.parts.find((part) => part.first === first);
    if (known) return known.merge;
    const name = `a${this.parts.length}`;
    const merge = `${MERGED_BY[aggregate]}(${name})`;
    this.parts.push({ name, first, merge });
    return merge;
  }
}

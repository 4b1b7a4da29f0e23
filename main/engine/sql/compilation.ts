import type { Scope, Table, Field } from './scope.ts';
import type { Slot } from './slots.ts';
import type { Expr, Query, ExprOf, Ordering } from './syntax.ts';
import type { Reading } from './values.ts';

/** What a piece of generated SQL reads. Null stands for a subquery. */
export type Use = { table: Table; slot?: Slot } | null;

/** What the parts of one statement share while it is compiled. */
export class Compilation {
  /** One clock for the whole query, however long it runs. */
  readonly nowMs = Date.now();
  /** The regular expressions' patterns. */
  readonly patterns: Expr[] = [];
  uses: Use[] = [];
  /** How a field's JSON is kept for the result. Where rows are merged, 1.0 and 1 must be the same. */
  spelling: 'written' | 'identity' = 'written';
  /** Compiles a subquery of one column, or of any number for EXISTS. Null where there can be none. */
  subquery: ((query: Query, outer: Scope, exists: boolean) => string) | null = null;

  /** Compiles something apart: what it reads is returned, and not added to `uses`. */
  apart<Made>(compile: () => Made): { made: Made; uses: Use[] } {
    const before = this.uses;
    const uses: Use[] = (this.uses = []);
    const made = compile();
    this.uses = before;
    return { made, uses };
  }
}

/** What a call or a test may ask of the expression that holds it. */
export interface Compiler {
  readonly shared: Compilation;
  readonly scope: Scope;
  noAggregatesIn: string | null;
  splitAggregate: ((call: ExprOf<'call'>) => string | undefined) | null;
  sql(expr: Expr): string;
  term(expr: Expr): string;
  within<Made>(clause: string, compile: () => Made): Made;
  orderings(orderings: Ordering[], options?: { exact?: boolean }): string;
  subquery(expr: Expr, query: Query, exists: boolean): string;
  field(expr: Expr): Field | undefined;
  readAs(expr: Expr, reading: Reading): string | undefined;
  sortable(expr: Expr): string | undefined;
  isTime(expr: Expr): boolean;
  epochMs(expr: Expr): string;
  anyElement(condition: Expr, compile: () => string): string;
}

import type { Span } from './mistakes.ts';

/** A field's name, an index, or null for every element. */
export type Step = string | number | null;

export interface Ordering {
  by: Expr;
  /** Such as ` DESC NULLS LAST`. */
  direction: string;
}

export interface Window {
  partitionBy: Expr[];
  orderBy: Ordering[];
  frame: string;
}

type Node =
  | { kind: 'text'; value: string }
  /** TRUE and FALSE are the numbers that SQLite takes them for. */
  | { kind: 'number'; digits: string; truth?: boolean }
  | { kind: 'null' }
  /** `star` says which column of which table, if it was put in place of a `*`. */
  | { kind: 'name'; root: string; steps: Step[]; quoted: boolean; star?: [table: string, column: number] }
  | { kind: 'prefix'; op: string }
  | { kind: 'infix'; op: string }
  | { kind: 'logic'; op: 'AND' | 'OR' }
  /** A comparison, IS, BETWEEN, IN, LIKE, GLOB or REGEXP. The first argument is what is tested. */
  | { kind: 'test'; op: string; not: boolean; query?: Query }
  | { kind: 'call'; name: string; distinct: boolean; filter?: Expr; orderBy: Ordering[]; over?: Window }
  | { kind: 'cast'; type: string }
  | { kind: 'collate'; collation: string }
  /** `words` has the keyword before each argument. */
  | { kind: 'case'; words: string[] }
  | { kind: 'subquery'; exists: boolean; query: Query };

export type Expr = Node & Span & { args: Expr[] };
export type ExprOf<Kind extends Node['kind']> = Extract<Expr, { kind: Kind }>;
export type ExprNode = Node;

export interface ResultColumn extends Span {
  /** Null for `*`. */
  expr: Expr | null;
  /** The alias; for `*`, the table before it. */
  name: string | null;
}

export interface FromItem extends Span {
  source: string | Query;
  alias: string | null;
  left: boolean;
  on: Expr | null;
}

export interface Select extends Span {
  distinct: boolean;
  columns: ResultColumn[];
  from: FromItem[];
  where: Expr | null;
  groupBy: Expr[];
  having: Expr | null;
}

export interface Query {
  named: (Span & { name: string; columns: string[]; query: Query })[];
  first: Select;
  rest: { op: string; select: Select }[];
  orderBy: Ordering[];
  limit: number | null;
  offset: number;
}

export function childrenOf(expr: Expr): Expr[] {
  if (expr.kind !== 'call') return expr.args;
  const { args, filter, orderBy, over } = expr;
  const orderings = [...orderBy, ...(over?.orderBy ?? [])].map(({ by }) => by);
  return [...args, ...(filter ? [filter] : []), ...(over?.partitionBy ?? []), ...orderings];
}

/** An expression and all its parts, but not those of its subqueries. */
export const partsOf = (expr: Expr): Expr[] => [expr, ...childrenOf(expr).flatMap(partsOf)];

/** The terms that must all be true. */
export const termsOf = (expr: Expr | null): Expr[] =>
  expr === null ? [] : expr.kind === 'logic' && expr.op === 'AND' ? expr.args.flatMap(termsOf) : [expr];

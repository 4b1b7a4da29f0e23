import { childPath } from '../../../shared/metadata/field-paths.ts';
import { fail } from '../../../shared/problem.ts';
import { Compilation } from '../sql/compilation.ts';
import { Expressions } from '../sql/compile-expression.ts';
import { parseQuery } from '../sql/parse.ts';
import { planQuery } from '../sql/plan-query.ts';
import { hasPaths, Scope } from '../sql/scope.ts';
import type { Expr, Query, ResultColumn } from '../sql/syntax.ts';
import type { Route } from './description.ts';
import { jsonLiteral } from './sql-text.ts';
import { Translator, type Tree } from './translate.ts';

export interface FilterQuery {
  topic: string;
  /** In Flink's SQL, over `doc`. Null if every record passes. */
  condition: string | null;
  /** Null for `*`, which copies records as they are. */
  columns: Record<string, Tree> | null;
  /** The fields that the condition reads. */
  tested: string[];
  routes: Route[];
}

const KEPT: Route[] = ['key', 'headers'].map((side) => ({ from: side, to: side }));

function assertOnlyFilters({ named, first, rest, orderBy, limit, offset }: Query): void {
  const clauses = {
    WITH: named.length > 0,
    [rest[0]?.op ?? 'UNION']: rest.length > 0,
    DISTINCT: first.distinct,
    JOIN: first.from.length > 1,
    'a subquery': first.from.some(({ source }) => typeof source !== 'string'),
    'GROUP BY': first.groupBy.length > 0,
    HAVING: first.having !== null,
    'ORDER BY': orderBy.length > 0,
    LIMIT: limit !== null || offset > 0,
    'no FROM': first.from.length === 0,
  };
  const used = Object.keys(clauses).filter((name) => clauses[name]);
  if (used.length > 0)
    fail(
      'untranslatable',
      `A job judges each record of one topic by itself and never ends, so it cannot run a query with ${used.join(', ')}.`,
      'Save a query of the form SELECT … FROM topic WHERE ….',
    );
}

/** The logic and a record's position are plain SQL. Tests of a payload are not, since Flink's would answer otherwise. */
function conditionOf(translator: Translator, expr: Expr, indent = '  '): string {
  const inner = () => expr.args.map((arg) => conditionOf(translator, arg, `${indent}  `));
  if (expr.kind === 'logic') return `(${inner().join(`\n${indent}${expr.op} `)})`;
  if (expr.kind === 'prefix' && expr.op === 'NOT') return `(NOT ${inner().join()})`;
  const [left, right] = expr.args;
  const column = left && translator.fieldOf(left)?.column;
  const isPosition = (column === 'partition' || column === 'offset') && right?.kind === 'number';
  if (isPosition && expr.kind === 'test' && /^[<=>]+$/.test(expr.op) && /^\d{1,18}$/.test(right.digits))
    return `\`${column}\` ${expr.not ? '<>' : expr.op} ${right.digits}`;
  return `hw_holds(doc, ${jsonLiteral(translator.tree(expr))})`;
}

function projectionOf(translator: Translator, scope: Scope, columns: ResultColumn[]) {
  const trees = new Map<string, Tree>();
  const routes = columns.flatMap((column): Route[] => {
    const { expr, start, end } = column;
    if (!expr)
      scope.fail(column, 'A job cannot mix * with other columns', 'Select * alone, or name each column.');
    const name = column.name ?? scope.text.slice(start, end);
    if (trees.has(name))
      scope.fail(column, `Two columns are named ${name}`, 'Give one another name with AS.');
    translator.paths.clear();
    trees.set(name, translator.tree(expr, 'json'));
    // The name goes into the team's lineage, and an expression's text may hold a personal value.
    if (column.name === null && expr.kind !== 'name')
      scope.fail(column, 'In a job, a computed column needs a name', 'Give it one with AS.');
    const isCopy = hasPaths(translator.fieldOf(expr)?.column ?? 'topic');
    return [...translator.paths].map((from) => ({
      from,
      to: childPath('value', name),
      ...(!isCopy && { computed: true }),
    }));
  });
  return { columns: Object.fromEntries(trees), routes: [...routes, ...KEPT] };
}

/** Refuses, by name and place, whatever a job would answer otherwise than the query does here. */
export async function translateQuery(text: string): Promise<FilterQuery> {
  // A mistake is told as it would be here, and what follows can rely on a valid query.
  await planQuery(text);
  const query = parseQuery(text);
  assertOnlyFilters(query);
  const { from, columns, where } = query.first;
  const topic = from[0]?.source as string;
  const scope = new Scope(text, null);
  scope.tables.push({ kind: 'topic', id: 't', name: from[0]?.alias ?? topic, topic, slots: new Map() });
  for (const { expr, name } of columns.toReversed())
    if (expr && name) scope.aliases.set(name.toLowerCase(), expr);

  const translator = new Translator(new Expressions(new Compilation(), scope), topic);
  const condition = where && conditionOf(translator, scope.expand(where));
  const tested = [...translator.paths];
  const isWhole = columns.length === 1 && columns[0]?.expr === null;
  return {
    topic,
    condition,
    tested,
    ...(isWhole
      ? { columns: null, routes: [{ from: 'value', to: 'value' }, ...KEPT] }
      : projectionOf(translator, scope, columns)),
  };
}

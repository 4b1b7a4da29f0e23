import type { SqlHeading } from '../../../shared/contract/sql.ts';
import { QueryCompiler } from './compile-query.ts';
import { recordColumns, type Scan } from './compile-select.ts';
import { parseQuery } from './parse.ts';
import { checkPatterns } from './plan.ts';
import type { Pushdown } from './selection.ts';
import { createSelector } from './selector.ts';
import { Workbench, type Computation } from './workbench.ts';

export interface QueryPlan {
  heading: SqlHeading;
  scans: Scan[];
  /** Null if the rows of the one scan are the answer, but for the first `skip` and those past its `enough`. */
  computation: Computation | null;
  skip: number;
}

function describePushdown({ partitions, minOffset, maxOffset, minTimeMs, literals }: Pushdown): string[] {
  const time = new Date(minTimeMs ?? NaN).toJSON() as string | null;
  return [
    partitions && (partitions.length > 0 ? `in partition ${partitions.join(' or ')}` : 'in no partition'),
    minOffset !== undefined && `from offset ${minOffset}`,
    maxOffset !== undefined && `up to offset ${maxOffset}`,
    time && `since ${time.slice(0, 19).replace('T', ' ')} UTC`,
    ...literals.map(
      ({ texts }) => `containing ${texts.map((text) => `“${text.slice(0, 60)}”`).join(' or ')}`,
    ),
  ].filter((words) => typeof words === 'string');
}

/** A line of JSON cannot hold a name twice. */
function uniqueNames(names: string[]): string[] {
  const taken = new Set<string>();
  for (const name of names) {
    let unique = name;
    for (let copy = 2; taken.has(unique); copy++) unique = `${name}:${copy}`;
    taken.add(unique);
  }
  return [...taken];
}

/** Throws a problem that points at the place of a mistake. */
export async function planQuery(text: string): Promise<QueryPlan> {
  const query = parseQuery(text);
  const compiler = new QueryCompiler(text);
  const compiled = compiler.compile(query);
  const { scans, shared } = compiler;
  await checkPatterns(text, shared);
  const regexp = shared.patterns.length > 0;
  const tables = scans.map(({ table, columns, shrink, enough }) => ({ table, columns, shrink, enough }));
  const computation = compiled.streams ? null : { tables, sql: compiled.sql, regexp };
  // What only SQLite objects to is better heard before any record is read.
  for (const { selection } of scans) (await createSelector(Object.assign(selection, { regexp }))).close();
  if (computation) (await Workbench.open(computation)).close();
  return {
    heading: {
      columns: uniqueNames(compiled.columns.map(({ name }) => name)),
      aggregates: compiled.columns.flatMap(({ aggregate }, at) => (aggregate ? [at] : [])),
      record: recordColumns(compiled),
      scans: scans.map(({ topic, selection }) => ({
        topic,
        pushedDown: describePushdown(selection.pushdown),
      })),
    },
    scans,
    computation,
    skip: query.offset,
  };
}

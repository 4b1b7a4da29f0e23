import type { RecordView } from '../messages/view.ts';
import { Batches } from './batches.ts';
import { Scratch } from './database.ts';
import type { SelectionPlan, Selector, Stage } from './selection.ts';
import { rowsReader } from './slots.ts';
import type { SqlValue } from './values.ts';

/** Runs a stage's SQL over records. `use` gets the rows of each piece, and the index of its first record. */
function openStage(scratch: Scratch, { table, slots, sql }: Stage, numbersOnly: boolean) {
  const cellsOf = rowsReader(slots);
  const names = ['n', ...slots.map(({ name }) => name)].join();
  const batches = new Batches(slots.length, (values) => {
    // The OFFSET keeps SQLite from copying the query into each row of VALUES.
    const statement = scratch.db.prepare(
      `WITH ${table}(${names}) AS (SELECT * FROM (${values}) LIMIT -1 OFFSET 0) ${sql}`,
    );
    return numbersOnly ? statement.pluck().safeIntegers(false) : statement.raw();
  });
  scratch.worded(() => batches.statement(1));
  return (records: RecordView[], use: (rows: unknown[], first: number) => void) => {
    const cells = cellsOf(records);
    scratch.guarded(() =>
      batches.each(records.length, cells, (statement, piece, first) => use(statement.all(piece), first)),
    );
  };
}

function openPicker(scratch: Scratch, stage: Stage | undefined): (records: RecordView[]) => RecordView[] {
  if (!stage) return (records) => records;
  const run = openStage(scratch, stage, true);
  return (records) => {
    const kept: RecordView[] = [];
    run(records, (numbers, first) => {
      for (const number of numbers as number[]) kept.push(records[first + number] as RecordView);
    });
    return kept;
  };
}

export async function createSelector(plan: SelectionPlan): Promise<Selector & { close(): void }> {
  const scratch = new Scratch();
  if (plan.regexp) await scratch.addRegexp();
  const shortlist = openPicker(scratch, plan.shortlist);
  const projection = plan.projection && openStage(scratch, plan.projection, false);
  return {
    select: openPicker(scratch, plan.filter),
    project(records) {
      if (!projection) return records.map(() => []);
      const all: SqlValue[][] = [];
      projection(shortlist(records), (rows) => all.push(...(rows as SqlValue[][])));
      return all;
    },
    close: () => scratch.db.close(),
  };
}

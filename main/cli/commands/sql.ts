import { Option, type Command } from 'commander';
import type { SqlStatus } from '../../../shared/contract/sql.ts';
import { csvRow } from '../../../shared/csv.ts';
import { plural } from '../../../shared/format.ts';
import { fail, problem, ProblemError } from '../../../shared/problem.ts';
import { cellText, isNumberColumn, sqlJsonLine } from '../../../shared/payloads/sql-rows.ts';
import { printable, tableLines } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import {
  describeProgress,
  EXIT_INTERRUPTED,
  untilInterrupted,
  warnOfUnsearched,
  writeLines,
} from './message-output.ts';

interface Options {
  format?: 'table' | 'csv' | 'json';
  reveal?: boolean;
  saved?: string;
  save?: string;
}

/** A table is aligned a page at a time, so that a long answer need not be held. */
const PAGE_ROWS = 1000;
const PAGE_MS = 2000;

/** Gives the lines that are ready to print. `last` asks for all that was held back. */
type Printer = (columns: string[], rows: string[][], last: boolean) => string[];

function tablePrinter(): Printer {
  let held: string[][] = [];
  let heldSinceMs = 0;
  let begun = false;
  return (columns, rows, last) => {
    if (held.length === 0) heldSinceMs = performance.now();
    held = held.concat(rows);
    if (held.length === 0 || (!last && held.length < PAGE_ROWS && performance.now() - heldSinceMs < PAGE_MS))
      return [];
    const lines = tableLines(
      held,
      columns.map((header, at) => ({
        header,
        cell: (row: string[]) => cellText(row[at] ?? 'null') ?? 'NULL',
        right: isNumberColumn(held, at),
      })),
    ).slice(begun ? 1 : 0);
    [held, begun] = [[], true];
    return lines;
  };
}

function csvPrinter(): Printer {
  let begun = false;
  // A terminal would obey the control characters of a payload.
  const line = (cells: (string | null)[]) =>
    csvRow(process.stdout.isTTY ? cells.map((cell) => cell && printable(cell)) : cells).slice(0, -1);
  return (columns, rows) => {
    const header = begun ? [] : [line(columns)];
    begun = true;
    return [...header, ...rows.map((row) => line(row.map(cellText)))];
  };
}

const PRINTERS: Record<NonNullable<Options['format']>, () => Printer> = {
  table: tablePrinter,
  csv: csvPrinter,
  json: () => (columns, rows) => rows.map((row) => printable(sqlJsonLine(columns, row))),
};

async function printAnswer({ engine, out, cluster }: Session, query: string, { format, reveal }: Options) {
  const print = PRINTERS[format ?? (out.json ? 'json' : 'table')]();
  let count = 0;
  let incomplete = false;
  const status = await untilInterrupted(out, async (signal) => {
    let latest: SqlStatus | undefined;
    for await (const { columns, rows, gaps, warnings, status } of engine.stream(
      'sql.run',
      { cluster, query, reveal },
      signal,
    )) {
      if (signal.aborted) break;
      latest = status;
      count += rows.length;
      incomplete ||= gaps.length > 0;
      out.progress(null);
      await writeLines(print(columns, rows, status.phase === 'done'), signal);
      for (const each of [...gaps, ...warnings]) out.problem(each, 'warning');
      // Another program's output may be on the same terminal.
      if (process.stdout.isTTY)
        out.progress(status.phase === 'reading' ? describeProgress(status) : 'Computing…');
    }
    return latest;
  });
  if (status?.phase !== 'done') return EXIT_INTERRUPTED;
  if (count === 0) out.note(`No rows, from ${plural(status.scannedRecords, 'record')} read.`);
  warnOfUnsearched(out, status);
  if (!incomplete) return Exit.DONE;
  out.problem(
    problem(
      'incomplete',
      'The answer is incomplete: some records could not be read.',
      'See the warnings above.',
    ),
  );
  return Exit.FAILED;
}

async function runCommand(session: Session, typed: string | undefined, options: Options): Promise<number> {
  const { call, out } = session;
  if (options.saved !== undefined && typed === undefined)
    return printAnswer(session, (await call('queries.get', { name: options.saved })).query, options);
  if (options.saved !== undefined || typed === undefined)
    fail('usage', 'Give either a query or --saved NAME.', 'Add --help to see examples.');
  if (options.save === undefined) return printAnswer(session, typed, options);

  const mistake = await call('sql.check', { text: typed, kind: 'query' });
  if (mistake) throw new ProblemError(mistake);
  const name = options.save.trim();
  const replace = (await call('queries.list', {})).some((each) => each.name === name && each.query !== typed);
  if (replace) await session.confirm(`Replace the saved query "${name}"?`);
  out.result(await call('queries.save', { name, query: typed, replace }), [`Saved "${name}".`]);
  return Exit.DONE;
}

export function addSqlCommands(program: Command): void {
  program
    .command('sql [query]')
    .description('run a SELECT on topics')
    .addOption(
      new Option('--format <format>', 'how to print the rows (default: table)').choices(
        Object.keys(PRINTERS),
      ),
    )
    .option('--reveal', 'read masked fields, which the activity log records')
    .option('--saved <name>', 'run a saved query')
    .addOption(new Option('--save <name>', 'save the query instead of running it').conflicts('saved'))
    .addHelpText(
      'after',
      examples(
        `sql 'SELECT value.status, count(*) AS n FROM "orders" GROUP BY 1'`,
        `sql "SELECT * FROM orders WHERE value.items[].sku = 'A-1' LIMIT 5" --json`,
        `sql "SELECT time_bucket('5m', timestamp), sum(value.total) FROM orders GROUP BY 1" --format csv`,
      ),
    )
    .action(withSession(runCommand));

  const queries = program.command('queries').description('list, rename and delete saved queries');
  queries
    .command('list', { isDefault: true })
    .description('list the saved queries')
    .action(
      withSession(async ({ call, out }) =>
        out.list(
          await call('queries.list', {}),
          [
            { header: 'NAME', cell: ({ name }) => name },
            { header: 'QUERY', cell: ({ query }) => query.replace(/\s+/g, ' ') },
          ],
          'No saved queries. Save one with `sql QUERY --save NAME`.',
        ),
      ),
    );
  queries
    .command('rename <name> <new-name>')
    .description('rename a saved query')
    .action(
      withSession(async ({ call, out }, name: string, to: string) =>
        out.result(await call('queries.rename', { name, to }), [`Renamed "${name}" to "${to}".`]),
      ),
    );
  queries
    .command('delete <name>')
    .description('delete a saved query, and print it')
    .action(
      withSession(async ({ call, out }, name: string) => {
        const deleted = await call('queries.delete', { name });
        out.result(deleted, [`Deleted "${name}", which was:`, ...deleted.query.split('\n')]);
      }),
    );
}

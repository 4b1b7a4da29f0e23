// A report for scripts and spreadsheets: raw numbers under stable names.
import type { Cell, Mark, Report, ReportRow, ReportTable } from '../../../../shared/contract/report-model.ts';
import { csvRow, type CsvCell } from '../../../../shared/csv.ts';
import { fail } from '../../../../shared/problem.ts';
import { isNumberType, itemName, itemText } from '../../../../shared/wording/report.ts';

type Plain = string | number | boolean | null | string[];

const QUALIFIERS: [string, (Mark | undefined)[]][] = [
  ['estimated', ['estimate', 'estimateAtLeast']],
  ['incomplete', ['atLeast', 'estimateAtLeast']],
];

export function tableOf({ tables }: Report, key?: string): ReportTable {
  const table = key === undefined ? tables[0] : tables.find((each) => each.key === key);
  const keys = tables.map((each) => each.key).join(', ');
  return table ?? fail('bad-input', `This report has no table "${key}".`, `Choose one of: ${keys}.`);
}

function plainCell(cell: Cell = null): Plain {
  if (Array.isArray(cell)) return cell.map(itemName);
  return cell !== null && typeof cell === 'object' ? itemName(cell) : cell;
}

const markedAs = ({ marks = {} }: ReportRow, kinds: (Mark | undefined)[]) =>
  Object.keys(marks).filter((key) => kinds.includes(marks[key]));

/** Entities are plain names. `estimated` and `incomplete` list the row's keys that are so. */
export function plainRow({ columns }: ReportTable, row: ReportRow): Record<string, Plain> {
  return Object.fromEntries([
    ...columns.map(({ key }) => [key, plainCell(row.cells[key])] as const),
    ...QUALIFIERS.map(([name, kinds]) => [name, markedAs(row, kinds)] as const),
  ]);
}

export function toPlain(report: Report) {
  const { kind, title, scope, cluster, generatedAt, syncedAt, figures, tables, caveats } = report;
  return {
    report: kind,
    title,
    scope,
    cluster,
    generatedAt,
    syncedAt,
    period: report.period ?? null,
    currency: report.currency ?? null,
    figures: Object.fromEntries(figures.map(({ key, value }) => [key, value])),
    ...Object.fromEntries(
      QUALIFIERS.map(([name, kinds]) => [
        name,
        figures.flatMap((each) => (kinds.includes(each.mark) ? each.key : [])),
      ]),
    ),
    tables: Object.fromEntries(
      tables.map((table) => [table.key, table.rows.map((row) => plainRow(table, row))]),
    ),
    totals: Object.fromEntries(
      tables.flatMap((table) => (table.total ? [[table.key, plainRow(table, table.total)]] : [])),
    ),
    caveats,
  };
}

/** One header and rows of one width. There is no total row, which a sum or a pivot would count again. */
export function toCsv({ columns, rows }: ReportTable): string {
  const qualifiers = columns.some(({ type }) => isNumberType(type)) ? QUALIFIERS : [];
  const line = (row: ReportRow) =>
    csvRow([
      ...columns.map(({ key, type, absent }): CsvCell => {
        const cell = row.cells[key] ?? null;
        // An empty cell would pass for "none".
        if (cell === null) return absent === undefined && !isNumberType(type) ? 'unknown' : null;
        return Array.isArray(cell) ? cell.map(itemText).join('; ') || null : (plainCell(cell) as CsvCell);
      }),
      ...qualifiers.map(([, kinds]) => markedAs(row, kinds).join(' ') || null),
    ]);
  const header = [...columns.map(({ key }) => key), ...qualifiers.map(([name]) => name)];
  return csvRow(header) + rows.map(line).join('');
}

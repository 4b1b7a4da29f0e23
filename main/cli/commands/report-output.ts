import type { Report, ReportFormat, ReportRow, ReportTable } from '../../../shared/contract/report-model.ts';
import { plural } from '../../../shared/format.ts';
import { problem } from '../../../shared/problem.ts';
import {
  CAVEAT_HEADINGS,
  cellText,
  figureText,
  isNumberType,
  provenanceOf,
  shownColumns,
  signsOf,
} from '../../../shared/wording/report.ts';
import { plainRow, tableOf, toPlain } from '../../engine/reports/formats/data.ts';
import { renderReport } from '../../engine/reports/formats/render.ts';
import { tableLines, type Output } from '../output.ts';

export interface OutputOptions {
  format?: ReportFormat | 'table';
  table?: string;
}

/** Of the tables that were not asked for. The main one is always complete. */
const MAX_ROWS = 20;

const pairLines = (pairs: [string, string][]) =>
  tableLines(
    pairs,
    [0, 1].map((at) => ({ header: '', cell: (pair) => pair[at] ?? '' })),
  ).slice(1);

function rowLines(table: ReportTable, rows: ReportRow[], currency?: string): string[] {
  const columns = shownColumns(table);
  const [first, ...rest] = columns;
  if (table.layout === 'cards' && first)
    return rows.flatMap((row) => [
      '',
      cellText(row, first, currency),
      ...pairLines(rest.map((column) => [column.label, cellText(row, column, currency)])).map(
        (line) => `  ${line}`,
      ),
    ]);
  return tableLines(
    table.total ? [...rows, table.total] : rows,
    columns.map((column) => ({
      header: column.label.toUpperCase(),
      right: isNumberType(column.type),
      cell: (row) =>
        row === table.total && !(column.key in row.cells) ? '' : cellText(row, column, currency),
    })),
  );
}

function textOf(report: Report, only?: string): string[] {
  const { title, scope, figures, tables, caveats, currency } = report;
  const main = tableOf(report, only);
  const sections = (only ? [main] : tables).flatMap((table) => {
    const rows = table === main ? table.rows : table.rows.slice(0, MAX_ROWS);
    const more = table.rows.length - rows.length;
    const lines = rows.length > 0 ? rowLines(table, rows, currency) : [table.empty];
    if (more > 0) lines.push(`… and ${plural(more, 'more row')}. For all: --table ${table.key}`);
    return ['', table.title, ...lines.map((line) => line && `  ${line}`)];
  });
  const notes = Object.entries(CAVEAT_HEADINGS).flatMap(([level, heading]) => {
    const own = caveats.filter((caveat) => caveat.level === level);
    return own.length > 0 ? ['', heading, ...own.map(({ text }) => `  - ${text}`)] : [];
  });
  const headline = figures.map((each): [string, string] => [
    each.label,
    figureText(each, currency) + (each.note ? ` (${each.note})` : ''),
  ]);
  const signs = signsOf(report);
  return [
    title,
    scope,
    provenanceOf(report).join(' · '),
    '',
    ...pairLines(headline),
    ...sections,
    ...notes,
    ...(signs ? ['', signs] : []),
  ];
}

/** Rows alone cannot say what they lack, so that goes to standard error. */
export function printReport(out: Output, report: Report, { format, table: key }: OutputOptions): void {
  const table = tableOf(report, key);
  if (format === 'json' && out.json) return out.result(toPlain(report), []);
  if (format && format !== 'table') out.document(renderReport(report, format, key));
  else if (out.json)
    out.list(
      table.rows.map((row) => plainRow(table, row)),
      [],
      table.empty,
    );
  else return out.text(textOf(report, key));
  if (format === 'html' || format === 'json') return;
  for (const { code, text } of report.caveats.filter(({ level }) => level === 'gap'))
    out.problem(problem(code, text, 'The table, JSON and HTML formats carry this note.'), 'warning');
}

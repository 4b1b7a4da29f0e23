import type { ExportFormat, ExportSource } from '../../../shared/contract/export.ts';
import { csvRow } from '../../../shared/csv.ts';
import { printable } from '../../../shared/printable.ts';
import { cellText, sqlJsonLine } from '../../../shared/payloads/sql-rows.ts';
import type { Context } from '../context.ts';
import { runSql } from '../sql/run.ts';
import type { Part } from './part.ts';

export async function* sqlParts(
  context: Context,
  query: Extract<ExportSource, { kind: 'sql' }>,
  format: ExportFormat,
  signal: AbortSignal,
): AsyncGenerator<Part> {
  const csv = format === 'csv';
  for await (const { columns, rows, gaps, warnings, status } of runSql(
    context,
    query,
    signal,
    'export of a SQL query',
  )) {
    yield {
      heading: csv ? csvRow(columns) : undefined,
      lines: rows.map((row) =>
        csv ? csvRow(row.map(cellText)) : `${printable(sqlJsonLine(columns, row))}\n`,
      ),
      fraction: status.fraction,
      masked: status.masked,
      problems: [...gaps, ...warnings],
    };
  }
}

import type { Report, ReportFormat } from '../../../../shared/contract/report-model.ts';
import { printable } from '../../../../shared/printable.ts';
import { tableOf, toCsv, toPlain } from './data.ts';
import { toHtml } from './html.ts';

/** `table` chooses what CSV holds. The other formats hold the whole report. */
export function renderReport(report: Report, format: ReportFormat, table?: string): string {
  if (format === 'html') return toHtml(report);
  if (format === 'csv') return toCsv(tableOf(report, table));
  return `${JSON.stringify(toPlain(report), null, 2).split('\n').map(printable).join('\n')}\n`;
}

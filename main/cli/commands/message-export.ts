import { Option, type Command } from 'commander';
import { extname, resolve } from 'node:path';
import {
  EXPORT_FORMATS,
  type ExportFormat,
  type ExportSourceInput,
  type ExportUpdate,
} from '../../../shared/contract/export.ts';
import { formatBytes, plural } from '../../../shared/format.ts';
import { printable } from '../../../shared/printable.ts';
import { fail } from '../../../shared/problem.ts';
import { Exit, type Session } from '../session.ts';
import { EXIT_INTERRUPTED, untilInterrupted, writeLines } from './message-output.ts';

export interface ExportOptions {
  format?: ExportFormat;
  columns?: string[];
  output?: string;
}

const exportOptions = (): Option[] => [
  new Option(
    '--format <format>',
    'export as JSON lines, CSV, or the byte-exact form that produce reads; alone, the whole topic',
  )
    .choices(EXPORT_FORMATS)
    .conflicts('count'),
  new Option('--columns <paths>', 'the fields of a CSV export, separated by commas')
    .argParser((list) => list.split(',').map((each) => each.trim()))
    .conflicts('count'),
  new Option('-o, --output <file>', 'export to this file, which only you may read').conflicts([
    'count',
    'follow',
  ]),
];

export function addExportOptions(command: Command): void {
  for (const option of exportOptions()) command.addOption(option);
}

export const wantsExport = ({ format, columns, output }: ExportOptions) =>
  (format ?? columns ?? output) !== undefined;

export async function printExport(
  { engine, out }: Session,
  source: ExportSourceInput,
  { columns, ...options }: ExportOptions,
): Promise<number> {
  const output = options.output === '-' ? undefined : options.output;
  const format =
    options.format ?? (columns || extname(output ?? '').toLowerCase() === '.csv' ? 'csv' : 'jsonl');
  if (columns && format !== 'csv')
    fail('usage', '--columns is for CSV.', 'Add --format csv, or leave it out.');
  const file =
    output === undefined ? undefined : engine.issueTicket({ access: 'write', path: resolve(output) });
  const last = await untilInterrupted(out, async (signal) => {
    let latest: ExportUpdate | undefined;
    for await (latest of engine.stream(
      'export.run',
      { source: { ...source, ...(columns && { columns }) }, format, file },
      signal,
    )) {
      const { text, records, bytes, fraction } = latest;
      // A terminal would obey the control characters that CSV keeps.
      const lines = process.stdout.isTTY
        ? text.split(/\r?\n/).slice(0, -1).map(printable)
        : [text.slice(0, -1)];
      if (text) await writeLines(lines, signal);
      const share = fraction === null ? '' : `${Math.floor(fraction * 100)}%: `;
      if (file) out.progress(`${share}${plural(records, 'record')}, ${formatBytes(bytes)}`);
    }
    return latest;
  });
  for (const problem of last?.problems ?? []) out.problem(problem, 'warning');
  if (!last?.done) {
    if (source.kind === 'messages' && source.query.follow) return Exit.DONE;
    out.note(file ? 'Stopped. Nothing was saved.' : 'Stopped, so the export is incomplete.');
    return EXIT_INTERRUPTED;
  }
  const { records, bytes, masked, problems } = last;
  const complete = problems.length === 0;
  if (output !== undefined) {
    const said = `Exported ${plural(records, 'record')}, ${formatBytes(bytes)}, to ${output}.${complete ? '' : ' The export is incomplete.'}`;
    out.result({ file: resolve(output), format, records, bytes, masked, complete }, [said]);
  }
  if (masked.length > 0) out.note(`Masked: ${masked.join(', ')}. Add --reveal to export them as they are.`);
  return complete ? Exit.DONE : Exit.FAILED;
}

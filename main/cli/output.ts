import { printable } from '../../shared/printable.ts';
import type { Problem } from '../../shared/problem.ts';

export { printable };

export interface Column<Row> {
  header: string;
  cell: (row: Row) => string;
  right?: boolean;
}

/** The escapes are JSON's own, so a script reads the text back unchanged. */
const toJson = (value: unknown): string => printable(JSON.stringify(value));

/** A longer cell pushes the rest of its own row along, and leaves the other rows narrow. */
const MAX_COLUMN_WIDTH = 80;

function alignColumns(lines: string[][], right: (boolean | undefined)[]): string[] {
  const cells = lines.map((line) => line.map(printable));
  const widths = right.map((_, index) =>
    cells
      .map((line) => line[index]?.length ?? 0)
      .reduce((most, width) => (width > MAX_COLUMN_WIDTH ? most : Math.max(most, width)), 0),
  );
  return cells.map((line) =>
    line
      .map((cell, index) =>
        right[index] ? cell.padStart(widths[index] ?? 0) : cell.padEnd(widths[index] ?? 0),
      )
      .join('  ')
      .trimEnd(),
  );
}

export const tableLines = <Row>(rows: Row[], columns: Column<Row>[]): string[] =>
  alignColumns(
    [columns.map(({ header }) => header), ...rows.map((row) => columns.map(({ cell }) => cell(row)))],
    columns.map(({ right }) => right),
  );

const MAX_QUOTED_CHARS = 70;

/** The line at fault, with carets under the place. */
function pointAt({ text, start, end }: NonNullable<Problem['place']>): string {
  const shown = (part = '') => Array.from(printable(part.replace(/[\t\r]/g, ' ')));
  const before = shown(text.slice(0, start).split('\n').at(-1)).slice(-MAX_QUOTED_CHARS);
  const rest = shown(text.slice(start).split('\n')[0]).slice(0, MAX_QUOTED_CHARS);
  const width = Math.min(shown(text.slice(start, end)).length, rest.length) || 1;
  return `  ${[...before, ...rest].join('')}\n  ${' '.repeat(before.length)}${'^'.repeat(width)}\n`;
}

const write = (lines: string[]) => void process.stdout.write(lines.map((line) => `${line}\n`).join(''));

/** Results go to standard output; everything else goes to standard error. */
export class Output {
  readonly json: boolean;

  constructor(json: boolean) {
    this.json = json;
  }

  /** A table for people, or one JSON object a line. */
  list<Row>(rows: Row[], columns: Column<Row>[], whenEmpty: string): void {
    if (this.json) return write(rows.map(toJson));
    if (rows.length === 0) return this.note(whenEmpty);
    write(tableLines(rows, columns));
  }

  /** One JSON object, or lines for people. Pairs are aligned as labels and values. */
  result(value: unknown, lines: string[] | [string, string][]): void {
    if (this.json) return write([toJson(value)]);
    write(
      alignColumns(
        lines.map((line) => [line].flat()),
        [false, false],
      ),
    );
  }

  /** More of a result for people. Scripts have it in the JSON already. */
  text(lines: string[]): void {
    if (!this.json) write(lines.map(printable));
  }

  /** A file's whole text, such as CSV. It keeps its control characters, except for a terminal, which would obey them. */
  document(text: string): void {
    process.stdout.write(process.stdout.isTTY ? text.split(/\r?\n/).map(printable).join('\n') : text);
  }

  /** A remark for people. Scripts get none. */
  note(text: string): void {
    if (!this.json) process.stderr.write(`${printable(text)}\n`);
  }

  problem({ code, message, remedy, place }: Problem, level: 'error' | 'warning' = 'error'): void {
    const text = this.json
      ? toJson({
          code,
          message,
          remedy,
          ...(place && { start: place.start, end: place.end }),
          ...(level === 'warning' && { warning: true }),
        })
      : `${level === 'error' ? 'Error' : 'Warning'}: ${printable(message)}\n${place ? pointAt(place) : ''}  ${printable(remedy)}`.trimEnd();
    process.stderr.write(`${text}\n`);
  }

  /** One line that is rewritten in place, shown only on a terminal. Null removes it. */
  progress(text: string | null): void {
    if (process.stderr.isTTY && !this.json) process.stderr.write(`\r\x1b[K${printable(text ?? '')}`);
  }
}

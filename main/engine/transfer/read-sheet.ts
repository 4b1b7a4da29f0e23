import { parse, type CsvError } from 'csv-parse/sync';
import { unguardCell } from '../../../shared/csv.ts';
import { namesEntity, readHeaders, stemOf, tidy, type Rows } from './columns.ts';

type Line = { line: number; cells: string[] };

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 50;
/** What people and programs put in a cell that has no value. */
const NO_VALUE = /^(#?n\/a|null|nan|\\N|[-–—])$/i;
const FORMULA_ERROR = /^#(REF!|NAME\?|VALUE!|DIV\/0!|NUM!|SPILL!|ERROR!)$/;

/** A cell as the importer takes it. */
export function cellText(raw: string): string {
  const text = tidy(unguardCell(tidy(raw)));
  return NO_VALUE.test(text) || FORMULA_ERROR.test(text) ? '' : text;
}

/** `brokenAt` is the line of the record whose quotes do not pair up. */
function split(text: string, delimiter: string, firstLine: number, relaxed = false) {
  const lines: Line[] = [];
  let line = firstLine;
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: relaxed,
      trim: true,
      on_record(cells: string[], { lines: last }) {
        lines.push({ line, cells });
        line = firstLine + last;
        return null;
      },
    });
    return { lines, brokenAt: null };
  } catch (error) {
    // A quote inside a bare cell, as in 5" disk, is only text. Any other may have swallowed the rows after it.
    if ((error as CsvError).code === 'INVALID_OPENING_QUOTE' && !relaxed)
      return split(text, delimiter, firstLine, true);
    return { lines, brokenAt: line };
  }
}

/** The line and the delimiter that give the most known headers, so that a title above them does no harm. */
function findHeader(lines: string[]) {
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1];
  const candidates = lines.slice(0, HEADER_WITHIN_LINES).flatMap((text, at) =>
    (declared ? [declared] : DELIMITERS).flatMap((delimiter) => {
      // A header's cell may be wrapped over lines.
      const start = text.split('"').length % 2 === 0 ? lines.slice(at, at + 10).join('\n') : text;
      const labels = split(start, delimiter, 1).lines[0]?.cells.map(tidy).filter(Boolean) ?? [];
      const { headers } = readHeaders(labels);
      const known = headers.filter(({ meaning }) => meaning).length;
      return namesEntity(headers) ? { at, delimiter, score: known + Number(labels.length > 1) } : [];
    }),
  );
  return candidates.reduce((best, each) => (each.score > (best?.score ?? 0) ? each : best), candidates[0]);
}

/** Null if no line is a header. */
export function readSheet(text: string): Rows | null {
  const physical = text.split('\n');
  const found = findHeader(physical);
  if (!found) return null;
  const { lines, brokenAt } = split(physical.slice(found.at).join('\n'), found.delimiter, found.at + 1);
  const [top, ...body] = lines;
  const labels = top?.cells.map((label) => unguardCell(tidy(label))) ?? [];
  const { headers, kind } = readHeaders(labels);
  const result: Rows = { rows: [], badRows: [] };
  const signature = (cells: string[]) => cells.map(stemOf).filter(Boolean).join();
  const headerSignature = signature(labels);

  for (const { line, cells } of body) {
    const filled = cells.flatMap((raw, at) => (tidy(raw) ? { raw: tidy(raw), at, header: headers[at] } : []));
    const isComment = filled[0]?.at === 0 && /^(#(?![A-Z/0]+[!?]?$)|\/\/)/.test(filled[0].raw);
    if (filled.length === 0 || isComment || signature(cells) === headerSignature) continue;
    // A first column of numbers with no header only counts the rows.
    const stray = filled.find(({ header, raw, at }) => !header?.label && !(at === 0 && /^\d+$/.test(raw)));
    const failed = filled.find(({ raw }) => FORMULA_ERROR.test(raw));
    if (stray) {
      result.badRows.push({
        line,
        message: `Column ${stray.at + 1} has a value and no header.`,
        remedy: `Name the column, or put quotes around a cell that holds “${found.delimiter}”.`,
      });
    } else if (failed) {
      const message = `The cell under ${labels[failed.at]} holds the spreadsheet’s error ${failed.raw}.`;
      result.badRows.push({ line, message, remedy: 'Correct its formula, or empty it.' });
    } else {
      const read = filled.flatMap(({ header, raw }) => {
        const value = header?.meaning === 'entity' ? unguardCell(raw) : cellText(raw);
        return header?.label && value ? { ...header, value } : [];
      });
      if (read.length > 0) result.rows.push({ line, kind, cells: read });
    }
  }
  if (brokenAt !== null) {
    result.badRows.push({
      line: brokenAt,
      message: 'A quoted cell is not closed, or text follows its closing quote. The rest was not read.',
      remedy: 'Close the quote, and double each quote inside a cell.',
    });
  }
  return result;
}

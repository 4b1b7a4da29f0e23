export type CsvCell = string | number | bigint | boolean | null | undefined;

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?([eE][+-]?\d+)?$/;
/** Spreadsheets skip leading space, and some take the full-width signs for the plain ones. */
const STARTS_LIKE_FORMULA = /^(?:[\t\r\n]|[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠])/u;
/** In many countries a spreadsheet splits at semicolons, and pasted text splits at tabs. */
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

export const quoteCsv = (text: string): string => `"${text.replaceAll('"', '""')}"`;

/** Takes off the `'` that keeps a spreadsheet from running a cell. */
export const unguardCell = (text: string): string =>
  text.startsWith("'") && STARTS_LIKE_FORMULA.test(text.slice(1)) ? text.slice(1) : text;

function csvCell(cell: CsvCell): string {
  if (cell === null || cell === undefined) return '';
  const text = String(cell);
  if (STARTS_LIKE_FORMULA.test(text) && !NEGATIVE_NUMBER.test(text)) return quoteCsv(`'${text}`);
  return text === '' || NEEDS_QUOTES.test(text) ? quoteCsv(text) : text;
}

/**
 * One row of RFC 4180, with its line ending. Text that a spreadsheet would run as a formula gets a `'` in front.
 * Null is an empty cell, and empty text is `""`.
 */
export const csvRow = (cells: readonly CsvCell[]): string => `${cells.map(csvCell).join(',')}\r\n`;

const DELIMITERS = ['\t', '|', ';', ','];
const MIN_GUESSED_CELLS = 3;
const MAX_CELLS = 1_000_000;

/** Broken JSON or markup, a number with separators, or a log line whose time has a decimal comma. */
const SOMETHING_ELSE = /^\ufeff?\s*[[{<]|^[-+]?\d{1,3}(,\d{3})+(\.\d+)?$|^.{0,30}\d:\d\d,\d{3}\s/;

/**
 * RFC 4180, or null if the quotes do not add up. A cell is its bytes, but for doubled quotes.
 * `wary` also refuses what prose has: a space after the delimiter, or a quote inside a bare cell.
 */
export function splitCsv(text: string, delimiter: string, wary = false): string[][] | null {
  const rows: string[][] = [];
  let row: string[] = [];
  let at = text.startsWith('\ufeff') ? 1 : 0;
  for (let cells = 0; cells < MAX_CELLS; cells++) {
    let end = at;
    if (text[at] === '"') {
      end = text.indexOf('"', at + 1);
      while (end >= 0 && text[end + 1] === '"') end = text.indexOf('"', end + 2);
      if (end < 0) return null;
      row.push(text.slice(at + 1, end++).replaceAll('""', '"'));
    } else {
      while (end < text.length && text[end] !== delimiter && text[end] !== '\n' && text[end] !== '\r') end++;
      const cell = text.slice(at, end);
      if (wary && (cell.startsWith(' ') || cell.includes('"'))) return null;
      row.push(cell);
    }
    at = end + 1;
    if (text[end] === delimiter) continue;
    if (end < text.length && text[end] !== '\n' && text[end] !== '\r') return null;
    if (text[end] === '\r' && text[at] === '\n') at++;
    rows.push(row);
    row = [];
    if (at >= text.length) return rows;
  }
  return null;
}

const width = (rows: string[][] | null) => rows?.[0]?.length ?? 0;

/** The rows under the likeliest delimiter. A comma must win clearly, since it is also a decimal mark. */
function bestSplit(text: string, wary: boolean): string[][] | null {
  let best: string[][] | null = null;
  for (const delimiter of DELIMITERS) {
    const rows = text.includes(delimiter) ? splitCsv(text, delimiter, wary) : null;
    const bar = delimiter === ',' && width(best) >= MIN_GUESSED_CELLS ? 2 * width(best) : width(best);
    if (width(rows) > bar) best = rows;
  }
  return best;
}

export function guessCsv(text: string): string[][] | null {
  const rows = SOMETHING_ELSE.test(text) ? null : bestSplit(text, true);
  return width(rows) >= MIN_GUESSED_CELLS && rows?.every((row) => row.length === width(rows)) ? rows : null;
}

export function readCsv(text: string, delimiter?: string): string[][] | null {
  if (delimiter) return splitCsv(text, delimiter);
  const best = bestSplit(text, false);
  return width(best) > 1 ? best : splitCsv(text, ',');
}

/** An object for one row, and an array of them for several. Cells stay strings. */
export function csvFields(rows: string[][], columns: string[] = []): string {
  const pair = (cell: string, index: number) =>
    `${JSON.stringify(columns[index] || `c${index + 1}`)}:${JSON.stringify(cell)}`;
  const objects = rows.map((row) => `{${row.map(pair).join(',')}}`).join(',');
  return rows.length === 1 ? objects : `[${objects}]`;
}

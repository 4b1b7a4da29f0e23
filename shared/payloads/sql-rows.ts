// A row of an answer is a list of cells, each JSON text.

/** One JSON object, with its numbers exact. */
export const sqlJsonLine = (columns: string[], row: string[]): string =>
  `{${columns.map((name, at) => `${JSON.stringify(name)}:${row[at] ?? 'null'}`).join()}}`;

/** Text without its quotes, and anything else as JSON. */
export const cellText = (cell: string): string | null =>
  cell === 'null' ? null : cell.startsWith('"') ? (JSON.parse(cell) as string) : cell;

export const isNumberCell = (cell: string): boolean => /^[-\d]/.test(cell);

/** Whether a column holds numbers, and else only nulls. */
export const isNumberColumn = (rows: string[][], at: number): boolean =>
  rows.some((row) => row[at] !== 'null') &&
  rows.every((row) => row[at] === 'null' || isNumberCell(row[at] ?? ''));

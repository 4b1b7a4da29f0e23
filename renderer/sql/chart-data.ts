import type { SqlHeading } from '../../shared/contract/sql.ts';
import { cellText, isNumberColumn } from '../../shared/payloads/sql-rows.ts';
import type { Point } from '../../shared/chart-scales.ts';

export type ChartData =
  | { kind: 'bars'; bars: { label: string; value: number | null; cell: string }[] }
  | { kind: 'lines'; lines: { label: string; points: Point[] }[]; undated: number };

const TIME = /^"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?"$/;

function timeOf(cell = ''): number {
  const [, date, clock = '00:00', zone = 'Z'] = TIME.exec(cell) ?? [];
  return date ? Date.parse(`${date}T${clock}${zone}`) : NaN;
}

/** The columns that can be drawn: numbers that an aggregate made, in a result with something to draw them by. */
export function measuresOf({ columns, aggregates }: SqlHeading, rows: string[][]): number[] {
  return aggregates.length < columns.length ? aggregates.filter((at) => isNumberColumn(rows, at)) : [];
}

/** Lines if the rows are grouped by a time, one for each value of the other groups. Else bars. */
export function chartOf({ columns, aggregates }: SqlHeading, rows: string[][], measure: number): ChartData {
  const keys = [...columns.keys()].filter((at) => !aggregates.includes(at));
  const time = keys.find(
    (at) =>
      rows.some((row) => row[at] !== 'null') &&
      rows.every((row) => row[at] === 'null' || !isNaN(timeOf(row[at]))),
  );
  const labelOf = (row: string[]) =>
    keys.flatMap((at) => (at === time ? [] : [cellText(row[at] ?? 'null') ?? 'NULL'])).join(' · ');
  const valueOf = (row: string[]) => (Number.isFinite(Number(row[measure])) ? Number(row[measure]) : null);
  if (time === undefined)
    return {
      kind: 'bars',
      bars: rows.map((row) => ({ label: labelOf(row), value: valueOf(row), cell: row[measure] ?? 'null' })),
    };
  const dated = rows.filter((row) => row[time] !== 'null');
  const lines = [...Map.groupBy(dated, labelOf)].map(([label, own]) => ({
    label: label || (columns[measure] ?? ''),
    points: own
      .map((row) => ({ timeMs: timeOf(row[time]), value: valueOf(row) }))
      .sort((a, b) => a.timeMs - b.timeMs),
  }));
  return { kind: 'lines', lines, undated: rows.length - dated.length };
}

// How a report's values read, the same in the window, in a terminal and on paper.
import type {
  BarChart,
  Cell,
  CellType,
  Hue,
  Item,
  Mark,
  NumberType,
  Report,
  ReportFigure,
  ReportFormat,
  ReportRow,
  ReportTable,
  TimeChart,
} from '../contract/report-model.ts';
import { NUMBER_TYPES } from '../contract/report-model.ts';
import { formatBytes, formatCount, formatRetention } from '../format.ts';

const MAX_BARS = 10;
export const HUES: Hue[] = ['blue', 'orange', 'teal', 'pink', 'violet', 'green', 'amber', 'red'];
export const MARK_SIGNS: Record<Mark, string> = {
  estimate: '≈ ',
  atLeast: '≥ ',
  estimateAtLeast: '≳ ',
  concern: '',
};
export const CAVEAT_HEADINGS = { gap: 'What this does not cover', method: 'How it was worked out' } as const;

const formats = new Map<string | undefined, Intl.NumberFormat>();

/** With no currency, plain decimals. */
export function numberFormat(currency?: string): Intl.NumberFormat {
  const format =
    formats.get(currency) ??
    new Intl.NumberFormat('en-US', currency ? { style: 'currency', currency } : { maximumFractionDigits: 2 });
  formats.set(currency, format);
  return format;
}

/** Only none reads as 0%, and only all as 100%. */
function formatPercent(share: number): string {
  if (share > 0 && share < 0.01) return '<1%';
  return share < 1 && share > 0.99 ? '>99%' : `${Math.round(share * 100)}%`;
}

export function formatNumber(value: number, type: NumberType, currency?: string): string {
  if (type === 'bytes') return formatBytes(value);
  if (type === 'duration') return formatRetention(value);
  if (type === 'share') return formatPercent(value);
  if (type === 'count') return formatCount(value);
  return numberFormat(type === 'money' ? currency : undefined).format(value);
}

export const isNumberType = (type: CellType): type is NumberType =>
  NUMBER_TYPES.some((each) => each === type);

export const formatInstant = (time: string): string =>
  /^\d{4}-\d\d-\d\dT.*Z$/.test(time) ? `${time.slice(0, 10)} ${time.slice(11, 16)} UTC` : time;

/** A record reads as its partition and offset. */
export function itemName(item: Item): string {
  if (typeof item === 'string') return item;
  return item.record ? `${item.record.partition}@${item.record.offset}` : item.name;
}

export const itemText = (item: Item): string =>
  typeof item !== 'string' && item.note ? `${itemName(item)} (${item.note})` : itemName(item);

type Kind = { type: CellType; absent?: string };

export function formatCell(cell: Cell, { type, absent }: Kind, currency?: string, mark?: Mark): string {
  if (cell === null) return absent ?? 'unknown';
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  if (Array.isArray(cell)) return cell.map(itemText).join(', ') || (absent ?? 'none');
  if (typeof cell === 'number')
    return (mark ? MARK_SIGNS[mark] : '') + formatNumber(cell, isNumberType(type) ? type : 'count', currency);
  return type === 'time' ? formatInstant(itemText(cell)) : itemText(cell);
}

export const cellText = ({ cells, marks }: ReportRow, column: Kind & { key: string }, currency?: string) =>
  formatCell(cells[column.key] ?? null, column, currency, marks?.[column.key]);

export const figureText = (figure: ReportFigure, currency?: string): string =>
  formatCell(figure.value, figure, currency, figure.mark);

export const shownColumns = ({ columns }: ReportTable) => columns.filter(({ dataOnly }) => !dataOnly);

/** Where and when, as the line under a report's title. */
export const provenanceOf = ({ cluster, period, generatedAt, syncedAt }: Report): string[] => [
  `Cluster ${cluster}`,
  ...(period ? [`${formatInstant(period.from)} to ${formatInstant(period.to)}`] : []),
  `Made ${formatInstant(generatedAt)}`,
  syncedAt ? `Cluster read ${formatInstant(syncedAt)}` : 'The cluster has not been read',
];

/** Explains the signs that the report uses, if any. */
export function signsOf({ figures, tables }: Report): string {
  const used = new Set([
    ...figures.map(({ mark }) => mark),
    ...tables.flatMap(({ rows }) => rows.flatMap(({ marks = {} }) => Object.values(marks))),
  ]);
  return [
    ...(used.has('estimate') ? ['≈ is an estimate.'] : []),
    ...(used.has('atLeast') ? ['≥ leaves out a part that is unknown.'] : []),
    ...(used.has('estimateAtLeast') ? ['≳ is an estimate that leaves out an unknown part.'] : []),
  ].join(' ');
}

/** The bars that are drawn, with each segment's place as a share of the longest bar. */
export function layBars({ bars, series, type }: BarChart, currency?: string) {
  const legend = series.map(({ label, hue }, at) => ({ label, hue: hue ?? HUES[at % HUES.length] }));
  const sum = (values: (number | null)[]) => values.reduce<number>((total, each) => total + (each ?? 0), 0);
  const drawn = bars.slice(0, MAX_BARS);
  const longest = type === 'share' ? 1 : Math.max(0, ...drawn.map(({ values }) => sum(values))) || 1;
  return {
    legend,
    more: bars.length > drawn.length ? `The first ${drawn.length} of ${formatCount(bars.length)}.` : '',
    bars: drawn.map(({ label, values }) => ({
      label,
      total: values.every((value) => value === null) ? 'unknown' : formatNumber(sum(values), type, currency),
      segments: legend.flatMap(({ label: name, hue }, at) => {
        const value = values[at];
        if (!value) return [];
        const text = `${name}: ${formatNumber(value, type, currency)}`;
        return { hue, text, start: sum(values.slice(0, at)) / longest, length: value / longest };
      }),
    })),
  };
}

export const fileNameOf = ({ kind, cluster, generatedAt }: Report, format: ReportFormat, table?: string) =>
  `${[kind, table, cluster, generatedAt.slice(0, 10)].filter(Boolean).join('-')}.${format}`;

/** Bytes are counted in the unit of the highest point, so that the axis has round numbers. */
export function unitFor({ type, lines }: TimeChart) {
  if (type !== 'bytes') return undefined;
  const highest = Math.max(1, ...lines.flatMap(({ points }) => points.map(({ value }) => value ?? 0)));
  const size = 1024 ** Math.floor(Math.log2(highest) / 10);
  return { size, label: formatBytes(size).slice('1 '.length) };
}

import type {
  BarChart,
  ReportChart,
  ReportRow,
  TimeChart,
} from '../../../../shared/contract/report-model.ts';
import type { ChargedBy } from '../../../../shared/contract/reports.ts';
import { cellText } from '../../../../shared/wording/report.ts';
import { DAY_MS } from '../../../../shared/time.ts';
import type { Usage } from '../usage/load.ts';

const HUES = { Storage: 'teal', In: 'blue', Out: 'orange' } as const;

function barsOf(
  rows: ReportRow[],
  title: string,
  type: BarChart['type'],
  keys: Partial<Record<keyof typeof HUES, string>>,
): BarChart[] {
  const series = Object.entries(keys) as [keyof typeof HUES, string][];
  const size = (values: (number | null)[]) => values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
  const bars = rows
    .map((row) => ({
      label: cellText(row, { key: 'name', type: 'text' }),
      values: series.map(([, key]) => (typeof row.cells[key] === 'number' ? row.cells[key] : null)),
    }))
    .sort((a, b) => size(b.values) - size(a.values));
  if (!bars.some(({ values }) => size(values) > 0)) return [];
  const isQualified = rows.some(({ marks }) => series.some(([, key]) => marks?.[key]));
  const note = isQualified ? 'Partly estimated or incomplete, as the table marks.' : undefined;
  return [
    { kind: 'bars', title, note, type, series: series.map(([label]) => ({ label, hue: HUES[label] })), bars },
  ];
}

/** A rate, so that part of a day and a whole month can stand beside each other. */
function dailyTraffic({ buckets, metered }: Usage): TimeChart[] {
  const spans = buckets.filter(({ fromMs, toMs }) => toMs > fromMs);
  if (!metered || spans.length < 3) return [];
  const lineOf = (label: string, key: 'inBytes' | 'outBytes') => ({
    label,
    points: spans.map((span) => ({
      timeMs: span.fromMs,
      value: Math.round((span[key] * DAY_MS) / (span.toMs - span.fromMs)),
    })),
  });
  const lines = [lineOf('In', 'inBytes'), lineOf('Out', 'outBytes')];
  return [
    {
      kind: 'lines',
      title: 'Traffic a day',
      type: 'bytes',
      lines,
      stepMs: 31 * DAY_MS,
      range: metered,
      gaps: [],
    },
  ];
}

export function chargebackCharts({
  rows,
  by,
  isPriced,
  usage,
}: {
  rows: ReportRow[];
  by: ChargedBy;
  isPriced: boolean;
  usage: Usage;
}): ReportChart[] {
  return [
    ...(isPriced
      ? barsOf(rows, `Cost by ${by}`, 'money', { Storage: 'storageCost', In: 'inCost', Out: 'outCost' })
      : []),
    ...barsOf(rows, `Stored now by ${by}`, 'bytes', { Storage: 'storageBytes' }),
    ...barsOf(rows, `Traffic by ${by}`, 'bytes', { In: 'inBytes', Out: 'outBytes' }),
    ...dailyTraffic(usage),
  ];
}

import { parseSpan } from '../../shared/wording/alert.ts';
import type { Period } from '../../shared/contract/quality.ts';
import type { Check } from '../../shared/metadata/quality-checks.ts';
import { formatFigure } from '../../shared/wording/quality.ts';
import { LineChart } from '../charts/LineChart.tsx';

const AGE_UNITS = [
  { size: 3_600_000, label: 'h' },
  { size: 60_000, label: 'min' },
  { size: 1000, label: 's' },
];

function axisOf(check: Check) {
  if (check.kind === 'freshness') {
    const value = parseSpan(check.within);
    const unit = AGE_UNITS.find(({ size }) => value >= 2 * size) ?? AGE_UNITS[2];
    return { label: 'Age of the newest record', unit, limit: { value, label: 'limit' } };
  }
  if (check.kind === 'volume')
    return {
      label: 'Records in the window',
      limit:
        check.min === undefined
          ? { value: check.max ?? 0, label: 'most' }
          : { value: check.min, label: 'least' },
    };
  const limit = check.tolerate > 0 ? { value: check.tolerate, label: 'tolerated' } : undefined;
  return { label: 'Share that failed', unit: { size: 1, label: '%' }, limit };
}

export function CheckChart({ check, periods }: { check: Check; periods: Period[] }) {
  const spans = periods.map(({ from, to, ...rest }) => ({
    fromMs: Date.parse(from),
    toMs: Date.parse(to),
    ...rest,
  }));
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last) return null;
  const gaps: { fromMs: number; toMs: number }[] = [];
  for (const { fromMs, toMs } of spans.filter(({ state }) => state === 'unobserved')) {
    const open = gaps.at(-1);
    if (open?.toMs === fromMs) open.toMs = toMs;
    else gaps.push({ fromMs, toMs });
  }
  const axis = axisOf(check);
  const points = spans.map(({ fromMs, figure }) => ({ timeMs: fromMs, value: figure }));
  return (
    <div className="quality-chart">
      <LineChart
        {...axis}
        height={160}
        lines={[{ label: axis.label, points }]}
        range={{ fromMs: first.fromMs, toMs: last.toMs }}
        stepMs={first.toMs - first.fromMs}
        gaps={gaps}
        format={(figure) => formatFigure(check.kind, figure)}
        absent="not measured"
      />
    </div>
  );
}

import { useRef, useState, type PointerEvent } from 'react';
import { stretchesOf, ticksFor, timeTicks, utcText, type Point } from '../../shared/chart-scales.ts';
import { formatCount } from '../../shared/format.ts';
import { useWidth } from '../ui/use-width.ts';
import './charts.css';

const COLOURS = ['blue', 'orange', 'teal', 'pink', 'violet', 'green', 'amber', 'red'].map(
  (name) => `var(--${name})`,
);
const PLOT = { left: 52, right: 36, top: 10, bottom: 26 };
const LABEL_WIDTH = 100;

const axisNumber = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

interface Span {
  fromMs: number;
  toMs: number;
}

interface LineChartProps {
  label: string;
  lines: { label: string; points: Point[]; dashed?: boolean }[];
  height?: number;
  format?: (value: number) => string;
  /** Points further apart than one and a half of this are not joined. By default, the least distance. */
  stepMs?: number;
  /** By default, from the first point to the last. */
  range?: Span;
  /** Shaded, as times of which nothing is known. */
  gaps?: Span[];
  /** What the axis counts in. */
  unit?: { size: number; label: string };
  limit?: { value: number; label: string };
  /** What the legend says of a line with no point at the time shown. */
  absent?: string;
}

export function LineChart(props: LineChartProps) {
  const { label, height = 340, format = formatCount, limit, unit, absent = 'no row' } = props;
  const host = useRef<HTMLDivElement>(null);
  const width = useWidth(host) ?? 0;
  const [pointedMs, setPointedMs] = useState<number | null>(null);
  const lines = props.lines.slice(0, COLOURS.length);
  const all = lines.flatMap(({ points }) => points);
  const times = [...new Set(all.map(({ timeMs }) => timeMs))].sort((a, b) => a - b);
  const [firstMs = 0, lastMs = firstMs] = [times[0], times.at(-1)];
  const { fromMs, toMs } = props.range ?? { fromMs: firstMs, toMs: lastMs };
  const unitSize = unit?.size ?? 1;
  const stepMs =
    props.stepMs ??
    times.reduce((least, each, at) => Math.min(least, each - (times[at - 1] ?? -Infinity)), Infinity);
  const values = [limit?.value ?? 0, ...all.flatMap(({ value }) => value ?? [])];
  const ticks = ticksFor(values.map((value) => value / unitSize)).map((tick) => tick * unitSize);
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const span = width - PLOT.left - PLOT.right;
  const x = (timeMs: number) =>
    PLOT.left + span * (toMs > fromMs ? (timeMs - fromMs) / (toMs - fromMs) : 0.5);
  const y = (value: number) => PLOT.top + ((height - PLOT.top - PLOT.bottom) * (high - value)) / (high - low);
  const shownMs = pointedMs ?? lastMs;
  const valuesShown = lines.map(({ points }) => points.find(({ timeMs }) => timeMs === shownMs)?.value);

  function point({ clientX, currentTarget }: PointerEvent) {
    const distance = (timeMs: number) =>
      Math.abs(x(timeMs) - clientX + currentTarget.getBoundingClientRect().left);
    setPointedMs(times.reduce((best, each) => (distance(each) < distance(best) ? each : best), firstMs));
  }

  return (
    <div ref={host} className="line-chart figure">
      <ul className="row wrap">
        <li className="muted">{utcText(shownMs).slice(0, 19)} UTC</li>
        {lines.map((line, at) => {
          const value = valuesShown[at];
          return (
            <li key={line.label} className="row tight">
              <i style={{ background: COLOURS[at] }} />
              <span className="truncate soft">{line.label}</span>
              <strong>{value === undefined ? absent : value === null ? 'NULL' : format(value)}</strong>
            </li>
          );
        })}
      </ul>
      <svg
        role="img"
        aria-label={label}
        height={height}
        onPointerMove={point}
        onPointerLeave={() => setPointedMs(null)}
      >
        {width > 0 &&
          props.gaps?.map((gap) => (
            <rect
              key={gap.fromMs}
              x={x(gap.fromMs)}
              width={x(gap.toMs) - x(gap.fromMs)}
              y={y(high)}
              height={y(low) - y(high)}
            />
          ))}
        {ticks.map((tick) => (
          <g key={tick} transform={`translate(0 ${Math.round(y(tick)) + 0.5})`}>
            <line x1={PLOT.left} x2={PLOT.left + Math.max(span, 0)} data-zero={tick === 0 || undefined} />
            <text x={PLOT.left - 10} dy="0.32em" textAnchor="end">
              {axisNumber.format(tick / unitSize)}
              {unit && ` ${unit.label}`}
            </text>
          </g>
        ))}
        {timeTicks(fromMs, toMs, Math.max(3, span / LABEL_WIDTH)).map((tick) => (
          <text key={tick.timeMs} x={x(tick.timeMs)} y={height - 6} textAnchor="middle">
            {tick.label}
          </text>
        ))}
        {pointedMs !== null && (
          <line data-zero x1={x(pointedMs)} x2={x(pointedMs)} y1={PLOT.top} y2={y(low)} />
        )}
        {lines.map((line, at) => {
          const stretches = stretchesOf(line.points, stepMs).map((points) =>
            points.map(({ timeMs, value }) => `${x(timeMs)} ${y(value ?? 0)}`),
          );
          const value = valuesShown[at];
          return (
            <g key={line.label} color={COLOURS[at]}>
              <path
                strokeWidth={1.75}
                strokeDasharray={line.dashed ? '4 4' : undefined}
                d={stretches.map((each) => `M${each.join('L')}`).join('')}
              />
              <path
                strokeWidth={5}
                d={stretches.map((each) => (each.length === 1 ? `M${each[0]}h0` : '')).join('')}
              />
              {value != null && <circle cx={x(shownMs)} cy={y(value)} r={3.5} />}
            </g>
          );
        })}
        {limit && (
          <g className="limit" transform={`translate(0 ${Math.round(y(limit.value)) + 0.5})`}>
            <line x1={PLOT.left} x2={PLOT.left + Math.max(span, 0)} />
            <text x={PLOT.left + 4} y={14}>
              {limit.label}
            </text>
          </g>
        )}
      </svg>
      {props.lines.length > lines.length && (
        <p className="muted">
          The first {lines.length} of {formatCount(props.lines.length)} series are drawn.
        </p>
      )}
    </div>
  );
}

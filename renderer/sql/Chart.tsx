import { useMemo } from 'react';
import type { SqlHeading } from '../../shared/contract/sql.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { printable } from '../../shared/printable.ts';
import { chartOf, type ChartData } from './chart-data.ts';
import { LineChart } from '../charts/LineChart.tsx';

const MAX_BARS = 100;

function BarChart({ data, label }: { data: Extract<ChartData, { kind: 'bars' }>; label: string }) {
  const bars = data.bars.slice(0, MAX_BARS);
  const values = bars.map(({ value }) => value ?? 0);
  const low = Math.min(0, ...values);
  const range = Math.max(0, ...values) - low || 1;
  const percent = (amount: number) => `${(100 * amount) / range}%`;
  return (
    <>
      <ul className="sql-bars" aria-label={label}>
        {bars.map(({ label: name, value, cell }, at) => (
          <li key={at} title={`${name.slice(0, 300)}: ${cell}`}>
            <span className="truncate">{printable(name.slice(0, 300))}</span>
            <span>
              {value !== null && value !== 0 && (
                <i
                  style={{ marginLeft: percent(Math.min(value, 0) - low), width: percent(Math.abs(value)) }}
                />
              )}
            </span>
            <span className={value === null ? 'muted' : 'figure'}>
              {value === null ? cell.toUpperCase() : formatCount(/^-?\d+$/.test(cell) ? BigInt(cell) : value)}
            </span>
          </li>
        ))}
      </ul>
      {data.bars.length > bars.length && (
        <p className="muted">
          The first {bars.length} of {formatCount(data.bars.length)} rows are drawn.
        </p>
      )}
    </>
  );
}

export function Chart({
  heading,
  rows,
  measure,
}: {
  heading: SqlHeading;
  rows: string[][];
  measure: number;
}) {
  const data = useMemo(() => chartOf(heading, rows, measure), [heading, rows, measure]);
  const label = `Chart of ${heading.columns[measure]}`;
  return (
    <div className="sql-chart" tabIndex={0}>
      {data.kind === 'bars' ? (
        <BarChart data={data} label={label} />
      ) : (
        <>
          <LineChart lines={data.lines} label={label} />
          {data.undated > 0 && (
            <p className="muted">Not drawn: {plural(data.undated, 'row')} with no time.</p>
          )}
        </>
      )}
    </div>
  );
}

import type { BarChart, ReportChart } from '../../shared/contract/report-model.ts';
import { formatNumber, layBars, unitFor } from '../../shared/wording/report.ts';
import { LineChart } from '../charts/LineChart.tsx';

const colourOf = (hue?: string) => (hue === 'grey' ? 'var(--border-strong)' : `var(--${hue})`);

function Bars({ chart, currency, withLegend }: { chart: BarChart; currency?: string; withLegend: boolean }) {
  const { legend, bars, more } = layBars(chart, currency);
  return (
    <>
      {withLegend && (
        <p className="report-legend soft" aria-hidden>
          {legend.map(({ label, hue }) => (
            <span key={label}>
              <i style={{ background: colourOf(hue) }} />
              {label}
            </span>
          ))}
        </p>
      )}
      <ul className="report-bars figure">
        {bars.map(({ label, total, segments }, at) => (
          <li key={at}>
            <span className="truncate" title={label}>
              {label}
            </span>
            <span
              className="report-bar"
              role="img"
              aria-label={segments.map(({ text }) => text).join(', ') || total}
            >
              {segments.map(({ hue, text, length }) => (
                <i key={text} title={text} style={{ width: `${length * 100}%`, background: colourOf(hue) }} />
              ))}
            </span>
            <span className="soft">{total}</span>
          </li>
        ))}
      </ul>
      {more && <p className="muted">{more}</p>}
    </>
  );
}

export const Charts = ({ charts, currency }: { charts: ReportChart[]; currency?: string }) => (
  <div className="report-charts">
    {charts.map((chart) => (
      <figure key={chart.title} className="card card-body" aria-label={chart.title}>
        <h3>{chart.title}</h3>
        {chart.kind === 'bars' ? (
          <Bars chart={chart} currency={currency} withLegend={charts.length > 1 || chart.series.length > 1} />
        ) : (
          <LineChart
            label={chart.title}
            lines={chart.lines}
            stepMs={chart.stepMs}
            range={chart.range}
            gaps={chart.gaps}
            unit={unitFor(chart)}
            height={170}
            format={(value) => formatNumber(value, chart.type, currency)}
          />
        )}
        {chart.note && <p className="muted">{chart.note}</p>}
      </figure>
    ))}
  </div>
);

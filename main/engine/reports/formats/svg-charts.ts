import { stretchesOf, ticksFor, timeTicks } from '../../../../shared/chart-scales.ts';
import type { BarChart, ReportChart, TimeChart } from '../../../../shared/contract/report-model.ts';
import { formatNumber, HUES, layBars, unitFor } from '../../../../shared/wording/report.ts';
import { markup } from './markup.ts';

const WIDTH = 400;
const BARS = { left: 130, right: 72, row: 22, maxLabel: 20 };
const PLOT = { left: 60, right: 36, top: 8, bottom: 22, height: 190 };

const legendOf = (entries: { label: string; hue?: string }[]) =>
  entries.length > 1 &&
  markup`<p class="legend">${entries.map(({ label, hue }) => markup`<span><i class="${hue}"></i>${label}</span>`)}</p>`;

function shorten(label: string): string {
  const chars = Array.from(label);
  return chars.length > BARS.maxLabel ? `${chars.slice(0, BARS.maxLabel - 1).join('')}…` : label;
}

function drawBars(chart: BarChart, currency?: string) {
  const { legend, bars, more } = layBars(chart, currency);
  const span = WIDTH - BARS.left - BARS.right;
  const rows = bars.map(
    ({ label, total, segments }, at) => markup`<g transform="translate(0 ${at * BARS.row})">
<text y="15">${shorten(label)}</text><rect class="track" x="${BARS.left}" y="5" width="${span}" height="12"/>${segments.map(
      ({ hue, text, start, length }) =>
        markup`<rect class="${hue}" x="${BARS.left + start * span}" y="5" width="${Math.max(1, length * span)}" height="12"><title>${text}</title></rect>`,
    )}<text x="${WIDTH}" y="15" text-anchor="end">${total}</text></g>`,
  );
  const spoken = `${chart.title}. ${bars.map(({ label, total }) => `${label}: ${total}`).join(', ')}`;
  return markup`${legendOf(legend)}<svg role="img" aria-label="${spoken}" viewBox="0 0 ${WIDTH} ${bars.length * BARS.row}">${rows}</svg>${more && markup`<p class="muted">${more}</p>`}`;
}

function drawLines(chart: TimeChart, currency?: string) {
  const { fromMs, toMs } = chart.range;
  const values = chart.lines.flatMap(({ points }) => points.flatMap(({ value }) => value ?? []));
  const size = unitFor(chart)?.size ?? 1;
  const ticks = ticksFor(values.map((value) => value / size)).map((tick) => tick * size);
  const floor = PLOT.height - PLOT.bottom;
  const x = (timeMs: number) =>
    PLOT.left + ((WIDTH - PLOT.left - PLOT.right) * (timeMs - fromMs)) / Math.max(1, toMs - fromMs);
  const y = (value: number) => floor - ((floor - PLOT.top) * value) / (ticks.at(-1) || 1);
  const lines = chart.lines.map((line, at) => ({ ...line, hue: HUES[at % HUES.length] }));
  const parts = [
    chart.gaps.map(
      (gap) =>
        markup`<rect class="track" x="${x(gap.fromMs)}" y="${PLOT.top}" width="${x(gap.toMs) - x(gap.fromMs)}" height="${floor - PLOT.top}"/>`,
    ),
    ticks.map(
      (tick) =>
        markup`<line x1="${PLOT.left}" x2="${x(toMs)}" y1="${y(tick)}" y2="${y(tick)}"/><text x="${PLOT.left - 8}" y="${y(tick) + 4}" text-anchor="end">${formatNumber(tick, chart.type, currency)}</text>`,
    ),
    timeTicks(fromMs, toMs, 3).map(
      ({ timeMs, label }) =>
        markup`<text x="${x(timeMs)}" y="${PLOT.height - 5}" text-anchor="middle">${label}</text>`,
    ),
    lines.map(({ points, hue }) =>
      stretchesOf(points, chart.stepMs).map(
        (stretch) =>
          markup`<path class="${hue}" stroke-width="${stretch.length > 1 ? 1.75 : 5}" d="${stretch.map(({ timeMs, value }, at) => markup`${at ? 'L' : 'M'}${x(timeMs)} ${y(value ?? 0)}`)}h0"/>`,
      ),
    ),
  ];
  return markup`${legendOf(lines)}<svg role="img" aria-label="${chart.title}" viewBox="0 0 ${WIDTH} ${PLOT.height}">${parts}</svg>`;
}

export const drawChart = (chart: ReportChart, currency?: string) =>
  markup`<figure><figcaption>${chart.title}</figcaption>${chart.kind === 'bars' ? drawBars(chart, currency) : drawLines(chart, currency)}${chart.note && markup`<p class="muted">${chart.note}</p>`}</figure>`;

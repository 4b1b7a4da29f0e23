// One file that needs nothing else: no script, no link and no font.
import type {
  Caveat,
  Report,
  ReportColumn,
  ReportRow,
  ReportTable,
} from '../../../../shared/contract/report-model.ts';
import {
  CAVEAT_HEADINGS,
  cellText,
  figureText,
  isNumberType,
  itemText,
  provenanceOf,
  shownColumns,
  signsOf,
} from '../../../../shared/wording/report.ts';
import { markup } from './markup.ts';
import { STYLE } from './style.ts';
import { drawChart } from './svg-charts.ts';

const MAX_PORTRAIT_COLUMNS = 8;

const alignmentOf = ({ type }: ReportColumn) => (isNumberType(type) ? 'number' : type);

function classesOf({ cells, marks }: ReportRow, column: ReportColumn): string {
  const tone = marks?.[column.key] === 'concern' ? ' concern' : cells[column.key] == null ? ' muted' : '';
  return alignmentOf(column) + tone;
}

function contentOf(row: ReportRow, column: ReportColumn, currency?: string) {
  const cell = row.cells[column.key];
  return column.wide && Array.isArray(cell) && cell.length > 0
    ? cell.map((item) => markup`<div>${itemText(item)}</div>`)
    : cellText(row, column, currency);
}

function grid(table: ReportTable, currency?: string) {
  const columns = shownColumns(table);
  const cells = (row: ReportRow, isTotal = false) =>
    columns.map(
      (column) =>
        markup`<td class="${classesOf(row, column)}">${(!isTotal || column.key in row.cells) && contentOf(row, column, currency)}</td>`,
    );
  // In a <tfoot>, the total would be printed on every page.
  return markup`<table>
<thead><tr>${columns.map((column) => markup`<th scope="col" class="${alignmentOf(column)}">${column.label}</th>`)}</tr></thead>
<tbody>${table.rows.map((row) => markup`<tr>${cells(row)}</tr>\n`)}${table.total && markup`<tr class="total">${cells(table.total, true)}</tr>`}</tbody>
</table>`;
}

function cards(table: ReportTable, currency?: string) {
  const [first, ...rest] = shownColumns(table);
  return table.rows.map(
    (row) =>
      markup`<article><h3>${first && cellText(row, first, currency)}</h3><dl>${rest.map(
        (column) =>
          markup`<dt>${column.label}</dt><dd class="${classesOf(row, { ...column, type: 'text' })}">${contentOf(row, column, currency)}</dd>`,
      )}</dl></article>\n`,
  );
}

function section(table: ReportTable, currency?: string) {
  const draw = table.layout === 'cards' ? cards : grid;
  return markup`<section><h2>${table.title}</h2>${table.note && markup`<p class="muted">${table.note}</p>`}
${table.rows.length > 0 ? draw(table, currency) : markup`<p>${table.empty}</p>`}</section>\n`;
}

function caveatsOf({ caveats }: Report, level: Caveat['level']) {
  const own = caveats.filter((caveat) => caveat.level === level);
  return (
    own.length > 0 &&
    markup`<section class="${level}s"><h2>${CAVEAT_HEADINGS[level]}</h2><ul>${own.map(({ text }) => markup`<li>${text}</li>`)}</ul></section>`
  );
}

export function toHtml(report: Report): string {
  const { title, scope, figures, charts, tables, currency } = report;
  const isWide = tables.some(
    (table) => table.layout !== 'cards' && shownColumns(table).length > MAX_PORTRAIT_COLUMNS,
  );
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}${isWide && markup`@page { size: landscape; }`}</style>
</head>
<body>
<header><h1>${title}</h1><p>${scope}</p><p class="muted">${provenanceOf(report).join(' · ')}</p></header>
<main>
<dl class="figures">${figures.map(
    (figure) =>
      markup`<div><dt>${figure.label}</dt><dd class="value${figure.mark === 'concern' && ' concern'}">${figureText(figure, currency)}</dd>${figure.note && markup`<dd class="muted">${figure.note}</dd>`}</div>`,
  )}</dl>
<p class="muted">${signsOf(report)}</p>
${caveatsOf(report, 'gap')}
${charts.length > 0 && markup`<div class="charts">${charts.map((chart) => drawChart(chart, currency))}</div>`}
${tables.map((table) => section(table, currency))}
${caveatsOf(report, 'method')}
</main>
<footer class="muted">Made by Headwater.</footer>
</body>
</html>
`.text;
}

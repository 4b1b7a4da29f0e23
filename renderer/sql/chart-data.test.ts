import { expect, test } from 'vitest';
import { stretchesOf, ticksFor } from '../../shared/chart-scales.ts';
import { chartOf, measuresOf } from './chart-data.ts';

const heading = { columns: ['group', 'n'], aggregates: [1], record: null, scans: [] };

test('a line breaks at a null and at a bucket with no row', () => {
  const rows = [0, 1, 2, 3, 5].map((minute) => [
    `"2026-03-01T09:0${minute}:00.000Z"`,
    minute === 2 ? 'null' : `${minute}`,
  ]);
  const chart = chartOf(heading, [...rows.toReversed(), ['null', '9']], 1);
  if (chart.kind !== 'lines') throw new Error('It has bars.');
  const stretches = stretchesOf(chart.lines[0]?.points ?? [], 60_000);
  expect(stretches.map((points) => points.map(({ value }) => value))).toEqual([[0, 1], [3], [5]]);
  expect(chart.undated).toBe(1);
});

test('a number that rows are grouped by is a label', () => {
  const rows = [
    ['3', '10'],
    ['null', 'null'],
  ];
  expect(measuresOf(heading, rows)).toEqual([1]);
  expect(chartOf(heading, rows, 1)).toMatchObject({
    bars: [
      { label: '3', value: 10 },
      { label: 'NULL', value: null },
    ],
  });
});

test('an axis takes in zero', () => {
  expect(ticksFor([12, 27])).toEqual([0, 10, 20, 30]);
  expect(ticksFor([-3, 4])).toEqual([-4, -2, 0, 2, 4]);
  expect(ticksFor([])).toEqual([0, 1]);
});

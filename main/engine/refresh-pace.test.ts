import { expect, test } from 'vitest';
import { pausesAfter } from './refresh-pace.ts';

test.each([
  ['a small cluster keeps its pace when nobody looks', 200, 40, 30_000, 30_000],
  ['a costly one slows down only then', 900, 400, 30_000, 120_000],
  ['but to no more than three minutes', 3000, 2500, 30_000, 180_000],
  ['a slow network costs time, and no more for nobody', 8000, 40, 80_000, 80_000],
  ['a huge cluster never speeds up for nobody', 25_000, 9000, 250_000, 250_000],
])('%s', (_name, tookMs, cpuMs, usualMs, unattendedMs) => {
  expect(pausesAfter({ tookMs, cpuMs })).toEqual({ usualMs, unattendedMs });
});

import { expect, test } from 'vitest';
import { parseTime } from './parse-time.ts';

const NOW_MS = Date.UTC(2026, 2, 1, 12);
const MORNING_MS = Date.UTC(2026, 2, 1, 9, 30);

test.each([
  ['2026-03-01T09:30:00Z', MORNING_MS],
  [' 2026-03-01 09:30 utc ', MORNING_MS],
  ['2026-03-01T09:30:00.250123Z', MORNING_MS + 250],
  ['2026-03-01 09:30:00,250 UTC', MORNING_MS + 250],
  ['2026-03-01T15:00+05:30', MORNING_MS],
  ['2026-03-01 04:30:00 -0500', MORNING_MS],
  ['2026-03-01 10:30+01', MORNING_MS],
  ['2026-03-01 09:30', new Date(2026, 2, 1, 9, 30).getTime()],
  ['2026-03-01 9:30', new Date(2026, 2, 1, 9, 30).getTime()],
  ['2026-03-01', new Date(2026, 2, 1).getTime()],
  ['2.5h', MORNING_MS],
  ['150 min ago', MORNING_MS],
  [`@${MORNING_MS}`, MORNING_MS],
  ['1969-01-01T00:00Z', 0],
])('reads %j', (typed, timeMs) => {
  expect(parseTime(typed, NOW_MS)).toBe(timeMs);
});

test.each(['', 'noon', '2026-02-30', '2026-13-01', '2026-03-01 25:00', '01/03/2026', '15', '1M'])(
  'refuses %j',
  (typed) => {
    expect(() => parseTime(typed, NOW_MS)).toThrow('is not a time');
  },
);

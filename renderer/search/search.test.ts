import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toSearchQuery } from './form.ts';
import { timeAxis } from './time-axis.ts';
import { HOUR_MS } from '../../shared/time.ts';

test('cuts out a wait that would squeeze the other steps together', () => {
  const { place, stretches } = timeAxis([0, 100, 200, HOUR_MS, HOUR_MS + 200]);
  expect(stretches).toEqual([
    { fromMs: 0, toMs: 200 },
    { fromMs: HOUR_MS, toMs: HOUR_MS + 200 },
  ]);
  expect(place(100)).toBeCloseTo(0.22);
  expect(timeAxis([0, HOUR_MS, 2 * HOUR_MS]).stretches).toHaveLength(1);
});

test('keeps any times in order, and on the axis', async () => {
  await fc.assert(
    fc.property(fc.array(fc.oneof(fc.nat(50), fc.nat(HOUR_MS)), { minLength: 1 }), (gaps) => {
      let timeMs = 0;
      const times = gaps.map((gap) => (timeMs += gap));
      const places = times.map(timeAxis(times).place);
      expect(places).toEqual(places.toSorted((a, b) => a - b));
      expect(places[0]).toBe(0);
      expect(places.at(-1)).toBeLessThan(1.000001);
    }),
  );
});

test('reads patterns, tags and a time from the form', () => {
  const form = {
    cluster: 'c',
    text: 'id',
    where: ' ',
    topics: 'orders.*, tag:PII tag:"tier one" pay',
    since: '1h',
    reveal: false,
  };
  expect(toSearchQuery(form, 3 * HOUR_MS)).toMatchObject({
    topics: ['orders.*', 'pay'],
    tags: ['PII', 'tier one'],
    sinceMs: 2 * HOUR_MS,
    where: undefined,
  });
  expect(() => toSearchQuery({ ...form, text: '' }, 0)).toThrow('nothing to search for');
});

import { expect, test } from 'vitest';
import {
  formatAge,
  formatBytes,
  formatCount,
  formatLag,
  formatQuota,
  formatRetention,
  formatValue,
  plural,
} from './format.ts';

test('counts are exact past 2^53', () => {
  expect(formatCount(9_007_199_254_740_993n)).toBe('9,007,199,254,740,993');
  expect([0, 1, 1200].map((count) => plural(count, 'topic'))).toEqual([
    '0 topics',
    '1 topic',
    '1,200 topics',
  ]);
});

test.each([
  [0, '0 B'],
  [1023, '1023 B'],
  [1536, '1.5 KiB'],
  [150.4 * 1024 ** 2, '150 MiB'],
  [2 ** 63, '8 EiB'],
])('%d bytes are %s', (bytes, text) => expect(formatBytes(bytes)).toBe(text));

test.each([
  [-1, 'forever'],
  [0, '0 ms'],
  [90_000, '1.5 min'],
  [604_800_000, '7 d'],
])('a retention of %d is %s', (ms, text) => expect(formatRetention(ms)).toBe(text));

test.each([
  [9000, 'just now'],
  [119_000, '1 min ago'],
  [3 * 86_400_000, '3 d ago'],
  [-7_200_000, 'in 2 h'],
])('an age of %d ms is %s', (ms, text) =>
  expect(formatAge('2026-01-01T00:00:00Z', Date.UTC(2026, 0) + ms)).toBe(text),
);

test('unknown lag is never 0', () => {
  expect(formatLag({ lag: 0, lagAtLeast: 0 })).toBe('0');
  expect(formatLag({ lag: null, lagAtLeast: 0 })).toBe('unknown');
  expect(formatLag({ lag: null, lagAtLeast: 1200 })).toBe('at least 1,200');
});

test('a quota has its unit, and any JSON value has a text', () => {
  expect(formatQuota('producer_byte_rate', 2048)).toBe('2 KiB/s');
  expect(formatQuota('request_percentage', 200)).toBe('200%');
  expect(formatQuota('controller_mutation_rate', 0.5)).toBe('0.5/s');
  expect(['a', { days: 7 }].map(formatValue)).toEqual(['a', '{"days":7}']);
});

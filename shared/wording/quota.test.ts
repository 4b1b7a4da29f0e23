import { expect, test } from 'vitest';
import { limitAsTyped, parseLimit } from './quota.ts';

const KEY = 'producer_byte_rate';

test.each([
  ['1048576', 1048576],
  ['1 MiB', 1048576],
  ['500kB/s', 500_000],
  ['1.5KiB', 1536],
  ['1.048576E7', 10485760],
])('%s is a byte rate', (typed, bytes) => {
  expect(parseLimit(KEY, typed)).toBe(bytes);
  expect(parseLimit(KEY, limitAsTyped(KEY, bytes))).toBe(bytes);
});

test.each(['', '0', '-1', '1 Mb', '1M', '1,5', 'fast'])('“%s” is refused, and not guessed at', (typed) => {
  expect(() => parseLimit(KEY, typed)).toThrow(/no limit/);
});

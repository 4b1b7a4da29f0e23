import { expect, test } from 'vitest';
import { viewOf } from '../../../tests/support/records.ts';

test('keeps a preview small however many headers there are', () => {
  const view = viewOf({
    headers: Array.from({ length: 50_000 }, () => ({ key: Buffer.alloc(0), value: null })),
  });
  const preview = view.toMessage(2048);
  expect(preview.headerCount).toBe(50_000);
  expect(preview.headers.length).toBeLessThan(100);
  expect(view.toMessage().headers).toHaveLength(50_000);
});

test.each([
  [-1n, { timestamp: null, timestampMs: null, timestampType: null }],
  [0n, { timestamp: '1970-01-01T00:00:00.000Z', timestampMs: '0' }],
  [2n ** 63n - 1n, { timestamp: null, timestampMs: '9223372036854775807' }],
])('invents no time for the timestamp %s', (timestampMs, shown) => {
  expect(viewOf({ timestampMs }).toMessage()).toMatchObject(shown);
});

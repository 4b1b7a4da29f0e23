import { expect, test } from 'vitest';
import type { RawRecord } from '../kafka/records/records.ts';
import { decodePayload, toMessage } from './decode.ts';

const record = (fields: Partial<RawRecord>): RawRecord => ({
  partition: 0,
  offset: 0n,
  timestampMs: 0n,
  logAppendTime: false,
  key: null,
  value: null,
  headers: [],
  producerId: -1n,
  transaction: null,
  ...fields,
});
const AUTO = { keyFormat: 'auto', valueFormat: 'auto' } as const;

test.each([
  ['{"a": 1}', 'json'],
  ['\ufeff [1]', 'json'],
  ['{"a": 1', 'text'],
  ['{"a":1}\n{"a":2}', 'text'],
  ['42', 'text'],
  ['', 'text'],
  ['\x1b[31mred', 'text'],
  [`${'['.repeat(300)}${']'.repeat(300)}`, 'text'],
  ['\0\0\0*', 'hex'],
])('detects %j as %s, and loses no byte', (written, format) => {
  const bytes = Buffer.from(written);
  const payload = decodePayload(bytes, 'auto');
  expect(payload.format).toBe(format);
  expect(Buffer.from(payload.text, format === 'hex' ? 'hex' : 'utf8')).toEqual(bytes);
});

test('shows invalid UTF-8 as hex, and says what is lost when text is forced', () => {
  const latin1 = Buffer.from('café', 'latin1');
  expect(decodePayload(latin1, 'auto')).toMatchObject({ format: 'hex', text: '636166e9' });
  expect(decodePayload(latin1, 'json')).toMatchObject({ format: 'hex', note: 'Not valid JSON.' });
  expect(decodePayload(latin1, 'text')).toMatchObject({
    text: 'caf\ufffd',
    note: expect.stringContaining('Not valid UTF-8'),
  });
});

test('cuts a preview between characters', () => {
  expect(decodePayload(Buffer.from('a😀b'), 'auto', 4)).toMatchObject({
    text: 'a',
    bytes: 6,
    truncated: true,
  });
});

test('keeps a preview small however many headers there are', () => {
  const headers = Array.from({ length: 50_000 }, () => ({ key: Buffer.alloc(0), value: null }));
  const preview = toMessage(record({ headers }), { ...AUTO, previewBytes: 2048 });
  expect(preview.headerCount).toBe(50_000);
  expect(preview.headers.length).toBeLessThan(100);
  expect(toMessage(record({ headers }), AUTO).headers).toHaveLength(50_000);
});

test.each([
  [-1n, { timestamp: null, timestampMs: null, timestampType: null }],
  [0n, { timestamp: '1970-01-01T00:00:00.000Z', timestampMs: '0' }],
  [2n ** 63n - 1n, { timestamp: null, timestampMs: '9223372036854775807' }],
])('invents no time for the timestamp %s', (timestampMs, shown) => {
  expect(toMessage(record({ timestampMs }), AUTO)).toMatchObject(shown);
});

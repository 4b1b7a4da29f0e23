import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DECISION_TYPE, MAX_RECORD_BYTES, parseEvent, sortableTime } from './events.ts';

const GOOD = {
  specversion: '1.0',
  id: 'e1',
  source: 'test',
  time: '2026-12-25T10:00:00Z',
  type: DECISION_TYPE,
  subject: 'app://billing',
  data: { field: 'owner', value: 'payments' },
};
const parse = (changes: object) => parseEvent(Buffer.from(JSON.stringify({ ...GOOD, ...changes })));

test.each([
  [{ specversion: '0.3' }, '"specversion" is not "1.0".'],
  [{ id: undefined }, '"id" is missing or not text.'],
  [{ id: '' }, '"id" is empty.'],
  [{ id: '\uD800' }, '"id" is not valid text.'],
  [{ subject: 'orders' }, '"subject" is not an entity id.'],
  [{ time: '2026-02-30T10:00:00Z' }, '"time" is not an RFC 3339 time.'],
  [{ data: 'owner=payments' }, '"data" is missing or not an object.'],
  [{ data: { field: 'owner' } }, '"data.value" is missing.'],
  [{ data: { field: 'owner', value: 1, supersedes: 'e0' } }, '"data.supersedes" is not a list of ids.'],
  [
    { data: { field: 'tag:PII', value: 'yes' } },
    '"data.value" must be true, false or null for a member of a set.',
  ],
])('%j is bad: %s', (changes, reason) => {
  expect(parse(changes)).toEqual({ kind: 'bad', reason });
});

test.each([
  ['', 'The record is not JSON in UTF-8.'],
  [Buffer.from('"\xe9"', 'latin1'), 'The record is not JSON in UTF-8.'],
  ['[]', 'The record is not a JSON object.'],
  ['['.repeat(100_000) + ']'.repeat(100_000), 'The record is nested more than 64 levels deep.'],
])('bytes that are no event are bad (%#)', (bytes, reason) => {
  expect(parseEvent(Buffer.from(bytes))).toEqual({ kind: 'bad', reason });
});

test('a record may be 256 KiB exactly, pretty-printed, with a byte order mark', () => {
  const bytes = Buffer.alloc(MAX_RECORD_BYTES, ' ');
  bytes.write(`\uFEFF${JSON.stringify(GOOD, null, 2).replaceAll('\n', '\r\n')}`);
  expect(parseEvent(bytes)).toMatchObject({ kind: 'decision', value: 'payments', supersedes: [] });
  expect(parseEvent(Buffer.concat([bytes, Buffer.from(' ')])).kind).toBe('bad');
});

test.each([
  ['12345678901234567891', '12345678901234567891'],
  ['{"a":[1e999,1.50,-7]}', { a: ['1e999', 1.5, -7] }],
  ['0.30000000000000004', 0.1 + 0.2],
])('the value %s is not rounded', (json, value) => {
  const record = JSON.stringify(GOOD).replace('"payments"', json);
  expect(parseEvent(Buffer.from(record))).toMatchObject({ value, record });
});

test('an erasure wins however malformed the rest is, and drops a value left in it', () => {
  const event = parse({ time: 5, subject: null, data: { redacted: true, value: 'hunter2', supersedes: 1 } });
  expect(event).toMatchObject({ kind: 'decision', id: 'e1', redacted: true, value: null });
  expect(JSON.stringify(event)).not.toContain('hunter2');
});

test.each([
  ['2026-12-25T10:00:00Z', '2026-12-25T10:00:00.000000000Z'],
  ['2026-12-25t01:00:00.5+02:00', '2026-12-24T23:00:00.500000000Z'],
  ['2026-12-25 10:00:00.1234567891z', '2026-12-25T10:00:00.123456789Z'],
  ['2016-12-31T23:59:60Z', '2016-12-31T23:59:59.000000000Z'],
  ['2026-12-25T10:00:00', null],
  ['2026-13-01T10:00:00Z', null],
  ['9999-12-31T23:59:59-01:00', null],
])('the time %s sorts as %s', (text, sortable) => {
  expect(sortableTime(text)).toBe(sortable);
});

test('no JSON in any attribute makes it throw', async () => {
  const key = fc.constantFrom(...Object.keys(GOOD));
  await fc.assert(
    fc.property(fc.dictionary(key, fc.jsonValue({ stringUnit: 'binary' }), { maxKeys: 2 }), (changes) => {
      expect(['bad', 'decision', 'other']).toContain(parse(changes).kind);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

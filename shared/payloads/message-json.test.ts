import { expect, test } from 'vitest';
import { viewOf } from '../../tests/support/records.ts';
import { jsonLine } from './message-json.ts';

test.each([
  ['00000001', 'int32', 1],
  ['fffffffffffffffe', 'int64', -2],
  ['00fe42aa11224333a444555566667777', 'uuid', '00fe42aa-1122-4333-a444-555566667777'],
])('keeps the key %s as hex for scripts, with the guess beside it', (key, format, value) => {
  const line = JSON.parse(jsonLine(viewOf({ key: Buffer.from(key, 'hex') }).toMessage()));
  expect(line).toMatchObject({ key, keyFormat: 'hex', keyGuess: { format, value } });
});

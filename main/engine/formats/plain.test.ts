import { expect, test } from 'vitest';
import { decodePayload } from './plain.ts';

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

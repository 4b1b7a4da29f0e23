import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonLines, textLines, visible } from './lines.ts';

const indented = (json: string) =>
  jsonLines(json)
    .map(({ text, depth }) => '  '.repeat(depth) + text)
    .join('\n');

test('lays JSON out as JSON.stringify does', async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(indented(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    }),
  );
});

test('lays out the start of a value that was cut off', () => {
  expect(indented('{"n":1.0,"a":["cu')).toBe('{\n  "n": 1.0,\n  "a": [\n    "cu');
});

test('breaks a long line between characters', () => {
  const text = `a${'😀'.repeat(5000)}`;
  const pieces = textLines(text).map((line) => line.text);
  expect(pieces.length).toBeGreaterThan(1);
  expect(pieces.filter((piece) => /\p{Surrogate}/u.test(piece))).toEqual([]);
  expect(pieces.join('')).toBe(text);
});

test('shows characters that would vanish or reorder the text', () => {
  expect(visible('a\u202eb\0\r\n\u200b')).toBe('a\\u202eb\\u0000\\r\\n\\u200b');
});

import { expect, test } from 'vitest';
import { hasMembers, respace } from './respace.ts';

test('indents and compacts without changing a number or a long text', () => {
  const note = 'a b '.repeat(2000);
  const compact = `{"id":12345678901234567890,"in":[1.10],"note":"${note}"}`;
  const indented = `{\n  "id": 12345678901234567890,\n  "in": [\n    1.10\n  ],\n  "note": "${note}"\n}`;
  expect(hasMembers(compact)).toBe(true);
  expect(respace(compact)).toBe(indented);
  expect(respace(indented)).toBe(compact);
});

test.each(['', 'two words', '[1\n2]', '"text"', 'null'])('leaves %j alone', (text) => {
  expect(hasMembers(text)).toBe(false);
});

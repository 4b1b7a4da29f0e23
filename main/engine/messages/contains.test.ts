import { expect, test } from 'vitest';
import { viewOf } from '../../../tests/support/records.ts';
import { containsTest } from './contains.ts';

test.each([
  ['ord-1', 'placed ord-1', true],
  ['ORD-1', 'placed ord-1', false],
  ['a.c', 'abc', false],
  ['café', '{"at":"caf\\u00e9"}', true],
  ['u00e9', '{"at":"caf\\u00e9"}', false],
  ['a/b', '{"path":"a\\/b"}', true],
  ['"id":7', '{\n  "id" : 7\n}', true],
  ['"id": 7, "n": 1', '{"id":7,"n":1}', true],
  ['9007199254740993', '{"id":9007199254740993}', true],
  ['ord-1', '\0\0\0\0\x01ord-1', true],
  ['002A', '\0\0\0*', true],
  ['null', null, false],
])('%j in %j is %s', (text, value, found) => {
  expect(containsTest(text, false)(viewOf({ value }))).toBe(found);
});

test.each([
  ['Ana@Example.com', 'to ana@EXAMPLE.com', true],
  ['CAFÉ', '{"at":"caf\\u00e9"}', true],
  ['café', '{"at":"CAF\\u00c9"}', true],
  ['ΟΔΟΣ', 'οδοσήμανση', true],
  ['ord-1', '\0\0\0\0\x01ORD-1', true],
  ['ord-1', 'ORD-2', false],
])('%j in %j, in any case, is %s', (text, value, found) => {
  expect(containsTest(text, false, true)(viewOf({ value }))).toBe(found);
});

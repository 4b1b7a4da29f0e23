import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compactJson, jsonDepth, resolveEscapes } from './json-text.ts';

test('compacts any JSON to what JSON.stringify writes', async () => {
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom(1, '\t', '\r\n'), (value, indent) => {
      expect(compactJson(JSON.stringify(value, null, indent))).toBe(JSON.stringify(value));
    }),
  );
});

test('keeps numbers, repeated names and escapes as they were written', () => {
  expect(
    compactJson('\ufeff{ "a" : 9007199254740993 , "a" : [ 1.0, -0, 1E400 ], "b\\\\" : " \\" " }\n'),
  ).toBe('{"a":9007199254740993,"a":[1.0,-0,1E400],"b\\\\":" \\" "}');
});

test('measures depth without counting brackets in strings', () => {
  expect(jsonDepth('{"a":[["[[[["]],"b":{}}')).toBe(3);
  expect(jsonDepth('['.repeat(100_000))).toBe(100_000);
});

test('resolves escapes as JSON.parse does', () => {
  const json = '"caf\\u00e9 \\ud83d\\ude00 \\\\u0041 \\/ \\" \\n\\t"';
  expect(resolveEscapes(json)).toBe(`"${JSON.parse(json)}"`);
});

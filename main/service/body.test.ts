import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBody } from './body.ts';
import { toRefusal } from './errors.ts';

const parse = (text: string | Buffer, depth = 8) => parseBody(Buffer.from(text), depth);

function refusalOf(text: string | Buffer, depth?: number) {
  try {
    parse(text, depth);
  } catch (error) {
    const { status, body } = toRefusal(error);
    return { status, ...body };
  }
  return null;
}

test('any JSON within the limits arrives as JSON.parse gives it', async () => {
  const texts = fc.json({ maxDepth: 5 }).filter((text) => !text.includes('__proto__'));
  await fc.assert(
    fc.asyncProperty(texts, async (text) => void expect(parse(text, 64)).toEqual(JSON.parse(text))),
    { seed: 1, numRuns: 200 },
  );
});

test('a number that a double would round keeps its digits', () => {
  expect(parse('[9007199254740993, 1e999, 0.1, 7, {"a": -12345678901234567890.5}]')).toEqual([
    '9007199254740993',
    '1e999',
    0.1,
    7,
    { a: '-12345678901234567890.5' },
  ]);
});

test('a byte order mark and an empty body are no errors', () => {
  expect([parse('\uFEFF{}'), parse(' \n')]).toEqual([{}, undefined]);
});

test('the depth is held to its limit, however far it is exceeded', () => {
  const nested = (levels: number) => '['.repeat(levels) + ']'.repeat(levels);
  expect(refusalOf(nested(8))).toBeNull();
  expect(refusalOf(nested(9))).toMatchObject({ status: 413, code: 'too-deep' });
  expect(refusalOf(nested(200_000))).toMatchObject({ status: 413 });
});

test('a refusal names the place, and quotes nothing', () => {
  expect(refusalOf('{"a":[{"\\u005f_proto__":{}}]}')).toMatchObject({ status: 400, path: 'a.0.__proto__' });
  expect(refusalOf('{"password":"hunter2",}')?.message).toBe(
    'The body: It is not JSON in UTF-8 (line 1 column 23).',
  );
  expect(JSON.stringify(refusalOf('hunter2'))).not.toContain('hunter2');
  expect(refusalOf(Buffer.from([0x22, 0xff, 0x22]))?.status).toBe(400);
});

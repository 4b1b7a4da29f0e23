import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { csvRow } from './csv.ts';

const readBack = (...cells: Parameters<typeof csvRow>[0]) => parse(csvRow(cells))[0];

test.each(['=1+1', '+49 30 1', '-2+3', '@SUM(A1)', '\t=1', '\r=1', '  =1', '\ufeff=1', '＝1', '-1\n=2', '-'])(
  '%j cannot become a formula',
  (text) => expect(readBack(text)).toEqual([`'${text}`]),
);

test('numbers stay numbers, and exact', () => {
  expect(csvRow([-5, '-1.50', '-2e-7', -9007199254740993n])).toBe('-5,-1.50,-2e-7,-9007199254740993\r\n');
});

test('other text is read back as it was, and null differs from empty', () => {
  const cells = ['a,b', 'say "hi"', 'two\nlines', ' padded ', 'a;=1', 'é😀'];
  expect(readBack(...cells)).toEqual(cells);
  expect(csvRow([null, '', true])).toBe(',"",true\r\n');
});

import { expect, test } from 'vitest';
import { arranged } from './table-layout.ts';

const COLUMNS = [
  { id: 'tick', header: null, width: '28px' },
  { id: 'key', header: 'Key', width: '1fr' },
  { id: 'constructor', header: 'Value', width: '2fr' },
];

test('hidden columns are left out, and widths are those given', () => {
  expect(arranged(COLUMNS, { hidden: ['key'], widths: {} }).map(({ width }) => width)).toEqual([
    '28px',
    '2fr',
  ]);
  expect(arranged(COLUMNS, { hidden: [], widths: { key: 90 } })[1]?.width).toBe('90px');
});

test('a table whose only ticked column has gone shows the others', () => {
  expect(arranged(COLUMNS, { hidden: ['key', 'constructor'], widths: {} })).toEqual(COLUMNS);
});

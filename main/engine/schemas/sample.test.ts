import { expect, test } from 'vitest';
import type { Payload } from '../../../shared/contract/payload.ts';
import { driftOf } from './drift.ts';
import { sampleOf } from './sample.ts';

const payload = (format: Payload['format'], text: string, fields?: string) => ({
  payload: { format, text, fields, bytes: text.length, truncated: false },
});

function sample(values: unknown[], format: 'json' | 'csv' = 'json') {
  const records = values
    .map((each) => JSON.stringify(each))
    .map((json) => ({
      key: payload('absent', ''),
      value: format === 'json' ? payload(format, json) : payload(format, '', json),
      headers: [],
    }));
  return sampleOf(records, '2026-01-01T00:00:00.000Z');
}

const times = <Value>(count: number, make: (index: number) => Value) =>
  Array.from({ length: count }, (_, index) => make(index));
const lines = (values: unknown[], format?: 'csv') =>
  sample(values, format).inferred.fields.map(({ path, type, nullRate }) => `${path} ${type} ${nullRate}`);

function drift(earlier: unknown[], later = earlier) {
  const baseline = { ...sample(earlier).inferred, drift: [] };
  return driftOf(sample(later).inferred, baseline).map(
    ({ path, change, against }) => `${path} ${change} ${against}`,
  );
}

test('types, and null rates among the records that have the parent', () => {
  expect(
    lines([
      { id: 1, buyer: { email: 'a' }, items: [{ sku: 'x' }, { sku: null }], 'a.b': [] },
      { id: 2, buyer: { email: null }, items: [] },
      { id: 3, buyer: null, items: [], line2: true },
      { id: 4, items: [], 'a.b': [1], __proto__: null },
    ]),
  ).toEqual([
    'value.id number 0',
    'value.buyer object 0.5',
    'value.buyer.email string 0.5',
    'value.items array<object> 0',
    'value.items[].sku string 0.5',
    'value.a%2Eb array<number> 0.5',
    'value.line2 boolean 0.75',
  ]);
});

test('in CSV and XML the look of the text decides, and an empty cell is null', () => {
  const rows = [
    { zip: '10115', price: '1.50', paid: 'true' },
    { zip: '01067', price: '', paid: 'false' },
  ];
  expect(lines(rows, 'csv')).toEqual([
    'value.zip string 0',
    'value.price number 0.5',
    'value.paid boolean 0',
  ]);
});

test.each([
  ['emails', (index: number) => `secret${index % 2}@example.com`],
  ['ids', (index: number) => `secret-${index % 2}`],
  ['UUIDs', (index: number) => `ec5ecb1e-7c1a-4b0e-9d3f-secret0000${index % 2}`],
  ['names that never repeat', (index: number) => `secret${'abcdef'[index]}`],
])('%s used as keys are not kept, nor is any value', (_, keyOf) => {
  const found = sample(times(6, (index) => ({ byUser: { [keyOf(index)]: { role: 'secret' } } })));
  expect(found.inferred.fields.map(({ path, type }) => `${path} ${type}`)).toEqual([
    'value.byUser map<object>',
    'value.byUser[].role string',
  ]);
  expect(JSON.stringify(found)).not.toContain('secret');
});

test('a key that is data is dropped from among real fields', () => {
  expect(lines([{ '@type': 'a', iso8601: 'b', 'ana@example.com': 1 }])).toEqual([
    'value.%40type string 0',
    'value.iso8601 string 0',
  ]);
});

test('drift against the earlier sample names only the outermost field', () => {
  const earlier = times(20, (index) => ({
    id: 1,
    fax: { area: 1 },
    gift: null,
    tags: [],
    ...(index === 9 && { rare: 1 }),
  }));
  const later = times(20, () => ({ id: '1', phone: { area: 1 }, gift: 'yes', tags: ['a'] }));
  expect(drift(earlier, later)).toEqual([
    'value.id type baseline',
    'value.phone appeared baseline',
    'value.fax vanished baseline',
  ]);
  expect(drift(earlier, [])).toEqual([]);
});

test('drift within a sample is a lasting change or a second type, not an optional field', () => {
  const values = times(40, (index) => ({
    total: index === 7 ? '9.90' : 9.9,
    ...(index < 25 ? { old: 1 } : { fresh: 1 }),
    ...(index % 13 === 12 && { coupon: 'a' }),
  }));
  expect(drift(values)).toEqual([
    'value.total type within',
    'value.old vanished within',
    'value.fresh appeared within',
  ]);
  expect(driftOf(sample(values).inferred, sample(values).inferred)).toEqual([]);
});

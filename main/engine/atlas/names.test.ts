import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readMarks, withMarks } from './marks.ts';
import { classificationOf, fieldPlacer, parseSchemaStem, tagFrom, termFrom, termNameOf } from './names.ts';
import { foreignDatasetId } from './read-processes.ts';

const RUNS = { seed: 8, numRuns: 500 };
const tricky = fc.constantFrom('hw.', '_2D', '_', '%', '40', '2E', '25', '.', '@', '-', ' ', 'a', '1', ',');
const names = fc.string({
  unit: fc.oneof(tricky, fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 })),
  minLength: 1,
});

test('every tag has a legal classification, and comes back from it', async () => {
  expect(['PII', 'gdpr-art9', '2fa', 'hw.x'].map((tag) => classificationOf(tag))).toEqual([
    'PII',
    'hw.gdpr_2Dart9',
    'hw.2fa',
    'hw.hw.x',
  ]);
  expect(tagFrom('hw.not_ours')).toBe('hw.not_ours');
  await fc.assert(
    fc.property(names, fc.boolean(), (tag, taken) => {
      expect(classificationOf(tag, taken)).toMatch(/^[a-zA-Z][a-zA-Z0-9_ .]*$/);
      expect(tagFrom(classificationOf(tag, taken))).toBe(tag);
    }),
    RUNS,
  );
});

test('every term has a legal name, and comes back from it', async () => {
  expect(termNameOf('100% of E.U.')).toBe('100% of E%2EU%2E');
  await fc.assert(
    fc.property(names, (term) => {
      expect(termNameOf(term)).not.toMatch(/[@.<>]/);
      expect(termFrom(termNameOf(term))).toBe(term);
    }),
    RUNS,
  );
});

test("many marks fit Atlas's limits, and leave other attributes alone", () => {
  const marks = new Set(Array.from({ length: 200 }, (_, at) => `tag:classification ${at}`));
  const others = { steward: 'ana', headwater_bbbbbbbb: 'created' };
  const attributes = withMarks(others, 'aaaaaaaa', marks);
  expect(Math.max(...Object.values(attributes).map((value) => String(value).length))).toBeLessThanOrEqual(
    500,
  );
  expect(readMarks(attributes, 'aaaaaaaa')).toEqual(marks);
  expect(withMarks(attributes, 'aaaaaaaa', new Set())).toEqual(others);
});

test.each([
  ['customer.Email', 'value.customer.email'],
  ['items.Item.sku', 'value.items[].sku'],
  ['customer.total', 'value.total'],
  ['a.b.id', null],
  ['no.such', null],
  ['dropped', 'value.dropped'],
])("the importer's field %s is %s", (label, path) => {
  const place = fieldPlacer([
    'value.customer.email',
    'value.email',
    'value.items[].sku',
    'value.total',
    'value.a.id',
    'value.b.id',
    'key.total',
  ]);
  expect(place('value', label)).toBe(path);
});

test('a schema or a field names its topic', () => {
  expect(parseSchemaStem('id@my-key-value@v12')).toEqual({ topic: 'my-key', side: 'value' });
  expect(parseSchemaStem('orders-key/com.shop.id@v1')).toEqual({ topic: 'orders', side: 'key' });
  expect(parseSchemaStem('com.shop.Order')).toBeNull();
});

test("another system's dataset has an id without its address", () => {
  expect(foreignDatasetId('hive_table', 'sales.orders@prod')).toBe('hive://prod/sales.orders');
  expect(foreignDatasetId('hdfs_path', 'hdfs://nn.invalid:8020/data/orders@prod')).toBe(
    'hdfs://prod/data/orders',
  );
  expect(foreignDatasetId('rdbms_table', 'jdbc:mysql://ana:pw@db.invalid/shop?password=pw')).toMatch(
    /^rdbms:\/\/server-\w{8}\/shop$/,
  );
  expect(foreignDatasetId('app_store', 'x@y')).toBe('dataset://y/x');
});

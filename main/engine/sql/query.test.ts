import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { attempt } from '../../../shared/problem.ts';
import { viewOf } from '../../../tests/support/records.ts';
import type { RecordView } from '../messages/view.ts';
import { planQuery } from './plan-query.ts';
import { openSelector } from './selection.ts';
import { cellsOf } from './values.ts';
import { Workbench } from './workbench.ts';

const BATCH = 97;

/** Runs a plan as the engine does, without its threads. */
async function answer(query: string, views: RecordView[], stop?: Int32Array): Promise<string[][]> {
  const { scans, computation, skip } = await planQuery(query);
  const workbench = computation && (await Workbench.open(computation, stop));
  const all: string[][] = [];
  for (const [index, { selection, enough }] of scans.entries()) {
    const selector = await openSelector(selection);
    for (let at = 0; at < views.length; at += BATCH) {
      const rows = selector.project(selector.select(views.slice(at, at + BATCH)));
      if (!workbench) all.push(...rows.map(cellsOf));
      else if (workbench.add(index, rows)) break;
    }
    if (!workbench) return all.slice(skip, enough);
  }
  try {
    for (let rows; workbench && (rows = workbench.next()).length > 0;) all.push(...rows);
  } finally {
    workbench?.close();
  }
  return all;
}

const orders = Array.from({ length: 1200 }, (_, n) => ({
  id: n,
  status: ['paid', 'open', 'lost', undefined, 'paid'][n % 5],
  total: n % 11 === 0 ? undefined : ((n * 37) % 400) + 0.25,
  customer: `c-${(n * 7) % 23}`,
}));
const views = orders.map((order, n) => viewOf({ offset: BigInt(n), value: JSON.stringify(order) }));

describe('gives what SQLite gives for a plain table', () => {
  const judge = new Database(':memory:');
  judge.exec('CREATE TABLE orders (id, status, total, customer)');
  judge
    .prepare(
      "INSERT INTO orders SELECT value->>'id', value->>'status', value->>'total', value->>'customer' FROM json_each(?)",
    )
    .run(JSON.stringify(orders));

  test.each([
    'SELECT count(*) FROM orders',
    "SELECT count(*), sum(value.total), avg(value.total), max(value.id) FROM orders WHERE value.status = 'none'",
    'SELECT value.status, count(*) AS n, count(value.total), avg(value.total) FROM "orders" GROUP BY 1 ORDER BY n DESC, 1;',
    'SELECT value.id % 3 AS r, sum(value.id), min(value.total) FROM orders GROUP BY r HAVING sum(value.id) > 239500 ORDER BY 1',
    "SELECT count(DISTINCT value.customer), count(*) FILTER (WHERE value.status = 'paid'), total(value.id) FROM orders",
    'SELECT value.status, count(DISTINCT value.total), sum(DISTINCT value.id % 9) FROM orders GROUP BY 1 ORDER BY 1',
    'SELECT value.customer, value.total, max(value.id) FROM orders GROUP BY 1 ORDER BY max(value.id)',
    'SELECT value.status, median(value.total) FROM orders GROUP BY 1 ORDER BY 1 NULLS LAST',
    'SELECT DISTINCT value.status FROM orders ORDER BY 1',
    'SELECT count(*) FROM (SELECT DISTINCT value.customer FROM orders LIMIT 5)',
    'SELECT o.value.id, o.value.total t FROM orders o ORDER BY t DESC, 1 LIMIT 7 OFFSET 3',
    'SELECT value.id, 5 FROM orders WHERE value.total > 390 LIMIT 4 OFFSET 2',
    'SELECT value.id FROM orders LIMIT 0',
    'SELECT 7, count(*) FROM orders GROUP BY 1 ORDER BY 1',
    'SELECT count(*) FROM orders WHERE value.total > (SELECT avg(value.total) FROM orders)',
    "SELECT count(*) FROM orders WHERE value.id + 1 IN (SELECT value.id FROM orders WHERE value.status = 'lost')",
    'SELECT count(*) FROM orders a WHERE a.value.id < 50 AND NOT EXISTS (SELECT 1 FROM orders b WHERE b.value.id = a.value.id * 30)',
    "SELECT a.value.status, count(*), count(b.value.id) FROM orders a LEFT JOIN orders b ON b.value.id = a.value.id + 1 AND b.value.status = 'open' AND a.value.id > 99 GROUP BY 1 ORDER BY 1",
    'SELECT count(*) FROM orders a LEFT JOIN orders b ON b.value.id = a.value.id + 1 WHERE b.value.status IS NULL',
    'WITH big AS (SELECT * FROM orders WHERE value.total > 300) SELECT value.status, count(*) FROM big GROUP BY 1 ORDER BY 1',
    'WITH n(who, k) AS (SELECT value.customer, count(*) FROM orders GROUP BY 1) SELECT count(*) FROM n a, n b WHERE a.k < b.k',
    "SELECT value.status AS s FROM orders UNION SELECT 'paid' UNION SELECT 'new' ORDER BY s DESC LIMIT 4",
    'SELECT * FROM (SELECT value.id AS i, row_number() OVER (PARTITION BY value.customer ORDER BY value.id DESC) AS r FROM orders) WHERE r = 1 ORDER BY i',
  ])('%s', async (query) => {
    const rows = (await answer(query, views)).map((row) => row.map((cell) => JSON.parse(cell) as unknown));
    expect(rows).toEqual(judge.prepare(query.replaceAll('value.', '')).raw().all());
  });
});

test('values come out as they were written, and group by what they are', async () => {
  const values = [
    '9007199254740993',
    '18446744073709551615',
    '18446744073709551614',
    '0.10000000000000000001',
    'true',
    '1',
    '"1"',
    '{"a":[1.50]}',
    '1.0',
  ];
  const records = values.map((value) => viewOf({ value: `{"v": ${value}}` }));
  expect((await answer('SELECT value.v FROM t', records)).flat()).toEqual(values);
  const groups = await answer('SELECT value.v, count(*) FROM t GROUP BY 1', records);
  expect(Object.fromEntries(groups)).toEqual(
    Object.fromEntries(values.slice(0, -1).map((value) => [value, value === '1' ? '2' : '1'])),
  );
  for (const from of ['t', '(SELECT value FROM t)'])
    expect(await answer(`SELECT count(DISTINCT value.v) FROM ${from}`, records)).toEqual([['8']]);
});

test('unsigned 64-bit numbers sort by every digit', async () => {
  const sorted = [
    '7',
    '9223372036854775807',
    '9223372036854775808',
    '9223372036854775809',
    '18446744073709551614',
    '18446744073709551615',
  ];
  const records = sorted.toReversed().map((value) => viewOf({ value: `{"v": ${value}}` }));
  for (const rest of ['ORDER BY 1', 'ORDER BY 1 LIMIT 6', 'GROUP BY 1 ORDER BY 1'])
    expect((await answer(`SELECT value.v FROM t ${rest}`, records)).flat()).toEqual(sorted);
  expect(await answer('SELECT value.v FROM t ORDER BY 1 DESC LIMIT 1', records.toReversed())).toEqual([
    [sorted.at(-1)],
  ]);
});

describe('what Avro and Protobuf decode to', () => {
  const records = [
    '{"at":"2026-03-01T09:30:02.000Z","stock":{"a":{"n":1},"b":{"n":2}},"sum":123456789012345678.90}',
    '{"at":"2026-03-01T09:30:02Z","stock":{},"sum":123456789012345678.91}',
    '{"at":"2026-03-01T09:30:02.000200Z","stock":[{"n":2}],"sum":123456789012345678.9000}',
    '{"at":"2026-03-01T10:00:00+01:00"}',
    '{"at":"never"}',
  ].map((value, n) => viewOf({ offset: BigInt(n), value }));

  test.each([
    ["value.at >= '2026-03-01T09:30:02Z'", '0,1,2,4'],
    ["value.at > '2026-03-01T09:30:02.0001Z'", '2,4'],
    ["'2026-03-01 09:30' > value.at", '3'],
    ["value.at BETWEEN '2026-03-01' AND '2026-03-01T10:30:02+01:00'", '0,1,3'],
    ["value.at = '2026-03-01T09:30:02Z'", '1'],
    ['value.stock[].n = 2', '0,2'],
    ['value.sum = 123456789012345678.9', '0,2'],
    ['value.sum IN (123456789012345678.910)', '1'],
  ])('%s', async (where, offsets) =>
    expect((await answer(`SELECT offset FROM t WHERE ${where}`, records)).join()).toBe(offsets),
  );

  test('[] lists the values of a map', async () =>
    expect((await answer('SELECT value.stock[].n FROM t LIMIT 2', records)).flat()).toEqual(['[1,2]', '[]']));
});

test('text that is no number is not counted as zero', async () => {
  const records = ['10', '"20"', '"••••••"', '{}'].map((value) => viewOf({ value: `{"v": ${value}}` }));
  expect(await answer('SELECT avg(value.v), sum(value.v) FROM t', records)).toEqual([['15', '30']]);
  expect(await answer('SELECT median(value.v) FROM t', records)).toEqual([['15']]);
});

test('many groups are merged as they arrive', async () => {
  const many = Array.from({ length: 120_000 }, (_, n) => viewOf({ offset: BigInt(n) }));
  const query = 'SELECT count(*), sum(n), min(n) FROM (SELECT count(*) AS n FROM t GROUP BY offset % 30000)';
  expect(await answer(query, many)).toEqual([['30000', '120000', '4']]);
});

test('columns are named as typed, and topics need no quotes', async () => {
  const { heading } = await planQuery(
    "SELECT o.partition, offset, value.order.group, COUNT( * ), offset /* twice */ FROM shop.orders-v2 o WHERE partition = 1 AND key = 'k'",
  );
  expect(heading).toEqual({
    columns: ['o.partition', 'offset', 'value.order.group', 'COUNT( * )', 'offset:2'],
    aggregates: [3],
    record: { topic: 'shop.orders-v2', partition: 0, offset: 1 },
    scans: [{ topic: 'shop.orders-v2', pushedDown: ['in partition 1', 'containing “k”'] }],
  });
});

test.each([
  ["ATTACH 'x.db' AS x", 'ATTACH'],
  ["VACUUM INTO 'x.db'", 'VACUUM'],
  ['PRAGMA temp_store = FILE', 'PRAGMA'],
  ['WITH x AS (SELECT 1) DELETE FROM orders', 'DELETE'],
  ['SELECT 1; SELECT 2', 'SELECT'],
  ["SELECT * FROM pragma_table_info('x')", 'pragma_table_info'],
  ['WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT * FROM c', 'RECURSIVE'],
  ['WITH c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT * FROM c', 'c'],
  ['SELECT * FORM orders', 'FORM'],
  ['SELECT key FORM orders', 'FORM'],
  ["SELECT key\nFROM orders WERE key = 'é'", 'WERE'],
  ['SELECT key, FROM orders', 'FROM'],
  ['SELECT key FROM orders GROUP BY 2', '2'],
  ['SELECT key FROM a JOIN b ON a.key = b.key', 'key'],
  ['SELECT sum(count(*)) FROM orders', 'count'],
])('refuses %s', async (query, place) => {
  const reply = await attempt(() => planQuery(query));
  const at = reply.ok ? undefined : reply.problem.place;
  expect(at && query.slice(at.start, at.end)).toBe(place);
});

describe('XML and CSV, which have no numbers and no lists of one', () => {
  const xml = [
    '<o><total>12.50</total><item><sku>A</sku></item></o>',
    '<o><total>9.50</total><item><sku>B</sku></item><item><sku>A</sku></item></o>',
    '<o><total>100</total></o>',
  ].map((value) => viewOf({ value }));

  test.each([
    ['SELECT min(value.o.total), max(value.o.total) FROM t', [['9.5', '100']]],
    ['SELECT value.o.total FROM t ORDER BY 1 DESC LIMIT 2', [['"100"'], ['"12.50"']]],
    ['SELECT DISTINCT value.o.total FROM t ORDER BY 1', [['"9.50"'], ['"12.50"'], ['"100"']]],
    ["SELECT count(*) FROM t WHERE value.o.item[].sku = 'A'", [['2']]],
    [
      'SELECT value.o.item[0].sku, value.o.item[1].sku, value.o.item[].sku FROM t',
      [
        ['"A"', 'null', '["A"]'],
        ['"B"', '"A"', '["B","A"]'],
        ['null', 'null', 'null'],
      ],
    ],
  ])('%s', async (query, rows) => expect(await answer(query, xml)).toEqual(rows));

  test('a long id keeps its digits, and strings and objects in JSON stay what they are', async () => {
    const csv = ['a,b,89490200001234567891', 'a,b,89490200001234567892'].map((value) => viewOf({ value }));
    expect(await answer('SELECT max(value.c3) FROM t', csv)).toEqual([['"89490200001234567892"']]);
    const json = ['{"n":"9","o":{"a":1}}', '{"n":"10"}'].map((value) => viewOf({ value }));
    expect(await answer('SELECT max(value.n), count(value.o[0].a) FROM t', json)).toEqual([['"9"', '0']]);
  });
});

describe('an endless cross join', () => {
  const FOUR = 'FROM t a, t b, t c, t d';

  test('ends when it is told to stop', async () => {
    const stop = new Int32Array([1]);
    await expect(answer(`SELECT count(*) ${FOUR}`, views, stop)).rejects.toThrow('stopped');
  });

  test('cannot sort its way out of memory', async () => {
    const wide = views.map(() => viewOf({ value: 'x'.repeat(10_000) }));
    await expect(answer(`SELECT a.value ${FOUR} ORDER BY random()`, wide)).rejects.toThrow('more memory');
  });
});

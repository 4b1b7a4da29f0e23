import { describe, expect, test } from 'vitest';
import { attempt } from '../../../shared/problem.ts';
import { sqlEquals, sqlPath } from '../../../shared/payloads/sql-paths.ts';
import { viewOf } from '../../../tests/support/records.ts';
import { openSelector, planWhere } from './selection.ts';

const header = (key: string, value: string | null) => ({
  key: Buffer.from(key),
  value: value === null ? null : Buffer.from(value),
});

const RECORDS = {
  paid: viewOf({
    key: '42',
    partition: 3,
    offset: 9007199254740993n,
    timestampMs: BigInt(Date.parse('2026-03-01T09:30:00Z')),
    headers: [header('trace-id', 'old'), header('trace-id', 'new'), header('try', '10'), header('a.b', 'c')],
    value: `{"status":"paid","total":10.0,"id":9007199254740993,"wide":18446744073709551615,"gift":true,
      "order":{"group":"g", "id": 1},"odd \\"name":"it's","items":[{"sku":"a","qty":1},{"sku":"b","qty":5}]}`,
  }),
  open: viewOf({
    key: '{"id":7}',
    timestampMs: BigInt(Date.parse('2026-03-01T09:30:00.001Z')),
    headers: [header('try', '2')],
    value: `{"status":"x","st\\u0061tus":"open","total":10,"id":9007199254740992,"wide":18446744073709551614,
      "gift":false,"note":null,"price":"12.5","items":[{"sku":"b","qty":1}]}`,
  }),
  text: viewOf({ value: 'not { json', timestampMs: -1n }),
  binary: viewOf({ value: Buffer.from([0xff, 0xfe]) }),
  tombstone: viewOf({ key: 'gone' }),
};

async function matching(where: string): Promise<string> {
  const kept = (await openSelector(await planWhere(where))).select(Object.values(RECORDS));
  return Object.entries(RECORDS)
    .flatMap(([name, view]) => (kept.includes(view) ? [name] : []))
    .join(' ');
}

describe('a condition', () => {
  test.each([
    ["value.status = 'paid' AND partition = 3", 'paid'],
    ["value.status = 'open'", 'open'],
    ["value.status <> 'paid'", 'open'],
    ["NOT value.status IN ('paid')", 'open'],
    ["value.order.group = 'g' -- a comment", 'paid'],
    [`value."odd ""name" = 'it''s';`, 'paid'],
    ['value.id = 9007199254740993', 'paid'],
    ['value.id < 9007199254740993', 'open'],
    ['value.wide = 18446744073709551615', 'paid'],
    ['value.wide IN (1, 18446744073709551614)', 'open'],
    ['value.wide > 18446744073709551614', 'paid'],
    ['18446744073709551615 > value.wide', 'open'],
    ['value.wide BETWEEN 1 AND 18446744073709551614', 'open'],
    ['value.wide < 18446744073709552000', 'paid open'],
    ['value.total / 4 = 2.5', 'paid'],
    ['value.total = 10', 'paid open'],
    ['value.gift', 'paid'],
    ['value.gift = FALSE', 'open'],
    ['value.price > 100', ''],
    ['value.price BETWEEN 12 AND 13', 'open'],
    ['value.status > 1', ''],
    ['value IS NULL', 'tombstone'],
    ["value LIKE '%JSON'", 'text'],
    ["value = 'fffe' AND value_format = 'hex' AND value_size = 2", 'binary'],
    ["json_extract(value, '$.status') = 'paid'", 'paid'],
    ["value ->> 'status' = 'paid'", 'paid'],
    ['json_array_length(value.items) = 2', 'paid'],
    ['value.constructor IS NOT NULL OR value.items.length > 0', ''],
    ["value.items[0].sku = 'b'", 'open'],
    ["value.items[-1].sku = 'b'", 'paid open'],
    ["value.items[].sku = 'a'", 'paid'],
    ["NOT value.items[*].sku = 'a'", 'open'],
    ["any(value.items[].sku = 'b' AND value.items[].qty = 1)", 'open'],
    ["key = '42'", 'paid'],
    ['key = 42', 'paid'],
    ['key.id = 7', 'open'],
    [`headers."trace-id" = 'new'`, 'paid'],
    [`headers."trace-id" = 'old'`, ''],
    ["any(headers[].key = 'trace-id' AND headers[].value = 'old')", 'paid'],
    ["headers.a.b = 'c'", 'paid'],
    ['headers.try > 3', 'paid'],
    ["offset = '9007199254740993'", 'paid'],
    ['offset = 9007199254740992', ''],
    ["timestamp = '2026-03-01T10:30:00+01:00'", 'paid'],
    ["timestamp > '2026-03-01 09:30'", 'open'],
    ["timestamp >= '2026-03-01T09:30:00.000001Z'", 'open'],
    ["timestamp BETWEEN '2026-03-01' AND '2026-03-02'", 'paid open'],
    ["timestamp > datetime('2026-03-01 10:30', '-1 hour')", 'open'],
    ["time_bucket('1w', timestamp) = '2026-02-23'", 'paid open'],
    ['timestamp IS NULL AND timestamp_ms IS NULL', 'text'],
    ["value.status REGEXP '^p.*d$'", 'paid'],
    ["regexp_extract(value.status, 'o(.)') = 'p'", 'open'],
  ])('%s', async (where, names) => expect(await matching(where)).toBe(names));

  test.each([
    ["status = 'paid'", 'status', 'value.status'],
    ['value.status = "paid"', '"paid"', "'paid'"],
    ['partiton = 1', 'partiton', 'partition?'],
    ["headers.x-key = 'a'", 'x-key', 'headers."x-key"'],
    ["value.a = = 'x'", '=', 'a value'],
    ["value.a = 'x", "'x", "End it with '"],
    ["timestamp > '2026-02-30'", "'2026-02-30'", 'ago('],
    ["key REGEXP '(?=a)'", "'(?=a)'", 'RE2'],
    ['count(*) > 1', 'count', 'HAVING'],
    ['lenght(key) > 1', 'lenght', 'length()'],
    ["load_extension('x')", 'load_extension', 'lists the functions'],
    ['length(zeroblob(1000000000))', 'zeroblob', 'lists the functions'],
    ["printf('%.999999999c', 'x')", "'%.999999999c'", '%.2f'],
    ['1 IN (SELECT 1)', '1 IN (SELECT 1)', 'whole query'],
    ['1; DROP TABLE t', 'DROP', 'semicolon'],
    ['1) OR (1', ')', 'AND or OR'],
    [`${'('.repeat(5000)}1`, '(', 'more simply'],
  ])('mistake %#: at %s', async (where, place, cure) => {
    const reply = await attempt(() => planWhere(where));
    if (reply.ok) throw new Error('It was accepted.');
    expect(where.slice(reply.problem.place?.start, reply.problem.place?.end)).toBe(place);
    expect(reply.problem.remedy).toContain(cure);
  });

  test('ends where a backtracking pattern would not', async () => {
    const selector = await openSelector(await planWhere("value REGEXP '^(a+)+$'"));
    expect(selector.select([viewOf({ value: `${'a'.repeat(5000)}!` })])).toEqual([]);
  });

  test('cannot make a huge value', async () => {
    await expect(matching(`length(${'hex('.repeat(40)}key${')'.repeat(40)})`)).rejects.toThrow('32 MB');
  });

  test('keeps the order of a large batch', async () => {
    const views = Array.from({ length: 1000 }, (_, n) => viewOf({ offset: BigInt(n), value: `{"n":${n}}` }));
    const kept = (await openSelector(await planWhere('value.n % 7 = 0'))).select(views);
    expect(kept.map(({ raw }) => raw.offset)).toEqual(Array.from({ length: 143 }, (_, n) => BigInt(n * 7)));
  });
});

test('a clicked value finds its own record and no other', async () => {
  const values = String.raw`"it's" "a\nb\\\u0000" "a\nb\\" "" "42" 42 null true false 0.1 -1e-7 1e400 1e401
    0.30000000000000004 0.3 0.2000000000000000000001 9223372036854775807 9223372036854775806 9223372036854775808
    9223372036854775809 -9223372036854775808 {"a":[1.0,"'"]} []`.split(/\s+/);
  for (const name of ['select', 'a.b', 'x"y', "'; --", '1', 'é']) {
    const views = values.map((value) => viewOf({ value: `{${JSON.stringify(name)}: [${value}]}` }));
    for (const [at, value] of values.entries()) {
      const where = sqlEquals(sqlPath('value', [name, 0]), value);
      const kept = (await openSelector(await planWhere(where))).select(views);
      expect(
        kept.map((view) => views.indexOf(view)),
        where,
      ).toEqual([at]);
    }
  }
});

import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import {
  createTopic,
  deleteTopic,
  kcat,
  produce,
  testBroker,
  unique,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { jsonLines, openCli } from '../../../tests/support/cli.ts';

const RECORDS = 30_000;
const topic = unique('shop.sql');
let cli: ReturnType<typeof openCli>;
/** The topic as kcat reads it. */
let judged: { partition: number; offset: number; value: { n: number; status?: string; cents: number } }[];

beforeAll(async () => {
  cli = openCli(mkdtempSync(join(tmpdir(), 'headwater-test-')));
  await cli.json('cluster', 'add', 'test', '--bootstrap', testBroker().plaintext);
  await createTopic(topic, { partitions: 3 });
  const lines = Array.from({ length: RECORDS }, (_, n) => {
    const status = ['"status":"paid",', '"status":"p\\u0061id",', '"status":"=open",', ''][n % 4];
    return `k${n % 50}\t{"n":${n},${status}"cents":${(n * 7919) % 10_007}}`;
  });
  await kcat(['-P', '-t', topic, '-K', '\t', '-z', 'lz4'], { stdin: lines.join('\n') });
  const { stdout } = await kcat([
    '-C',
    '-t',
    topic,
    '-e',
    '-q',
    '-f',
    '{"partition":%p,"offset":%o,"value":%s},',
  ]);
  judged = JSON.parse(`[${stdout.slice(0, -1)}]`);
  expect(judged).toHaveLength(RECORDS);
  return () => rmSync(cli.dataDir, { recursive: true });
});

test('groups, sorts and filters as kcat would', async () => {
  const [groups, top, found] = await Promise.all([
    cli.json(
      'sql',
      `SELECT value.status, count(*) AS n, sum(value.cents) FROM "${topic}" GROUP BY 1 ORDER BY n DESC, 1`,
    ),
    cli.json(
      'sql',
      `SELECT partition, offset, value FROM ${topic} ORDER BY value.cents DESC, value.n LIMIT 5`,
    ),
    cli.json(
      'sql',
      `SELECT count(*) n FROM ${topic} WHERE value.status = 'paid' AND partition = 1 AND offset >= 100`,
    ),
  ]);
  expect(groups).toEqual(
    ['paid', undefined, '=open'].map((status) => {
      const own = judged.filter(({ value }) => value.status === status);
      const cents = own.reduce((sum, { value }) => sum + value.cents, 0);
      return { 'value.status': status ?? null, n: own.length, 'sum(value.cents)': cents };
    }),
  );
  expect(top).toEqual(
    judged.toSorted((a, b) => b.value.cents - a.value.cents || a.value.n - b.value.n).slice(0, 5),
  );
  const expected = judged.filter(
    (each) => each.value.status === 'paid' && each.partition === 1 && each.offset >= 100,
  );
  expect(found).toEqual([{ n: expected.length }]);
});

test('prints values exactly, and as text only', async () => {
  const odd = await createTopic(unique('odd'));
  await produce(odd, [
    { value: '{"id": 18446744073709551615, "ok": true, "note": "=1+1\\u001b", "o": {"p": 1.10}}' },
    { value: null },
    { value: 'not JSON' },
  ]);
  const query = `SELECT value.id, value.ok, value.note, value.o FROM ${odd} LIMIT 2`;
  const [json, csv, table] = await Promise.all(
    ['json', 'csv', 'table'].map((format) => cli.run('sql', query, '--format', format)),
  );
  expect(json?.stdout).toBe(
    '{"value.id":18446744073709551615,"value.ok":true,"value.note":"=1+1\\u001b","value.o":{"p":1.10}}\n' +
      '{"value.id":null,"value.ok":null,"value.note":null,"value.o":null}\n',
  );
  expect(csv?.stdout.split('\r\n').slice(1)).toEqual([
    `18446744073709551615,true,"'=1+1\x1b","{""p"":1.10}"`,
    ',,,',
    '',
  ]);
  expect(table?.stdout).toMatch(
    /^ +value\.id {2}value\.ok.*\n18446744073709551615 {2}true +=1\+1\\u001b.*\n +NULL/,
  );
});

test('points at a mistake, and fails on a topic that is not there', async () => {
  const [mistake, missing] = await Promise.all([
    cli.run('sql', 'SELECT key\nFROM orders WERE offset = 1'),
    cli.run('sql', `SELECT count(*) FROM ${unique('missing')}`),
  ]);
  expect(mistake.code).toBe(2);
  expect(mistake.stderr).toContain(
    '(line 2, column 13).\n  FROM orders WERE offset = 1\n              ^^^^\n',
  );
  expect(missing).toMatchObject({ code: 1, stdout: '' });
});

test('Ctrl+C stops a join that would run for years', async () => {
  const from = `FROM ${topic} a, ${topic} b, ${topic} c`;
  // Enough rows for a first piece, so that output proves that SQLite is at work.
  const child = cli.start(
    '--json',
    'sql',
    `SELECT key FROM ${topic} WHERE offset < 1000 UNION ALL SELECT count(*) ${from}`,
  );
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);
});

test('says so, and fails, when records are deleted under it', async () => {
  // More than is fetched ahead of a reader that waits.
  const large = await createTopic(unique('large'));
  await kcat(['-P', '-t', large], { stdin: `${'x'.repeat(900_000)}\n`.repeat(60) });
  const child = cli.start('--json', 'sql', `SELECT value FROM ${large}`);
  await once(child.stdout, 'readable');
  await withAdmin(async (admin) => {
    await admin.fetchTopicOffsets(large);
    await admin.deleteTopicRecords({ topic: large, partitions: [{ partition: 0, offset: '59' }] });
  });
  const [, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  await deleteTopic(large);
  expect(jsonLines(stderr)).toMatchObject([{ code: 'records-removed' }, { code: 'incomplete' }]);
  expect(code).toBe(1);
});

test('saves a query, and replaces it only when told to', async () => {
  await cli.json('sql', `SELECT count(*) AS n FROM ${topic}`, '--save', 'all');
  expect((await cli.run('sql', 'SELECT 1', '--save', 'all')).code).toBe(1);
  await cli.json('queries', 'rename', 'all', 'total');
  expect(await cli.json('sql', '--saved', 'total')).toEqual([{ n: RECORDS }]);
  expect(await cli.json('queries')).toMatchObject([{ name: 'total' }]);
});

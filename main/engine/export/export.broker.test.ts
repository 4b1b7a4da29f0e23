import { parse } from 'csv-parse/sync';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ExportUpdate, type ExportFormat, type ExportSourceInput } from '../../../shared/contract/export.ts';
import { createTopic, produce, unique } from '../../../tests/support/broker.ts';
import { jsonLines } from '../../../tests/support/cli.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';

const ORDER = '{"n":-9007199254740993,"note":"=cmd()","items":[{"sku":"a"},{"sku":"b"}]}';
const topic = unique('export');
const everything = {
  kind: 'messages',
  query: { topic, start: { kind: 'earliest' }, previewBytes: 8 },
} as const;

beforeAll(async () => {
  await createTopic(topic);
  await produce(topic, [
    { key: '@k', value: ORDER, headers: { 'a.b': '+1' } },
    ...Array.from({ length: 3000 }, (_, at) => `{"n":${at}}`),
  ]);
});

async function open() {
  const laptop = await connectedLaptop();
  const dir = scratchDir();
  const path = join(dir, 'out');
  async function run(source: ExportSourceInput, format: ExportFormat, { stop = false } = {}) {
    const stopping = new AbortController();
    const file = laptop.engine.issueTicket({ access: 'write', path });
    let last: ExportUpdate | undefined;
    for await (const update of laptop.engine.stream(
      'export.run',
      { source, format, file },
      stopping.signal,
    )) {
      last = ExportUpdate.parse(update);
      if (stop && last.records > 0) stopping.abort();
    }
    return { ...last, text: readFileSync(path, 'utf8') };
  }
  return { laptop, dir, path, run };
}

test('a file holds every match whole, and only its owner may read it', async () => {
  const { laptop, path, run } = await open();
  const { text, done } = await run(everything, 'jsonl');
  expect([done, jsonLines(text).length, statSync(path).mode & 0o777]).toEqual([true, 3001, 0o600]);
  expect(text).toContain(`"value":${ORDER}`);
  expect(await laptop.call('activity.list', {})).toMatchObject([
    { action: 'export', topic, outcome: 'done', detail: expect.stringContaining('3,001 records') },
  ]);
});

test('CSV has the picked fields, exact numbers and no formula', async () => {
  const { run } = await open();
  const columns = [
    'key',
    'value.n',
    'value.note',
    'value.items[].sku',
    'value.items[1].sku',
    'value.none',
    'headers."a.b"',
  ];
  const { text } = await run({ kind: 'search', query: { topics: [topic], contains: 'cmd' }, columns }, 'csv');
  expect(parse(text)).toEqual([
    ['topic', 'partition', 'offset', 'timestamp', ...columns],
    [topic, '0', '0', expect.any(String), "'@k", '-9007199254740993', "'=cmd()", '["a","b"]', 'b', '', "'+1"],
  ]);
});

test('a chosen record that is gone makes the export incomplete', async () => {
  const { run } = await open();
  const positions = ['2900', '5', '7', '3001'].map((offset) => ({ partition: 0, offset }));
  const { text, problems } = await run({ kind: 'records', topic, positions }, 'raw');
  expect(jsonLines(text).map(({ offset }) => offset)).toEqual(['5', '7', '2900']);
  expect(problems).toMatchObject([{ code: 'no-record' }]);
});

test('a stop or a failure leaves an older file as it was, and a path is no ticket', async () => {
  const { laptop, dir, path, run } = await open();
  writeFileSync(path, 'older');
  expect(await run(everything, 'csv', { stop: true })).toMatchObject({ done: false, text: 'older' });
  await expect(
    run({ ...everything, query: { ...everything.query, topic: 'no-such-topic' } }, 'csv'),
  ).rejects.toThrow(/no topic/);
  for (const file of [path, laptop.engine.issueTicket({ access: 'read', path })]) {
    const updates = laptop.engine.stream(
      'export.run',
      { source: everything, format: 'csv', file },
      new AbortController().signal,
    );
    await expect(Array.fromAsync(updates)).rejects.toThrow(/not chosen/);
  }
  expect([readdirSync(dir), readFileSync(path, 'utf8')]).toEqual([['out'], 'older']);
  expect((await laptop.call('activity.list', {})).map(({ outcome }) => outcome)).toEqual([
    'failed',
    'stopped',
  ]);
});

test('the answer to a SQL query is exported in both formats', async () => {
  const { run } = await open();
  const source = {
    kind: 'sql',
    query: `SELECT value.n AS n, value.note AS note FROM "${topic}" LIMIT 2`,
  } as const;
  expect((await run(source, 'csv')).text).toBe(`n,note\r\n-9007199254740993,"'=cmd()"\r\n0,\r\n`);
  expect((await run(source, 'jsonl')).text).toBe(
    '{"n":-9007199254740993,"note":"=cmd()"}\n{"n":0,"note":null}\n',
  );
});

test('an export says what it could not look into', async () => {
  const [{ laptop, run }, mixed] = await Promise.all([open(), createTopic(unique('mixed'))]);
  await produce(mixed, ['<o><item><sku>A</sku></item></o>', 'not XML']);
  const decoding = { value: { format: 'xml' } } as const;
  const query = { topic: mixed, start: { kind: 'earliest' }, decoding } as const;
  const where = "value.o.card = '4111'";
  const cells = await run({ kind: 'messages', query, columns: ['value.o.item[].sku'] }, 'csv');
  expect(parse(cells.text).map((row) => row[3])).toEqual(['value.o.item[].sku', '["A"]', '']);
  const search = await run({ kind: 'search', query: { topics: [mixed], where, decoding } }, 'jsonl');
  expect([cells.problems, search.problems]).toMatchObject([[{ code: 'undecoded' }], [{ code: 'undecoded' }]]);

  const entity = `kafka://${(await laptop.call('clusters.get', {})).clusterId}/topic/${mixed}#value.o.card`;
  await laptop.call('metadata.edit', { targets: [{ entity }], changes: [{ field: 'tag:PCI', value: true }] });
  expect(await run({ kind: 'messages', query: { ...query, where } }, 'jsonl')).toMatchObject({
    records: 0,
    masked: ['value.o.card'],
  });
});

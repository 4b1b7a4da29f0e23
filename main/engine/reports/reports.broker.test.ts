import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { SubjectUpdate } from '../../../shared/contract/reports.ts';
import {
  createTopic,
  grant,
  kcat,
  produce,
  revoke,
  testBroker,
  testUser,
  unique,
} from '../../../tests/support/broker.ts';
import { commit } from '../../../tests/support/commits.ts';
import { connectedCli } from '../../../tests/support/connected-cli.ts';
import { askKafka } from '../../../tests/support/kafka-tools.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { loggedInAs } from '../../../tests/support/workspace.ts';
import { toPlain } from './formats/data.ts';

test("chargeback agrees with Kafka's own sizes and with the bytes that were sent", async () => {
  const [topic, group] = [await createTopic(unique('metered')), unique('reader')];

  const send = (count: number) =>
    kcat(['-P', '-t', topic], { stdin: `${'x'.repeat(10_000)}\n`.repeat(count) });
  const rowsOf = async (table: string, ...flags: string[]) =>
    (await cli.json('report', 'chargeback', '--table', table, ...flags)).filter((row) => row.topic === topic);
  await send(20);
  await commit(testBroker().plaintext, [[group, topic, 0]]);
  const cli = await connectedCli();
  const [first] = await rowsOf('topics');
  expect(first).toMatchObject({ name: 'unowned', inBytes: null, storageCost: null });

  await send(80);
  await commit(testBroker().plaintext, [[group, topic, 50]]);
  const [[second], logDirs] = await Promise.all([
    rowsOf('topics'),
    askKafka(testBroker().plaintext, 'logDirs', `--describe --topic-list ${topic}`),
  ]);
  expect(second.storageBytes).toBe(Number(/"size":(\d+)/.exec(logDirs)?.[1]));
  expect(second).toMatchObject({ inRecords: 80, inBytes: second.storageBytes - first.storageBytes });
  expect(second.inBytes / 800_000).toBeCloseTo(1, 1);
  const [read] = await rowsOf('readers', '--cached');
  expect(read).toMatchObject({ group, outRecords: 50, estimated: ['outBytes'] });
  expect(read.outBytes / 500_000).toBeCloseTo(1, 1);
  const past = await cli.run('report', 'chargeback', '--cached', '--from', '9d', '--to', '2d');
  expect(past.stdout).toContain('The period ended before this laptop first read the cluster');
});

test('a subject search finds the id in masked fields, keys and headers, and keeps it nowhere', async () => {
  const [id, prefix, user] = [unique('person'), unique('subject'), testUser(78)];
  const [orders, secret, untagged] = [`${prefix}.orders`, `${prefix}.secret`, `${prefix}.untagged`];
  await Promise.all([orders, secret, untagged].map((name) => createTopic(name)));
  const startMs = Date.now() - 60_000;
  const records = [
    { key: id, value: JSON.stringify({ customer: { id }, card: 'payload-value' }) },
    { value: JSON.stringify({ customer: { id: `${id}7` } }) },
    { value: JSON.stringify({ notes: ['none', `call ${id} back`] }), headers: { user: id } },
    { value: JSON.stringify({ customer: { id }, seen: { [id]: 1, 'bo@example.com': { friend: id } } }) },
    { value: Buffer.concat([Buffer.from([0xff, 0xfe, 0xff]), Buffer.from(id)]) },
    { value: JSON.stringify({ alias: id.toUpperCase(), by: { [id.toUpperCase()]: 1 } }) },
  ];
  await produce(
    orders,
    records.map((record, at) => ({ ...record, timestamp: String(startMs + at) })),
  );
  await Promise.all([secret, untagged].map((name) => produce(name, [id])));
  const governanceTopic = `_${prefix}`;
  onTestFinished(() => revoke(user.username));
  await grant(
    user.username,
    { topic: `${prefix}*`, operations: ['DESCRIBE'] },
    { topic: orders, operations: ['READ'] },
    { topic: governanceTopic, operations: ['ALL'] },
  );
  const { call, engine, dataDir } = await connectedLaptop({ ...loggedInAs(user), governanceTopic });
  await call('sync.run', { sample: 'none' });
  const targets = [{ entity: `${orders}#value.customer.id` }, { entity: secret }];
  await call('metadata.edit', { targets, changes: [{ field: 'tag:PII', value: true }] });
  await call('metadata.edit', {
    targets: [{ entity: 'postgres://dwh/main.public.people#id' }],
    changes: [{ field: 'tag:PII', value: true }],
  });
  async function search(purpose: string, stopping?: AbortController) {
    let last: SubjectUpdate | undefined;
    for await (last of engine.stream(
      'reports.subject',
      { id, purpose },
      (stopping ?? new AbortController()).signal,
    ))
      stopping?.abort();
    return toPlain(last!.report);
  }

  const report = await search('Request 118');
  expect(
    report.tables.occurrences!.map(({ field, match, records, firstOffset, lastOffset }) =>
      [field, match, records, firstOffset, lastOffset].join(' '),
    ),
  ).toEqual([
    'headers.user whole value 1 2 2',
    'key whole value 1 0 0',
    'value.customer.id whole value 2 0 3',
    'value.seen[] whole value 1 3 3',
    'value.seen[].friend whole value 1 3 3',
    'value inside bytes 1 4 4',
    'value.alias other case 1 5 5',
    'value.by[] other case 1 5 5',
    'value.notes[] inside text 1 2 2',
  ]);
  expect(report.tables.occurrences![2]!.lastAt).toBe(new Date(startMs + 3).toISOString());
  expect(report.tables.topics).toMatchObject([
    { topic: secret, state: 'not searched', records: null },
    { topic: orders, records: 5 },
  ]);
  const caveats = Object.fromEntries(report.caveats.map(({ code, text }) => [code, text]));
  expect(caveats).toMatchObject({
    denied: expect.stringContaining(secret),
    untagged: expect.stringContaining(untagged),
    'sensitive-stores': expect.stringContaining('dwh/public.people.'),
    lookalikes: expect.stringContaining('1 record'),
  });
  expect(JSON.stringify(report)).not.toMatch(/payload-value|bo@example|bo%40/);

  expect((await search('Request 119', new AbortController())).caveats.map(({ code }) => code)).toContain(
    'stopped',
  );
  await expect(search(`About ${id}`)).rejects.toThrow('The purpose holds the id');
  expect(await call('activity.list', { action: 'subject-search' })).toMatchObject([
    { detail: 'Request 119 (2 topics)', outcome: 'stopped' },
    { detail: 'Request 118 (2 topics)', outcome: 'incomplete' },
  ]);
  expect((await call('activity.list', { action: 'reveal' })).at(-1)).toMatchObject({
    topic: orders,
    fields: ['value.customer.id'],
  });
  for (const file of readdirSync(dataDir)) expect(readFileSync(join(dataDir, file)).includes(id)).toBe(false);
});

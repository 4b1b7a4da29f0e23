import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  createTopic,
  grant,
  kafka,
  kcat,
  produce,
  revoke,
  testBroker,
  testUser,
  unique,
  until,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { commit } from '../../../tests/support/commits.ts';
import { connectedCli, loggedInAs } from '../../../tests/support/connected-cli.ts';
import { connectedLaptop, type Laptop } from '../../../tests/support/laptop.ts';
import { openTransaction } from '../../../tests/support/transaction.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { HOUR_MS } from '../../../shared/time.ts';

const { plaintext } = testBroker();

const endOf = (topic: string, end: number) =>
  until(
    'the markers',
    async () => (await withAdmin((admin) => admin.fetchTopicOffsets(topic)))[0]?.high === String(end),
  );

const deleteUpTo = (topic: string, offset: number) =>
  withAdmin(async (admin) => {
    await admin.fetchTopicMetadata({ topics: [topic] });
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: String(offset) }] });
  });

async function groupOn(laptop: Laptop, name: string) {
  await laptop.call('sync.run', { sample: 'none' });
  return (await laptop.call('groups.get', { cluster: 'test', name }))!;
}

test('from every offset of a log with transactions, lag and age are those of what kcat reads', async () => {
  const topic = await createTopic(unique('lag'));
  const secret = unique('payload');
  await produce(
    topic,
    [3, 2, 1].map((hours) => ({ value: secret, timestamp: String(Date.now() - hours * HOUR_MS) })),
  );
  const [kept, dropped] = [
    await openTransaction(kafka(), topic, ['a', 'b']),
    await openTransaction(kafka(), topic, ['x', 'y']),
  ];
  await kept.commit();
  await produce(topic, ['c']);
  await dropped.send({ topic, messages: [{ value: 'z' }] });
  await dropped.abort();
  await endOf(topic, 11);
  const offsets = Array.from({ length: 12 }, (_, offset) => offset);
  await commit(
    plaintext,
    offsets.map((offset) => [`${topic}-${offset}`, topic, offset]),
  );
  const { stdout } = await kcat(['-C', '-t', topic, '-e', '-q', '-f', '%o %T\n']);
  const records = stdout
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number) as [number, number]);
  expect(records).toHaveLength(6);

  const nowMs = Date.now();
  const tap = await startWiretap(plaintext);
  const laptop = await connectedLaptop(
    { bootstrap: [tap.address], mode: 'read-only' },
    { clock: () => nowMs },
  );
  expect((await groupOn(laptop, `${topic}-9`)).group).toMatchObject({ verdict: 'caught-up', catchUpMs: 0 });
  const { consumers } = (await laptop.call('topics.get', { cluster: 'test', name: topic }))!;
  const { rows } = await laptop.call('groups.list', { query: topic });
  for (const offset of offsets) {
    const unread = records.filter(([at]) => at >= offset);
    const expected = {
      lag: unread.length,
      lagUnit: 'records',
      offsetLag: 11 - offset,
      lagMs: nowMs - (unread[0]?.[1] ?? nowMs),
    };
    for (const list of [rows, consumers])
      expect(list.find(({ name }) => name === `${topic}-${offset}`)).toMatchObject(expected);
  }
  expect(tap.requests.filter((name) => /Join|Commit|Produce|API (8|11|68)$/.test(name))).toEqual([]);
  for (const file of readdirSync(laptop.dataDir))
    expect(readFileSync(join(laptop.dataDir, file)).includes(secret)).toBe(false);
});

test('an open transaction is no lag until it commits, but a record behind it is', async () => {
  const topic = await createTopic(unique('open'));
  await produce(topic, ['read']);
  await commit(plaintext, [[topic, topic, 1]]);
  const open = await openTransaction(kafka(), topic, ['a', 'b']);
  let nowMs = Date.now();
  const laptop = await connectedLaptop({}, { clock: () => nowMs });
  expect(await groupOn(laptop, topic)).toMatchObject({
    group: { lag: 0, offsetLag: 2 },
    offsets: [{ openTransactionAt: '1' }],
  });
  await produce(topic, ['held']);
  expect((await groupOn(laptop, topic)).group).toMatchObject({ lag: 1, verdict: 'unknown' });
  nowMs += 360_000;
  expect((await groupOn(laptop, topic)).group).toMatchObject({
    verdict: 'stalled',
    reason: expect.stringContaining('open at offset 1'),
  });
  await open.commit();
  await endOf(topic, 5);
  expect(await groupOn(laptop, topic)).toMatchObject({
    group: { lag: 3, offsetLag: 4 },
    offsets: [{ openTransactionAt: null }],
  });
});

test('retention: near the limit, past it, and past nothing but what was aborted', async () => {
  const topic = await createTopic(unique('kept'), { config: { 'retention.ms': 10 * HOUR_MS } });
  await produce(
    topic,
    ['a', 'b', 'c'].map((value) => ({ value, timestamp: String(Date.now() - 9 * HOUR_MS) })),
  );
  await (await openTransaction(kafka(), topic, ['x', 'y'])).abort();
  await endOf(topic, 6);
  const [slow, done] = [`${topic}-slow`, `${topic}-done`];
  await commit(plaintext, [
    [slow, topic, 0],
    [done, topic, 3],
  ]);
  const laptop = await connectedLaptop();
  expect((await groupOn(laptop, slow)).group).toMatchObject({ lag: 3, verdict: 'losing-data' });
  await deleteUpTo(topic, 2);
  expect(await groupOn(laptop, slow)).toMatchObject({
    group: { lag: 1, offsetLag: 6, verdict: 'lost-data' },
    offsets: [{ lost: 2 }],
  });
  await deleteUpTo(topic, 6);
  expect(await groupOn(laptop, done)).toMatchObject({
    group: { lag: 0, verdict: 'caught-up' },
    offsets: [{ lost: 0 }],
  });
});

test('the command line counts records with READ, and says offsets without it', async () => {
  const topic = await createTopic(unique('rights'));
  await (await openTransaction(kafka(), topic, ['a'])).commit();
  await endOf(topic, 2);
  const user = testUser(57);
  onTestFinished(() => revoke(user.username));
  await grant(user.username, { topic, operations: ['DESCRIBE'] }, { group: topic, operations: ['DESCRIBE'] });
  const cli = await loggedInAs(await connectedCli({ flags: ['--mode', 'read-only'] }), user);
  await commit(plaintext, [[topic, topic, 1]]);
  await cli.run('sync');
  expect(await cli.json('groups')).toMatchObject([
    { lag: 1, lagUnit: 'offsets', uncounted: 'denied', offsetLag: 1, lagMs: null, verdict: 'unknown' },
  ]);
  expect((await cli.run('lag', topic)).stdout).toMatch(/^lag +1 offset\. Counting records takes READ/m);

  await grant(user.username, { topic, operations: ['READ'] });
  await cli.json('alerts', 'add', 'lag', topic, '--over', '0', '--for', '0');
  expect((await cli.run('alerts', 'check')).code).toBe(0);
  expect(await cli.json('lag', topic)).toMatchObject([{ lag: 0, lagUnit: 'records', offsetLag: 1 }]);
  await produce(topic, ['b']);
  expect(await cli.run('alerts', 'check')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Its lag is 1 record;'),
  });
  expect((await cli.json('lag', topic, '--since', '2h')).at(-1)).toMatchObject({ lag: 1, source: 'local' });
});

test('with reading in the background turned off, lag stays in offsets and says why', async () => {
  const [topic, group] = [await createTopic(unique('orders')), unique('billing')];
  await produce(topic, ['a', 'b', 'c']);
  await withAdmin((admin) =>
    admin.setOffsets({ groupId: group, topic, partitions: [{ partition: 0, offset: '1' }] }),
  );
  const laptop = await connectedLaptop();
  await laptop.call('writers.watch', { watching: false });
  expect((await groupOn(laptop, group)).group).toMatchObject({ lag: 2, uncounted: 'off', lagMs: null });
});

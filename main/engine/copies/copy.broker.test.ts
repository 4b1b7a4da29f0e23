import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  createTopic,
  kcat,
  produce,
  testBroker,
  unique,
  until,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { operator } from '../../../tests/support/changes.ts';
import { jsonLines, openCli } from '../../../tests/support/cli.ts';
import { approvedPolicy } from '../../../tests/support/policies.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';

const KEY = '0123456789abcdef'.repeat(4);
const token = (text: string) => createHmac('sha256', KEY).update(text).digest('hex').slice(0, 32);
const person = (n: number) => ({
  key: `c${n}`,
  partition: n % 2,
  value: JSON.stringify({ n, mail: `p${n}@example.com`, card: '4111' }),
});
const people = (from: number, to: number) => Array.from({ length: to - from }, (_, at) => person(from + at));

const read = async (topic: string, isolation = 'read_committed') =>
  jsonLines(
    (
      await kcat([
        '-C',
        '-e',
        '-q',
        '-J',
        '-t',
        topic,
        '-X',
        `isolation.level=${isolation}`,
        '-X',
        'fetch.wait.max.ms=20',
      ])
    ).stdout,
  );
const numbersIn = async (topic: string, isolation?: string) =>
  (await read(topic, isolation)).map(({ payload }) => JSON.parse(payload).n).sort((a, b) => a - b);
const upTo = (count: number) => [...Array(count).keys()];

async function keeping(source: string, { key = KEY, settings = {}, connection = {} } = {}) {
  const ana = await operator(connection);
  const path = join(scratchDir(), 'pseudonym.key');
  writeFileSync(path, `${key}\n`);
  await ana.call('pseudonyms.setKey', { key: { from: 'file', path } });
  await ana.call('sync.run', {});
  const tag = (entity: string, name: string) =>
    ana.call('metadata.edit', { targets: [{ entity }], changes: [{ field: `tag:${name}`, value: true }] });
  await tag(source, 'sensitive');
  await tag(`${source}#value.mail`, 'PII');
  const policy = await approvedPolicy(ana, {
    tag: 'sensitive',
    do: 'pseudonymise',
    with: { fields: { 'value.card': 'drop', key: 'hash' }, ...settings },
  });
  await policy.apply();
  const run = async () => (await policy.run(), (await policy.get()).entities[0]);
  return { ana, policy, tag, run };
}

test('a copy has tokens, leaves out what it cannot decode, and is the same after a second run', async () => {
  const source = await createTopic(unique('people'), {
    partitions: 2,
    config: { 'retention.ms': 86_400_000 },
  });
  const copy = `${source}.pseudonymised`;
  const timestamp = String(Date.now() - 5000);
  await produce(source, [
    { ...person(0), timestamp, headers: { trace: 'a' } },
    { key: 'c2', partition: 0, value: '{"mail":"p2@example.com' },
    { key: 'c0', partition: 0, value: null },
    { key: 'c4', partition: 0, value: 'p4@example.com' },
  ]);
  const { ana, policy, tag, run } = await keeping(source);
  expect(await run()).toMatchObject({
    state: 'ok',
    detail: expect.stringContaining('2 left out, the last at offset 3'),
  });
  expect((await policy.plan()).plans).toEqual([]);
  expect(await policy.get()).toMatchObject({ owned: [], copies: [{ topic: copy }] });
  await run();
  const records = await read(copy);
  expect(records).toMatchObject([
    {
      partition: 0,
      ts: Number(timestamp),
      key: token('c0'),
      payload: `{"n":0,"mail":"${token('p0@example.com')}"}`,
    },
    { key: token('c0'), payload: null },
  ]);
  expect(records[0].headers.slice(0, 4)).toEqual(['trace', 'a', 'headwater.copy.topic', source]);
  expect(await ana.call('pseudonyms.token', { value: 'c0' })).toEqual({ token: token('c0') });
  const { resources } = await withAdmin((admin) =>
    admin.describeConfigs({
      includeSynonyms: false,
      resources: [{ type: 2, name: copy, configNames: ['retention.ms'] }],
    }),
  );
  expect(resources[0].configEntries[0].configValue).toBe('86400000');

  await tag(`${source}#value.n`, 'PII');
  await tag(copy, 'twice');
  const second = await approvedPolicy(ana, {
    tag: 'twice',
    do: 'pseudonymise',
    with: { target: '{topic}.2', fields: { key: 'hash' } },
  });
  expect((await second.plan()).entities[0].detail).toContain('from upstream is in value.n of');
  await produce(source, [person(1)]);
  expect((await run()).detail).toContain('Earlier records may have value.n in the clear');
  const teammate = await keeping(source, { settings: { fields: { 'value.n': 'hash', key: 'hash' } } });
  expect((await teammate.run()).detail).toContain('value.n in the clear');
  for (const file of readdirSync(ana.dataDir))
    expect(readFileSync(join(ana.dataDir, file), 'latin1')).not.toMatch(new RegExp(`${KEY}|@example.com`));
});

test('an open finding holds the copy up, and a path that no record has is named', async () => {
  const config = { 'max.message.bytes': 4000 };
  const source = await createTopic(unique('people'), { partitions: 2, config });
  for (const from of [0, 60, 120])
    await produce(
      source,
      people(from, from + 60).map((each, n) => ({
        ...each,
        value: JSON.stringify({ mail: `p${from + n}@example.com`, ip: `81.2.69.${n + 1}` }),
      })),
    );
  const { ana, run } = await keeping(source);
  await Array.fromAsync(ana.engine.stream('pii.scan', { topics: [source] }, new AbortController().signal));
  expect(await run()).toMatchObject({
    state: 'failed',
    detail: expect.stringContaining('personal data in value.ip'),
  });
  await ana.call('metadata.edit', {
    targets: [{ entity: `${source}#value.ip` }],
    changes: [{ field: 'tag:PII', value: true }],
  });
  expect((await run()).detail).toMatch(/^180 records copied.* None of them had value.card: /);
});

test('killed before and after a commit, it neither loses nor repeats a record, and another laptop can go on', async () => {
  const source = await createTopic(unique('people'), { partitions: 2 });
  const copy = `${source}.pseudonymised`;
  const tap = await startWiretap(testBroker().plaintext);
  await produce(source, people(0, 1500));
  const { ana, policy } = await keeping(source, { connection: { bootstrap: [tap.address] } });
  const { name } = await policy.get();
  await ana.engine.close();

  for (const swallow of [{ request: 'EndTxn' }, { answer: 'EndTxn' }]) {
    Object.assign(tap, { swallow, swallowed: 0 });
    const child = openCli(ana.dataDir).start('policy', 'run', name, '--yes');
    onTestFinished(() => void child.kill('SIGKILL'));
    await until('a commit to be under way', () => tap.swallowed > 0);
    child.kill('SIGKILL');
    await once(child, 'exit');
  }
  const [stranger, teammate] = [await keeping(source, { key: 'x'.repeat(32) }), await keeping(source)];
  expect(await stranger.run()).toMatchObject({
    state: 'failed',
    detail: expect.stringContaining('another pseudonym key'),
  });
  expect(await teammate.run()).toMatchObject({ state: 'ok' });
  tap.swallow = null;
  await produce(source, people(1500, 1510));
  await openCli(ana.dataDir).json('policy', 'run', name, '--yes');
  expect(await numbersIn(copy)).toEqual(upTo(1510));
  expect((await numbersIn(copy, 'read_uncommitted')).length).toBeGreaterThan(1510);
});

test("it can stop at a bad record, and never writes to someone else's topic", async () => {
  const [source, other] = await Promise.all(
    [1, 2].map(() => createTopic(unique('people'), { partitions: 2 })),
  );
  await produce(source, [person(0), { partition: 0, value: 'not JSON' }, person(2)]);
  const stopping = await keeping(source, { settings: { undecodable: 'stop' } });
  expect(await stopping.run()).toMatchObject({
    state: 'failed',
    detail: expect.stringContaining('stands at offset 1 in partition 0'),
  });
  expect(await numbersIn(`${source}.pseudonymised`)).toEqual([0]);

  await produce(await createTopic(`${other}.pseudonymised`, { partitions: 2 }), ['{"n":99}']);
  await produce(other, [person(0)]);
  expect(await (await keeping(other)).run()).toMatchObject({
    state: 'failed',
    detail: expect.stringContaining('is no copy'),
  });
  expect(await numbersIn(`${other}.pseudonymised`)).toEqual([99]);
});

test('two laptops that run it at once write each record once', async () => {
  const source = await createTopic(unique('people'), { partitions: 2 });
  await produce(source, people(0, 8000));
  const laptops = [await keeping(source), await keeping(source)];
  await Promise.all(laptops.map(({ run }) => run()));
  expect(await laptops[0].run()).toMatchObject({ state: 'ok' });
  expect(await numbersIn(`${source}.pseudonymised`)).toEqual(upTo(8000));
});

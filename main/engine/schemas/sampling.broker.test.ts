import { expect, onTestFinished, test } from 'vitest';
import {
  createTopic,
  grant,
  produce,
  revoke,
  testBroker,
  testUser,
  unique,
} from '../../../tests/support/broker.ts';
import { jsonLines, openCli } from '../../../tests/support/cli.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { filesHolding } from '../../../tests/support/scratch.ts';

/** A login that sees only topics with this prefix, so that others' topics do not use up the budget. */
async function userOf(number: number, prefix: string, readable = prefix) {
  const user = testUser(number);
  onTestFinished(() => revoke(user.username));
  await grant(
    user.username,
    { topic: `${prefix}*`, operations: ['DESCRIBE'] },
    { topic: `${readable}*`, operations: ['READ'] },
  );
  return user;
}

async function topicWith(name: string, values: unknown[]) {
  await createTopic(name);
  await produce(
    name,
    values.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))),
  );
  return name;
}

test('after a plain sync, search finds every topic with the field, and no value is on disk', async () => {
  const prefix = unique('fields');
  const secret = 'ana-7f3@example.com';
  const [json, xml, denied] = await Promise.all([
    topicWith(`${prefix}.open.json`, [
      { buyer: { email: secret }, seen: { [secret]: 1 } },
      { buyer: { email: null }, seen: {} },
    ]),
    topicWith(`${prefix}.open.xml`, [`<user><contactEmail>${secret}</contactEmail></user>`]),
    topicWith(`${prefix}.closed`, [{ email: secret }]),
    createTopic(`${prefix}.open.empty`),
  ]);
  const { username, password } = await userOf(23, prefix, `${prefix}.open`);
  const cli = openCli(undefined, { PASSWORD: password });
  const login = [
    '--sasl',
    'PLAIN',
    '--username',
    username,
    '--password-env',
    'PASSWORD',
    '--mode',
    'read-only',
  ];
  await cli.json('cluster', 'add', 'test', '--bootstrap', testBroker().saslPlaintext, ...login);
  expect((await cli.run('search', 'email')).stderr).toContain('Not sampled for fields yet: 3 topics');

  expect(await cli.json('sync')).toMatchObject([
    { subjects: null, sampling: { sampled: 2, waiting: 0, unreadable: 1 } },
  ]);
  const field = `${json}#value.buyer.email`;
  expect((await cli.json('search', 'email')).map(({ name }) => name)).toEqual([
    field,
    `${xml}#value.user.contactEmail`,
  ]);
  await cli.json('tag', field, 'PII');
  expect(await cli.json('show', field)).toMatchObject([
    { kind: 'field', tags: ['PII'], details: { type: 'string', nullRate: 0.5 } },
  ]);

  await produce(json, [JSON.stringify({ buyer: { email: 7 }, seen: {} })]);
  const { stdout, stderr } = await cli.run('--json', 'fields', json, '--sample');
  expect(jsonLines(stdout)).toMatchObject([
    { path: 'value.buyer', drift: null },
    {
      path: 'value.buyer.email',
      type: 'string | number',
      tags: ['PII'],
      drift: { change: 'type', before: 'string' },
    },
    { path: 'value.seen', type: 'map<number>' },
  ]);
  expect(stderr).toContain('--accept');
  expect((await cli.run('--json', 'fields', json, '--accept')).stderr).toBe('');
  expect(await cli.run('fields', denied)).toMatchObject({ code: 1, stderr: expect.stringContaining('READ') });
  expect(filesHolding(cli.dataDir, 'ana-7f3')).toEqual([]);
});

test('sampling can be turned off, and takes a full sample again only once it is old and has new records', async () => {
  const prefix = unique('fields');
  const topic = await topicWith(prefix, Array(100).fill({ id: 1 }));
  const { username, password } = await userOf(24, prefix);
  let timeMs = Date.now();
  const security = {
    sasl: { mechanism: 'PLAIN', username, password: { from: 'value', value: password } },
  } as const;
  const { call } = await connectedLaptop(
    { bootstrap: [testBroker().saslPlaintext], security, sampling: false },
    { clock: () => timeMs },
  );
  async function synced() {
    await call('sync.run', { sample: 'some' });
    return (await call('fields.list', { topic })).fields.map(({ path }) => path);
  }
  expect(await synced()).toEqual([]);
  await call('clusters.update', { cluster: 'test', changes: { sampling: true } });
  expect(await synced()).toEqual(['value.id']);
  await produce(topic, ['{"id":2,"note":"a"}']);
  expect(await synced()).toEqual(['value.id']);
  timeMs += 3_600_000;
  expect(await synced()).toEqual(['value.id', 'value.note']);
});

test('a sample that is stopped leaves the earlier one, and no problem', async () => {
  const topic = unique('stopped');
  await topicWith(topic, [{ a: 1 }]);
  const laptop = await connectedLaptop();
  await laptop.call('sync.run', {});
  const earlier = await laptop.call('fields.sample', { topic });
  await produce(topic, ['{"b":2}']);
  const stop = new AbortController();
  const stopped = Array.fromAsync(laptop.engine.stream('fields.sampling', { topic }, stop.signal));
  setImmediate(() => stop.abort());
  expect(await stopped).toEqual([]);
  expect(await laptop.call('fields.list', { topic })).toEqual(earlier);
  const [later] = await Array.fromAsync(
    laptop.engine.stream('fields.sampling', { topic }, new AbortController().signal),
  );
  expect(later.fields.map(({ path }) => path)).toContain('value.b');
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MASK } from '../../../shared/payloads/payload.ts';
import { createTopic, grant, produce, testUser, unique, until } from '../../../tests/support/broker.ts';
import { jsonLines } from '../../../tests/support/cli.ts';
import { connectedCli, loggedInAs } from '../../../tests/support/connected-cli.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { connectedLaptop, type Laptop } from '../../../tests/support/laptop.ts';
import { readAll, startRead } from '../../../tests/support/messages.ts';
import { filesHolding } from '../../../tests/support/scratch.ts';
import { Store } from '../store/store.ts';

const SECRET = 'ana@secret.example';
const ORDER = `{"id":1.0,"customer":{"email":"${SECRET}"}}`;
const MASKED = ORDER.replace(SECRET, MASK);
const ANY_SPELLING = new RegExp(`secret\\.example|${Buffer.from(SECRET).toString('hex')}|Base64`);

test('no command shows a field that a teammate has tagged, until it is revealed on the record', async () => {
  const [topic, ana] = await Promise.all([createTopic(unique('orders')), connectedCli()]);
  await produce(topic, [{ value: ORDER, headers: { token: SECRET } }, ORDER.slice(0, -1)]);
  await ana.json('tag', `${topic}#value.customer.email`, 'pii');
  await ana.json('set', `${topic}#headers.token`, 'sensitivity', 'Restricted');
  const ben = await connectedCli({ topic: ana.topic, user: 'ben' });
  expect((await ben.run('--json', 'messages', topic)).stdout).toContain(`"value":${MASKED}`);

  const file = join(ben.dataDir, 'orders.csv');
  const doors = [
    ['sql', `SELECT value, value.customer.email, headers.token FROM "${topic}"`],
    ['messages', topic, '--value-format', 'hex'],
    ['messages', `${topic}*`, '--format', 'jsonl', '--value-format', 'csv'],
    ['messages', topic, '--columns', 'value,value.customer.email,headers.token'],
  ];
  for (const { stdout, stderr } of await Promise.all(doors.map((args) => ben.run(...args)))) {
    expect(stdout).toContain(MASK);
    expect(stdout + stderr).not.toMatch(ANY_SPELLING);
  }
  const [raw, contains, where] = await Promise.all([
    ben.run('messages', topic, '--format', 'raw'),
    ben.json('messages', topic, '--contains', 'secret', '--anywhere', '--count'),
    ben.json(
      'messages',
      topic,
      '--where',
      "value.customer.email LIKE 'ana%' OR value LIKE '%secret%'",
      '--count',
    ),
  ]);
  expect(raw).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('--reveal') });
  expect([contains, where]).toEqual([[0], [0]]);
  expect(await ben.json('activity', '--action', 'reveal')).toEqual([]);

  expect((await ben.run('messages', topic, '--reveal', '--contains', SECRET)).stdout).toContain(ORDER);
  expect(await ben.json('activity', '--action', 'reveal')).toMatchObject([
    { user: 'ben', cluster: 'test', topic, fields: ['headers.token', 'value.customer.email'] },
  ]);
  expect(filesHolding(ben.dataDir, SECRET)).toEqual([]);
  await ben.json('messages', topic, '--reveal', '--output', file);
  expect(readFileSync(file, 'utf8')).toContain(SECRET);
});

test('a path copied from SQL masks its field, and one that no record has gets a warning', async () => {
  const topic = await createTopic(unique('orders'));
  await produce(topic, [`{"items":[{"a.b c":"${SECRET}"},{"a.b c":"${SECRET}"}],"user":{"email":"e"}}`]);
  const cli = await connectedCli();
  await cli.json('fields', topic, '--sample');
  expect((await cli.run('tag', `${topic}#value.items[0]."a.b c"`, 'PII')).stderr).toBe('');
  expect(await cli.json('messages', topic)).toMatchObject([
    { value: { items: [{ 'a.b c': MASK }, { 'a.b c': MASK }] } },
  ]);
  await cli.json('tag', topic, 'gold');
  expect(await cli.json('messages', '--tag', 'gold')).toMatchObject([
    { topic, valueMasked: [expect.any(String)] },
  ]);
  expect((await cli.run('tag', `${topic}#value.Email`, 'PII')).stderr).toContain(
    'Did you mean value.user.email?',
  );
});

test('a read that may not see the governance topic goes on, and says so', async () => {
  const [topic, user] = [await createTopic(unique('orders')), testUser(33)];
  await Promise.all([produce(topic, ['a']), grant(user.username, { topic, operations: ['READ'] })]);
  const { code, stdout, stderr } = await (
    await loggedInAs(await connectedCli(), user)
  ).run('--json', 'messages', topic);
  expect([code, jsonLines(stdout), jsonLines(stderr)]).toMatchObject([
    0,
    [{ value: 'a' }],
    [{ code: 'masks-outdated', warning: true }],
  ]);
});

test("without its registry, a read says that a schema's tags are unknown, or that it uses a saved schema", async () => {
  const fields = [{ name: 'email', type: 'string', 'confluent:tags': ['PII'] }];
  const schema = JSON.stringify({ type: 'record', name: 'R', fields });
  let status = 401;
  const { url } = await serveHttp((_, response) =>
    response.writeHead(status).end(JSON.stringify({ schema })),
  );
  const [topic, cli] = await Promise.all([
    createTopic(unique('orders')),
    connectedCli({ flags: ['--registry', url, '--no-sampling'] }),
  ]);
  await produce(topic, [{ value: Buffer.from([0, 0, 0, 0, 1, 2 * SECRET.length, ...Buffer.from(SECRET)]) }]);
  const doors = [
    ['masks'],
    ['messages'],
    ['messages', '--value-format', 'text'],
    ['messages', '--format', 'raw'],
  ];
  for (const { stderr } of await Promise.all(doors.map((args) => cli.run('--json', ...args, topic))))
    expect(jsonLines(stderr)).toMatchObject([
      { code: 'masks-unknown', warning: true, message: expect.stringContaining('wants a login') },
    ]);

  status = 200;
  expect(await cli.json('messages', topic)).toMatchObject([{ value: { email: MASK } }]);
  status = 401;
  const store = new Store(cli.dataDir);
  store.run("UPDATE cache_schemas SET confirmed_at = '2026-01-01T00:00:00.000Z'");
  store.close();
  expect(await cli.run('messages', topic)).toMatchObject({
    stdout: expect.stringContaining(`{"email":"${MASK}"}`),
    stderr: expect.stringMatching(/^Value of 0:0.* wants a login.* on 2026-01-01 00:00 UTC/),
  });
});

async function team() {
  const governanceTopic = unique('_headwater');
  const [topic, ana, ben] = await Promise.all([
    createTopic(unique('orders')),
    connectedLaptop({ governanceTopic }),
    connectedLaptop({ governanceTopic }),
  ]);
  await produce(topic, [ORDER]);
  await readAll(ana, { topic, reveal: true });
  const topicId = `kafka://${(await ana.call('clusters.get', {})).clusterId}/topic/${topic}`;
  const entity = `${topicId}#value.customer.email`;
  const tag = (who: Laptop, value: boolean, target = entity) =>
    who.call('metadata.edit', {
      targets: [{ entity: target }],
      changes: [{ field: 'tag:PII', value }],
      wait: true,
    });
  const sees = async (who: Laptop) => (await readAll(who, { topic })).values[0];
  return { governanceTopic, topic, topicId, entity, ana, ben, tag, sees };
}

test('only an act on this laptop lifts a mask, though both sign with one name', async () => {
  const { governanceTopic, topic, topicId, entity, ana, ben, tag, sees } = await team();
  // Nothing could be masked when Ana revealed.
  expect(await ana.call('activity.list', {})).toEqual([]);
  await tag(ana, true, topicId);
  expect(await sees(ben)).toBe(ORDER);
  expect(await ben.call('masks.list', {})).toMatchObject({ masks: [], unmasked: [{ topic }] });

  await tag(ana, true);
  expect(await sees(ben)).toBe(MASKED);
  expect((await ben.refusal('masks.accept', { entity })).code).toBe('not-waiting');
  await tag(ana, false);
  expect([await sees(ana), await sees(ben)]).toEqual([ORDER, MASKED]);
  expect((await ben.call('masks.list', { topic })).masks).toMatchObject([
    { waiting: true, reasons: ['tagged PII'] },
  ]);
  await ben.call('masks.accept', { entity });
  expect(await sees(ben)).toBe(ORDER);

  const { events } = await tag(ana, true);
  expect(await sees(ben)).toBe(MASKED);
  await produce(governanceTopic, [{ key: events[0], value: null }]);
  expect(await sees(ben)).toBe(MASKED);
  await tag(ben, false);
  expect(await sees(ben)).toBe(ORDER);
});

test('a live read picks up a new mask', async () => {
  const { topic, ana, tag } = await team();
  const { seen } = startRead(ana, { topic, follow: true });
  await until('the first record', () => seen.messages.length === 1);
  await tag(ana, true);
  await produce(topic, [ORDER]);
  await until('the second record', () => seen.messages.length === 2);
  expect(seen.messages.map(({ value }) => value.text)).toEqual([ORDER, MASKED]);
});

import { beforeAll, expect, test } from 'vitest';
import {
  createTopic,
  deleteTopic,
  kcat,
  testBroker,
  testUser,
  unique,
} from '../../../tests/support/broker.ts';
import { jsonLines } from '../../../tests/support/cli.ts';
import { connectedCli, goOffline, goOnline, loggedInAs } from '../../../tests/support/connected-cli.ts';
import { filesHolding } from '../../../tests/support/scratch.ts';

const orders = unique('orders');
beforeAll(() => createTopic(orders).then(() => {}));

const eventsOn = async (topic: string) => jsonLines((await kcat(['-C', '-t', topic, '-e', '-q'])).stdout);

test('an edit is on the topic when the command ends, and a second laptop finds it', async () => {
  const ana = await connectedCli();
  expect(await ana.run('tag', orders, 'PII', 'tier-1')).toEqual({
    code: 0,
    stdout: `${orders} is tagged PII, tier-1. Published.\n`,
    stderr: '',
  });
  const from = {
    source: 'headwater://user/ana',
    subject: `kafka://${testBroker().clusterId}/topic/${orders}`,
  };
  expect(await eventsOn(ana.topic)).toMatchObject([
    { ...from, data: { field: 'tag:PII', value: true } },
    { ...from, data: { field: 'tag:tier-1', value: true } },
  ]);
  expect((await ana.run('tag', orders, 'PII')).stdout).toBe('Nothing to change.\n');
  await ana.json('tag', `${orders}#value.email`, 'PII');
  const ben = await connectedCli({ topic: ana.topic });
  expect((await ben.json('search', 'tag:pii')).map(({ name }) => name)).toEqual([
    orders,
    `${orders}#value.email`,
  ]);
  const moved = await connectedCli();
  await moved.json('cluster', 'edit', '--governance-topic', ana.topic);
  expect(await moved.json('show', orders)).toMatchObject([{ tags: ['PII', 'tier-1'] }]);
});

test('show has only the current values, history the past, and undo brings one back', async () => {
  const cli = await connectedCli();
  for (const args of [
    ['set', 'owner', 'former'],
    ['set', 'owner', 'current'],
    ['set', 'sla', 'gold'],
    ['set', 'sla', ''],
    ['tag', 'obsolete'],
    ['untag', 'obsolete'],
  ])
    await cli.json(args[0]!, orders, ...args.slice(1));
  expect((await cli.run('set', orders, 'ownr', '007')).stderr).toContain('Built in: owner');
  const [shown] = await cli.json('show', orders);
  expect(shown).toMatchObject({ owner: 'current', sla: null, tags: [] });
  expect(shown.fields).toEqual({ owner: 'current', ownr: '007' });
  expect(JSON.stringify([shown, await cli.run('show', orders)])).not.toMatch(/former|gold|obsolete/);
  const history = await cli.json('history', orders);
  expect(history.map(({ value }) => value)).toEqual(['007', false, true, null, 'gold', 'current', 'former']);
  expect((await cli.run('history', orders)).stdout).toMatch(/ana +published +sla +\(cleared\)/);
  await cli.json('undo', history[5].id);
  expect(await cli.json('topics', orders)).toMatchObject([{ owner: 'former' }]);
  expect((await cli.run('undo', 'no-such-edit')).code).toBe(1);
  expect((await cli.run('tag', orders, ' ')).code).toBe(2);
});

test('erase asks first, then removes the value from every laptop', async () => {
  const ana = await connectedCli();
  const [{ events }] = await ana.json('set', orders, 'description', 'password=hunter2');
  const ben = await connectedCli({ topic: ana.topic });
  expect(await ana.run('erase', events[0])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await eventsOn(ana.topic)).toHaveLength(1);
  expect(await ana.json('erase', events[0], '--yes')).toMatchObject([{ state: 'published' }]);
  await ben.json('sync');
  expect((await ben.run('history', orders)).stdout).toContain('(erased)');
  expect([ana, ben].flatMap(({ dataDir }) => filesHolding(dataDir, 'hunter2'))).toEqual([]);
});

test('erase says where the value still is, and --everywhere removes that too', async () => {
  const ana = await connectedCli();
  const ben = await connectedCli({ topic: ana.topic });
  const [{ events }] = await ana.json('set', orders, 'description', 'password=hunter2');
  await ana.json('set', 'app:billing', 'notes', 'password=hunter2');
  await ana.json('set', 'app:shipping', 'sla', 'password=hunter2');
  await ana.json('set', 'app:shipping', 'owner', 'logistics');
  // Ben has not synced since these were made.
  const { stderr } = await ben.run('erase', events[0], '--yes');
  expect(stderr).toContain('still in 2 other edits');
  const [, ...args] = /headwater (erase) (\S+) (--everywhere)/.exec(stderr)!;
  expect(await ben.json(...args, '--yes')).toMatchObject([{ events: { length: 2 }, copies: [] }]);
  await ana.json('sync');
  expect(await ana.json('show', 'app:shipping')).toMatchObject([{ owner: 'logistics', sla: null }]);
  expect([ana, ben].flatMap(({ dataDir }) => filesHolding(dataDir, 'hunter2'))).toEqual([]);
});

test('an edit that seems to change nothing is kept when the topic cannot be read', async () => {
  const ana = await connectedCli();
  const ben = await connectedCli({ topic: ana.topic });
  await ana.json('tag', orders, 'PII');
  await goOffline(ben);
  expect(await ben.json('untag', orders, 'PII')).toMatchObject([
    { state: 'queued', events: { length: 1 }, problem: { retriable: true } },
  ]);
  expect(await ben.json('untag', orders, 'PII')).toMatchObject([{ state: 'queued', events: [] }]);
  await goOnline(ben);
  await ben.json('sync');
  expect(await ben.json('show', orders)).toMatchObject([{ tags: [], conflicts: ['tag:PII'] }]);
});

test('an app that nobody made is not found, a deleted one says so, and a mistyped id is warned of', async () => {
  const cli = await connectedCli();
  for (const command of ['show', 'history', 'lineage'])
    expect(await cli.run(command, 'app:biling')).toMatchObject({ code: 1, stdout: '' });
  await cli.json('set', 'app:billing', 'owner', 'finance');
  expect(await cli.json('show', 'app:billing')).toMatchObject([{ visible: true }]);
  await cli.json('set', 'app:billing', 'exists', 'false');
  expect((await cli.run('show', 'app:billing')).stdout).toContain('billing (deleted)');
  expect(await cli.json('search', 'owner:finance')).toMatchObject([{ visible: false }]);
  expect(await cli.run('tag', `kafka://typo/topic/${orders}`, 'PII')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('was not visible'),
  });
});

test('an offline edit is queued, conflicts with one made meanwhile, and set settles it', async () => {
  const ana = await connectedCli();
  const ben = await connectedCli({ topic: ana.topic, user: 'ben' });
  await goOffline(ben);
  expect(await ben.run('set', orders, 'owner', 'billing')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Queued'),
  });
  await ana.json('set', orders, 'owner', 'payments');
  await goOnline(ben);
  expect(await ben.json('sync')).toMatchObject([{ governance: { queued: 0, conflicts: 1 } }]);
  expect(await ben.json('conflicts')).toMatchObject([
    { entity: { name: orders }, field: 'owner', live: [{ value: 'payments' }, { value: 'billing' }] },
  ]);
  expect((await ben.run('conflicts')).stdout).toMatch(/ana +owner +payments\n.* ben +owner +billing/);
  expect((await ben.run('show', orders)).stdout).toMatch(/^owner +payments \(conflict\)$/m);
  await ben.json('set', orders, 'owner', 'payments');
  expect(await ben.json('conflicts')).toEqual([]);
});

test('a blocked edit exits 1, each time, and is kept until it can be sent', async () => {
  const admin = await connectedCli();
  const restricted = await loggedInAs(admin, testUser(30));
  for (let tries = 0; tries < 2; tries++) {
    const { code, stdout, stderr } = await restricted.run('--json', 'tag', orders, 'PII');
    expect([code, jsonLines(stdout), jsonLines(stderr)]).toMatchObject([
      1,
      [{ state: 'blocked' }],
      [{ remedy: expect.stringContaining(admin.topic) }],
    ]);
  }
  await goOnline(restricted);
  await admin.json('sync');
  expect(await eventsOn(admin.topic)).toMatchObject([{ data: { field: 'tag:PII' } }]);
});

test('on a read-only connection an edit is local', async () => {
  const cli = await connectedCli({ flags: ['--mode', 'read-only'] });
  expect(await cli.run('tag', orders, 'PII')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Local'),
  });
  expect((await kcat(['-L'])).stdout).not.toContain(cli.topic);
  expect((await cli.run('cluster', 'edit', '--color', 'red')).stderr).toBe('');
  const moved = await cli.run('cluster', 'edit', '--governance-topic', unique('other'));
  expect(moved.stderr).toMatch(new RegExp(`Kept for ${cli.topic}.*1 unpublished edit`));
});

test('republish restores a deleted governance topic', async () => {
  const cli = await connectedCli();
  await cli.json('tag', orders, 'PII');
  const before = await eventsOn(cli.topic);
  await deleteTopic(cli.topic);
  expect((await cli.run('sync')).stderr).toContain('headwater republish');
  expect(await cli.json('republish')).toMatchObject([{ republished: 1, missing: 0 }]);
  expect(await eventsOn(cli.topic)).toEqual(before);
});

test("other people's text cannot drive the terminal, and reaches scripts unchanged", async () => {
  const cli = await connectedCli();
  const text = 'a\x1b[2J\x9b\u202eb\nc';
  await cli.json('set', orders, 'owner', text);
  for (const args of [['show'], ['history'], ['topics'], ['--json', 'search']]) {
    const { stdout } = await cli.run(...args, orders);
    expect(stdout).toContain('a\\u001b[2J\\u009b\\u202eb\\nc');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(await cli.json('show', orders)).toMatchObject([{ owner: text }]);
});

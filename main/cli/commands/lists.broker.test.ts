import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { aclEntries } from '../../../scripts/kafka/acl.ts';
import {
  createTopic,
  grant,
  kafkaTool,
  produce,
  revoke,
  testBroker,
  testUser,
  unique,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { jsonLines, openCli } from '../../../tests/support/cli.ts';
import { connectedCli, deadAddress, goOffline, loggedInAs } from '../../../tests/support/connected-cli.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';

const broker = testBroker();
const prefix = unique('cli');
const [orders, behind, lost, partly] = ['orders', 'behind', 'lost', 'partly'].map(
  (name) => `${prefix}-${name}`,
) as [string, string, string, string];

beforeAll(async () => {
  await createTopic(orders, { partitions: 2, config: { 'retention.ms': 86_400_000 } });
  await produce(
    orders,
    [0, 0, 0, 1, 1].map((partition) => ({ partition, value: 'x' })),
  );
  // A commit past the end leaves that partition's lag unknown.
  const commits = { [behind]: [1, 0], [lost]: [99, 99], [partly]: [1, 99] };
  await withAdmin(async (admin) => {
    for (const [groupId, offsets] of Object.entries(commits)) {
      const partitions = offsets.map((offset, partition) => ({ partition, offset: String(offset) }));
      await admin.setOffsets({ groupId, topic: orders, partitions });
    }
  });
});

test('topics, groups and brokers are listed for scripts and for people', async () => {
  const cli = await connectedCli();
  expect(await cli.json('topics', prefix)).toMatchObject([
    { name: orders, partitions: 2, recordsAtMost: 5, groups: 3 },
  ]);
  expect((await cli.json('topics')).map(({ name }) => name)).toContain('__consumer_offsets');
  expect((await cli.run('topics', '--no-internal')).stdout).not.toContain('__consumer_offsets');
  expect(await cli.json('groups', prefix)).toMatchObject([
    { name: behind, state: 'Empty', lag: 4 },
    { name: lost, lag: null },
    { name: partly, lag: null, lagAtLeast: 2 },
  ]);
  const { stdout } = await cli.run('groups', prefix, '--descending');
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.split(/ {2,}/)[4]),
  ).toEqual(['LAG', 'at least 2', 'unknown', '4']);
  expect(await cli.json('brokers')).toMatchObject([
    { cluster: 'test', id: 1, port: Number(broker.plaintext.split(':')[1]) },
  ]);
  expect(await cli.run('topics', unique('nothing'))).toEqual({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('No match.'),
  });
});

test('a list is complete, however long', async () => {
  const principal = unique('many');
  const names = Array.from({ length: 1200 }, (_, index) => `${prefix}-${index}`);
  const acl = aclEntries(
    principal,
    names.map((topic) => ({ topic, operations: ['READ'] })),
  );
  await withAdmin((admin) => admin.createAcls({ acl }));
  onTestFinished(() => revoke(principal));
  await grant(principal, { topic: orders, operations: ['WRITE'] });
  const cli = await connectedCli();
  expect((await cli.json('acls', principal, 'read')).map(({ resourceName }) => resourceName).sort()).toEqual(
    names.sort(),
  );
  expect(await cli.json('show', `principal:User:${principal}`)).toMatchObject([
    { details: { acls: { length: 1201 } } },
  ]);
});

test("a quota that Kafka's tool sets is listed after a sync", async () => {
  const cli = await connectedCli();
  const client = ['--entity-type', 'clients', '--entity-name', prefix];
  await kafkaTool('kafka.admin.ConfigCommand', [
    '--bootstrap-server',
    broker.plaintext,
    '--alter',
    '--add-config',
    'producer_byte_rate=2048',
    ...client,
  ]);
  expect(await cli.json('quotas', prefix)).toEqual([]);
  expect(await cli.json('sync')).toMatchObject([
    { cluster: 'test', clusterId: broker.clusterId, reachable: true },
  ]);
  expect(await cli.json('quotas', prefix)).toMatchObject([
    { clientId: prefix, user: null, values: { producer_byte_rate: 2048 } },
  ]);
  expect((await cli.run('quotas', prefix)).stdout).toContain('producer_byte_rate 2 KiB/s');
});

test('show and lineage say who reads a topic', async () => {
  const cli = await connectedCli();
  const [shown] = await cli.json('show', orders);
  expect(shown).toMatchObject({
    id: `kafka://${broker.clusterId}/topic/${orders}`,
    partitions: 2,
    retentionMs: 86_400_000,
  });
  expect(shown.details.partitions).toMatchObject([{ endOffset: '3' }, { endOffset: '2' }]);
  expect((await cli.run('show', shown.id)).stdout).toMatch(new RegExp(`Read by\n.*\n +${behind} +Empty`));
  expect((await cli.run('show', `group:${partly}`)).stdout).toMatch(
    /^lag +at least 2 \(commit past the end\)$/m,
  );
  const readers = await cli.json('lineage', orders, '--downstream');
  expect(readers.map(({ name }) => name).sort()).toEqual([behind, lost, partly]);
  expect(readers[0]).toMatchObject({
    direction: 'downstream',
    distance: 1,
    edges: [{ from: shown.id, grade: 'observed' }],
  });
  expect(await cli.json('lineage', orders, '--upstream')).toEqual([]);
  expect((await cli.run('lineage', `group:${behind}`)).stdout).toMatch(new RegExp(`upstream +1 +${orders}`));
});

test('a cluster that was never read is synced first, and an unknown name once more', async () => {
  const laptop = await connectedLaptop();
  const cli = openCli(laptop.dataDir);
  expect(await cli.json('status')).toMatchObject([{ syncedAt: null, counts: { topics: null } }]);
  expect(await cli.json('search', orders)).toMatchObject([{ kind: 'topic', name: orders }]);
  const fresh = await createTopic(unique('fresh'));
  expect(await cli.json('show', fresh)).toMatchObject([{ name: fresh, visible: true }]);
  const missing = await cli.run('--json', 'show', `${fresh}x`);
  expect([missing.code, missing.stdout, jsonLines(missing.stderr)]).toMatchObject([
    1,
    '',
    [{ code: 'not-found' }],
  ]);
});

test('old rows come with their age, also when the cluster is out of reach', async () => {
  const laptop = await connectedLaptop({}, { clock: () => Date.now() - 3 * 3_600_000 });
  await laptop.call('sync.run', {});
  const cli = openCli(laptop.dataDir);
  const rows = expect.stringContaining(orders);
  expect(await cli.run('topics')).toEqual({
    code: 0,
    stdout: rows,
    stderr: expect.stringContaining('Last read 3 h ago'),
  });
  await goOffline(cli);
  expect(await cli.run('sync')).toMatchObject({ code: 1, stdout: '' });
  expect(await cli.run('topics')).toEqual({
    code: 0,
    stdout: rows,
    stderr: expect.stringMatching(/nothing listens.* read 3 h ago/),
  });
  expect(await cli.run('status')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('read 3 h ago; the last try failed'),
  });
  expect(await cli.run('show', unique('new'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('could not be asked'),
  });
});

test('a cluster that never answered is an error alone, and a warning beside another', async () => {
  const cli = await connectedCli();
  await cli.json('cluster', 'add', 'down', '--bootstrap', await deadAddress());
  for (const command of [['topics'], ['search', 'x']])
    expect(await cli.run('--cluster', 'down', ...command)).toMatchObject({ code: 1, stdout: '' });
  expect(await cli.run('topics', prefix)).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^CLUSTER .*\ntest /),
    stderr: expect.stringMatching(/^Warning: down: /m),
  });
});

test('denied ACLs are an error with nothing cached, and a warning with cached rows', async () => {
  const principal = unique('reader');
  await grant(principal, { topic: orders, operations: ['READ'] });
  onTestFinished(() => revoke(principal));
  const demoted = await loggedInAs(await connectedCli(), testUser(31));
  expect(await demoted.run('sync')).toMatchObject({ code: 0, stderr: expect.stringContaining('list ACLs') });
  const cached = await demoted.run('--json', 'acls', principal);
  expect([cached.code, jsonLines(cached.stdout), jsonLines(cached.stderr)]).toMatchObject([
    0,
    [{ resourceName: orders }],
    [{ code: 'denied', warning: true }],
  ]);

  const newcomer = await loggedInAs(openCli((await connectedLaptop()).dataDir), testUser(31));
  for (const command of ['acls', 'quotas']) {
    const { code, stdout, stderr } = await newcomer.run('--json', command);
    expect([code, stdout, jsonLines(stderr)]).toEqual([
      1,
      '',
      [{ code: 'denied', message: expect.any(String), remedy: expect.any(String) }],
    ]);
  }
  expect((await newcomer.run('status')).stdout).toContain('ACLs unknown');
  expect((await newcomer.run('groups')).stderr).toContain('There may be more groups');
  await grant('user31', { cluster: true, operations: ['DESCRIBE'] });
  onTestFinished(() => revoke('user31'));
  expect(await newcomer.json('acls', principal)).toMatchObject([{ resourceName: orders }]);
});

test.each([
  [2, 'usage', ['topics', '--sort', 'colour']],
  [2, 'usage', []],
  [2, 'usage', ['set', 'orders', 'owner']],
  [2, 'usage', ['set', 'orders', 'description', '-Very late']],
  [2, 'usage', ['lineage', 'orders', '--upstream', '--downstream']],
  [2, 'usage', ['lineage', 'orders', '--depth', '0']],
  [1, 'no-cluster', ['topics']],
  [1, 'no-cluster', ['sync']],
])('exit %i with %s: %j', async (exit, problem, args) => {
  const { code, stdout, stderr } = await openCli().run('--json', ...args);
  expect([code, stdout, jsonLines(stderr)]).toMatchObject([exit, '', [{ code: problem }]]);
});

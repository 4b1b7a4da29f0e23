import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { COLORS } from '../../../shared/contract/clusters.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { filesHolding, scratchDir } from '../../../tests/support/scratch.ts';
import { Store } from '../store/store.ts';
import { Vault } from './secrets/vault.ts';

const bootstrap = ['kafka.invalid:9092'];
const login = (value: string) => ({
  sasl: { mechanism: 'PLAIN', username: 'ana', password: { from: 'value', value } } as const,
});

beforeEach(() => void vi.stubEnv('HEADWATER_KEYCHAIN', 'off'));

test('each new cluster gets a colour of its own, and its addresses one spelling', async () => {
  const { call } = openLaptop();
  await call('clusters.add', { name: 'chosen', bootstrap, color: 'teal' });
  for (const name of 'abcdefg')
    await call('clusters.add', { name, bootstrap: ['SSL://a, [::1]:9093;a:9092,'] });
  const clusters = await call('clusters.list', {});
  expect(clusters.map(({ color }) => color).sort()).toEqual([...COLORS].sort());
  expect(clusters[1]?.bootstrap).toEqual(['a:9092', '[::1]:9093']);
});

test('an update changes what it names and nothing else', async () => {
  const { call, refusal } = openLaptop();
  const settings = { bootstrap, mode: 'read-only', environment: 'prod', security: login('hunter2') } as const;
  const added = await call('clusters.add', { name: 'a', ...settings });
  await call('clusters.add', { name: 'b', bootstrap, governanceCluster: 'a' });
  const changes = { name: 'prod', color: 'red', mode: undefined } as const;
  expect(await call('clusters.update', { cluster: 'a', changes })).toEqual({
    ...added,
    name: 'prod',
    color: 'red',
  });
  expect(await call('clusters.get', { cluster: 'b' })).toMatchObject({ governanceCluster: 'prod' });
  const taken = { name: 'b', security: login('other') };
  expect((await refusal('clusters.update', { cluster: 'prod', changes: taken })).code).toBe('name-taken');
  expect(await call('clusters.get', { cluster: 'prod' })).toMatchObject({
    security: added.security,
    missingSecrets: [],
  });
});

test('governance clusters form no chain and no loop', async () => {
  const { call, refusal } = openLaptop();
  const own = await call('clusters.add', { name: 'host', bootstrap, governanceCluster: 'host' });
  expect(own.governanceCluster).toBeNull();
  await call('clusters.add', { name: 'guest', bootstrap, governanceCluster: 'host' });
  await call('clusters.add', { name: 'other', bootstrap });
  const move = (cluster: string, governanceCluster: string) =>
    refusal('clusters.update', { cluster, changes: { governanceCluster } });
  expect((await move('other', 'guest')).code).toBe('governance-chain');
  expect((await move('host', 'guest')).code).toBe('governance-chain');
  expect((await move('host', 'other')).code).toBe('governance-chain');
  expect((await move('other', 'nobody')).code).toBe('unknown-cluster');
  expect((await refusal('clusters.remove', { cluster: 'host' })).code).toBe('cluster-in-use');
});

test('typed secrets reach neither the disk nor a reply, and are asked for again after a restart', async () => {
  const { call, dataDir, engine } = openLaptop();
  const key = '-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----';
  const added = await call('clusters.add', {
    name: 'a',
    bootstrap,
    registryUrl: 'https://sr:hunter2%2F@registry.invalid/api/',
    security: { ...login('hunter2'), tls: { certificate: { from: 'value', value: key } } },
  });
  expect(added).toMatchObject({ registryUrl: 'https://registry.invalid/api', missingSecrets: [] });
  expect(JSON.stringify([added, await call('clusters.list', {})])).not.toContain('hunter2');
  expect(filesHolding(dataDir, 'hunter2')).toEqual([]);
  await engine.close();

  const restarted = openLaptop({ dataDir });
  expect((await restarted.call('clusters.get', {})).missingSecrets).toEqual([
    'sasl.password',
    'tls.certificate',
    'registry.password',
  ]);
});

test.each([
  'registry:8081',
  'https://sr:hunter2/x@registry',
  'https://sr:1/hunter2@registry',
  'https://registry?token=hunter2',
])('the registry URL %s is refused without being quoted', async (registryUrl) => {
  const problem = await openLaptop().refusal('clusters.add', { name: 'a', bootstrap, registryUrl });
  expect(problem.code).toBe('bad-input');
  expect(JSON.stringify(problem)).not.toContain('hunter2');
});

test('a key that is given in place of its path is neither stored nor quoted', async () => {
  const { call, refusal, dataDir } = openLaptop();
  const key = '-----BEGIN PRIVATE KEY----- hunter2 -----END PRIVATE KEY-----';
  const security = { tls: { key: { from: 'file', path: key } } } as const;
  const refused = await refusal('clusters.add', { name: 'a', bootstrap, security });
  expect(refused.message).toContain('not its content');
  const path = join(scratchDir(), 'kcat.conf');
  writeFileSync(path, `security.protocol=ssl\nssl.key.location=${key}`);
  const imported = await call('clusters.import', { path });
  await call('clusters.add', { name: 'a', bootstrap, security: imported.security });
  expect(JSON.stringify([refused, imported])).not.toContain('hunter2');
  expect(filesHolding(dataDir, 'hunter2')).toEqual([]);
});

test('the log names where an unexpected error arose, and not what it said', async () => {
  const { refusal, dataDir } = openLaptop();
  vi.spyOn(Vault.prototype, 'seal').mockRejectedValueOnce(new Error('Cannot store hunter2'));
  await refusal('clusters.add', { name: 'a', bootstrap, security: login('hunter2') });
  expect(filesHolding(dataDir, '"during":"clusters.add"')).toEqual([join(dataDir, 'headwater.log')]);
  expect(filesHolding(dataDir, 'hunter2')).toEqual([]);
});

test('a missing file or a folder is refused by name', async () => {
  const { refusal } = openLaptop();
  const dir = scratchDir();
  expect((await refusal('clusters.import', { path: join(dir, 'x') })).message).toMatch(
    /x: there is no such file/,
  );
  expect((await refusal('clusters.import', { path: dir })).message).toMatch(/not a regular file/);
});

test('a connection saved before a layer of security existed still opens', async () => {
  const { call, dataDir } = openLaptop();
  await call('clusters.add', { name: 'a', bootstrap });
  const store = new Store(dataDir);
  store.run(`UPDATE connections SET settings = json_set(settings, '$.security', json('{}'))`);
  store.close();
  expect((await call('clusters.get', {})).security).toEqual({ tls: null, sasl: null, registry: null });
});

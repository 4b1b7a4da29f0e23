import { createHash } from 'node:crypto';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Input } from '../../../shared/contract/index.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { openLaptop, type Laptop } from '../../../tests/support/laptop.ts';
import { filesHolding, scratchDir } from '../../../tests/support/scratch.ts';
import { Connections } from '../clusters/connections.ts';
import { Store } from '../store/store.ts';

const NOW = Date.parse('2026-03-01T00:00:00Z');

/** Adds a connection, and with an id makes it one that has been reached. */
async function connect(laptop: Laptop, clusterId: string | null, given: Partial<Input<'clusters.add'>> = {}) {
  const { name } = await laptop.call('clusters.add', {
    name: 'a',
    bootstrap: ['kafka.invalid:9092'],
    ...given,
  });
  if (clusterId) reach(laptop, name, clusterId);
  return laptop;
}

function reach({ dataDir }: Laptop, name: string, clusterId: string): void {
  const store = new Store(dataDir);
  const connections = new Connections(store);
  connections.clientOptions(connections.choose(name)).onClusterId(clusterId);
  store.close();
}

async function withoutCache({ engine, dataDir }: Laptop): Promise<Laptop> {
  await engine.close();
  for (const file of readdirSync(dataDir)) if (file.startsWith('headwater.db')) rmSync(join(dataDir, file));
  return openLaptop({ dataDir });
}

test('only the hash is kept, in a private file apart from the cache', async () => {
  const { call, refusal, dataDir } = await connect(openLaptop(), 'one');
  const { token, ...made } = await call('tokens.create', { name: 'ci/cd', role: 'editor' });
  expect(made).toMatchObject({ source: 'headwater://token/ci%2Fcd', cluster: 'a', expiresAt: null });
  expect(filesHolding(dataDir, token)).toEqual([]);
  const digest = createHash('sha256').update(token).digest('hex');
  expect(filesHolding(dataDir, digest)).toEqual([join(dataDir, 'tokens.json')]);
  expect(statSync(join(dataDir, 'tokens.json')).mode & 0o777).toBe(0o600);
  expect(await call('tokens.list', {})).toEqual([made]);
  expect(await call('tokens.check', { token })).toEqual(made);
  for (const wrong of [digest, `${token} `, token.slice(0, -1), ''])
    expect((await refusal('tokens.check', { token: wrong })).code).toBe('bad-token');
});

test('a token ends when it expires, or when another process revokes it', async () => {
  let now = NOW;
  const { call, refusal, dataDir } = await connect(openLaptop({ clock: () => now }), 'one');
  const brief = await call('tokens.create', { name: 'brief', role: 'viewer', expires: '2d' });
  const { token } = await call('tokens.create', { name: 'ci', role: 'viewer' });
  expect(brief.expiresAt).toBe('2026-03-03T00:00:00.000Z');
  now += 2 * DAY_MS - 1;
  await call('tokens.check', { token: brief.token });
  now += 1;
  expect((await refusal('tokens.check', { token: brief.token })).message).toContain('expired');
  for (const expires of ['2026-03-01T00:00:00Z', '0d', '-2d', 'soon', '99999999w'])
    expect(await refusal('tokens.create', { name: 'x', role: 'viewer', expires })).toMatchObject({
      path: 'expires',
    });

  expect((await refusal('tokens.create', { name: 'ci', role: 'admin' })).code).toBe('name-taken');
  await openLaptop({ dataDir }).call('tokens.revoke', { name: 'ci' });
  expect((await refusal('tokens.check', { token })).message).toContain('revoked');
  await call('tokens.create', { name: 'ci', role: 'admin' });
  expect((await refusal('tokens.check', { token })).code).toBe('bad-token');
});

test('a token follows its workspace, and not the name of a connection', async () => {
  const laptop = await connect(openLaptop(), 'one');
  const { call, refusal } = laptop;
  const { token } = await call('tokens.create', { name: 'ci', role: 'admin' });
  await call('clusters.update', { cluster: 'a', changes: { name: 'renamed' } });
  await connect(laptop, 'one', { governanceTopic: 'other' });
  expect((await call('tokens.check', { token })).cluster).toBe('renamed');
  expect(await call('tokens.list', { cluster: 'a' })).toEqual([]);
  expect((await refusal('tokens.revoke', { cluster: 'a', name: 'ci' })).code).toBe('not-found');
  await call('tokens.create', { cluster: 'a', name: 'ci', role: 'viewer' });
  expect((await refusal('tokens.revoke', { name: 'ci' })).code).toBe('which-cluster');

  await call('clusters.remove', { cluster: 'renamed' });
  await connect(laptop, null, { name: 'renamed' });
  expect((await refusal('tokens.check', { token })).retriable).toBe(true);
  reach(laptop, 'renamed', 'another');
  expect((await refusal('tokens.check', { token })).code).toBe('bad-token');
  await connect(laptop, 'one', { name: 'back', bootstrap: ['moved.invalid:9092'] });
  expect((await call('tokens.check', { token })).cluster).toBe('back');
});

test('a token can be made before the first contact', async () => {
  const laptop = await connect(openLaptop(), null);
  await connect(laptop, null, { name: 'b', bootstrap: ['other.invalid:9092'] });
  const { token } = await laptop.call('tokens.create', { cluster: 'b', name: 'ci', role: 'editor' });
  reach(laptop, 'b', 'two');
  expect(await laptop.call('tokens.check', { token })).toMatchObject({
    cluster: 'b',
    workspace: { clusterId: 'two' },
  });
});

test('a token hands on its bars and its end', async () => {
  const { call, refusal } = await connect(openLaptop({ clock: () => NOW }), 'one');
  const by = await call('tokens.create', { name: 'boss', role: 'admin', barredTags: ['PII'], expires: '7d' });
  expect(await call('tokens.create', { name: 'child', role: 'admin', barredTags: ['HR'], by })).toMatchObject(
    {
      barredTags: ['PII', 'HR'],
      expiresAt: by.expiresAt,
      createdBy: 'headwater://token/boss',
    },
  );
  expect((await refusal('tokens.create', { name: 'x', role: 'viewer', expires: '8d', by })).code).toBe(
    'forbidden',
  );
});

test('the connections come back after the cache, as they were last saved', async () => {
  const laptop = await connect(openLaptop(), 'one', { name: 'guest', governanceTopic: 'team' });
  await connect(laptop, 'two', { name: 'host', bootstrap: ['two.invalid:9092'] });
  await connect(laptop, 'three', { name: 'removed', bootstrap: ['three.invalid:9092'] });
  await laptop.call('clusters.update', { cluster: 'guest', changes: { governanceCluster: 'host' } });
  const { token } = await laptop.call('tokens.create', { cluster: 'guest', name: 'ci', role: 'editor' });
  await laptop.call('clusters.update', { cluster: 'host', changes: { name: 'main', mode: 'read-only' } });
  await laptop.call('clusters.remove', { cluster: 'removed' });
  const before = await laptop.call('clusters.list', {});

  const fresh = await withoutCache(laptop);
  expect(await fresh.call('tokens.restoreConnections', {})).toEqual(['guest', 'main']);
  expect(await fresh.call('clusters.list', {})).toEqual(before.toReversed());
  expect((await fresh.call('tokens.check', { token })).cluster).toBe('guest');

  const byHand = await connect(await withoutCache(fresh), 'two', {
    name: 'again',
    bootstrap: ['two.invalid:9092'],
  });
  expect(await byHand.call('tokens.restoreConnections', {})).toEqual(['guest']);
  expect((await byHand.call('tokens.check', { token })).cluster).toBe('guest');
});

test('a damaged file lets nobody in and is not overwritten, and a swapped link is followed', async () => {
  const { call, refusal, dataDir } = await connect(openLaptop(), 'one');
  const { token } = await call('tokens.create', { name: 'ci', role: 'editor' });
  const [path, mount] = [join(dataDir, 'tokens.json'), scratchDir()];
  mkdirSync(join(mount, 'first'));
  renameSync(path, join(mount, 'first', 'tokens.json'));
  symlinkSync(join(mount, 'first'), join(mount, 'data'));
  symlinkSync(join(mount, 'data', 'tokens.json'), path);
  await call('tokens.check', { token });

  writeFileSync(join(mount, 'tokens.json'), '{"version":1,"tokens":[{"name":"ci"}]}');
  rmSync(join(mount, 'data'));
  symlinkSync(mount, join(mount, 'data'));
  expect((await refusal('tokens.check', { token })).message).toContain('wrong at tokens.0.sha256');
  expect((await refusal('tokens.create', { name: 'x', role: 'admin' })).code).toBe('file-unreadable');
});

test('a bar that would hide nothing is refused', async () => {
  const { call, refusal } = await connect(openLaptop(), 'one');
  const create = (tag: string) => ({ name: 'ci', role: 'viewer' as const, barredTags: ['HR', tag] });
  for (const tag of ['PII,restricted', 'PII; restricted', 'tag:PII', 'tag://PII'])
    expect(await refusal('tokens.create', create(tag))).toMatchObject({ path: 'barredTags.1' });
  expect((await call('tokens.create', create('not used yet'))).barredTags).toEqual(['HR', 'not used yet']);
});

test.each(['utf8', 'utf16le'] as const)(
  'a file that was edited and saved as marked %s is read',
  async (form) => {
    const { call, dataDir } = await connect(openLaptop({ clock: () => NOW }), 'one');
    const { token } = await call('tokens.create', { name: 'café', role: 'viewer' });
    const path = join(dataDir, 'tokens.json');
    const edited = readFileSync(path, 'utf8').replace(
      '"expiresAt": null',
      '"expiresAt": "2026-06-01T02:00:00+02:00"',
    );
    writeFileSync(path, `\uFEFF${edited}`, form);
    expect(await call('tokens.check', { token })).toMatchObject({
      name: 'café',
      expiresAt: '2026-06-01T00:00:00.000Z',
    });
  },
);

import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { z } from 'zod';
import type { SshTunnel, Tunnel } from '../../shared/contract/clusters.ts';
import * as kafka from '../support/broker.ts';
import { openCli } from '../support/cli.ts';
import { file, runTest, saslOf, testDraft, typed } from '../support/connection-test.ts';
import { startForward } from '../support/forward.ts';
import { serveHttp } from '../support/http-server.ts';
import { connectedLaptop } from '../support/laptop.ts';
import { readAll } from '../support/messages.ts';
import { filesHolding, scratchDir } from '../support/scratch.ts';
import { startSharedBroker } from '../support/shared-broker.ts';
import { startPasswordSsh } from '../support/ssh-stand-in.ts';
import { expectUnbrokenTail } from '../support/tail-through.ts';
import { SSH_PASSWORD, startSocks, startSshd } from '../support/tunnel-servers.ts';

const { freePorts, testBroker, unique, until } = kafka;
let sshd: Awaited<ReturnType<typeof startSshd>>;

beforeAll(async () => {
  const broker = await startSharedBroker();
  process.env.HEADWATER_TEST_BROKER = broker.file;
  return broker.stop;
});
beforeAll(async () => void (sshd = await startSshd()));
afterAll(() => sshd?.stop());

const ssh = (changes: Partial<SshTunnel> = {}, server = sshd): z.input<typeof SshTunnel> => ({
  type: 'ssh',
  address: server.address,
  username: server.username,
  login: 'key',
  key: file(server.at('user')),
  hostKey: server.fingerprint('host'),
  ...changes,
});

const secured = () => ({
  tls: { ca: file(testBroker().certificates.ca.cert) },
  sasl: saslOf(testBroker().admin, 'SCRAM-SHA-512'),
});
const check = (tunnel: z.input<typeof Tunnel>) => testDraft(testBroker().saslSsl, { ...secured(), tunnel });
const verdictOf = async (tunnel: z.input<typeof Tunnel>) => (await check(tunnel)).verdict;
const connectThrough = (tunnel: z.input<typeof Tunnel>) =>
  connectedLaptop({ bootstrap: [testBroker().saslSsl], security: { ...secured(), tunnel } });

function knownHostsWith(line: string): string {
  const path = join(scratchDir(), 'known_hosts');
  writeFileSync(path, line && `[${sshd.address.replace(':', ']:')} ${line}`);
  return path;
}

test('a server gets no login until its key is known, and none once it has changed', async () => {
  const unknown = await check(ssh({ hostKey: undefined, knownHosts: knownHostsWith('') }));
  expect(unknown.verdict).toBe('tunnel: tunnel-host-unknown');
  expect(unknown.steps.tunnel?.suggestion).toEqual({
    kind: 'host-key',
    keyType: 'ssh-ed25519',
    fingerprint: sshd.fingerprint('host'),
  });
  const otherLine = { hostKey: undefined, knownHosts: knownHostsWith(sshd.publicKey('stranger')) };
  for (const changed of [otherLine, { hostKey: sshd.fingerprint('stranger') }]) {
    const { verdict, steps } = await check(ssh(changed));
    expect([verdict, steps.tunnel?.suggestion]).toEqual(['tunnel: tunnel-host-changed', undefined]);
  }
  expect(sshd.count('(Accepted|Failed)')).toBe(0);

  // Hashed by OpenSSH, and not of the type that would be asked for first.
  const knownHosts = knownHostsWith(sshd.publicKey('hostEcdsa'));
  sshd.tool('ssh-keygen', ['-H', '-f', knownHosts]);
  expect(await verdictOf(ssh({ hostKey: undefined, knownHosts }))).toBe('passed');
  expect(sshd.count('Accepted')).toBe(1);
});

test('a key may be locked, pasted, saved on Windows or in the agent', async () => {
  const key = file(sshd.at('locked'));
  expect(await verdictOf(ssh({ key, keyPassword: typed('open sesame') }))).toBe('passed');
  expect((await check(ssh({ key }))).advice).toContain('has a passphrase');
  expect((await check(ssh({ key, keyPassword: typed('no') }))).advice).toContain('does not open');
  expect((await check(ssh({ key: file(sshd.at('user.pub')) }))).advice).toContain('is a public key');
  const text = readFileSync(sshd.at('user'), 'utf8');
  expect(await verdictOf(ssh({ key: typed(text.trim()) }))).toBe('passed');
  writeFileSync(sshd.at('windows'), `\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(await verdictOf(ssh({ key: file(sshd.at('windows')) }))).toBe('passed');

  onTestFinished(() => void vi.unstubAllEnvs());
  const agent = ssh({ login: 'agent', key: null });
  vi.stubEnv('SSH_AUTH_SOCK', sshd.at('no-agent'));
  expect(await verdictOf(agent)).toBe('tunnel: tunnel-agent');
  vi.stubEnv('SSH_AUTH_SOCK', sshd.agent);
  expect(await verdictOf(agent)).toBe('tunnel: tunnel-login');
  sshd.tool('ssh-add', [sshd.at('stranger'), sshd.at('user')], { SSH_AUTH_SOCK: sshd.agent });
  expect(await verdictOf(agent)).toBe('passed');
});

test('a password is sent plainly or at a prompt, as the server asks', async () => {
  const prompting = await startPasswordSsh(SSH_PASSWORD, 'keyboard-interactive');
  onTestFinished(prompting.stop);
  for (const server of [{}, { address: prompting.address, hostKey: prompting.fingerprint }]) {
    const tunnel = (password: string) =>
      ssh({ ...server, login: 'password', key: null, password: typed(password) });
    expect(await verdictOf(tunnel(SSH_PASSWORD))).toBe('passed');
    expect(await verdictOf(tunnel('wrong'))).toBe('tunnel: tunnel-login');
  }
});

test('a refused login is not repeated by each refresh', async () => {
  const before = sshd.count('(Accepted|Failed)');
  const laptop = await connectThrough(ssh({ key: file(sshd.at('stranger')) }));
  for (let refreshes = 0; refreshes < 3; refreshes++)
    expect((await laptop.call('sync.run', {}))[0]?.problem?.code).toBe('tunnel-login');
  expect(sshd.count('(Accepted|Failed)') - before).toBe(1);
});

test('a fault of the tunnel is told from one behind it', async () => {
  const closed = `127.0.0.1:${(await freePorts('closed')).closed}`;
  expect(await verdictOf(ssh({ address: closed }))).toBe('tunnel: tunnel-unreachable');
  expect(await testDraft(closed, { tunnel: ssh() })).toMatchObject({
    verdict: 'tcp: unreachable',
    advice: expect.stringContaining(`from ${sshd.address}: connection refused`),
  });
  const byAddress = testBroker().ssl.replace('localhost', '127.0.0.1');
  expect((await testDraft(byAddress, { tls: secured().tls, tunnel: ssh() })).verdict).toBe(
    'tls: tls-wrong-host',
  );
  const strict = await startSshd({ permitOpen: 'none' });
  onTestFinished(strict.stop);
  expect(await verdictOf(ssh({}, strict))).toBe('tcp: forwarding-denied');
});

test('a scan shares one SSH login, and a tail carries on when the session is cut', async () => {
  const forward = await startForward(sshd.address);
  const laptop = await connectThrough(ssh({ address: forward.address }));
  const topic = await kafka.createTopic(unique('large'));
  const values = Array.from({ length: 3000 }, () => randomBytes(1500).toString('hex'));
  for (let at = 0; at < values.length; at += 250) await kafka.produce(topic, values.slice(at, at + 250));
  expect((await readAll(laptop, { topic, limit: values.length })).values).toEqual(values);
  expect(forward.connections).toBe(1);
  await expectUnbrokenTail(laptop, kafka, unique('cut'), async () => {
    forward.cut();
    await until('a new session', async () => forward.connections > 1);
  });
});

test('the registry and Prometheus go through the tunnel, unless they bypass it', async () => {
  const { server: identity, ca } = testBroker().certificates;
  const pem = readFileSync(identity.pem);
  const registry = await serveHttp((_, response) => response.end('["orders-value"]'), {
    key: pem,
    cert: pem,
  });
  const prometheus = await serveHttp((_, response) => response.end('{"status":"success"}'));
  const server = await startPasswordSsh('hunter2');
  onTestFinished(server.stop);
  const tunnel = ssh({
    address: server.address,
    hostKey: server.fingerprint,
    login: 'password',
    key: null,
    password: typed('hunter2'),
  });
  const security = { tunnel, registryTls: { ca: file(ca.cert) } };
  const laptop = await connectedLaptop({ registryUrl: registry.url, security });
  const registryFinding = async (draft = {}) =>
    (await runTest({ cluster: 'test', draft }, laptop)).steps.registry?.findings[0]?.detail;

  expect(
    await registryFinding({ security: { ...security, tunnel: { ...tunnel, bypass: ['local*'] } } }),
  ).toBe('1 subject');
  expect(server.forwarded).not.toContain(new URL(registry.url).host);
  expect(await registryFinding()).toBe('1 subject');
  expect(await registryFinding({ registryUrl: registry.url.replace('localhost', '127.0.0.1') })).toContain(
    'not for 127.0.0.1',
  );
  await laptop.call('endpoints.try', {
    cluster: 'test',
    name: 'metrics',
    kind: 'prometheus',
    url: prometheus.url,
  });
  expect(server.forwarded).toEqual(
    expect.arrayContaining([registry, prometheus].map(({ url }) => new URL(url).host)),
  );
  expect(filesHolding(laptop.dataDir, 'hunter2')).toEqual([]);
});

test('a SOCKS5 proxy carries a tail, and its refusals are named', async () => {
  const [open, guarded] = [await startSocks(), await startSocks({ username: 'ana', password: 'hunter2' })];
  for (const { stop } of [open, guarded]) onTestFinished(stop);
  const login = (password: string) =>
    ({ type: 'socks', address: guarded.address, username: 'ana', password: typed(password) }) as const;
  expect(await verdictOf(login('hunter2'))).toBe('passed');
  expect(await verdictOf(login('wrong'))).toBe('tcp: tunnel-login');
  expect((await check({ type: 'socks', address: guarded.address })).advice).toContain('wants a login');
  expect(await verdictOf({ type: 'socks', address: sshd.address })).toBe('tcp: tunnel-not-socks');
  const forward = await startForward(open.address);
  const laptop = await connectThrough({ type: 'socks', address: forward.address });
  await expectUnbrokenTail(laptop, kafka, unique('socks'), async () => {
    const { connections } = forward;
    forward.cut();
    await until('a new connection', async () => forward.connections > connections);
  });
});

test('the built CLI shows a new key, and with it confirmed reads through the tunnel and ends', async () => {
  const topic = await kafka.createTopic(unique('cli'));
  await kafka.produce(topic, ['hello']);
  const cli = openCli(scratchDir(), { HOME: scratchDir() });
  const through = ['--ssh', `${sshd.username}@${sshd.address}`, '--ssh-key', sshd.at('user')];
  await cli.run('cluster', 'add', 'far', '--bootstrap', testBroker().plaintext, ...through);
  const { code, stderr } = await cli.run('cluster', 'test');
  const cure = /headwater (cluster edit .*)/.exec(stderr)?.[1];
  expect([code, cure]).toEqual([1, `cluster edit far --ssh-host-key ${sshd.fingerprint('host')}`]);
  await cli.json(...cure!.split(' '));
  expect(await cli.json('messages', topic, '--last', '1')).toMatchObject([{ value: 'hello' }]);
});

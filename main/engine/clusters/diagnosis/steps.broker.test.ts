import forge from 'node-forge';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { join } from 'node:path';
import tls from 'node:tls';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startCluster } from '../../../../scripts/kafka/cluster.ts';
import { jaasConfig } from '../../../../scripts/kafka/config.ts';
import { ClusterSettings } from '../../../../shared/contract/clusters.ts';
import { toProblem } from '../../../../shared/problem.ts';
import {
  createTopic,
  freePorts,
  grant,
  revoke,
  testBroker,
  testUser,
  unique,
  until,
  withAdmin,
} from '../../../../tests/support/broker.ts';
import {
  file,
  listen,
  runTest,
  saslOf,
  testDraft,
  typed,
} from '../../../../tests/support/connection-test.ts';
import { openLaptop } from '../../../../tests/support/laptop.ts';
import { filesHolding, scratchDir } from '../../../../tests/support/scratch.ts';
import { Store } from '../../store/store.ts';
import { Connections } from '../connections.ts';

// No test asks a real name server.
vi.mock('node:dns/promises', async (original) => {
  const { lookup } = await original<typeof import('node:dns/promises')>();
  const unknown = Object.assign(new Error('not found'), { code: 'ENOTFOUND' });
  return {
    lookup: (host: string, options: any) =>
      host.endsWith('.invalid') ? Promise.reject(unknown) : lookup(host, options),
  };
});
vi.stubEnv('HEADWATER_KEYCHAIN', 'off');

const broker = testBroker();
const { certificates, admin } = broker;
const ca = file(certificates.ca.cert);
const closedPort = async () => `127.0.0.1:${(await freePorts('closed')).closed}`;
const byIp = (address: string) => address.replace('localhost', '127.0.0.1');
const wrong = { ...admin, password: 'hunter2' };

describe('a good connection passes', () => {
  test.each([
    ['plaintext', broker.plaintext, {}],
    ['TLS', broker.ssl, { tls: { ca } }],
    ['mutual TLS', broker.mutualTls, { tls: { ca, certificate: file(certificates.client.pem) } }],
    ['PLAIN', broker.saslPlaintext, { sasl: saslOf(admin) }],
    ['SCRAM-SHA-256', broker.saslPlaintext, { sasl: saslOf(admin, 'SCRAM-SHA-256') }],
    ['SCRAM-SHA-512 over TLS', broker.saslSsl, { tls: { ca }, sasl: saslOf(admin, 'SCRAM-SHA-512') }],
  ])('with %s', async (_, address, security) => {
    const { verdict, steps } = await testDraft(address, security);
    expect(verdict).toBe('passed');
    expect(steps.brokers?.summary).toBe(`1 broker in cluster ${broker.clusterId}`);
    expect(Object.values(steps).filter(({ state }) => state === 'warning')).toEqual([]);
  });

  test('with a warning for each check that is turned off', async () => {
    const hostOff = await testDraft(byIp(broker.ssl), { tls: { ca, verify: 'ca-only' } });
    expect([hostOff.verdict, hostOff.steps.tls?.state]).toEqual(['passed', 'warning']);
    const allOff = await testDraft(broker.ssl, { tls: { verify: 'none' } });
    expect([allOff.verdict, allOff.steps.tls?.state]).toEqual(['passed', 'warning']);
  });

  test('with a warning for a dead bootstrap address', async () => {
    const { verdict, steps } = await testDraft(`${await closedPort()},${broker.plaintext}`);
    expect(verdict).toBe('passed');
    expect(steps.tcp).toMatchObject({ state: 'warning', summary: '1 of 2 addresses' });
  });
});

const FAULTS: [string, string, any, string, RegExp][] = [
  ['TLS to a plaintext port', broker.plaintext, { tls: {} }, 'tls: tls-not-offered', /Turn TLS off/],
  ['plaintext to a TLS port', broker.ssl, {}, 'tls: tls-required', /Turn TLS on/],
  ['the system roots', broker.ssl, { tls: {} }, 'tls: tls-unknown-ca', /CA certificate/],
  [
    'another CA',
    broker.ssl,
    { tls: { ca: file(certificates.otherCa.cert), verify: 'ca-only' } },
    'tls: tls-unknown-ca',
    /CA/,
  ],
  ['a wrong host name', byIp(broker.ssl), { tls: { ca } }, 'tls: tls-wrong-host', /is for localhost/],
  [
    'no client certificate',
    broker.mutualTls,
    { tls: { ca } },
    'tls: tls-certificate-required',
    /requires a client/,
  ],
  ['no login', broker.saslPlaintext, {}, 'login: login-required', /Add a SASL login/],
  [
    'a needless login',
    broker.plaintext,
    { sasl: saslOf(admin) },
    'login: login-not-expected',
    /Turn the login off/,
  ],
  [
    'a wrong PLAIN password',
    broker.saslPlaintext,
    { sasl: saslOf(wrong) },
    'login: login-failed',
    /password/,
  ],
  [
    'a wrong SCRAM password',
    broker.saslSsl,
    { tls: { ca }, sasl: saslOf(wrong, 'SCRAM-SHA-256') },
    'login: login-failed',
    /password/,
  ],
  [
    'a wrong keystore password',
    broker.mutualTls,
    { tls: { ca, certificate: file(certificates.client.jks), storePassword: typed('hunter2') } },
    'settings: store-password',
    /does not open/,
  ],
  [
    'an unset variable',
    broker.saslPlaintext,
    { sasl: { ...saslOf(admin), password: { from: 'env', variable: 'UNSET_HERE' } } },
    'settings: env-missing',
    /UNSET_HERE.*Finder/,
  ],
];

/** What any other feature gets when it uses the connection. */
async function ordinaryFailure(dataDir: string, connections?: Connections) {
  const store = new Store(dataDir);
  const all = connections ?? new Connections(store);
  const client = all.openClient(all.choose(undefined));
  const problem = await client.metadata([]).then(() => null, toProblem);
  client.close();
  store.close();
  return problem;
}

describe.each(FAULTS)('with %s', (_, address, security, verdict, advice) => {
  test('the test names the step and the cure', async () => {
    const result = await testDraft(address, security);
    expect(result.verdict).toBe(verdict);
    expect(result.advice).toMatch(advice);
    expect(JSON.stringify(result)).not.toMatch(/hunter2|admin-secret/);
  });

  test('an ordinary request gives the same cure', async () => {
    const dataDir = scratchDir();
    const store = new Store(dataDir);
    onTestFinished(() => store.close());
    const connections = new Connections(store);
    connections.save(ClusterSettings.parse({ name: 'a', color: 'blue', bootstrap: [address], security }));
    const problem = await ordinaryFailure(dataDir, connections);
    expect(`${problem?.message} ${problem?.remedy}`).toMatch(advice);
  });
});

test('an unknown name fails the lookup, and a closed port the TCP step', async () => {
  expect((await testDraft('kafka.invalid:9092')).verdict).toBe('dns: unreachable');
  expect(await testDraft(await closedPort())).toMatchObject({
    verdict: 'tcp: unreachable',
    advice: expect.stringContaining('nothing listens'),
  });
});

test.each([
  ['a web server', () => http.createServer(), /a web server/],
  [
    'an SSH server',
    () => net.createServer((socket) => socket.write('SSH-2.0-OpenSSH_9.2\r\n')),
    /an SSH server/,
  ],
  [
    'a negative length',
    () => net.createServer((socket) => socket.write(Buffer.alloc(12, 0xff))),
    /not a Kafka/,
  ],
])('%s is not taken for Kafka', async (_, server, advice) => {
  expect(await testDraft(await listen(server()))).toMatchObject({
    verdict: 'kafka: not-kafka',
    advice: expect.stringMatching(advice),
  });
});

/** The server's key under a certificate that it signed itself. */
function selfSigned(notAfter: Date) {
  const key = readFileSync(certificates.server.key, 'utf8');
  const cert = forge.pki.certificateFromPem(readFileSync(certificates.server.cert, 'utf8'));
  cert.setIssuer(cert.subject.attributes);
  cert.validity = { notBefore: new Date(0), notAfter };
  cert.sign(forge.pki.privateKeyFromPem(key), forge.md.sha256.create());
  return { key, cert: forge.pki.certificateToPem(cert) };
}

test("an expired certificate is named, the broker's or the client's", async () => {
  const { key, cert } = selfSigned(new Date('2020-01-02'));
  const address = await listen(tls.createServer({ key, cert }), 'localhost');
  expect((await testDraft(address, { tls: { ca: typed(cert) } })).verdict).toBe('tls: tls-expired');
  const own = await testDraft(broker.mutualTls, { tls: { ca, certificate: typed(key + cert) } });
  expect(own.advice).toContain('The client certificate expired on 2020-01-02');
});

test('a client certificate from another CA is reported as refused', async () => {
  const { key, cert } = selfSigned(new Date(Date.now() + 86_400_000));
  const { verdict } = await testDraft(broker.mutualTls, { tls: { ca, certificate: typed(key + cert) } });
  expect(verdict).toBe('tls: tls-certificate-refused');
});

test('stopping a test ends it and its sockets', async () => {
  const server = net.createServer();
  const address = await listen(server);
  const stop = new AbortController();
  const closed = new Promise((resolve) =>
    server.on('connection', (socket) =>
      socket.once('data', () => {
        resolve(once(socket, 'close'));
        stop.abort();
      }),
    ),
  );
  const seen = [];
  for await (const step of openLaptop().engine.stream(
    'clusters.test',
    { draft: { bootstrap: [address] } },
    stop.signal,
  ))
    seen.push(step);
  await closed;
  expect(seen.at(-1)).toMatchObject({ step: 'tls', state: 'running' });
});

test('a rotated login in the config file is picked up, and never copied', async () => {
  const path = join(scratchDir(), 'kcat.conf');
  const write = ({ username, password }: typeof admin) =>
    writeFileSync(
      path,
      `security.protocol=SASL_PLAINTEXT\nsasl.mechanisms=PLAIN\nsasl.username=${username}\nsasl.password=${password}`,
    );
  write(wrong);
  const laptop = openLaptop();
  const { security } = await laptop.call('clusters.import', { path });
  await laptop.call('clusters.add', { name: 'a', bootstrap: [broker.saslPlaintext], security });
  expect((await runTest({}, laptop)).verdict).toBe('login: login-failed');
  write(testUser(1));
  expect((await runTest({}, laptop)).steps.login?.summary).toBe('Logged in as user1');
  expect([
    ...filesHolding(laptop.dataDir, 'hunter2'),
    ...filesHolding(laptop.dataDir, 'user1-secret'),
  ]).toEqual([]);
});

test('a password held in memory survives an edit, and is asked for after a restart', async () => {
  const laptop = openLaptop();
  const { security } = await laptop.call('clusters.add', {
    name: 'a',
    bootstrap: [broker.saslPlaintext],
    security: { sasl: saslOf(admin) },
  });
  await laptop.call('clusters.update', { cluster: 'a', changes: { name: 'b', security } });
  expect((await runTest({}, laptop)).verdict).toBe('passed');
  const restarted = openLaptop({ dataDir: laptop.dataDir });
  expect((await runTest({}, restarted)).verdict).toBe('settings: secret-missing');
  expect((await ordinaryFailure(laptop.dataDir))?.code).toBe('secret-missing');
  await restarted.call('clusters.update', { cluster: 'b', changes: { security: { sasl: saslOf(admin) } } });
  expect((await runTest({}, restarted)).verdict).toBe('passed');
});

test('rights are those of the principal, missing ones are warnings, and nothing is created', async () => {
  const governanceTopic = unique('_headwater');
  const rights = async (mode: 'metadata' | 'read-only' = 'metadata') => {
    const { steps, verdict } = await testDraft(
      broker.saslPlaintext,
      { sasl: saslOf(testUser(2)) },
      { governanceTopic, mode },
    );
    expect([verdict, steps.rights?.state]).toEqual(['passed', 'warning']);
    return Object.fromEntries(
      steps.rights!.findings.map(({ label, state, detail }) => [label, `${state}: ${detail}`]),
    );
  };
  onTestFinished(() => revoke('user2'));
  expect(await rights()).toMatchObject({
    'List topics': 'unknown: None visible',
    'List ACLs': 'warning: Not allowed',
    'List quotas': 'warning: Not allowed',
    'Read topic sizes': 'warning: Not allowed',
    'Read governance topic': expect.stringMatching(/^warning/),
  });
  await grant(
    'user2',
    { topic: await createTopic(unique('readable')), operations: ['READ'] },
    { topic: await createTopic(unique('listed')), operations: ['DESCRIBE'] },
    { topic: governanceTopic, operations: ['READ', 'CREATE'] },
    { cluster: true, operations: ['DESCRIBE'] },
  );
  expect(await rights()).toMatchObject({
    'List topics': 'ok: 2 visible',
    'Read messages': 'warning: 1 of 2 topics',
    'Read topic configs': 'warning: 0 of 2 topics',
    'List ACLs': 'ok: Allowed',
    'List quotas': 'warning: Not allowed',
    'Read topic sizes': 'ok: Allowed',
    'Read governance topic': 'ok: Allowed',
    'Write governance topic': 'warning: Your edits will stay on this computer',
    'Create governance topic': 'ok: Allowed',
  });
  expect(await rights('read-only')).not.toHaveProperty('Write governance topic');
  expect(await withAdmin((kafka) => kafka.listTopics())).not.toContain(governanceTopic);
});

test('on a broker set up differently', async () => {
  const ports = await freePorts('controller', 'plain', 'sasl', 'hidden', 'nowhere');
  const at = (name: keyof typeof ports) => `127.0.0.1:${ports[name]}`;
  const dir = scratchDir();
  const cluster = await startCluster({
    dir,
    authorizer: false,
    nodes: [
      {
        id: 1,
        controllerPort: ports.controller,
        listeners: [
          { name: 'PLAINTEXT', protocol: 'PLAINTEXT', port: ports.plain },
          { name: 'SASL', protocol: 'SASL_PLAINTEXT', port: ports.sasl },
          { name: 'HIDDEN', protocol: 'PLAINTEXT', port: ports.hidden },
        ],
      },
    ],
    properties: {
      'advertised.listeners': `PLAINTEXT://${at('plain')},SASL://${at('sasl')},HIDDEN://${at('nowhere')},CONTROLLER://${at('controller')}`,
      'sasl.enabled.mechanisms': 'SCRAM-SHA-512',
      'listener.name.sasl.scram-sha-512.sasl.jaas.config': jaasConfig('scram'),
    },
  });
  onTestFinished(() => cluster.kill());
  await until(
    'the broker to list itself',
    async () => (await testDraft(at('plain'))).steps.brokers?.findings.length,
  );

  const { steps } = await testDraft(at('plain'));
  expect(steps.rights?.findings).toContainEqual(
    expect.objectContaining({ detail: 'ACLs are off on this cluster' }),
  );

  expect(await testDraft(at('sasl'), { sasl: saslOf(admin) })).toMatchObject({
    verdict: 'login: login-mechanism',
    advice: expect.stringMatching(/does not have PLAIN enabled.*: SCRAM-SHA-512\.$/),
  });
  expect((await testDraft(at('sasl'))).advice).toMatch(/has: SCRAM-SHA-512\.$/);

  const hidden = await testDraft(at('hidden'));
  expect(hidden.verdict).toBe('brokers: advertised-unreachable');
  expect(hidden.steps.brokers?.findings[0]?.detail).toContain(at('nowhere'));
  const addressMap = [{ advertised: at('nowhere'), reachable: at('hidden') }];
  expect(hidden.steps.brokers?.suggestion).toEqual({
    kind: 'address-map',
    entries: addressMap,
    answers: true,
  });
  expect((await testDraft(at('hidden'), { addressMap })).verdict).toBe('passed');

  const laptop = openLaptop();
  await laptop.call('clusters.add', { name: 'a', bootstrap: [broker.plaintext] });
  expect(await ordinaryFailure(laptop.dataDir)).toBeNull();
  expect((await runTest({ cluster: 'a', draft: { bootstrap: [at('plain')] } }, laptop)).verdict).toBe(
    'brokers: cluster-changed',
  );
});

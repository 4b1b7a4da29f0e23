import avro from 'avsc';
import { readFileSync, rmSync, mkdtempSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import type { ServerOptions } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Provider from 'oidc-provider';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { ClusterSettings } from '../../shared/contract/clusters.ts';
import { nativeSchema } from '../../main/engine/registry/apicurio.ts';
import { RegistryClient } from '../../main/engine/registry/client.ts';
import { Vault } from '../../main/engine/clusters/secrets/vault.ts';
import { startOwnBroker, unique, type OwnBroker } from '../support/broker.ts';
import { makeCertificates, type Certificates } from '../support/certificates.ts';
import { openCli } from '../support/cli.ts';
import { serveHttp } from '../support/http-server.ts';
import { startRegistry, type TestRegistry } from '../support/registry.ts';
import { filesHolding } from '../support/scratch.ts';

const signal = new AbortController().signal;
const dir = mkdtempSync(join(tmpdir(), 'headwater-registry-'));
const space = unique('shop').replace('-', '_');
const [orders, events, audit] = [`${space}.orders`, `${space}.events`, `${space}.audit`];
const record = (name: string, ...fields: object[]) => ({ type: 'record', name: `${space}.${name}`, fields });
const PERSON = record('Person', { name: 'email', type: 'string', 'confluent:tags': ['PII'] });
const LOGIN = record('Login', { name: 'ip', type: ['null', 'string'] });
const order = (...more: object[]) => record('Order', { name: 'buyer', type: PERSON.name }, ...more);

let registry: TestRegistry;
let broker: OwnBroker;
let certificates: Certificates;
let orderId: number;

beforeAll(async () => {
  const made = makeCertificates(dir);
  certificates = made.certificates;
  [registry, broker] = await Promise.all([startRegistry(), startOwnBroker(), made.storesWritten]);
  await registry.register(PERSON.name, { schema: PERSON });
  const references = [{ name: PERSON.name, subject: PERSON.name, version: 1 }];
  await registry.register(`${orders}-value`, { schema: order(), references });
  orderId = await registry.register(`${orders}-value`, {
    schema: order({ name: 'total', type: 'long', default: 0 }),
    references,
  });
  await registry.request('PUT', `/config/${orders}-value`, { compatibility: 'FULL' });
  await registry.register(`${events}-${space}.Click`, {
    schemaType: 'PROTOBUF',
    schema: `syntax = "proto3"; package ${space}; message Click { string page = 1; }`,
  });
  const loginId = await registry.register(LOGIN.name, { schema: LOGIN });
  for (const topic of [orders, events, audit]) await broker.createTopic(topic);
  const prefix = Buffer.alloc(5);
  prefix.writeInt32BE(loginId, 1);
  const type = avro.Type.forSchema(LOGIN as avro.Schema);
  await broker.produce(
    audit,
    ['10.1.2.3', null].map((ip) => ({ value: Buffer.concat([prefix, type.toBuffer({ ip })]) })),
  );
});

afterAll(async () => {
  await Promise.all([registry?.stop(), broker?.dispose()]);
  rmSync(dir, { recursive: true, force: true });
});

/** TLS and a login before the real registry, as a proxy would give them. */
async function front(admits: (request: IncomingMessage) => unknown, tls: ServerOptions = {}) {
  const { server } = certificates;
  const { url, stop } = await serveHttp(
    async (request, response) => {
      if (!(await admits(request))) return response.writeHead(401).end();
      const answer = await fetch(registry.url + request.url);
      response.writeHead(answer.status).end(await answer.text());
    },
    { cert: readFileSync(server.cert), key: readFileSync(server.key), ...tls },
  );
  return { url, stop };
}

async function added(flags: string[], env = {}) {
  const cli = openCli(undefined, { HEADWATER_KEYCHAIN: 'off', ...env });
  await cli.json('cluster', 'add', 'test', '--bootstrap', broker.bootstrap, ...flags);
  const finding = async () => (await cli.json('cluster', 'test')).at(-1).findings[0].detail;
  return { ...cli, finding };
}

test('subjects, their topics by each strategy, tags and diffs; all still there when the registry is down', async () => {
  const { url, stop } = await front(() => true);
  const { json, run } = await added(['--registry', url, '--registry-ca', certificates.ca.cert]);
  await json('sync');
  expect(await json('schemas', space)).toMatchObject([
    {
      subject: `${events}-${space}.Click`,
      type: 'protobuf',
      topics: [{ topic: events, evidence: ['topic-record-name'] }],
    },
    {
      subject: LOGIN.name,
      topics: [{ topic: audit, side: 'value', evidence: ['sampled-id', 'record-name'] }],
    },
    {
      subject: `${orders}-value`,
      versions: [1, 2],
      compatibility: 'FULL',
      topics: [{ topic: orders, evidence: ['topic-name'] }],
    },
    { subject: PERSON.name, topics: [] },
  ]);
  expect(await json('fields', audit)).toMatchObject([
    { path: 'value.ip', source: 'registry', nullable: true, nullRate: 0.5 },
  ]);
  expect(await json('search', 'tag:pii')).toMatchObject([
    { name: `${orders}#value.buyer.email`, field: { schemaTags: ['PII'] } },
  ]);
  expect((await run('search', 'tag:pii')).stdout).toMatch(/buyer\.email +field +- +PII/);

  stop();
  const [{ reachable, parts }] = await json('sync');
  expect([reachable, parts.at(-1)]).toMatchObject([
    true,
    { part: 'schemas', state: 'failed', syncedAt: expect.any(String) },
  ]);
  expect(await json('schema', `${orders}-value`, '--version', '1')).toMatchObject([
    { version: 1, references: [PERSON.name] },
  ]);
  expect(await json('schema', `${orders}-value`, '--diff', '1..latest')).toMatchObject([
    { fields: [{ path: 'total', change: 'added', after: 'long' }] },
  ]);
  expect(await run('schema', `${orders}-value`, '--version', '9')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Use one of: 1, 2.'),
  });
  expect((await json('messages', audit, '--from', 'earliest')).map(({ value }) => value)).toEqual([
    { ip: '10.1.2.3' },
    { ip: null },
  ]);
});

test("Apicurio's own ids, with references", async () => {
  const native = registry.url.replace('ccompat/v7', 'registry/v3');
  const { globalId } = (await (
    await fetch(`${native}/groups/default/artifacts/${orders}-value/versions/2`)
  ).json()) as { globalId: number };
  const client = new RegistryClient(
    { registryUrl: native, security: ClusterSettings.shape.security.parse({}) },
    new Vault(),
  );
  const expected = {
    type: 'avro',
    text: expect.stringContaining('total'),
    references: [{ name: PERSON.name, text: expect.stringContaining('email') }],
  };
  expect(await nativeSchema(client, 'globalId', String(globalId), signal)).toMatchObject(expected);
  expect(await nativeSchema(client, 'contentId', String(orderId), signal)).toMatchObject(expected);
});

test('Basic and Bearer, and a login that does not follow the connection to another registry', async () => {
  const accepted = [`Basic ${btoa('key:hunter2')}`, 'Bearer t0ken'];
  const { url } = await front(({ headers }) => accepted.includes(headers.authorization ?? ''));
  const { json, finding, dataDir } = await added(['--registry', url], { GOOD: 'hunter2', TOKEN: 't0ken' });
  expect(await finding()).toContain('unknown authority');
  await json(
    'cluster',
    'edit',
    '--registry-ca',
    certificates.ca.cert,
    '--registry-user',
    'key',
    '--registry-password-env',
    'TOKEN',
  );
  expect(await finding()).toContain('refused the login');
  await json('cluster', 'edit', '--registry-password-env', 'GOOD');
  expect(await finding()).toMatch(/^\d+ subjects$/);
  await json('cluster', 'edit', '--registry-token-env', 'TOKEN');
  expect(await finding()).toMatch(/^\d+ subjects$/);
  const [{ security }] = await json('cluster', 'edit', '--registry', registry.url);
  expect(security).toEqual({ tls: null, sasl: null, registry: null });
  await json('cluster', 'edit', '--registry', url.replace('//', '//key:hunter2@'));
  expect(filesHolding(dataDir, 'hunter2')).toEqual([]);
});

test('mutual TLS from Java stores', async () => {
  const { ca, client, password } = certificates;
  const { url } = await front(() => true, { ca: readFileSync(ca.cert), requestCert: true });
  const { json, finding } = await added(
    ['--registry', url, '--registry-ca', ca.jks, '--registry-ca-password-env', 'STORE'],
    { STORE: password },
  );
  expect(await finding()).toMatch(/client certificate|hung up/);
  await json(
    'cluster',
    'edit',
    '--registry-cert',
    client.pkcs12,
    '--registry-keystore-password-env',
    'STORE',
  );
  expect(await finding()).toMatch(/^\d+ subjects$/);
});

test('OAuth: one token serves many requests, a revoked one is replaced, and a wrong secret is named', async () => {
  const secret = 'p@ss w:rd';
  const provider = new Provider('http://127.0.0.1', {
    clients: [
      {
        client_id: 'me',
        client_secret: secret,
        grant_types: ['client_credentials'],
        redirect_uris: [],
        response_types: [],
      },
    ],
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    ttl: { ClientCredentials: 600 },
  });
  const issuer = await serveHttp(provider.callback());
  const tokens = new Set<string>();
  const { url } = await front(async ({ headers }) => {
    const token = headers.authorization?.replace('Bearer ', '') ?? '';
    tokens.add(token);
    const isCloud =
      headers['target-sr-cluster'] === 'lsrc-1' && headers['confluent-identity-pool-id'] === 'pool-2';
    return isCloud && provider.ClientCredentials.find(token);
  });
  function asker(value: string) {
    const security = ClusterSettings.shape.security.parse({
      registryTls: { ca: { from: 'file', path: certificates.ca.cert } },
      registryOAuth: {
        tokenUrl: `${issuer.url}/token`,
        clientId: 'me',
        secret: { from: 'value', value },
        logicalCluster: 'lsrc-1',
        identityPool: 'pool-2',
      },
    });
    const client = new RegistryClient({ registryUrl: url, security }, new Vault());
    return () => client.ask({ path: '/subjects', what: 'subjects' }, signal);
  }
  const ask = asker(secret);
  await Promise.all([ask(), ask(), ask()]);
  expect(tokens.size).toBe(1);
  await (await provider.ClientCredentials.find([...tokens][0]!))!.destroy();
  await Promise.all([ask(), ask()]);
  expect(tokens.size).toBe(2);

  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 500_000 });
  await ask();
  expect(tokens.size).toBe(3);
  await expect(asker('wrong')()).rejects.toThrow('gave no token to me (invalid_client)');
});

import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { dirname, join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import startBroker from '../support/broker-setup.ts';
import { createTopic, testBroker, unique } from '../support/broker.ts';
import { jsonLines, openCli } from '../support/cli.ts';
import { connectedCli, deadAddress } from '../support/connected-cli.ts';
import { openLaptop } from '../support/laptop.ts';
import { filesHolding, scratchDir } from '../support/scratch.ts';
import { startService, type ServiceOptions } from '../support/service.ts';

beforeAll(startBroker);

async function serve(options: ServiceOptions) {
  const service = await startService(options);
  onTestFinished(service.close);
  return service;
}

const declared = (more: object = {}) => [
  { name: 'test', bootstrap: testBroker().plaintext, governanceTopic: unique('_headwater'), ...more },
];

const ownerEvent = (value: unknown) => ({ subject: 'app://billing', field: 'owner', value });

test('with no config it serves the one connection, and rebuilds a cache that was deleted', async () => {
  const topic = unique('orders');
  await createTopic(topic);
  const cli = await connectedCli();
  const [{ token }] = await cli.json('token', 'create', 'ci', '--role', 'editor');
  const service = await serve({ dataDir: cli.dataDir });
  expect(service.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const body = { subject: topic, field: 'tag:Gold', value: true };
  expect((await service.request('POST', '/api/v1/events', { token, body })).status).toBe(200);

  const second = await cli.run('--json', 'serve', '--port', new URL(service.url).port);
  expect([second.code, jsonLines(second.stderr).at(-1).code]).toEqual([1, 'port-in-use']);

  await service.kill();
  for (const file of readdirSync(cli.dataDir))
    if (file.startsWith('headwater.db')) rmSync(join(cli.dataDir, file));
  await service.restart();
  const read = () => service.request('GET', `/api/v1/entities/${topic}`, { token });
  let answer = await read();
  while (answer.status === 503) answer = await read();
  expect(answer).toMatchObject({ status: 200, body: { tags: ['Gold'], visible: true, current: true } });
  expect(await cli.json('history', topic)).toMatchObject([{ source: 'headwater://token/ci' }]);

  await service.request('GET', `/api/v1/whoami?token=${token}`, { token: `${token}x` });
  await service.request('GET', `/${token}`);
  expect(await service.stop()).toBe(0);
  expect(service.output()).not.toContain(token);
  expect(filesHolding(cli.dataDir, token)).toEqual([]);
});

test('it starts while Kafka is down, and says 503 rather than that nothing is there', async () => {
  const service = await serve({ config: { clusters: declared({ bootstrap: await deadAddress() }) } });
  const token = await service.token('ci', 'viewer');
  const { status, headers, body } = await service.request('GET', '/api/v1/entities/orders', { token });
  expect([status, Object.keys(body)]).toEqual([503, ['code', 'message', 'remedy']]);
  expect(Number(headers.get('retry-after'))).toBeGreaterThan(0);
  expect((await service.request('GET', '/api/v1/search', { token: 'hwt_0' })).status).toBe(401);
  expect(await service.stop()).toBe(0);
  expect(service.output()).toContain(
    `--tokens-file ${JSON.stringify(join(service.dataDir, 'tokens.json')).slice(1)}`,
  );
});

test("a service's config does not change a laptop's connection of the same name", async () => {
  const laptop = openLaptop();
  const own = await laptop.call('clusters.add', {
    name: 'prod',
    bootstrap: ['outside.invalid:9092'],
    mode: 'read-only',
  });
  const file = join(scratchDir(), 'headwater.json');
  const list = (more: object) => {
    writeFileSync(
      file,
      JSON.stringify({ clusters: [{ name: 'prod', bootstrap: 'inside.invalid:9092', ...more }] }),
    );
    return openCli(laptop.dataDir).run('token', 'list', '--config', file);
  };
  expect(await list({})).toMatchObject({ code: 0, stderr: expect.stringContaining('inside.invalid') });
  expect(await list({ governanceTopic: 'other' })).toMatchObject({
    stderr: expect.stringContaining('another workspace'),
  });
  expect(await laptop.call('clusters.list', {})).toEqual([own]);
});

test('a stop lets a request in flight finish', async () => {
  const service = await serve({ config: { clusters: declared() } });
  const headers = { authorization: `Bearer ${await service.token('ci')}`, expect: '100-continue' };
  const request = http.request(`${service.url}/api/v1/events`, { method: 'POST', headers });
  await once(request, 'continue');
  const stopped = service.stop();
  const tryAnother = () =>
    service.request('GET', '/healthz').then(
      () => 'answered',
      () => 'refused',
    );
  await expect.poll(tryAnother).toBe('refused');
  const [response] = await once(request.end(JSON.stringify(ownerEvent('payments'))), 'response');
  expect(JSON.parse(await text(response))).toMatchObject({ outcome: 'written' });
  expect(await stopped).toBe(0);
});

test('a config alone gives TLS, a connection and tokens from another folder, also made at the same time', async () => {
  const { server, ca, password } = testBroker().certificates;
  const [folder, env] = [scratchDir(), { KEY_PASSWORD: password }];
  const file = join(folder, 'headwater.yaml');
  writeFileSync(join(folder, 'client.properties'), `bootstrap.servers=${testBroker().plaintext}\n`);
  const writeConfig = (key: string) =>
    writeFileSync(
      file,
      `tokensFile: secret/tokens.json
tls: { certificate: ${relative(dirname(file), server.cert)}, key: ${key}, keyPassword: { env: KEY_PASSWORD } }
clusters: [{ name: prod, properties: client.properties, governanceTopic: ${topic} }]`,
    );
  const topic = unique('_headwater');
  const pod = openCli(undefined, env);
  writeConfig(testBroker().certificates.client.key);
  expect((await pod.run('serve', '--config', file, '--check')).stderr).toContain(
    'not the one of this certificate',
  );
  writeConfig(server.encryptedKey);
  expect(await pod.json('serve', '--config', file, '--check')).toEqual([{ valid: true, clusters: ['prod'] }]);
  expect(readdirSync(pod.dataDir)).toEqual([]);

  const names = ['a', 'b', 'c', 'd'];
  const made = await Promise.all(
    names.map((name) => openCli().json('token', 'create', name, '--role', 'viewer', '--config', file)),
  );
  const child = pod.start('serve', '--config', file, '--port', '0');
  onTestFinished(() => void child.kill('SIGKILL'));
  const [printed] = await once(child.stdout, 'data');
  const port = /^Headwater is listening on https:\/\/127\.0\.0\.1:(\d+)$/m.exec(String(printed))![1];
  async function whoIs(token: string) {
    const headers = { 'X-Kafka-Lenses-Token': token };
    const options = { port, headers, host: '127.0.0.1', servername: 'localhost', ca: readFileSync(ca.cert) };
    const [response] = await once(https.get({ ...options, path: '/api/v1/whoami' }), 'response');
    return JSON.parse(await text(response)).name;
  }
  await expect.poll(() => Promise.all(made.map(([{ token }]) => whoIs(token)))).toEqual(names);
});

test('each limit, and each kind of odd request, gets its answer', async () => {
  const limits = { bodyBytes: 10_000, depth: 10, requestsPerSecond: 50, failedLoginsPerMinute: 2 };
  const service = await serve({ config: { clusters: declared(), limits } });
  const token = await service.token('ci', 'admin');
  async function post(body: unknown, headers: Record<string, string> = {}) {
    const { status, body: answer } = await service.request('POST', '/api/v1/events', {
      token,
      body,
      headers,
    });
    return [status, answer.code ?? answer.outcome, answer.path]
      .filter((part) => part !== undefined)
      .join(' ');
  }
  const [gzip, good] = [{ 'content-encoding': 'gzip' }, JSON.stringify(ownerEvent('payments'))];
  expect(await post(gzipSync(good), gzip)).toBe('200 written');
  for (const type of [
    'application/x-www-form-urlencoded',
    'application/cloudevents+json; charset=utf-8',
    'json',
    '',
  ])
    expect(await post(good, { 'content-type': type }), type).toBe('200 unchanged');
  expect(await post(ownerEvent('x'.repeat(8_000_000)))).toBe('413 too-large');
  expect(await post(gzipSync(JSON.stringify(ownerEvent('x'.repeat(1_000_000)))), gzip)).toBe('413 too-large');
  expect(await post(ownerEvent(JSON.parse('[[[[[[[[[[]]]]]]]]]]')))).toMatch(/^413 too-deep value\.0/);
  expect(await post(good, gzip)).toBe('400 bad-input ');
  expect(await post(good, { 'content-encoding': 'br' })).toBe('415 bad-encoding');
  for (const body of [good.slice(0, -1), '', 'null', '[]']) expect(await post(body)).toBe('400 bad-input ');
  expect(await post({ ...ownerEvent('x'), subject: 7 })).toBe('400 bad-input subject');

  const send = (method: string, path: string, body?: string) =>
    service.request(method, path, { token, body });
  expect((await send('DELETE', '/api/v1/tokens/absent', '')).body.code).toBe('not-found');
  expect((await send('GET', '/api/v1/search?limit=1e99')).body.path).toBe('limit');
  expect((await send('GET', '/api/v1/search?query=x')).body.path).toBe('query');
  expect((await send('GET', '/api/v1/entities/%zz')).status).toBe(400);
  expect((await send('GET', `/api/v1/entities/${'x'.repeat(17_000)}`)).body.message).toContain('16 KiB');
  expect((await send('PUT', '/api/v1/events')).headers.get('allow')).toBe('POST');

  const whoami = (as: string) => service.request('GET', '/api/v1/whoami', { token: as });
  const failures = [await whoami('wrong'), await whoami('wrong'), await whoami('wrong')];
  expect(failures.map(({ status }) => status)).toEqual([401, 401, 429]);
  const other = (await send('POST', '/api/v1/tokens', '{"name":"other","role":"viewer"}')).body.token;
  const flood = async () =>
    (await Promise.all(Array.from({ length: 200 }, () => whoami(token)))).find(
      ({ status }) => status === 429,
    );
  await expect.poll(async () => (await flood())?.headers.get('retry-after')).toBe('1');
  expect((await whoami(other)).status).toBe(200);
});

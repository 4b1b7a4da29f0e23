import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createTopic, freePorts, produce, testBroker, unique, until } from '../../../tests/support/broker.ts';
import { commit } from '../../../tests/support/commits.ts';
import { startForward } from '../../../tests/support/forward.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { startService, type ServiceOptions } from '../../../tests/support/service.ts';

async function startReady(options: ServiceOptions) {
  const service = await startService(options);
  onTestFinished(service.close);
  await until('readiness', async () => (await service.request('GET', '/readyz')).status === 200);
  return service;
}

test('with no config, it answers probes and a local scrape, and logs no secret or value', async () => {
  const { dataDir } = await connectedLaptop();
  const { request, url, output, ...service } = await startReady({ dataDir });
  const token = await service.token('ci');
  const body = { subject: 'app://billing', field: 'description', value: 'private-value' };
  const headers = { 'x-request-id': 'from-proxy' };
  const sent = await request('POST', '/api/v1/events?key=private-query', { token, body, headers });
  expect([sent.status, sent.headers.get('x-request-id')]).toEqual([200, 'from-proxy']);
  const lost = await request('GET', `/private-path/${token}`, { headers: { 'x-request-id': 'a "b"' } });
  expect(lost.headers.get('x-request-id')).toMatch(/^[\da-f-]{36}$/);
  expect((await request('GET', '/healthz')).body).toEqual({ status: 'ok' });

  const { text, headers: answered } = await request('GET', '/metrics');
  expect(answered.get('content-type')).toContain('text/plain; version=0.0.4');
  for (const line of [
    'headwater_events_ingested_total{workspace="test",route="events"} 1',
    'headwater_http_requests_total{method="POST",route="/api/v1/events",status="200"} 1',
    'headwater_http_requests_total{method="(any)",route="(unknown)",status="404"} 1',
    'headwater_ready 1',
    'process_resident_memory_bytes',
  ])
    expect(text).toContain(line);
  expect((await request('GET', '/metrics', { headers: { 'x-forwarded-for': 'a.invalid' } })).status).toBe(
    401,
  );
  const [rebound] = await once(get(`${url}/metrics`, { headers: { host: 'page.invalid' } }), 'response');
  expect(rebound.resume().statusCode).toBe(401);

  expect(await service.stop()).toBe(0);
  const lines = output()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.find(({ reqId }) => reqId === 'from-proxy')).toMatchObject({
    level: 'info',
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    route: '/api/v1/events',
    status: 200,
    token: 'ci',
    workspace: 'test',
  });
  expect(lines.at(-1).msg).toBe('Stopped');
  expect(output() + text).not.toMatch(new RegExp(`private-|${token}`));
  expect(output()).not.toContain('/healthz');
});

test('a tenant sees only its own state and series, and a broken one takes no other out of service', async () => {
  const [topic, group, { plaintext: bootstrap }] = [unique('lagging'), unique('readers'), testBroker()];
  await createTopic(topic);
  await produce(topic, [{ value: 'a' }, { value: 'b' }, { value: 'c' }]);
  await commit(bootstrap, [[group, topic, 1]]);
  const { closed } = await freePorts('closed');
  const login = await startForward(testBroker().saslPlaintext);
  const properties = join(scratchDir(), 'client.properties');
  writeFileSync(
    properties,
    'security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.username=nobody\nsasl.password=wrong-password',
  );
  const clusters = [
    ...['alpha', 'bravo'].map((name) => ({
      name,
      bootstrap,
      governanceTopic: unique('_hw'),
      sampling: false,
    })),
    { name: 'broken', bootstrap: `127.0.0.1:${closed}` },
    { name: 'locked', bootstrap: login.address, properties },
  ];
  const config = { clusters, drainSeconds: 300, metrics: { secret: { env: 'SCRAPE' } } };
  const { request, output, ...service } = await startReady({ config, env: { SCRAPE: 'scrape-secret' } });
  const [alpha, bravo, barred, broken] = await Promise.all(
    [['alpha'], ['bravo'], ['alpha', '--bar', 'PII'], ['broken']].map((flags, at) =>
      service.token(`t${at}`, 'editor', '--cluster', ...flags),
    ),
  );
  for (const [token, value] of [
    [alpha, 'team-alpha'],
    [bravo, 'team-bravo'],
  ]) {
    const body = { subject: `group:${group}`, field: 'owner', value };
    await until(
      'the group',
      async () => (await request('POST', '/api/v1/events', { token, body })).status === 200,
    );
  }

  const probe = async (token?: string) => (await request('GET', '/readyz', { token })).body;
  expect([await probe(), await probe('wrong')]).toEqual([{ status: 'ready' }, { status: 'ready' }]);
  expect((await probe(alpha)).workspace).toEqual({ name: 'alpha', state: 'ready', problem: null });
  expect((await probe(broken)).workspace).toMatchObject({ name: 'broken', state: 'unreachable' });

  await until('the refusal', () => /"locked".*"The workspace is refused"/.test(output()));

  const scrape = (token?: string) => request('GET', '/metrics', { token });
  const lagOf = (name: string) => `headwater_owner_lag_records{workspace="${name}",owner="team-${name}"} 2`;
  const all = await until('both owners', async () => {
    const { text } = await scrape('scrape-secret');
    return text.includes(lagOf('alpha')) && text.includes(lagOf('bravo')) && text;
  });
  expect(all.match(/.*broken.*/g)).toEqual(['headwater_workspace_ready{workspace="broken"} 0']);
  expect([(await scrape()).status, (await scrape('scrape-secreT')).status]).toEqual([401, 401]);
  const [own, narrow] = [(await scrape(alpha)).text, (await scrape(barred)).text];
  expect(own).toMatch(new RegExp(`lag_records\\{(?=.*"alpha")(?=.*"team-alpha").*\\} 2`));
  expect(own).not.toMatch(/bravo|broken|http_requests|process_/);
  expect(narrow).toContain('headwater_workspace_ready{workspace="alpha"} 1');
  expect(narrow).not.toMatch(/owner=|group=/);

  void service.stop();
  await until('the drain', async () => (await probe()).status === 'stopping');
  expect((await request('GET', '/readyz')).status).toBe(503);
  const late = { subject: 'app://late', field: 'owner', value: 'a' };
  expect((await request('POST', '/api/v1/events', { token: alpha, body: late })).status).toBe(200);
  expect(output()).toMatch(/"level":"warn".*"workspace":"broken".*"The workspace is unreachable"/);
  expect(output()).not.toMatch(/scrape-secret|wrong-password/);
  // Those of the refresh and the first checks. One at each check could lock the account.
  expect(login.connections).toBeLessThanOrEqual(3);
});

import { Validator } from '@seriousme/openapi-schema-validator';
import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { beforeAll, expect, test } from 'vitest';
import { ROLES, type Role } from '../../shared/contract/tokens.ts';
import { createTopic, kcat, testBroker, unique } from '../../tests/support/broker.ts';
import { CREATING, READING, REMOVING, type Probe, type Tenant } from '../../tests/support/route-probes.ts';
import { startService, type TestService } from '../../tests/support/service.ts';

const MONTE_CARLO = 'POST /api/v1/webhooks/monte-carlo';
const OPEN = ['GET /openapi.json', 'GET /healthz', 'GET /readyz', 'GET /metrics', MONTE_CARLO];
const PROBES = new Map([...CREATING, ...READING, ...REMOVING]);

const topic = unique('orders');

function newTenant(name: string) {
  const secret = unique(`${name}-secret`);
  return {
    name,
    topic,
    secret,
    own: unique(name),
    governanceTopic: `_${secret}`,
    tokens: {} as Record<Role, string>,
  };
}
const [alpha, beta] = [newTenant('alpha'), newTenant('beta')];

let service: TestService;
let routes: { route: string; role: Role | 'none' }[];

const send = (route: string, { path, body }: Probe, token?: string, headers?: Record<string, string>) =>
  service.request(route.split(' ')[0]!, path, { token, body, headers });

async function newToken(admin: string, body: object): Promise<string> {
  return (await service.request('POST', '/api/v1/tokens', { token: admin, body })).body.token;
}

/** What kcat finds on a tenant's topic, but for the service's own status. */
async function published({ governanceTopic }: typeof alpha): Promise<string[]> {
  const { stdout } = await kcat(['-C', '-t', governanceTopic, '-e', '-q']);
  return stdout.split('\n').filter((line) => line && !line.includes('"service://'));
}

/** The same idempotency key for both tenants, which must not make one's request a repeat of the other's. */
async function run(probes: typeof CREATING, tenant: typeof alpha): Promise<void> {
  for (const [route, probe] of probes) {
    const { status, text } = await send(route, probe(tenant), tenant.tokens.admin, {
      'idempotency-key': route,
    });
    expect(status, `${route} ${text}`).toBeLessThan(300);
  }
}

beforeAll(async () => {
  const refusing = createServer((_request, response) => response.writeHead(400).end());
  await once(refusing.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(refusing.address() as AddressInfo).port}`;
  await createTopic(topic);
  const both = [alpha, beta];
  service = await startService({
    env: { alpha: alpha.secret, beta: beta.secret, HOOK: `whsec_${randomBytes(24).toString('base64')}` },
    config: {
      clusters: both.map(({ name, governanceTopic }) => ({
        name,
        governanceTopic,
        bootstrap: testBroker().plaintext,
        sampling: false,
      })),
      destinations: both.map(({ name, own }) => ({
        name: own,
        cluster: name,
        type: 'webhook',
        url,
        secret: { env: 'HOOK' },
      })),
      monteCarlo: both.map(({ name }) => ({ cluster: name, secret: { env: name } })),
    },
  });
  await Promise.all(
    both.map(async ({ name, tokens }) => {
      tokens.admin = await service.token('admin', 'admin', '--cluster', name);
      for (const role of ['viewer', 'editor'] as const)
        tokens[role] = await newToken(tokens.admin, { name: role, role });
    }),
  );
  const { paths } = (await service.request('GET', '/openapi.json')).body;
  routes = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, each]) => ({
      route: `${method.toUpperCase()} ${path}`,
      role: each['x-role'],
    })),
  );
  await run(CREATING, alpha);
  return async () => {
    await service.close();
    refusing.close();
  };
});

test('the document is valid OpenAPI, and each of its routes is tested here', async () => {
  const { body } = await service.request('GET', '/openapi.json');
  const validator = new Validator();
  expect(await validator.validate(body)).toEqual({ valid: true });
  validator.resolveRefs();
  expect(routes.map(({ route }) => route).sort()).toEqual([...PROBES.keys(), ...OPEN].sort());
  expect(routes.flatMap(({ route, role }) => (role === 'none' ? route : [])).sort()).toEqual(OPEN.toSorted());
  expect(routes.filter(({ route, role }) => role === 'viewer' && !route.startsWith('GET'))).toEqual([]);
});

test('every route answers 401 without a good token, and 403 to each role below its own', async () => {
  const revoked = await newToken(alpha.tokens.admin, { name: 'revoked', role: 'admin' });
  await service.request('DELETE', '/api/v1/tokens/revoked', { token: revoked });
  for (const { route, role } of routes) {
    if (role === 'none') continue;
    const probe = PROBES.get(route)!(alpha);
    for (const token of [undefined, 'hwt_wrong', revoked]) {
      const { status, headers } = await send(route, probe, token);
      expect([route, status, headers.has('www-authenticate')]).toEqual([route, 401, true]);
    }
    for (const lower of ROLES.slice(0, ROLES.indexOf(role)))
      expect([route, (await send(route, probe, alpha.tokens[lower])).status]).toEqual([route, 403]);
  }
});

test('a barred token can change nothing about what it is barred from', async () => {
  const barred = await newToken(alpha.tokens.admin, {
    name: 'barred',
    role: 'admin',
    barredTags: [alpha.secret],
  });
  const body = { subject: `app:${alpha.own}`, field: `tag:${alpha.secret}`, value: true };
  await service.request('POST', '/api/v1/events', { token: alpha.tokens.editor, body });
  const before = await published(alpha);
  const changed: Tenant = { ...alpha, secret: 'changed' };
  for (const [route, probe] of [...CREATING, ...REMOVING].filter(
    ([each]) => !/tokens|destinations/.test(each),
  ))
    expect([403, 404], route).toContain((await send(route, probe(changed), barred)).status);
  expect(await published(alpha)).toEqual(before);
  const child = await newToken(barred, { name: 'child', role: 'viewer', barredTags: [] });
  expect((await service.request('GET', `/api/v1/entities/${topic}`, { token: child })).status).toBe(404);
});

test("no route reads or changes another tenant's data", async () => {
  for (const [route, probe] of READING) {
    const told = async () => (await send(route, probe(alpha), alpha.tokens.admin)).text;
    await expect.poll(told, { message: route }).toContain(alpha.secret);
  }
  const before = await published(alpha);

  const aimed: Tenant = { ...alpha, secret: beta.secret };
  for (const [route, probe] of [...READING, ...REMOVING]) {
    const { status, text } = await send(route, probe(aimed), beta.tokens.admin);
    expect([route, status]).toEqual([route, probe(aimed).names ? 404 : 200]);
    expect(text, route).not.toContain(alpha.secret);
  }
  for (const path of ['/api/v1/search?q=alpha', '/api/v1/search?q=cluster:alpha', '/metrics', '/readyz'])
    expect((await send('GET', { path }, beta.tokens.admin)).text, path).not.toMatch(
      new RegExp(`${alpha.secret}|${alpha.own}|"alpha"`),
    );
  for (const path of ['/metrics', '/readyz', '/healthz', '/openapi.json'])
    expect((await send('GET', { path })).text, path).not.toContain('alpha');

  // Under the very names that alpha uses.
  await run(CREATING, { ...beta, own: alpha.own });
  await run(
    REMOVING.filter(([route]) => !route.includes('destinations')),
    { ...beta, own: alpha.own },
  );
  const body = JSON.stringify({ type: 'open_anomaly_incident', payload: { incident_id: beta.own } });
  const signedBy = (secret: string) =>
    send(MONTE_CARLO, { path: '/api/v1/webhooks/monte-carlo', body }, alpha.tokens.admin, {
      'x-mcd-signature': createHmac('sha512', secret).update(body).digest('hex'),
    });
  expect([(await signedBy('wrong')).status, (await signedBy(beta.secret)).status]).toEqual([401, 200]);

  expect(await published(alpha)).toEqual(before);
  const betas = (await published(beta)).join('\n');
  for (const written of [beta.secret, beta.own, 'headwater://token/admin']) expect(betas).toContain(written);
  expect(betas).not.toContain(alpha.secret);
  const { items } = (await send('GET', { path: '/api/v1/tokens' }, alpha.tokens.admin)).body;
  expect(items).toContainEqual(expect.objectContaining({ name: alpha.own, state: 'active' }));
  await run(REMOVING, alpha);
});

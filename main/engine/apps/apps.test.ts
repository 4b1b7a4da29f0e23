import { expect, test } from 'vitest';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { edgesOf, shopWith, ticketFor } from '../../../tests/support/lineage.ts';

const LENSES = {
  name: 'billing',
  metadata: { version: '1.2.0', appType: 'KStreams', deployment: 'K8s', owner: 'finance', tags: ['tier-1'] },
  input: [{ name: 'orders' }],
  output: [{ name: 'invoices' }],
  runners: [{ url: 'http://billing.invalid:8080/health', name: 'one', healthCheckInterval: 5000 }],
};

test('a file in the Lenses shape registers, updates and is idempotent', async () => {
  const laptop = await shopWith(['orders', 'invoices']);
  const { call } = laptop;
  const register = async (content: unknown) =>
    (await call('apps.registerFile', { file: ticketFor(laptop, JSON.stringify(content)) })).apps;
  expect(await register(LENSES)).toEqual([{ name: 'billing', outcome: 'new' }]);
  expect(await register([LENSES])).toEqual([{ name: 'billing', outcome: 'unchanged' }]);
  expect(await call('apps.list', { query: 'owner:finance' })).toMatchObject([
    {
      type: 'KStreams',
      version: '1.2.0',
      deployment: 'K8s',
      tags: ['tier-1'],
      inputs: ['orders'],
      outputs: ['invoices'],
      health: 'unknown',
    },
  ]);
  await register({ ...LENSES, output: [] });
  expect(await edgesOf(laptop)).toEqual(['orders > billing (declared)']);
  await call('apps.deregister', { names: ['billing'] });
  expect([await call('apps.list', {}), await edgesOf(laptop)]).toEqual([[], []]);
});

test('YAML keeps a version as it is written, and a bad entry is named', async () => {
  const laptop = await shopWith([]);
  const file = ticketFor(laptop, 'name: a\nmetadata:\n  version: 1.10\n---\nmetadata: { owner: x }\n');
  expect((await laptop.call('apps.registerFile', { file })).rejected).toMatchObject([
    { message: expect.stringContaining('name') },
  ]);
  expect(await laptop.call('apps.list', {})).toMatchObject([{ name: 'a', version: '1.10' }]);
});

test('a runner is asked only once its host is allowed, and no redirect leads past that', async () => {
  const { call } = await shopWith([]);
  const asked: string[] = [];
  let status = 200;
  const other = await serveHttp((request, response) => response.end(String(asked.push(request.url!))));
  const { url } = await serveHttp((request, response) => {
    asked.push(request.url!);
    response.writeHead(request.url === '/a' ? 200 : status, { location: `${other.url}/elsewhere` }).end();
  });
  const health = async () =>
    (await call('runners.check', {}), await call('apps.get', { name: 'billing' }))!.health.state;
  await call('apps.register', {
    apps: [{ name: 'billing', runners: [{ url: `${url}/a` }, { url: `${url}/b` }] }],
  });
  expect([await health(), asked]).toEqual(['unknown', []]);
  await call('runners.allow', { hosts: [new URL(url).host] });
  expect(await health()).toBe('running');
  status = 503;
  expect(await health()).toBe('degraded');
  expect(await call('attention.list', {})).toMatchObject([{ title: 'Degraded: billing' }]);
  status = 302;
  expect(await health()).not.toBe('running');
  expect(asked).not.toContain('/elsewhere');
});

test('an unclaimed group waits with a suggestion, and confirming it gives the application its lag', async () => {
  const { call } = await shopWith(['orders'], {
    groups: { 'billing-consumer': { orders: 4 }, mystery: { orders: 10 } },
  });
  await call('apps.register', { apps: [{ name: 'billing', owner: 'finance' }] });
  expect(await call('inbox.list', {})).toMatchObject([
    { key: 'group:billing-consumer', suggestion: { app: 'billing', isNew: false } },
    { key: 'group:mystery', suggestion: { isNew: true } },
  ]);
  expect(await call('apps.list', {})).toMatchObject([{ groups: [] }]);
  await call('inbox.confirm', { key: 'group:billing-consumer' });
  await call('inbox.dismiss', { key: 'group:mystery' });
  expect(await call('apps.list', {})).toMatchObject([{ groups: ['billing-consumer'], lag: 6 }]);
  expect(await call('inbox.list', {})).toMatchObject([{ key: 'group:mystery', dismissed: true }]);
});

test("overlapping claims are reported, and a team's contacts reach its applications", async () => {
  const { call, refusal } = await shopWith([]);
  const { collisions } = await call('apps.register', {
    apps: [
      { name: 'a', owner: 'finance', clientIds: ['x'] },
      { name: 'b', clientIds: ['x'] },
    ],
  });
  expect(collisions[0]).toMatchObject({ kind: 'clientId', name: 'x' });
  await call('teams.set', { name: 'finance', mail: 'finance@example.com', chat: '#finance' });
  expect((await call('apps.get', { name: 'a' }))!.contact).toEqual({
    mail: 'finance@example.com',
    chat: '#finance',
    onCall: null,
  });
  expect(await refusal('teams.set', { name: 'finance', mail: 'nobody' })).toMatchObject({
    code: 'bad-input',
  });
});

test('a secret in a runner, a dataset or a contact is neither kept nor repeated', async () => {
  const { call, refusal } = await shopWith([]);
  const url =
    'http://billing.invalid/health;jsessionid=hunter2?code=hunter2&access_key=hunter2&pass=hunter2&full=true';
  const datasets = [
    'postgres://db/orders?password=hunter2',
    'jdbc:sqlserver://db;user=me;password=hunter2',
    'postgres://me:hunter2/x@db/orders',
    'https://hunter2@api.invalid/orders',
  ];
  const result = await call('apps.register', {
    apps: [
      { name: 'billing', runners: [{ url }], outputs: ['abfss://raw@lake/orders'] },
      ...datasets.map((dataset, index) => ({ name: `app-${index}`, outputs: [dataset] })),
    ],
  });
  expect(result.rejected).toHaveLength(datasets.length);
  expect(JSON.stringify(result)).not.toContain('hunter2');
  expect(await call('apps.list', {})).toMatchObject([
    { runners: ['http://billing.invalid/health?full=true'] },
  ]);
  for (const chat of [
    'https://hooks.slack.com/services/T0/B0/hunter2',
    'https://chat.invalid/room?token=hunter2',
  ])
    expect(await refusal('teams.set', { name: 'finance', chat })).toMatchObject({ code: 'bad-input' });
  await call('teams.set', { name: 'finance', onCall: 'https://rota.invalid/?projectKey=OPS' });
});

test("a group belongs to the closest claim, and its lag is not another's too", async () => {
  const laptop = await shopWith(['orders', 'refunds'], {
    groups: { 'billing-main': { orders: 4 }, 'billing-audit': { refunds: 9 } },
  });
  const { call } = laptop;
  await call('apps.register', {
    apps: [
      { name: 'audit', groups: ['billing-audit'] },
      { name: 'billing', groups: ['billing-*'] },
    ],
  });
  expect(await call('apps.list', {})).toMatchObject([{ lag: 1 }, { lag: 6 }]);
  expect(await call('apps.get', { name: 'billing' })).toMatchObject({
    groups: [{ name: 'billing-main' }],
    collisions: [{ rival: 'audit' }],
  });
  expect(await edgesOf(laptop)).toEqual(['orders > billing (observed)', 'refunds > audit (observed)']);
});

test('JSON may have comment lines', async () => {
  const laptop = await shopWith([]);
  const file = ticketFor(
    laptop,
    '// exported\n{\n  // since May\n  "name": "a", "description": "see http://x"\n}',
  );
  await laptop.call('apps.registerFile', { file });
  expect(await laptop.call('apps.list', {})).toMatchObject([{ name: 'a', description: 'see http://x' }]);
});

test("the list answers for one topic or one team, and another's closer claim still wins", async () => {
  const groups = { 'bill-eu': { orders: 8 }, 'bill-us': { orders: 9 }, bilm: { orders: 1 } };
  const laptop = await shopWith(['orders', 'rates'], { groups });
  const apps = [
    { name: 'billing', owner: 'finance', inputs: ['rates'], groups: ['bill*'] },
    { name: 'us', owner: 'sales', outputs: ['rates'], groups: ['bill-us'] },
  ];
  await laptop.call('apps.register', { apps });
  const [billing, us] = await laptop.call('apps.list', {});
  expect([billing?.lag, us?.lag]).toEqual([2, 1]);
  expect(await laptop.call('apps.list', { input: 'rates' })).toEqual([billing]);
  expect(await laptop.call('apps.list', { owner: 'sales' })).toEqual([us]);
  expect(await laptop.call('apps.list', { input: 'orders' })).toEqual([]);
});

import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { OPENLINEAGE_PRODUCER } from '../../../shared/openlineage.ts';
import { testBroker } from '../../../tests/support/broker.ts';
import { openCli } from '../../../tests/support/cli.ts';
import { edgesOf, flowsOf } from '../../../tests/support/lineage.ts';
import { incidentBody, postIncident, WEBHOOK } from '../../../tests/support/monte-carlo.ts';
import { startService, type TestService } from '../../../tests/support/service.ts';
import { newWorkspace } from '../../../tests/support/workspace.ts';

const APPS = '/api/v1/apps/external';
const [ours, theirs] = [newWorkspace(), newWorkspace()];
const topicId = (name: string) => `kafka://${testBroker().clusterId}/topic/${name}`;
const connection = (name: string, { topic }: typeof ours) => ({
  name,
  bootstrap: testBroker().plaintext,
  governanceTopic: topic,
  sampling: false,
});
let service: TestService;
let token: string;
let barred: string;

beforeAll(async () => {
  const tables = { 'DW:prod.money': 'postgres://shop/shop.public.payments' };
  const namespaces = { 'kafka://alias.invalid:9092': 'ours', 'postgresql://db.invalid': 'shop' };
  service = await startService({
    env: { OURS: 'our secret', THEIRS: 'their secret' },
    config: {
      clusters: [connection('ours', ours), connection('theirs', theirs)],
      monteCarlo: [
        { cluster: 'ours', secret: { env: 'OURS' }, tables },
        { cluster: 'theirs', secret: { env: 'THEIRS' } },
      ],
      openLineage: [
        { cluster: 'ours', namespaces },
        { cluster: 'theirs', namespaces: { 'kafka://other.invalid:9092': 'ours' } },
      ],
    },
  });
  token = await service.token('ci', 'editor', '--cluster', 'ours');
  barred = await service.token('intern', 'editor', '--cluster', 'ours', '--bar', 'PII');
});
afterAll(() => service.close());

const send = (method: string, path: string, body?: unknown, headers = {}) =>
  service.request(method, path, { token, body, headers });
/** Without the service's own status. */
const written = async ({ records }: typeof ours) =>
  (await records()).filter(
    ({ event }) => event?.type.startsWith('headwater.metadata.') && !event.subject.startsWith('service://'),
  );
const count = async () => (await written(ours)).length;
const replica = (name: string, number: number) => ({
  name,
  metadata: { owner: 'finance', version: 2, description: null, tags: ['money'] },
  input: [{ name: 'not-made-yet' }],
  clientIds: [`${name}-${number}`],
  runners: [{ url: `http://replica-${number}.invalid/health`, healthCheckInterval: 10_000 }],
});

test('replicas register at once, leave, and bring a removed application back', async () => {
  const laptop = await ours.laptop();
  const name = 'billing/eu é';
  const path = `${APPS}/${encodeURIComponent(name)}`;
  const seen = async () => (await laptop.exchange(), (await laptop.call('apps.get', { name }))?.row);
  const register = async (...numbers: number[]) =>
    (await Promise.all(numbers.map((each) => send('POST', APPS, replica(name, each)))))
      .map(({ status }) => status)
      .sort();
  const urls = (...numbers: number[]) => numbers.map((each) => replica(name, each).runners[0]!.url);

  expect(await register(1, 2, 3, 4)).toEqual([200, 200, 200, 201]);
  expect(await seen()).toMatchObject({
    version: '2',
    inputs: ['not-made-yet'],
    runners: urls(1, 2, 3, 4),
    conflicts: [],
  });
  await laptop.call('metadata.edit', {
    targets: [{ entity: `app:${name}` }],
    changes: [{ field: 'description', value: 'Bills' }],
  });
  const before = await written(ours);
  expect(before[0]!.event.source).toBe('headwater://token/ci');
  const again = await service.request('POST', `/api/v1/environments/prod/proxy${APPS}`, {
    body: replica(name, 1),
    headers: { 'x-kafka-lenses-token': token },
  });
  expect([again.body.outcome, await count()]).toEqual(['unchanged', before.length]);

  expect((await send('DELETE', `${path}/runners`, { runners: urls(2, 9) })).status).toBe(204);
  expect(await seen()).toMatchObject({ runners: urls(1, 3, 4), description: 'Bills' });
  expect([(await send('DELETE', path)).status, (await send('DELETE', path)).status]).toEqual([204, 204]);
  expect([await seen(), (await send('DELETE', `${APPS}/nobody`)).status]).toEqual([undefined, 404]);
  await register(1, 5);
  expect(await seen()).toMatchObject({
    runners: urls(1, 5),
    clientIds: [`${name}-1`, `${name}-5`],
    conflicts: [],
  });

  // De-registering on a laptop leaves the runners in place.
  await laptop.call('apps.deregister', { names: [name] });
  await register(1, 5);
  expect(await seen()).toMatchObject({ runners: urls(1, 5), conflicts: [] });

  const headers = { 'idempotency-key': 'once' };
  await send('POST', APPS, replica(name, 6), headers);
  await send('DELETE', `${path}/runners`, { runners: urls(6) });
  expect((await send('POST', APPS, replica(name, 6), headers)).status).toBe(200);
  expect((await send('POST', APPS, replica(name, 7), headers)).status).toBe(409);
  expect((await seen())?.runners).toEqual(urls(1, 5));
});

test('a bad body names its field, a barred token is refused, and neither writes', async () => {
  await send('POST', '/api/v1/events', { subject: topicId('people'), field: 'tag:PII', value: true });
  await send('POST', APPS, { name: 'crm', metadata: { tags: ['PII'] } });
  const job = { eventTime: '2026-01-05T10:00:00Z', job: { namespace: 'etl', name: 'load' } };
  const asBarred = (route: string, body: unknown) => service.request('POST', route, { token: barred, body });
  const known = { ...job, job: { namespace: 'etl', name: 'payroll' } };
  expect((await asBarred('/api/v1/lineage', known)).status).toBe(200);
  await send('POST', '/api/v1/events', { subject: 'app:payroll', field: 'tag:PII', value: true });
  await send('POST', `${APPS}?lists=update`, { name: 'mail', metadata: {}, input: ['people'] });
  expect((await asBarred(APPS, { name: 'mail', metadata: { version: '2' } })).status).toBe(200);
  const before = await count();
  const app = { name: 'bad', metadata: {} };
  const cases: [string, unknown, string][] = [
    [APPS, { name: 'bad' }, 'metadata'],
    [APPS, { ...app, name: 'two\nlines' }, 'name'],
    [APPS, { ...app, input: [{ name: 'fine' }, { name: 'a b' }] }, 'input.1.name'],
    [APPS, { ...app, metadata: { tags: ['x'.repeat(200)] } }, 'metadata.tags.0'],
    [APPS, { ...app, runners: [{ url: 'ftp://a.invalid' }] }, 'runners.0.url'],
    [
      APPS,
      { ...app, runners: [{ url: 'http://a.invalid', healthCheckInterval: 'soon' }] },
      'runners.0.healthCheckInterval',
    ],
    [APPS, { ...app, clientIds: ['*'] }, 'clientIds.0'],
    ['/api/v1/lineage', { ...job, eventTime: 'noon' }, 'eventTime'],
    ['/api/v1/lineage', { ...job, job: { namespace: 'etl', name: '' } }, 'job.name'],
    ['/api/v1/lineage/batch', [job, { ...job, inputs: [{ name: 'a' }] }], '1.inputs.0.namespace'],
  ];
  for (const [route, body, path] of cases)
    expect(await send('POST', route, body)).toMatchObject({ status: 400, body: { path } });
  const forbidden: [string, string, unknown][] = [
    ['POST', APPS, { ...app, input: [{ name: 'people' }] }],
    ['POST', APPS, { ...app, name: 'crm' }],
    ['POST', APPS, { name: 'crm', metadata: { tags: ['PII'] } }],
    ['POST', '/api/v1/lineage', known],
    ['DELETE', `${APPS}/crm`, undefined],
    ['DELETE', `${APPS}/crm/runners`, { runners: [] }],
    [
      'POST',
      '/api/v1/lineage',
      { ...job, inputs: [{ namespace: 'kafka://alias.invalid:9092', name: 'people' }] },
    ],
  ];
  for (const [method, route, body] of forbidden) {
    const { status, text } = await service.request(method, route, { token: barred, body });
    expect([route, status]).toEqual([route, 403]);
    expect(text).not.toMatch(/:\/\/|people|crm|payroll|PII/);
  }
  expect(await count()).toBe(before);
});

const ORDERS = { namespace: 'postgres://db.invalid:5432', name: 'shop.public.orders' };

test("a run's events are merged and placed, and the next run writes nothing", async () => {
  const output = { namespace: 'kafka://alias.invalid:9092', name: 'orders.cdc' };
  const columnLineage = { fields: { amount: { inputFields: [{ ...ORDERS, field: 'total' }] } } };
  const event = (runId: string, minute: number, more: object) => ({
    eventTime: `2026-01-05T10:0${minute}:00Z`,
    run: { runId },
    job: { namespace: 'etl', name: 'cdc' },
    ...more,
  });
  const run = (runId: string, minute: number) => [
    event(runId, minute, { inputs: [ORDERS], outputs: [output] }),
    event(runId, minute + 1, { outputs: [{ ...output, facets: { columnLineage } }] }),
  ];
  const post = async (body: unknown) =>
    (
      await send(
        'POST',
        `/api/v1/lineage${Array.isArray(body) ? '/batch' : ''}`,
        gzipSync(JSON.stringify(body)),
        { 'content-encoding': 'gzip' },
      )
    ).body;
  for (const each of run('first', 0))
    expect(await post(each)).toMatchObject({ status: 'success', warnings: [] });
  const before = await count();
  for (const each of run('second', 2)) await post(each);
  expect(await post(event('own', 4, { producer: OPENLINEAGE_PRODUCER, inputs: [output] }))).toMatchObject({
    ignored: 1,
  });
  expect(await count()).toBe(before);

  const owned = (minute: number, name: string) => ({
    eventTime: `2026-01-05T10:0${minute}:00Z`,
    dataset: { ...ORDERS, facets: { ownership: { owners: [{ name }] } } },
  });
  const mirror = {
    job: { namespace: 'etl', name: 'mirror' },
    inputs: [{ namespace: 'kafka://other.invalid:9092', name: 'far' }],
  };
  expect(
    await post([
      owned(5, 'team:sales'),
      event('m', 5, mirror),
      event('x', 5, { job: { namespace: '', name: 'a\nb' } }),
    ]),
  ).toMatchObject({
    status: 'partial_success',
    failed_events: [{ index: 2 }],
    warnings: [{ message: expect.stringContaining('kafka://other.invalid:9092') }],
  });
  expect((await post(owned(1, 'team:earlier'))).written).toBe(0);

  await post({ ...owned(6, 'x'), dataset: { namespace: 'app://billing', name: 'x' } });
  expect((await written(ours)).at(-1)!.event.subject).toMatch(/^dataset:/);

  const laptop = await ours.laptop();
  expect(Object.values(await flowsOf(laptop, 'cdc'))).toEqual([['feeds', 'total → value.amount']]);
  expect(await edgesOf(laptop, { entity: 'app:cdc' })).toHaveLength(2);
  expect((await laptop.call('apps.get', { name: 'cdc' }))?.app).toMatchObject({
    sources: ['openlineage/ci/etl/cdc'],
    outputs: [{ id: topicId('orders.cdc') }],
  });
  expect((await laptop.call('apps.get', { name: 'mirror' }))?.app.inputs[0]?.id).toMatch(
    /^kafka:\/\/server-\w+\/topic\/far$/,
  );
  expect(await laptop.call('entities.get', { entity: 'postgres://shop/shop.public.orders' })).toMatchObject({
    owner: 'sales',
  });
  expect(JSON.stringify(await written(ours))).not.toMatch(/(db|other|alias)\.invalid/);
  await laptop.call('ingested.forget', { source: 'openlineage/ci/etl/mirror' });
  expect(await (await ours.laptop()).call('apps.get', { name: 'mirror' })).toBeNull();
});

test('an incident shows downstream until it closes, and only for the tenant whose secret signed it', async () => {
  const table = 'postgres://shop/shop.public.payments';
  await send('POST', APPS, { name: 'export', metadata: {}, input: [table], output: ['payments.cdc'] });
  await send('POST', APPS, { name: 'ledger', metadata: {}, input: ['payments.cdc'] });
  const opening = incidentBody('one', { 'dw:prod.money': 'Half the rows', 'dw:prod.unheard': 'Late' });
  const update = (more: object) => postIncident(service, 'our secret', incidentBody('one', {}, more));
  const before = await count();
  expect((await service.request('POST', WEBHOOK, { token, body: opening })).status).toBe(401);
  expect((await postIncident(service, 'wrong', opening)).status).toBe(401);
  expect(await postIncident(service, 'our secret', { payload: {} })).toMatchObject({
    status: 400,
    body: { path: 'payload.incident_id' },
  });
  expect((await postIncident(service, 'their secret', opening)).status).toBe(200);
  expect([await count(), (await written(theirs)).length > 0]).toEqual([before, true]);

  const laptop = await ours.laptop();
  const on = async (entity?: string) => (
    await laptop.exchange(),
    laptop.call('dataIncidents.list', { entity })
  );
  await update({ declared_alert_severity: 'SEV-1' });
  await postIncident(service, 'our secret', opening);
  expect(await on()).toMatchObject([
    { severity: 'SEV-1', downstream: 3, tables: [{ entity: table, match: 'mapped' }, { match: 'none' }] },
  ]);
  expect(await on('app:ledger')).toMatchObject([{ bearing: { table, distance: 3, possible: true } }]);
  expect(await on(topicId('not-made-yet'))).toEqual([]);
  await send('POST', APPS, { name: 'ledger', metadata: {}, output: ['balances'] });
  expect(await on(topicId('balances'))).toMatchObject([{ bearing: { distance: 4 } }]);
  await send('POST', '/api/v1/events', {
    subject: 'app:ledger',
    field: `edge:writes:${topicId('balances')}`,
    value: false,
  });
  expect(await on(topicId('balances'))).toEqual([]);
  const { nodes } = await laptop.call('topology.graph', { entity: table });
  expect(nodes.map(({ incident }) => incident)).toEqual(['here', 'upstream', 'possible', 'possible']);
  const cli = openCli(laptop.dataDir);
  const [shown, checked] = await Promise.all([
    cli.json('show', 'app:export'),
    cli.run('incidents', '--check'),
  ]);
  expect(shown).toMatchObject([{ incidents: [{ title: 'Half the rows; Late' }] }]);
  expect(checked).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('dw:prod.unheard is not in the catalog'),
  });

  await laptop.call('dataIncidents.close', { id: 'one' });
  expect(await on()).toEqual([]);
  await update({ alert_feedback: 'investigating' });
  expect(await on()).toMatchObject([{ status: 'investigating' }]);
  await update({ alert_feedback: 'fixed' });
  expect((await postIncident(service, 'our secret', opening)).body.written).toBe(0);
  await postIncident(service, 'our secret', incidentBody('two', {}, { alert_feedback: 'expected' }));
  await postIncident(service, 'our secret', incidentBody('two', { orders: 'Late' }));
  expect(await on()).toEqual([]);
  expect(await laptop.call('dataIncidents.list', { state: 'all' })).toMatchObject([
    { status: 'expected' },
    { status: 'fixed' },
  ]);
});

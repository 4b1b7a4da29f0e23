import { expect, test } from 'vitest';
import { OpenLineageDestination } from '../../../../shared/service/destinations/openlineage.ts';
import { shopWith } from '../../../../tests/support/lineage.ts';
import { recordCluster } from '../../../../tests/support/recorded-cluster.ts';
import {
  deliver,
  senderScope,
  startLineageReceiver,
  UNSTOPPED,
} from '../../../../tests/support/sender-scope.ts';
import { eventFilter } from '../filter.ts';
import { openLineageSender } from './openlineage.ts';
import { namer } from './openlineage/names.ts';

const topic = (name: string) => `kafka://shop-id/topic/${name}`;
const [ORDERS, INVOICES, APP] = [topic('orders'), topic('invoices'), 'app://billing'];
const KAFKA = 'kafka://kafka.invalid:9092';
const settingsFor = (url: string, more = {}) =>
  OpenLineageDestination.parse({ type: 'openlineage', name: 'marquez', url, ...more });

const nameOf = (event: any): string => (event.job ? `job ${event.job.name}` : event.dataset.name);
const linksOf = (event: any) => [event.inputs, event.outputs].map((all) => all.map(({ name }: any) => name));

async function setUp(statusFor?: (event: any) => number, filter = {}) {
  const groups = {
    'billing-1': { orders: 1 },
    loner: { stock: 1 },
    '_headwater-governance-hook': { stock: 1 },
  };
  const laptop = await shopWith(['orders', 'invoices', 'stock', '_schemas'], { groups });
  const world = senderScope(laptop);
  world.scope.covers = eventFilter(world.store, world.scope.workspace, filter).covers;
  for (const field of ['exists', 'group:billing-*', `edge:writes:${INVOICES}`]) world.decide(APP, field);
  const { url, events } = await startLineageReceiver(statusFor);
  const open = () => openLineageSender(settingsFor(url, { filter }), world.scope);
  const sender = open();
  /** What has arrived since the last call, by name. */
  const news = () => Object.fromEntries(events.splice(0).map((event) => [nameOf(event), event]));
  return { ...world, laptop, open, sender, news, sync: () => sender.mirror!.sync(UNSTOPPED) };
}

test('a sync sends firm lineage with its facets, and then only what changes', async () => {
  const { laptop, store, sender, sync, news, decide, observe } = await setUp();
  await recordCluster(laptop, 'other', { topics: { foreign: {} } });
  store.run(
    `INSERT INTO cache_fields (topic, path, name, position, tags, detail)
     SELECT id, 'value.buyer.mail', 'mail', 0, '["CONTACT"]', '{"type":"string","doc":"Where to write"}'
     FROM cache_entities WHERE name = 'orders'`,
  );
  decide(ORDERS, 'owner', 'checkout');
  decide(ORDERS, 'description', 'All orders');
  decide(`${ORDERS}#value.buyer.mail`, 'tag:PII');
  decide(`${topic('orders.eu')}#value.id`, 'tag:EU');
  decide(APP, 'owner', 'payments');
  decide(APP, `edge:reads:${ORDERS}#value.id`);
  decide(ORDERS, 'edge:feeds:s3://lake/raw/orders');
  observe('names', APP, `edge:reads:${topic('stock')}`, true, { grade: 'inferred' });
  observe('sql', `${ORDERS}#value.buyer.mail`, `edge:feeds:${INVOICES}#value.to`, true, {
    detail: { masked: true },
  });
  expect(await sync()).toEqual([]);

  const sent = news();
  const jobs = ['job billing', 'job feeds:raw/orders', 'job group:loner'];
  expect(Object.keys(sent).sort()).toEqual(['invoices', ...jobs, 'orders', 'orders.eu', 'stock']);
  const schema = { fields: [{ name: 'buyer.mail', type: 'string', description: 'Where to write' }] };
  expect(sent.orders.dataset).toMatchObject({
    namespace: KAFKA,
    facets: {
      schema,
      ownership: { owners: [{ name: 'team:checkout' }] },
      documentation: { description: 'All orders' },
      tags: { tags: ['PII', 'CONTACT'].map((key) => ({ key, value: 'true', field: 'buyer.mail' })) },
    },
  });
  const from = {
    namespace: KAFKA,
    name: 'orders',
    field: 'buyer.mail',
    transformations: [{ masking: true }],
  };
  expect(sent['job billing']).toMatchObject({
    job: { namespace: 'headwater', facets: { ownership: { owners: [{ name: 'team:payments' }] } } },
    inputs: [{ name: 'orders', facets: { schema } }],
    outputs: [{ name: 'invoices', facets: { columnLineage: { fields: { to: { inputFields: [from] } } } } }],
  });
  expect(sent['job feeds:raw/orders'].outputs).toMatchObject([
    { namespace: 's3://lake', name: 'raw/orders' },
  ]);

  await sync();
  await deliver(sender, decide(ORDERS, 'owner', 'checkout'), decide('team://checkout', 'description', 'Us'));
  expect(news()).toEqual({});

  await deliver(sender, decide(ORDERS, 'owner', null), decide(APP, 'group:loner'));
  const changed = news();
  expect(Object.keys(changed)).toEqual(['orders', 'job billing', 'job group:loner']);
  expect(changed.orders.dataset.facets.ownership).toMatchObject({ _deleted: true, owners: [] });
  expect(linksOf(changed['job billing'])).toEqual([['orders', 'stock'], ['invoices']]);
  expect(linksOf(changed['job group:loner'])).toEqual([[], []]);
});

test('what came in through OpenLineage is neither sent back nor wiped', async () => {
  const { sender, sync, news, decide, observe } = await setUp();
  const heard = (subject: string, field: string, value: unknown = true) =>
    observe('openlineage/ci/spark/etl', subject, field, value);
  const events = [
    heard('app://etl', 'exists'),
    heard('app://etl', `edge:reads:${ORDERS}`),
    heard(APP, `edge:reads:${topic('stock')}`),
    heard(ORDERS, 'owner', 'spark-team'),
    heard('s3://lake/only/theirs', 'owner', 'spark-team'),
    heard(`${ORDERS}#value.a`, `edge:feeds:${INVOICES}#value.b`),
  ];
  decide('app://etl', 'description', 'Nightly');
  expect(events.filter(sender.wants!)).toEqual([]);
  await sync();
  const sent = news();
  expect(JSON.stringify(sent)).not.toMatch(/etl|spark-team|theirs|columnLineage|ownership/);
  expect(linksOf(sent['job billing'])).toEqual([['orders'], ['invoices']]);

  await deliver(sender, decide(ORDERS, 'owner', 'checkout'));
  expect(news().orders.dataset.facets.ownership.owners).toEqual([{ name: 'team:checkout' }]);
});

test('what the filter leaves out is named nowhere', async () => {
  const { sender, sync, news, decide } = await setUp(undefined, { exceptTags: ['secret'] });
  const [STOCK, COST] = [topic('stock'), `${topic('stock')}#value.cost`];
  for (const subject of [ORDERS, COST]) decide(subject, 'tag:secret');
  for (const from of [`${ORDERS}#value.a`, COST]) decide(from, `edge:feeds:${INVOICES}#value.b`);
  await sync();
  const sent = news();
  expect(linksOf(sent['job billing'])).toEqual([[], ['invoices']]);
  expect(Object.keys(sent)).toContain('stock');
  expect(JSON.stringify(sent)).not.toMatch(/orders|cost|secret/);

  await deliver(sender, decide(STOCK, 'tag:secret'));
  expect(Object.values(news()).map((event) => [nameOf(event), linksOf(event)])).toEqual([
    ['job group:loner', [[], []]],
  ]);
});

test('a refusal costs one entity, and an outage repeats nothing', async () => {
  const statuses: Record<string, number> = { orders: 422, stock: 503 };
  const { sender, sync, news, decide } = await setUp((event) => statuses[nameOf(event)] ?? 201);
  await expect(sync()).rejects.toThrow('HTTP 503');
  expect(Object.keys(news())).toEqual(['invoices']);
  delete statuses.stock;
  expect(await sync()).toMatchObject([{ subject: ORDERS, problem: { code: 'destination-refused' } }]);
  expect(Object.keys(news())).toEqual(['stock', 'job billing', 'job group:loner']);

  const tagged = decide(`${ORDERS}#value.a`, 'tag:PII');
  expect(await deliver(sender, tagged)).toMatchObject([{ subject: tagged.subject }]);
  delete statuses.orders;
  expect(await deliver(sender, tagged)).toEqual([]);
  expect(Object.keys(news())).toEqual(['orders']);
});

test("a job's dead letter is replayed", async () => {
  let status = 400;
  const { sender, sync, news } = await setUp((event) => (nameOf(event) === 'job billing' ? status : 201));
  expect(await sync()).toMatchObject([{ subject: APP }]);
  news();
  status = 201;
  expect(await sender.send({ events: [], subjects: [APP] }, UNSTOPPED)).toEqual([]);
  expect(Object.keys(news())).toEqual(['job billing']);
});

test('an application that was removed during a handover loses its lineage', async () => {
  const { open, news, decide } = await setUp();
  await deliver(open(), decide(APP, 'exists', false));
  expect(linksOf(news()['job billing'])).toEqual([[], []]);
});

test('datasets are named as integrations name them', async () => {
  const { laptop, scope } = await setUp();
  await laptop.call('stores.add', { name: 'db', url: 'postgres://ana@db.invalid/shop' });
  const namespaces = { shop: 'kafka://public.invalid:9094', 'mysql://server-1': 'mysql://crm.invalid:3306' };
  const { dataset } = namer(
    scope.context,
    [scope.connection],
    settingsFor('http://a.invalid', { namespaces }),
  );
  const ids = {
    [ORDERS]: 'kafka://public.invalid:9094 orders',
    'kafka://elsewhere/topic/a': 'kafka://elsewhere a',
    'postgres://db/shop.public.my%20table': 'postgres://db.invalid:5432 shop.public.my table',
    'mysql://server-1/crm.leads': 'mysql://crm.invalid:3306 crm.leads',
    'bigquery://project.set.table': 'bigquery project.set.table',
    'file://data/a.csv': 'file /data/a.csv',
    'dataset://my%20space/a': 'my space a',
  };
  expect(Object.keys(ids).map((id) => Object.values(dataset(id)!).join(' '))).toEqual(Object.values(ids));
  const others = [APP, 'postgres://db', 'incident://mc/1', 'kafka://shop-id', 'kafka://shop-id/group/a'];
  expect(others.filter(dataset)).toEqual([]);
});

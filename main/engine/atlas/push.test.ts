import { expect, test } from 'vitest';
import { attempt } from '../../../shared/problem.ts';
import { AtlasDestination } from '../../../shared/service/destinations/atlas.ts';
import { ATLAS_LOGIN } from '../../../tests/support/atlas.ts';
import { atlasForTest, bridgeOrders, recordedWithAtlas } from '../../../tests/support/atlas-scene.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { subjectOf } from '../audit/subject.ts';
import { Connections } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Outgoing } from '../destinations/sender.ts';
import { atlasSender } from './sender.ts';

const id = (topic: string) => `kafka://shop-id/topic/${topic}`;
const EMAIL = 'email@orders-value@v1@primary';

async function scene(topics = ['orders', 'invoices']) {
  const atlas = await atlasForTest();
  const contents = {
    topics: Object.fromEntries(topics.map((name) => [name, {}])),
    groups: { 'billing-g': { orders: 0 } },
  };
  const laptop = await recordedWithAtlas(atlas, contents);
  async function expectSettled() {
    const before = atlas.writes().length;
    expect((await laptop.push()).changes).toEqual([]);
    expect(atlas.writes().slice(before)).toEqual([]);
  }
  return { atlas, ...laptop, expectSettled };
}

test('a dry run writes nothing and lists what the push then does, which settles', async () => {
  const { atlas, call, set, schema, push, pull, evidence, expectSettled } = await scene();
  schema('orders', 1, {
    'value.email': [],
    'value.items[].sku': ['Internal'],
    'value.ID': [],
    'value.id': [],
  });
  await set('orders', {
    description: 'Placed orders',
    owner: 'checkout',
    'tag:gdpr-art9': true,
    'tag:Process': true,
  });
  await set('orders#value.email', { 'tag:PII': true });
  await set(`${id('invoices')}#headers.ip`, { 'tag:PII': true });
  await call('terms.save', { name: 'E.U. customer', description: 'Lives there' });
  await call('terms.link', { name: 'E.U. customer', entities: ['orders#value.email'], linked: true });
  await call('apps.register', {
    apps: [
      {
        name: 'billing',
        version: '2',
        groups: ['billing-g'],
        outputs: ['invoices', 'postgres://shop/ledger'],
      },
    ],
  });
  evidence.see('naming', [
    { subject: 'app://billing', field: `edge:reads:${id('invoices')}`, grade: 'inferred' },
  ]);
  evidence.see('acls', [
    { subject: 'app://billing', field: `edge:writes:${id('orders')}`, grade: 'permitted' },
  ]);
  evidence.see('naming', [{ subject: 'app://guessed', field: 'exists', grade: 'inferred' }]);
  await set('orders', { [`edge:feeds:s3://lake/orders`]: true });

  const planned = await push(true);
  expect(atlas.writes()).toEqual([]);
  expect(await push()).toEqual({ ...planned, dryRun: false });
  expect(atlas.find('orders@primary')?.attributes).toMatchObject({
    topic: 'orders',
    description: 'Placed orders',
    owner: 'checkout',
    partitionCount: 1,
  });
  expect(atlas.tagsOn('orders@primary')).toEqual(['hw.Process', 'hw.gdpr_2Dart9']);
  expect(atlas.linked('orders@primary', 'avroSchema')).toEqual(['orders-value@v1@primary']);
  expect(atlas.linked('orders-value@v1@primary', 'fields')).toHaveLength(4);
  expect(
    [EMAIL, 'items.sku@orders-value@v1@primary', 'ip@invoices-headers@v0@primary'].map(atlas.tagsOn),
  ).toEqual([['PII'], ['Internal'], ['PII']]);
  expect(atlas.linked(EMAIL, 'meanings')).toEqual(['E%2EU%2E customer@Headwater']);
  expect(atlas.linked('billing@primary', 'inputs')).toEqual(['orders@primary']);
  expect(atlas.linked('billing@primary', 'outputs')).toEqual([
    'invoices@primary',
    'postgres://shop/ledger@primary',
  ]);
  expect(atlas.linked('orders>s3://lake/orders@primary', 'outputs')).toEqual(['s3://lake/orders@primary']);
  expect(atlas.find('guessed@primary')).toBeUndefined();
  await expectSettled();
  expect(await pull()).toMatchObject({ changes: [], unchanged: 0, omitted: [] });

  await set('orders', { description: null, 'tag:Process': false, 'edge:feeds:s3://lake/orders': false });
  await call('terms.delete', { name: 'E.U. customer' });
  await call('apps.deregister', { names: ['billing'] });
  schema('orders', 2, { 'value.email': [] });
  await set('orders#value.email', { 'tag:PII': false, 'tag:Contact': true });
  await push();
  expect(atlas.find('orders@primary')?.attributes.description).toBeNull();
  expect(['orders@primary', EMAIL, 'email@orders-value@v2@primary'].map(atlas.tagsOn)).toEqual([
    ['hw.gdpr_2Dart9'],
    ['Contact'],
    ['Contact'],
  ]);
  expect(atlas.glossaries.terms()).toEqual([]);
  for (const stem of ['billing', 'postgres://shop/ledger', 'orders>s3://lake/orders'])
    expect(atlas.find(`${stem}@primary`)?.status).toBe('DELETED');
  await expectSettled();
});

test("it adds to what Atlas's importer and people made, and takes back only its own", async () => {
  const { atlas, call, set, schema, push, expectSettled } = await scene(['orders']);
  bridgeOrders(atlas, ['email', 'items.Item.sku']);
  schema('orders', 1, { 'value.email': [], 'value.items[].sku': [], 'value.items': [] });
  atlas.others.topic('orders', { owner: 'data-office' });
  atlas.others.classify('orders@primary', 'Gold');
  atlas.others.term('Business', { name: 'Order', shortDescription: 'Theirs' }, ['orders@primary']);
  atlas.find('orders@primary')!.customAttributes = { steward: 'ana' };
  const notes = (on: boolean) => ({
    'tag:Gold': on,
    'tag:PII': on,
    'term:Order': on,
    description: on ? 'Ours' : null,
    owner: on ? 'checkout' : null,
  });
  const entities = atlas.graph.vertices.size;
  await call('terms.save', { name: 'Order', description: 'Ours' });
  for (const entity of ['orders', 'orders#value.items[].sku']) await set(entity, notes(true));

  expect(
    (await push()).omitted
      .map(({ names }) => names)
      .flat()
      .sort(),
  ).toEqual(['Order', 'orders@primary']);
  expect(atlas.graph.vertices.size).toBe(entities);
  expect(atlas.find('orders@primary')?.attributes).toMatchObject({
    description: 'Ours',
    owner: 'data-office',
  });
  const sku = 'items.item.sku@orders-value@v1@primary';
  expect([atlas.tagsOn(sku), atlas.linked(sku, 'meanings')]).toEqual([['Gold', 'PII'], ['Order@Business']]);
  await expectSettled();

  atlas.others.topic('orders', { description: 'Edited in Atlas' });
  for (const entity of ['orders', 'orders#value.items[].sku']) await set(entity, notes(false));
  await call('terms.delete', { name: 'Order' });
  await push();
  expect(atlas.find('orders@primary')).toMatchObject({
    attributes: { description: 'Edited in Atlas', owner: 'data-office' },
  });
  expect(atlas.find('orders@primary')?.customAttributes).toEqual({ steward: 'ana' });
  expect([atlas.tagsOn('orders@primary'), atlas.linked('orders@primary', 'meanings')]).toEqual([
    ['Gold'],
    ['Order@Business'],
  ]);
  expect([atlas.tagsOn(sku), atlas.linked(sku, 'meanings')]).toEqual([[], []]);
  expect(atlas.glossaries.terms()).toMatchObject([{ shortDescription: 'Theirs' }]);
});

test('an application or a term that others have added to is emptied, not deleted', async () => {
  const { atlas, call, push, expectSettled } = await scene();
  await call('apps.register', { apps: [{ name: 'billing', tags: ['Ours'], inputs: ['orders'] }] });
  await call('terms.save', { name: 'Invoice' });
  await push();
  atlas.others.classify('billing@primary', 'SOX');
  atlas.glossaries.assign(atlas.glossaries.terms()[0].guid, [atlas.find('invoices@primary')]);
  await call('apps.deregister', { names: ['billing'] });
  await call('terms.delete', { name: 'Invoice' });
  expect((await push()).omitted).toMatchObject([{ names: ['billing@primary'] }]);
  expect([
    atlas.find('billing@primary')?.status,
    atlas.tagsOn('billing@primary'),
    atlas.linked('billing@primary', 'inputs'),
  ]).toEqual(['ACTIVE', ['SOX'], []]);
  expect(atlas.linked('invoices@primary', 'meanings')).toEqual(['Invoice@Headwater']);
  await expectSettled();
});

test('topics that differ by case keep an entity each, whichever came first', async () => {
  const { atlas, set, push, pull, tags, expectSettled } = await scene([
    'orders',
    'Orders',
    'Pay',
    'pay',
    'PAY',
    'Solo',
  ]);
  atlas.others.topic('Orders');
  await set('orders', { 'tag:Lower': true });
  await push();
  const topics = [...atlas.graph.vertices.values()].map(({ attributes }) => [
    attributes.topic,
    attributes.qualifiedName,
  ]);
  expect(Object.fromEntries(topics)).toEqual({
    Orders: 'orders@primary',
    orders: expect.stringMatching(/^orders~\w{8}@primary$/),
    pay: 'pay@primary',
    Pay: 'Pay@primary',
    PAY: 'PAY@primary',
    Solo: 'solo@primary',
  });
  await expectSettled();
  atlas.others.classify('orders@primary', 'Upper');
  await pull();
  expect([await tags('Orders'), await tags('orders')]).toEqual([['Upper'], ['Lower']]);
});

test("another workspace's marks are neither removed nor imported", async () => {
  const { atlas, set, push } = await scene();
  await set('orders', { 'tag:Ours': true });
  await push();
  const other = await recordedWithAtlas(atlas, { topics: { orders: {} } }, 'other');
  await other.set('orders', { 'tag:Theirs': true });
  await other.push();
  await push();
  expect(atlas.tagsOn('orders@primary')).toEqual(['Ours', 'Theirs']);
  expect((await other.pull()).changes).toEqual([]);
});

test('a failure at any write leaves nothing that looks like Atlas’s own word, and the next push finishes', async () => {
  const { atlas, call, set, push, pull } = await scene(['orders']);
  atlas.others.topic('orders');
  await call('terms.save', { name: 'Order' });
  for (const on of [true, false]) {
    await set('orders', { 'tag:PII': on, 'term:Order': on, description: on ? 'Ours' : null });
    for (let isDone = false; !isDone;) {
      const limit = atlas.writes().length + 1;
      atlas.failWith(() => (atlas.writes().length > limit ? 500 : undefined));
      const reply = await attempt(push);
      isDone = reply.ok;
      if (!reply.ok) expect(reply.problem).toMatchObject({ code: 'atlas-busy', retriable: true });
      atlas.failWith();
      expect((await pull(true)).changes).toEqual([]);
    }
    expect([atlas.tagsOn('orders@primary'), atlas.linked('orders@primary', 'meanings')]).toEqual(
      on ? [['PII'], ['Order@Headwater']] : [[], []],
    );
  }
});

test('one refused entity, a held type lock or a classification with attributes holds up nothing else', async () => {
  const { atlas, set, push } = await scene(['a', 'b', 'c']);
  atlas.graph.types.create({
    classificationDefs: [
      { name: 'Expires', attributeDefs: [{ name: 'on', typeName: 'date', isOptional: false }] },
    ],
  });
  await set('a', { 'tag:New': true, 'tag:Expires': true });
  let locks = 1;
  atlas.failWith(({ method, path, body }) => {
    if (method === 'POST' && path === '/types/typedefs' && locks-- > 0) return '500-00-005';
    return body?.entities?.some(({ attributes }: any) => attributes.name === 'b') ? '404-00-007' : undefined;
  });
  expect(await push()).toMatchObject({
    refused: [{ entity: id('b'), problem: { message: 'Atlas refused it with ATLAS-404-00-007.' } }],
    omitted: [{ names: ['Expires on a@primary'] }],
  });
  expect(['a@primary', 'b@primary', 'c@primary'].map(atlas.tagsOn)).toEqual([['New'], undefined, []]);
});

test("a schema's tag stays while the cache does not know the schema", async () => {
  const { atlas, schema, push } = await scene(['orders']);
  for (const [fields, tags] of [
    [{ 'value.email': ['PII'] }, ['PII']],
    [{}, ['PII']],
    [{ 'value.email': [] }, []],
  ] as const) {
    schema('orders', 1, fields as never);
    await push();
    expect(atlas.tagsOn(EMAIL)).toEqual(tags);
  }
});

test('a destination writes in bulk, asks only about what has changed, and follows its filter', async () => {
  const names = Array.from({ length: 1000 }, (_, at) => `topic-${at}`);
  const atlas = await atlasForTest({ maxPage: 500 });
  const laptop = await recordedWithAtlas(atlas, {
    topics: Object.fromEntries(names.map((name) => [name, {}])),
  });
  const { store, workspace } = laptop.evidence;
  const context = { store, connections: new Connections(store) } as Context;
  const login = { username: ATLAS_LOGIN.username, password: { env: 'HEADWATER_TEST_ATLAS_PASSWORD' } };
  const hidden = new Set<string>();
  const sender = atlasSender(AtlasDestination.parse({ type: 'atlas', name: 'corp', url: atlas.url, login }), {
    context,
    workspace,
    connection: subjectOf(context, 'shop'),
    covers: (subject) => !hidden.has(subject),
  });
  const { signal } = new AbortController();
  const event = {
    kind: 'decision',
    source: 'headwater://user/ana',
    subject: id('topic-7'),
    field: 'tag:PII',
  } as Outgoing;
  const requestsOf = async (work: Promise<unknown>) =>
    work.then(() => atlas.requests.splice(0).map(({ method, path }) => `${method} ${path}`));

  expect((await requestsOf(sender.mirror!.sync(signal))).length).toBeLessThan(50);
  expect(atlas.graph.vertices.size).toBe(1000);
  expect(await requestsOf(sender.mirror!.sync(signal))).toEqual([]);
  await laptop.set('topic-7', { 'tag:PII': true });
  expect(await requestsOf(sender.send({ events: [event], subjects: [id('topic-7')] }, signal))).toHaveLength(
    4,
  );
  expect(sender.wants!({ ...event, kind: 'observation', source: 'headwater://evidence/atlas/any' })).toBe(
    false,
  );

  atlas.others.unclassify('topic-7@primary', 'PII');
  await sender.send({ events: [], subjects: [id('topic-7')] }, signal);
  expect(atlas.tagsOn('topic-7@primary')).toEqual(['PII']);

  hidden.add(id('topic-7'));
  await recordCluster(laptop, 'shop', { topics: { 'topic-7': {}, fresh: {} } });
  await sender.mirror!.sync(signal);
  expect(['topic-7', 'topic-8', 'fresh'].map((name) => atlas.find(`${name}@primary`)?.status)).toEqual([
    'DELETED',
    'ACTIVE',
    'ACTIVE',
  ]);
});

import { expect, test } from 'vitest';
import { atlasForTest, bridgeOrders, recordedWithAtlas } from '../../../tests/support/atlas-scene.ts';

async function scene() {
  const atlas = await atlasForTest();
  const { others } = atlas;
  const laptop = await recordedWithAtlas(atlas, { topics: { orders: {}, invoices: {} } });
  laptop.schema('orders', 1, { 'value.email': [], 'value.items[].sku': [] });
  bridgeOrders(atlas, ['email', 'items.Item.sku', 'old.nested']);
  others.topic('orders', { description: 'From the shop', owner: 'checkout' });
  others.topic('invoices');
  others.topic('orders', { qualifiedName: 'orders@staging' });
  atlas.graph.types.create({
    classificationDefs: [{ name: 'PII' }],
    entityDefs: [{ name: 'hive_table', superTypes: ['DataSet'] }],
  });
  atlas.graph.types.create({ classificationDefs: [{ name: 'EMAIL', superTypes: ['PII'] }] });
  others.classify('email@orders-value@v1@primary', 'EMAIL');
  others.classify('old.nested@orders-value@v1@primary', 'PII');
  others.classify('orders@primary', 'Gold');
  others.put('hive_table', { qualifiedName: 'sales.orders@dw', name: 'orders' });
  others.put(
    'Process',
    { qualifiedName: 'job-1', name: 'loader', owner: 'data' },
    { inputs: ['orders@primary'], outputs: ['sales.orders@dw', 'invoices@primary'] },
  );
  others.term('Business', { name: 'Product', shortDescription: 'What we sell', abbreviation: 'SKU' }, [
    'items.item.sku@orders-value@v1@primary',
  ]);
  return { atlas, ...laptop };
}

test('a preview saves nothing; the import is declared evidence, and lists what it cannot place', async () => {
  const { atlas, call, pull, push, show, tags, evidence } = await scene();
  const preview = await pull(true);
  expect(evidence.facts()).toEqual([]);
  expect(await pull()).toEqual({ ...preview, dryRun: false });
  expect(Object.fromEntries(preview.omitted.map(({ reason, names }) => [reason, names]))).toEqual({
    'Not in the namespace primary': ['orders@staging'],
    "A field that fits none of its topic's": ['old.nested@orders-value@v1@primary'],
    'A classification that only spread there from another entity': [
      'Gold on invoices@primary',
      'Gold on job-1',
    ],
  });
  expect(await show('orders')).toMatchObject({
    description: 'From the shop',
    owner: 'checkout',
    tags: ['Gold'],
  });
  expect(await show('invoices')).toMatchObject({ description: null, tags: [] });
  expect(await tags('orders#value.email')).toEqual(['EMAIL', 'PII']);
  expect(await call('terms.of', { entity: 'orders#value.items[].sku' })).toMatchObject([
    { name: 'Product', description: 'What we sell', synonyms: ['SKU'] },
  ]);
  const { edges } = await call('lineage.graph', { entity: 'orders' });
  expect(edges.map(({ to }) => to).sort()).toEqual([
    'app://loader',
    'hive://dw/sales.orders',
    'kafka://shop-id/topic/invoices',
  ]);
  expect(
    new Set(
      evidence.facts().flatMap((fact) => fact.evidence.map(({ source, grade }) => `${source} ${grade}`)),
    ),
  ).toEqual(new Set(['atlas/corp declared']));
  expect(await call('atlas.sources', {})).toMatchObject([
    { name: 'corp', facts: preview.changes.length, service: null },
  ]);
  expect(await pull()).toMatchObject({ changes: [], unchanged: preview.changes.length });
  expect(atlas.writes()).toEqual([]);

  // Nothing of it goes back, not even the PII that EMAIL stands for.
  expect((await push()).changes.map(({ detail }) => detail.replace(/.*: /, ''))).toEqual(
    Array(2).fill('partitionCount, replicationFactor'),
  );
});

test('a decision outranks it, and what Atlas no longer says ends', async () => {
  const { atlas, call, set, pull, show, tags, evidence } = await scene();
  await set('orders', { owner: 'payments', 'tag:Gold': true });
  await pull();
  await set('orders#value.email', { 'tag:PII': false });
  await pull();
  expect(await tags('orders#value.email')).toEqual(['EMAIL']);

  atlas.others.unclassify('email@orders-value@v1@primary', 'EMAIL');
  atlas.others.remove('orders@primary');
  atlas.graph.vertices.delete(atlas.find('job-1')!.guid);
  atlas.others.remove('invoices@primary');
  expect(new Set((await pull()).changes.map(({ action }) => action))).toEqual(new Set(['remove']));
  expect(await show('orders')).toMatchObject({ owner: 'payments', description: null, tags: ['Gold'] });
  expect(await tags('orders#value.email')).toEqual([]);
  expect(await call('apps.list', {})).toEqual([]);
  expect(evidence.facts({ fieldPrefix: 'tag:EMAIL' })).toMatchObject([
    { value: null, evidence: [{ current: false }] },
  ]);
});

test('a classification is a tag only within its validity period', async () => {
  const { atlas, pull, tags } = await scene();
  const [gold] = atlas.find('orders@primary')!.classifications;
  gold.validityPeriods = [{ startTime: '2001/01/01 00:00:00', endTime: '2999/01/01 00:00:00' }];
  await pull();
  expect(await tags('orders')).toEqual(['Gold']);
  gold.validityPeriods = [{ endTime: '2002/01/01 00:00:00', timeZone: 'Europe/Paris' }];
  expect((await pull()).omitted).toContainEqual(
    expect.objectContaining({
      reason: expect.stringContaining('validity'),
      names: ['Gold on orders@primary'],
    }),
  );
  expect(await tags('orders')).toEqual([]);
});

test("a note on an imported application goes on Atlas's own process", async () => {
  const { atlas, set, pull, push } = await scene();
  await pull();
  for (const on of [true, false]) {
    await set('app:loader', { 'tag:Critical': on });
    await push();
    expect(atlas.tagsOn('job-1')).toEqual(on ? ['Critical'] : []);
    expect(atlas.find('loader@primary')).toBeUndefined();
  }
});

test('a failure or a stop halfway changes nothing', async () => {
  const { atlas, engine, call, pull, evidence } = await scene();
  await pull();
  const before = evidence.facts();
  atlas.others.remove('orders@primary');
  atlas.failWith(({ path }) => (path === '/glossary' ? '403-00-001' : undefined));
  await expect(pull()).rejects.toMatchObject({ problem: { code: 'atlas-denied' } });
  atlas.failWith();
  const stop = new AbortController();
  for await (const { step, report } of engine.stream('atlas.import', {}, stop.signal)) {
    expect(report).toBeNull();
    if (step === 'Saving') stop.abort();
  }
  await call('endpoints.update', { name: 'corp', changes: { login: null } });
  await expect(pull()).rejects.toMatchObject({ problem: { code: 'atlas-login' } });
  expect(evidence.facts()).toEqual(before);
});

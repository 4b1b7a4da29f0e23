import { expect, onTestFinished, test } from 'vitest';
import type { Input } from '../../../../shared/contract/index.ts';
import { kafkaId } from '../../../../shared/ids.ts';
import { shopWith } from '../../../../tests/support/lineage.ts';
import { rangerEndpoint, shopRanger } from '../../../../tests/support/ranger-policies.ts';
import { startRanger, type RangerStandIn } from '../../../../tests/support/ranger.ts';
import { Store } from '../../store/store.ts';

async function pushing(shared?: RangerStandIn, user = 'admin') {
  const ranger = shared ?? (await startRanger(shopRanger()));
  onTestFinished(ranger.stop);
  const laptop = await shopWith(['orders', 'Orders', 'customers', 'invoices']);
  const store = new Store(laptop.dataDir);
  store.run("UPDATE connections SET settings = json_set(settings, '$.mode', 'full')");
  store.close();
  await laptop.call('endpoints.add', rangerEndpoint(ranger.url, {}, user));
  const tag = (entity: string, name: string, value = true) =>
    laptop.call('metadata.edit', { targets: [{ entity }], changes: [{ field: `tag:${name}`, value }] });
  async function push(scope: Input<'ranger.planPush'> = {}) {
    const { fingerprint } = await laptop.call('ranger.planPush', scope);
    const { changes } = await laptop.call('ranger.push', { ...scope, fingerprint });
    return changes.map(({ action, tag: name, topic }) => `${action} ${name} ${topic}`);
  }
  return { ...laptop, ranger, tag, push };
}

test("a push keeps others' tags, attributes and guids, and any laptop takes back only ours", async () => {
  const { ranger, tag, push } = await pushing();
  const gold = { type: 'Gold', attributes: { level: '3' } };
  const dated = { type: 'Hold', validityPeriods: [{ endTime: '2030/01/01 00:00:00' }] };
  // Ranger lists the two equal tags as one.
  ranger.tags.tagsync('replace', { invoices: [{ ...gold }], customers: [{ ...gold }, dated] });
  const theirs = structuredClone(ranger.tags.on('customers'));
  await tag('customers#value.email', 'pii');
  await tag('invoices', 'gold');
  await tag('orders', 'Audit');
  expect(await push()).toEqual(['add PII customers', 'add Audit orders']);
  expect(ranger.tags.on('customers')).toMatchObject([...theirs, { type: 'PII' }]);
  expect(ranger.imports).toMatchObject([
    { op: 'add_or_update', serviceResources: [{ guid: 'atlas-customers' }, {}] },
  ]);
  expect(await push()).toEqual([]);
  expect(ranger.imports).toHaveLength(1);

  ranger.tags.tagsync('replace', { invoices: [{ ...gold }], customers: [{ ...gold }] });
  expect(await push()).toEqual(['add PII customers', 'add Audit orders']);

  const other = await pushing(ranger);
  expect(await other.push()).toEqual(['remove PII customers', 'remove Audit orders']);
  expect(['customers', 'invoices', 'orders'].map((topic) => ranger.tags.typesOn(topic))).toEqual([
    ['Gold'],
    ['Gold'],
    [],
  ]);
});

test("another workspace's tags, and a resource with other flags, are left alone", async () => {
  const { ranger, tag, push } = await pushing();
  ranger.tags.import({
    serviceName: 'prod_kafka',
    tagDefinitions: [{ name: 'Theirs' }],
    tags: [{ type: 'Theirs', attributes: { headwater: 'another' } }],
    serviceResources: [{ id: 0, resourceElements: { topic: { values: ['invoices'] } } }],
    resourceToTagIds: [[0]],
  });
  await tag('invoices', 'PCI');
  expect(await push()).toEqual(['add PCI invoices']);
  expect(await push({ withdraw: true })).toEqual(['remove PCI invoices']);
  expect(ranger.tags.typesOn('invoices')).toEqual(['Theirs']);
});

test('a tag that grants access goes only if it is named, and a name is never a wildcard', async () => {
  const { call, tag, push } = await pushing();
  await tag('orders', 'open');
  await tag('Orders#value.card', 'PCI');
  await tag(kafkaId('shop-id', 'topic', '*'), 'Open');
  expect((await call('ranger.planPush', {})).warnings).toEqual([
    expect.stringContaining('grants access by them: open.'),
    expect.stringContaining('Orders and orders'),
  ]);
  expect(await push({ fieldTags: false })).toEqual([]);
  expect(await call('ranger.planPush', { tags: ['Open'] })).toMatchObject({
    changes: [{ topic: 'orders', tag: 'Open', policies: [{ id: 21 }] }],
  });
  expect(await push({ tags: ['Open'] })).toEqual(['add Open orders']);
  await tag('orders', 'open', false);
  expect(await push({ tags: ['PCI'] })).toEqual(['add PCI Orders']);
  expect((await call('ranger.planPush', {})).warnings).toEqual([
    expect.stringContaining('still in force in Ranger: Open on orders.'),
  ]);
  expect(await push({ withdraw: true, tags: ['PCI'] })).toEqual(['remove PCI Orders']);
  expect(await push({ withdraw: true })).toEqual(['remove Open orders']);
});

test('a push fails if its plan has changed, if Ranger ignores it, or without the role', async () => {
  const { call, refusal, ranger, tag } = await pushing();
  await tag('customers', 'PII');
  const { fingerprint } = await call('ranger.planPush', {});
  expect(await refusal('ranger.push', { fingerprint: 'old' })).toMatchObject({ code: 'changed-since-plan' });
  expect(ranger.imports).toEqual([]);
  ranger.faults.ignoresImports = true;
  expect(await refusal('ranger.push', { fingerprint })).toMatchObject({ code: 'ranger-unconfirmed' });
  expect(await (await pushing(ranger, 'auditor')).refusal('ranger.planPush', {})).toMatchObject({
    code: 'ranger-role',
  });
});

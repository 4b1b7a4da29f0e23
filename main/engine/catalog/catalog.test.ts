import { describe, expect, test } from 'vitest';
import type { Input } from '../../../shared/contract/index.ts';
import { openLaptop, type Laptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';

const acl = (principal: string, resourceName: string, patternType = 'LITERAL', resourceType = 'TOPIC') => ({
  principal,
  resourceName,
  patternType,
  resourceType,
  permission: 'ALLOW',
  operation: 'READ',
  host: '*',
});
const retention = (policy: string, ms: number) => ({ 'cleanup.policy': policy, 'retention.ms': String(ms) });
const ODD_GROUPS = ['a/b #1?', '100% "sure"', "Ünï it's", 'NEAR(x) OR y*', 'tag:fake', '支付'];

function write(laptop: Laptop, cluster: string, entity: string, fields: Record<string, string | boolean>) {
  const changes = Object.entries(fields).map(([field, value]) => ({ field, value }));
  return laptop.call('metadata.edit', { targets: [{ cluster, entity }], changes });
}

async function twoClusters() {
  const laptop = openLaptop();
  await recordCluster(laptop, 'prod', {
    topics: {
      orders: { records: 100, bytes: 900, config: retention('delete', 5000) },
      'orders.dlq': { records: 3, bytes: 1000, config: retention('compact', 1) },
      Reorders: { records: 20, bytes: 5, config: retention('delete', 7000) },
      payments: {},
      _schemas: { records: 0, bytes: 0, config: retention('delete', -1) },
    },
    groups: {
      billing: { orders: 90, Reorders: 5 },
      audit: { orders: 40, payments: 1 },
      rewound: { orders: 101 },
      ...Object.fromEntries(ODD_GROUPS.map((name) => [name, {}])),
    },
    acls: [
      acl('User:billing', 'orders'),
      acl('User:audit', 'ord', 'PREFIXED'),
      acl('User:*', '*'),
      acl('User:star', '*', 'PREFIXED'),
      acl('User:Upper', 'ORDERS'),
      acl('User:longer', 'orders.', 'PREFIXED'),
      acl('User:billing', 'orders', 'LITERAL', 'GROUP'),
    ],
    quotas: [
      { user: 'billing', clientId: null, ip: null, defaults: [], values: { producer_byte_rate: 900 } },
      {
        user: '<default>',
        clientId: null,
        ip: null,
        defaults: ['user'],
        values: { producer_byte_rate: 1000 },
      },
      { user: null, clientId: 'etl', ip: null, defaults: [], values: { request_percentage: 50 } },
    ],
  });
  await recordCluster(laptop, 'Staging EU', { topics: { orders: { records: 1, bytes: 1 }, scratch: {} } });
  await write(laptop, 'prod', 'orders', {
    'tag:PII': true,
    owner: 'Team Checkout',
    description: 'Größe and colour',
  });
  await write(laptop, 'prod', 'payments', { 'tag:PII': true, 'tag:pci': true, owner: 'finance' });
  await write(laptop, 'prod', 'group:billing', { owner: 'finance' });
  const topics = async (input: Input<'topics.list'>) =>
    (await laptop.call('topics.list', { cluster: 'prod', ...input })).rows.map(({ name }) => name);
  const search = async (query: string) =>
    (await laptop.call('catalog.search', { query })).map(({ name, cluster }) =>
      cluster === 'prod' ? name : `${name}@${cluster}`,
    );
  return { ...laptop, topics, search };
}

describe('lists', () => {
  test('sort text without regard to case, figures as numbers, and unknowns last both ways', async () => {
    const { topics } = await twoClusters();
    expect(await topics({})).toEqual(['_schemas', 'orders', 'orders.dlq', 'payments', 'Reorders']);
    expect(await topics({ sort: 'sizeBytes' })).toEqual([
      '_schemas',
      'Reorders',
      'orders',
      'orders.dlq',
      'payments',
    ]);
    expect(await topics({ sort: 'recordsAtMost', descending: true })).toEqual([
      'orders',
      'Reorders',
      'orders.dlq',
      '_schemas',
      'payments',
    ]);
    expect(await topics({ sort: 'retentionMs' })).toEqual([
      'orders',
      'Reorders',
      '_schemas',
      'orders.dlq',
      'payments',
    ]);
    expect(await topics({ sort: 'owner', limit: 2 })).toEqual(['payments', 'orders']);
    expect(await topics({ sort: 'groups', descending: true, limit: 1 })).toEqual(['orders']);
    expect(await topics({ internal: false })).not.toContain('_schemas');
    expect(await topics({ unhealthy: true })).toEqual([]);
  });

  test('cover every cluster, and page with no gap or repeat where the sort ties', async () => {
    const laptop = await twoClusters();
    const page = (input: Input<'topics.list'>) =>
      laptop.call('topics.list', { sort: 'partitions', ...input });
    const pages = await Promise.all([0, 3, 6, 9].map((offset) => page({ offset, limit: 3 })));
    expect(pages.map(({ rows, total }) => [rows.length, total])).toEqual([
      [3, 7],
      [3, 7],
      [1, 7],
      [0, 7],
    ]);
    expect(pages.flatMap(({ rows }) => rows)).toEqual((await page({})).rows);
    expect(await page({ query: 'orders tag:pii' })).toMatchObject({ total: 1, rows: [{ cluster: 'prod' }] });
  });

  test('give lag as a number, a floor or unknown, and sort it so', async () => {
    const laptop = await twoClusters();
    const { rows } = await laptop.call('groups.list', { sort: 'lag', descending: true });
    expect(rows.slice(0, 2)).toMatchObject([
      { name: 'audit', lag: null, lagAtLeast: 60, lagUnknown: 'no-end-offset' },
      { name: 'billing', lag: 25, lagUnknown: null, owner: 'finance', topics: ['Reorders', 'orders'] },
    ]);
    expect(rows.find(({ name }) => name === 'rewound')).toMatchObject({
      lag: null,
      lagUnknown: 'commit-past-end',
    });
    expect(rows.at(-1)).toMatchObject({ lag: null, lagUnknown: 'no-commit' });
  });

  test('of ACLs and quotas filter by any word and sort', async () => {
    const laptop = await twoClusters();
    const acls = await laptop.call('acls.list', { query: 'user:BILLING topic' });
    expect(acls.rows).toEqual([{ cluster: 'prod', ...acl('User:billing', 'orders') }]);
    expect(await laptop.call('acls.list', { query: 'cluster:"staging eu"' })).toMatchObject({ total: 0 });
    const { rows } = await laptop.call('quotas.list', { sort: 'producer_byte_rate', descending: true });
    expect(rows.map(({ user }) => user)).toEqual(['<default>', 'billing', null]);
  });
});

describe('pages', () => {
  test("a topic's has the ACLs that Kafka would match, and each group's lag on it alone", async () => {
    const detail = await (await twoClusters()).call('topics.get', { cluster: 'prod', name: 'orders' });
    expect(detail?.acls.map(({ principal }) => principal)).toEqual(['User:*', 'User:audit', 'User:billing']);
    expect(detail?.consumers.map(({ name, lag }) => [name, lag])).toEqual([
      ['audit', 60],
      ['billing', 10],
      ['rewound', null],
    ]);
  });

  test("a principal's has its own ACLs, everyone's, and its quotas", async () => {
    const laptop = await twoClusters();
    const { acls, quotas } = await laptop.call('principals.get', { cluster: 'prod', name: 'User:billing' });
    expect(acls.map(({ principal }) => principal).sort()).toEqual(['User:*', 'User:billing', 'User:billing']);
    expect(quotas).toMatchObject([{ user: 'billing' }]);
  });
});

describe('search', () => {
  test('finds substrings of names and of what people wrote, best first', async () => {
    const { search } = await twoClusters();
    expect(await search('ORDERS')).toEqual(['orders', 'orders@Staging EU', 'orders.dlq', 'Reorders']);
    expect(await search('rs.d')).toEqual(['orders.dlq']);
    expect(await search('GRÖßE orders')).toEqual(['orders']);
    expect(await search('"and colour"')).toEqual(['orders']);
    expect(await search('"colour and"')).toEqual([]);
    expect(await search('billing')).toEqual(['billing', 'User:billing']);
  });

  test('finds words of one or two characters', async () => {
    const { search } = await twoClusters();
    expect(await search('q')).toEqual(['orders.dlq']);
    expect(await search('ÜN')).toEqual(["Ünï it's"]);
    expect(await search('支付')).toEqual(['支付']);
    expect(await search('öß')).toEqual(['orders']);
  });

  test("takes SQL's and FTS5's syntax as text", async () => {
    const { search } = await twoClusters();
    for (const query of ['NEAR(x)', 'OR y*', '(']) expect(await search(query)).toEqual(['NEAR(x) OR y*']);
    for (const query of ['%', '100% "sure', '"sure"']) expect(await search(query)).toEqual(['100% "sure"']);
    expect(await search("it's")).toEqual(["Ünï it's"]);
    expect(await search('"tag:fake"')).toEqual(['tag:fake']);
    expect(await search('"% ""sure"""')).toEqual(['100% "sure"']);
    for (const query of [
      'orders OR payments',
      'ord*',
      'name:orders',
      '^orders',
      '-orders',
      "'; --",
      'zz\0zz',
      'ab\uD800',
    ])
      expect(await search(query)).toEqual([]);
  });

  test('filters by tag, owner, cluster and kind', async () => {
    const { search } = await twoClusters();
    expect(await search('tag:pii')).toEqual(['orders', 'payments']);
    expect(await search('TAG:PII tag:PCI')).toEqual(['payments']);
    expect(await search('tag:pi')).toEqual([]);
    expect(await search('owner:"team checkout"')).toEqual(['orders']);
    expect(await search('owner:finance kind:group')).toEqual(['billing']);
    expect(await search('owner:')).toEqual(['orders', 'payments', 'billing']);
    expect(await search('cluster:"Staging EU" ord')).toEqual(['orders@Staging EU']);
  });

  test('forgets old values, and keeps what was written about a topic that is gone', async () => {
    const laptop = await twoClusters();
    await write(laptop, 'prod', 'orders', { description: 'Replaced', 'tag:PII': false });
    expect(await laptop.search('colour')).toEqual([]);
    await recordCluster(laptop, 'prod', { topics: { orders: {} } });
    expect(await laptop.search('dlq')).toEqual([]);
    expect(await laptop.call('catalog.search', { query: 'tag:pii' })).toMatchObject([
      { name: 'payments', visible: false },
    ]);
    expect(await laptop.call('entities.get', { entity: 'payments' })).toMatchObject({
      owner: 'finance',
      visible: false,
    });
    expect(await laptop.call('topics.get', { cluster: 'prod', name: 'payments' })).toBeNull();
  });

  test('suggests the values in use, most used first', async () => {
    const { tags, owner } = await (await twoClusters()).call('catalog.vocabulary', {});
    expect(tags).toEqual([
      { value: 'PII', count: 2 },
      { value: 'pci', count: 1 },
    ]);
    expect(owner.map(({ value }) => value)).toEqual(['finance', 'Team Checkout']);
  });
});

describe('an entity', () => {
  test('is found by a name that only one cluster has, and otherwise asks which', async () => {
    const laptop = await twoClusters();
    const get = (entity: string) => laptop.call('entities.get', { entity });
    expect(await get('scratch')).toMatchObject({
      id: 'kafka://Staging%20EU-id/topic/scratch',
      cluster: 'Staging EU',
    });
    expect(await get('kafka://Staging%20EU-id/topic/orders')).toMatchObject({
      cluster: 'Staging EU',
      tags: [],
    });
    const codes = {
      orders: 'which-cluster',
      'app:x': 'which-cluster',
      Orders: 'not-found',
      'group:': 'bad-input',
      'payments#sku': 'bad-input',
    };
    for (const [entity, code] of Object.entries(codes))
      expect(await laptop.refusal('entities.get', { entity })).toMatchObject({ code });
  });

  test('with an odd name keeps it through its id', async () => {
    const laptop = await twoClusters();
    for (const name of ODD_GROUPS) {
      const { id } = (await write(laptop, 'prod', `group:${name}`, { sla: name })).entities[0]!;
      expect(id).toMatch(/^kafka:\/\/prod-id\/group\/[\w.~%-]+$/);
      expect(await laptop.call('entities.get', { entity: id })).toMatchObject({
        name,
        sla: name,
        visible: true,
      });
      expect((await laptop.call('groups.get', { cluster: 'prod', name }))?.group).toMatchObject({
        id,
        sla: name,
      });
    }
  });

  test('may be a payload field or an application', async () => {
    const laptop = await twoClusters();
    await write(laptop, 'prod', 'orders#value.items[].a%2Eb', { 'tag:secret': true });
    await write(laptop, 'prod', 'app:check out', { 'tag:secret': true });
    expect(await laptop.call('catalog.search', { query: 'tag:secret' })).toMatchObject([
      { id: 'app://check%20out', kind: 'app', name: 'check out', visible: true },
      { id: 'kafka://prod-id/topic/orders#value.items[].a%2Eb', kind: 'field', visible: true },
    ]);
  });
});

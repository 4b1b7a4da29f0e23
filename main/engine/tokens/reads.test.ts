import { expect, test } from 'vitest';
import type { Input } from '../../../shared/contract/index.ts';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import { shopWith } from '../../../tests/support/lineage.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { barrier } from './barrier.ts';

const topic = (name: string) => `kafka://shop-id/topic/${name}`;
const PAGE = { offset: 0, limit: 100 };
const OPEN = { cluster: 'shop', barredTags: [] };
const BARRED = { cluster: 'shop', barredTags: ['pii'] };

/** orders > enrich > people (PII) > mail > letters */
async function shop() {
  const laptop = await shopWith(['orders', 'people', 'letters'], { groups: { hr: { orders: 1 } } });
  const set = (entity: string, fields: Record<string, string | boolean>, cluster = 'shop') =>
    laptop.call('metadata.edit', {
      targets: [{ cluster, entity }],
      changes: Object.entries(fields).map(([field, value]) => ({ field, value })),
    });
  const app = (name: string, reads: string, writes: string) =>
    set(`app:${name}`, {
      exists: true,
      [`edge:reads:${topic(reads)}`]: true,
      [`edge:writes:${topic(writes)}`]: true,
    });
  await app('enrich', 'orders', 'people');
  await app('mail', 'people', 'letters');
  await set('people', { 'tag:PII': true, owner: 'hr' });
  await set('people#value.name', { description: 'Who' });
  await set('orders#value.buyer', { 'tag:PII': true });
  await set('orders#value.buyer.city', { description: 'Where' });
  await set('orders#value.buyers', { description: 'How many' });
  await set('group:hr', { 'tag:PII': true });
  await set('app:mail', { 'group:hr': true, note: `Fed by ${topic('people')}` });
  const names = async (reader: typeof BARRED, query = '') =>
    (await laptop.call('tenant.search', { ...reader, ...PAGE, query })).items.map(({ name }) => name).sort();
  return { ...laptop, set, names };
}

test('a barred entity and its fields are in no search, count or page', async () => {
  const { call, names } = await shop();
  const visible = ['enrich', 'letters', 'mail', 'orders', 'orders#value.buyers'];
  const hidden = ['hr', 'orders#value.buyer', 'orders#value.buyer.city', 'people', 'people#value.name'];
  expect(await names(OPEN)).toEqual([...visible, ...hidden].sort());
  expect(await names(BARRED)).toEqual(visible);
  expect(await names(BARRED, 'tag:PII')).toEqual([]);
  const pages = [0, 2, 4].map((offset) => call('tenant.search', { ...BARRED, query: '', offset, limit: 2 }));
  const [first, second, last] = await Promise.all(pages);
  expect([first, second, last]).toMatchObject([{ total: 5, next: 2 }, { next: 4 }, { next: null }]);
  expect([first, second, last].flatMap((page) => page!.items.map(({ name }) => name)).sort()).toEqual(
    visible,
  );
});

test('a barred entity gets the answer of one that does not exist', async () => {
  const { call, refusal } = await shop();
  for (const entity of ['people', topic('people'), topic('%70eople'), 'people#value.name', 'group:hr']) {
    await call('tenant.entity', { ...OPEN, entity });
    const absent = await refusal('tenant.entity', { ...OPEN, entity: 'absent' });
    const expected = { ...absent, message: absent.message.replace('absent', entity) };
    expect(await refusal('tenant.entity', { ...BARRED, entity })).toEqual(expected);
    expect(await refusal('tenant.history', { ...BARRED, ...PAGE, entity })).toEqual(expected);
    expect(await refusal('tenant.lineage', { ...BARRED, entity, direction: 'both', limit: 9 })).toEqual(
      expected,
    );
  }
});

test("a neighbour's fields, history and lineage do not tell of it", async () => {
  const { call } = await shop();
  const entity = 'app:mail';
  const fieldsOf = (items: { field: string }[]) => items.map(({ field }) => field).sort();
  const kept = [`edge:writes:${topic('letters')}`, 'exists'];
  expect((await call('tenant.entity', { ...OPEN, entity })).fields).toHaveLength(5);
  expect(fieldsOf((await call('tenant.entity', { ...BARRED, entity })).fields)).toEqual(kept);
  const history = await call('tenant.history', { ...BARRED, ...PAGE, entity });
  expect([fieldsOf(history.items), history.total]).toEqual([kept, 2]);

  const walk: Omit<Input<'tenant.lineage'>, keyof typeof OPEN> = {
    entity: 'app:enrich',
    direction: 'both',
    limit: 9,
  };
  const open = await call('tenant.lineage', { ...OPEN, ...walk });
  expect(open.nodes.map(({ name }) => name).sort()).toEqual([
    'enrich',
    'letters',
    'mail',
    'orders',
    'people',
  ]);
  const barred = await call('tenant.lineage', { ...BARRED, ...walk });
  expect(barred.nodes.map(({ name }) => name).sort()).toEqual(['enrich', 'orders']);
  expect(barred.edges).toMatchObject([{ from: topic('orders'), to: 'app://enrich' }]);
  expect((await call('tenant.lineage', { ...BARRED, ...walk, limit: 1 })).omitted).toBe(1);
});

test("a schema's tag, a store's tag and a tag in conflict bar too, asked one by one or all at once", async () => {
  const laptop = await shop();
  const { store, workspace } = evidenceOf(laptop);
  await laptop.set('postgres://hr', { 'tag:Pii': true });
  await laptop.set('letters', { 'tag:PII': true });
  await laptop.call('metadata.edit', {
    targets: [{ entity: 'letters' }],
    changes: [{ field: 'tag:PII', value: false, seen: [] }],
  });
  store.run(
    `INSERT INTO cache_fields (topic, path, name, position, tags, detail)
     SELECT id, 'value.cards', 'cards', 0, '["PII"]', '{"type":"array"}' FROM cache_entities WHERE name = 'orders'`,
  );
  expect((await laptop.call('tenant.entity', { ...OPEN, entity: 'orders#value.cards' })).tags).toEqual([
    'PII',
  ]);
  for (const entity of ['orders#value.cards', 'orders#value.absent'])
    expect((await laptop.refusal('tenant.entity', { ...BARRED, entity })).code).toBe('not-found');
  const barred = [
    topic('orders#value.cards[].pan'),
    'postgres://hr/db.s.t#c',
    topic('letters'),
    'rule://any',
  ];
  const free = [topic('orders'), topic('orders#value.card'), 'postgres://hr2/db.s.t', topic('people2')];
  for (const askedBefore of [0, 200]) {
    const isBarred = barrier(store, workspace, ['PII']);
    for (let index = 0; index < askedBefore; index++) isBarred(`app://${index}`);
    expect([...barred, ...free].filter(isBarred)).toEqual(barred);
  }
});

test("another workspace's metadata, mirrors and stores stay out of sight", async () => {
  const laptop = await shop();
  const { call, refusal, set, names } = laptop;
  const before = await names(OPEN);
  await recordCluster(laptop, 'other', { topics: { copy: {} } });
  await set('app:mirror', { exists: true, [`edge:reads:${topic('orders')}`]: true }, 'other');
  await call('stores.add', {
    cluster: 'other',
    name: 'vault',
    kind: 'postgres',
    url: 'postgres://u@db.invalid/db',
  });
  const table = 'postgres://vault/db.public.salaries';
  const { store } = evidenceOf(laptop);
  store.run("UPDATE stores SET synced_at = '2026-01-01T00:00:00Z'");
  store.run(`INSERT INTO cache_datasets SELECT 1, id, @table, 'salaries', '{}', NULL, 0, '' FROM stores`, {
    table,
  });

  expect(await names(OPEN)).toEqual(before);
  const lineage = await call('tenant.lineage', { ...OPEN, entity: 'orders', direction: 'both', limit: 99 });
  expect(JSON.stringify(lineage)).not.toContain('mirror');
  const theirs = [
    'app:mirror',
    'copy',
    'kafka://other-id/topic/copy',
    'store:vault',
    'table:vault/salaries',
    table,
  ];
  for (const entity of theirs) {
    await call('tenant.entity', { cluster: 'other', barredTags: [], entity });
    expect((await refusal('tenant.entity', { ...OPEN, entity })).code).toBe('not-found');
  }
  expect(JSON.stringify(await refusal('tenant.entity', { ...OPEN, entity: 'table:vault/sa' }))).not.toContain(
    'salaries',
  );
});

test("a deleted application keeps only its history, and a scan's records are not metadata", async () => {
  const { call, refusal, set, names, ...laptop } = await shop();
  evidenceOf(laptop).store.run(
    `INSERT INTO fields SELECT workspace, @id, 'finding:email', '{}', 0 FROM connections`,
    { id: topic('orders') },
  );
  expect((await call('tenant.entity', { ...OPEN, entity: 'orders' })).fields).toEqual([]);
  await set('app:mail', { exists: false });
  expect(await names(OPEN, 'kind:app')).toEqual(['enrich']);
  expect((await refusal('tenant.entity', { ...OPEN, entity: 'app:mail' })).code).toBe('not-found');
  const [latest] = (await call('tenant.history', { ...OPEN, ...PAGE, entity: 'app:mail' })).items;
  expect(latest).toMatchObject({ field: 'exists', value: false, live: true });
});

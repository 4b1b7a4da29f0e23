import { expect, test } from 'vitest';
import { mineFirst } from '../../../shared/metadata/personal.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { shopWith } from '../../../tests/support/lineage.ts';
import { MAX_DRAWN_NODES } from '../topology/bundle.ts';

const names = (rows) => rows.map(({ name }) => name);

async function shop(topics = ['audit', 'billing', 'cards', 'deliveries']) {
  const laptop = await shopWith(topics, { groups: { mailer: { billing: 3 }, zebra: { audit: 1 } } });
  const set = (entity, field, value) =>
    laptop.call('metadata.edit', { targets: [{ entity }], changes: [{ field, value }] });
  await set('billing', 'owner', 'Équipe');
  await set('group:zebra', 'owner', 'équipe');
  await set('cards', 'tag:PCI', true);
  await laptop.call('personal.choose', { teams: ['ÉQUIPE'], tags: ['pci'] });
  await laptop.call('personal.star', { entity: 'deliveries' });
  return laptop;
}

test('favourites come first, then teams and tags in any letter case, and only when asked', async () => {
  const { call } = await shop();
  const plain = (await call('topics.list', {})).rows;
  const expected = ['deliveries', 'billing', 'cards', 'audit'];
  expect(names(plain)).toEqual(['audit', 'billing', 'cards', 'deliveries']);
  expect(names((await call('topics.list', { mineFirst: true })).rows)).toEqual(expected);
  expect(names(mineFirst(await call('personal.get', {}), plain))).toEqual(expected);
  expect(names((await call('groups.list', { mineFirst: true })).rows)).toEqual(['zebra', 'mailer']);
  expect(names(await call('personal.entities', {}))).toEqual(['deliveries', 'zebra', 'billing', 'cards']);
  await call('personal.star', { entity: 'deliveries', starred: false });
  expect(await call('personal.choose', { teams: [] })).toMatchObject({
    teams: [],
    tags: ['pci'],
    favourites: [],
  });
});

test('a large graph keeps what is yours out of its bundles, and can be narrowed to it', async () => {
  const many = Array.from({ length: MAX_DRAWN_NODES }, (_, at) => `other${at % 3}.${at}`);
  const { call } = await shop(['audit', 'billing', 'cards', 'deliveries', ...many]);
  await call('apps.register', { apps: [{ name: 'hub', inputs: [...many, 'cards'] }] });
  const { nodes } = await call('topology.graph', {});
  expect(nodes.some(({ kind }) => kind === 'bundle')).toBe(true);
  expect(names(nodes.filter(({ mine }) => mine)).sort()).toEqual(['billing', 'cards', 'zebra']);
  const narrowed = await call('topology.graph', { mine: true });
  expect(names(narrowed.nodes.filter(({ context }) => context)).sort()).toEqual(['audit', 'hub', 'mailer']);
});

test('a saved search outlasts the engine, and is replaced only on request', async () => {
  const { call, refusal, engine, dataDir } = openLaptop();
  const [first, second] = ['tag:PII', 'owner:crm'].map((query) => ({ in: 'topics' as const, query }));
  await call('personal.saveSearch', { name: 'Mine', search: first });
  expect(await refusal('personal.saveSearch', { name: 'Mine', search: second })).toMatchObject({
    code: 'search-exists',
  });
  await call('personal.saveSearch', { name: 'Mine', search: second, replace: true });
  await engine.close();
  const again = openLaptop({ dataDir });
  expect((await again.call('personal.get', {})).searches).toEqual([{ name: 'Mine', search: second }]);
  expect((await again.call('personal.removeSearch', { name: 'Mine' })).searches).toEqual([]);
});

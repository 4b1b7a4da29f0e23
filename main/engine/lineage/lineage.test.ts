import { expect, test } from 'vitest';
import type { Input } from '../../../shared/contract/index.ts';
import type { Edge } from '../../../shared/contract/lineage.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { walk } from './flow.ts';

const topics = { orders: {}, refunds: {}, clicks: {}, idle: {} };
const groups = { billing: { orders: 0, refunds: 0 }, audit: { refunds: 0 }, etl: { clicks: 0 } };
const day = (number: number) => new Date(Date.UTC(2026, 0, number));

async function shop() {
  const laptop = openLaptop();
  await recordCluster(laptop, 'prod', { topics, groups }, day(1));
  const graph = (input: Input<'lineage.graph'>) => laptop.call('lineage.graph', input);
  const distances = async (input: Input<'lineage.graph'>) =>
    Object.fromEntries((await graph(input)).nodes.map(({ name, distance }) => [name, distance]));
  return { laptop, graph, distances };
}

test('an edge runs from a topic to the group that reads it, with its evidence', async () => {
  const { laptop, graph } = await shop();
  await recordCluster(laptop, 'prod', { topics, groups }, day(2));
  const [firstSeen, lastSeen] = [day(1).toISOString(), day(2).toISOString()];
  expect((await graph({ entity: 'orders' })).edges).toEqual([
    {
      from: 'kafka://prod-id/topic/orders',
      to: 'kafka://prod-id/group/billing',
      relation: 'reads',
      grade: 'observed',
      evidence: [{ source: 'group-commit', grade: 'observed', firstSeen, lastSeen, current: true }],
    },
  ]);
});

test('direction follows the flow, and a depth both ways also reaches what shares a reader', async () => {
  const { distances } = await shop();
  expect(await distances({ entity: 'orders' })).toEqual({ orders: 0, billing: 1 });
  expect(await distances({ entity: 'orders', direction: 'upstream' })).toEqual({ orders: 0 });
  expect(await distances({ entity: 'group:billing', direction: 'upstream' })).toEqual({
    billing: 0,
    orders: -1,
    refunds: -1,
  });
  expect(await distances({ entity: 'orders', direction: 'downstream', depth: 3 })).toEqual({
    orders: 0,
    billing: 1,
  });
  expect(await distances({ entity: 'orders', depth: 2 })).toEqual({ orders: 0, billing: 1, refunds: 2 });
  expect(await distances({ entity: 'orders', depth: 3 })).toMatchObject({ audit: 3 });
  expect(await distances({ entity: 'idle' })).toEqual({ idle: 0 });
});

test('a walk stops at its depth, takes the shortest way and ends on a cycle', () => {
  const edges = ['ab', 'bc', 'cd', 'da', 'ac'].map(([from, to]) => ({ from, to }) as Edge);
  const distances = (direction: 'upstream' | 'downstream', depth?: number) =>
    Object.fromEntries(
      [...walk({} as never, edges, 'a', direction, depth)].map(([id, { distance }]) => [id, distance]),
    );
  expect(distances('downstream', 1)).toEqual({ a: 0, b: 1, c: 1 });
  expect(distances('downstream')).toEqual({ a: 0, b: 1, c: 1, d: 2 });
  expect(distances('upstream')).toEqual({ a: 0, d: -1, c: -2, b: -3 });
});

test('a limit keeps the nearest and counts the rest', async () => {
  const { graph } = await shop();
  expect(await graph({ entity: 'orders', depth: 3, limit: 2 })).toMatchObject({
    nodes: [{ name: 'orders' }, { name: 'billing' }],
    edges: [{ relation: 'reads' }],
    omitted: 2,
  });
});

test('without a focus it covers every cluster, and keeps equal names apart', async () => {
  const { laptop, graph } = await shop();
  await recordCluster(laptop, 'staging', { topics, groups: { billing: { orders: 0 } } });
  const { nodes, edges } = await graph({});
  expect(edges).toHaveLength(5);
  expect(nodes.filter(({ name }) => name === 'billing').map(({ cluster }) => cluster)).toEqual([
    'prod',
    'staging',
  ]);
  expect((await graph({ cluster: 'staging' })).nodes).toHaveLength(2);
});

test('a group that has gone stays as past for 30 days; one that could not be read stays current', async () => {
  const { laptop, graph } = await shop();
  await recordCluster(laptop, 'prod', { topics, unreached: ['etl'] }, day(2));
  expect(await graph({ entity: 'orders' })).toMatchObject({
    nodes: [{ name: 'orders' }, { name: 'billing', visible: false }],
    edges: [{ evidence: [{ current: false, lastSeen: day(1).toISOString() }] }],
  });
  expect(await laptop.call('topics.get', { cluster: 'prod', name: 'clicks' })).toMatchObject({
    topic: { groups: 1 },
    consumers: [{ name: 'etl', state: 'Unknown', members: null, lag: null, lagUnknown: 'not-read' }],
  });
  await recordCluster(laptop, 'prod', { topics }, day(32));
  expect((await graph({})).edges).toEqual([]);
});

import { Registry } from 'prom-client';
import { expect, test } from 'vitest';
import { shopWith } from '../../../tests/support/lineage.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { senderScope } from '../../../tests/support/sender-scope.ts';
import { saveUnreachable } from '../../engine/discovery/parts.ts';
import { lagGauges } from './lag.ts';
import { engineMeters } from './meters.ts';
import { overall, type WorkspaceState } from './readiness.ts';

const samples = async (registry: Registry, name: RegExp) =>
  (await registry.metrics())
    .split('\n')
    .filter((line) => !line.startsWith('#') && name.test(line))
    .map((line) => line.replace('headwater_', '').replace(/workspace="shop",?/, ''))
    .sort();

test.each<[WorkspaceState[], boolean, WorkspaceState]>([
  [[], false, 'starting'],
  [['ready', 'starting'], false, 'starting'],
  [['ready', 'catching-up'], false, 'catching-up'],
  [['ready', 'catching-up'], true, 'ready'],
  [['refused', 'ready', 'unreachable'], false, 'ready'],
  [['unreachable', 'refused'], true, 'unreachable'],
])('workspaces that are %j, with the instance once ready: %s, make it %s', (states, wasReady, expected) => {
  expect(overall(states, wasReady)).toBe(expected);
});

test('lag is added up by owner, bounded, and absent where it is unknown', async () => {
  const groups = {
    'billing-1': { orders: 1 },
    'billing-2': { orders: 4, unread: 1 },
    'billing-lent': { orders: 8 },
    blind: { unread: 1 },
    blinder: { unread: 1 },
    search: { orders: 9 },
    '_headwater-governance-destination-hook': { orders: 0 },
    stray: { orders: 10 },
  };
  const laptop = await shopWith([]);
  await recordCluster(laptop, 'shop', { topics: { orders: { records: 10 }, unread: {} }, groups });
  const { decide, store, scope } = senderScope(laptop);
  for (const field of ['exists', 'group:billing-*']) decide('app://billing', field);
  decide('app://billing', 'owner', 'pay"\nments');
  const owners = { 'billing-lent': 'risk', blind: 'ops', blinder: 'ops', search: 'web' };
  for (const [group, owner] of Object.entries(owners))
    decide(`kafka://shop-id/group/${group}`, 'owner', owner);
  const registry = new Registry();
  const setLag = lagGauges(registry, 2);
  const read = async () => setLag(new Map([['shop', await laptop.call('groups.lagByOwner', { worst: 2 })]]));

  await read();
  expect(await samples(registry, /lag_records|lag_unknown.* [^0]/)).toEqual([
    'group_lag_records{owner="pay\\"\\nments",group="billing-1"} 9',
    'group_lag_records{owner="risk",group="billing-lent"} 2',
    'owner_groups_lag_unknown{owner="ops"} 2',
    'owner_groups_lag_unknown{owner="pay\\"\\nments"} 1',
    'owner_lag_records{owner="(none)"} 0',
    'owner_lag_records{owner="(other)"} 3',
    'owner_lag_records{owner="pay\\"\\nments"} 15',
  ]);
  // No record was read, so only the group with nothing waiting has a known age.
  expect(await samples(registry, /lag_seconds/)).toEqual(['owner_lag_seconds{owner="(none)"} 0']);

  saveUnreachable(store, scope.connection.key, { code: 'down', message: '', remedy: '', retriable: true });
  await read();
  expect(await samples(registry, /./)).toEqual([]);
});

test('a figure that is no longer known is removed, and a bad one stops nothing', async () => {
  const registry = new Registry();
  const measure = engineMeters(registry);
  for (const [destination, value] of [
    ['a', 5],
    ['b', 6],
    ['b', null],
    ['c', 7],
    ['c', NaN],
  ] as const)
    measure('destination_lag_records', { workspace: 'shop', destination }, value);
  for (const value of [2, -1, Infinity, 3])
    measure('events_ingested_total', { workspace: 'shop', route: 'x' }, value);
  measure('propagation_seconds', { workspace: 'shop' }, -4);
  expect(await samples(registry, /lag_records|ingested|_sum/)).toEqual([
    'destination_lag_records{destination="a"} 5',
    'events_ingested_total{route="x"} 5',
    'propagation_seconds_sum{} 0',
  ]);
});

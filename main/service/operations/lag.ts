import { Gauge, type Registry } from 'prom-client';
import type { LagByOwner, OwnerLag } from '../../../shared/contract/lag.ts';
import { sumOf } from '../../../shared/lists.ts';
import { PREFIX } from './meters.ts';

const MAX_LABEL_CHARS = 200;
const [NO_OWNER, OTHER_OWNERS] = ['(none)', '(other)'];

const label = (text: string | null) => text?.slice(0, MAX_LABEL_CHARS).toWellFormed() || NO_OWNER;

const known = (owners: OwnerLag[], key: 'lag' | 'lagMs') => owners.flatMap((each) => each[key] ?? []);

/** Those with the most groups keep their names: a choice by lag would change the series at every scrape. */
function byLabel(owners: OwnerLag[], maxOwners: number): Map<string, OwnerLag[]> {
  const named = owners.filter(({ owner }) => owner !== null);
  named.sort((a, b) => b.groups - a.groups || (label(a.owner) < label(b.owner) ? -1 : 1));
  const others = new Set(named.slice(maxOwners));
  return Map.groupBy(owners, (each) => (others.has(each) ? OTHER_OWNERS : label(each.owner)));
}

/** Returns what replaces all the series. What is not known has none. */
export function lagGauges(registry: Registry, maxOwners: number) {
  const gauge = (name: string, help: string, ...labels: string[]) =>
    new Gauge({ name: PREFIX + name, help, labelNames: ['workspace', ...labels], registers: [registry] });
  const gauges = {
    records: gauge('owner_lag_records', "Records known to wait for an owner's consumer groups", 'owner'),
    seconds: gauge('owner_lag_seconds', 'The age of the oldest of those records', 'owner'),
    groups: gauge('owner_groups', "An owner's consumer groups", 'owner'),
    unknown: gauge('owner_groups_lag_unknown', 'Those whose lag is not wholly known', 'owner'),
    group: gauge('group_lag_records', 'The lag of the groups that are furthest behind', 'owner', 'group'),
    readAt: gauge('groups_read_timestamp_seconds', 'When the groups were last read from the brokers'),
  };

  return (lags: Map<string, LagByOwner>): void => {
    for (const each of Object.values(gauges)) each.reset();
    for (const [workspace, { syncedAt, owners, worst }] of lags) {
      if (syncedAt) gauges.readAt.set({ workspace }, Date.parse(syncedAt) / 1000);
      for (const [owner, own] of byLabel(owners, maxOwners)) {
        const [at, records, ages] = [{ workspace, owner }, known(own, 'lag'), known(own, 'lagMs')];
        gauges.groups.set(
          at,
          sumOf(own, ({ groups }) => groups),
        );
        gauges.unknown.set(
          at,
          sumOf(own, ({ unknown }) => unknown),
        );
        if (records.length > 0) gauges.records.set(at, sumOf(records));
        if (ages.length > 0) gauges.seconds.set(at, ages.reduce((a, b) => Math.max(a, b)) / 1000);
      }
      for (const { name, owner, lag } of worst)
        gauges.group.set({ workspace, owner: label(owner), group: label(name) }, lag);
    }
  };
}

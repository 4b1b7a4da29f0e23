import type { Lag } from '../../../shared/contract/catalog.ts';
import { kafkaId } from '../../../shared/ids.ts';
import type { DiscoveredGroup } from '../kafka/groups.ts';
import type { Counts } from '../lag/count.ts';
import { follow, readEarlier } from '../lag/follow.ts';
import { recordHistory } from '../lag/history.ts';
import { retentionRisks, type RetentionRisk } from '../lag/retention.ts';
import { tallyToJson } from '../lag/tally.ts';
import { judge } from '../lag/verdict.ts';
import { recordEdges } from '../lineage/edges.ts';
import { mapSliced } from '../timing/slices.ts';
import { toJson, type Store } from '../store/store.ts';
import { boundsOf } from './bounds.ts';
import { cacheTable } from './cache-table.ts';
import { planEntities, type CacheTarget, type Planning } from './entities.ts';
import { partitionLags, totalLag } from './lag.ts';
import { COORDINATOR_DOWN, type Survey } from './survey.ts';

const GROUPS = cacheTable(
  'cache_groups',
  ['entity'],
  [
    'type',
    'protocolType',
    'state',
    'coordinator',
    'assignor',
    'members',
    'topics',
    'lag',
    'lagAtLeast',
    'lagUnknown',
    'problem',
    'offsetLag',
    'uncounted',
    'lagMs',
    'lagMsAtLeast',
    'verdict',
    'reason',
    'severity',
    'readRate',
    'writeRate',
    'catchUpMs',
    'trend',
  ],
);
const OFFSETS = cacheTable(
  'cache_group_offsets',
  ['consumerGroup', 'topic', 'partition'],
  [
    'committed',
    'endOffset',
    'lag',
    'lagUnknown',
    'clientId',
    'offsetLag',
    'uncounted',
    'lagMs',
    'lost',
    'openTransactionAt',
    'waitingSinceMs',
    'tally',
  ],
);

/** Each cached group, with the broker that coordinated it. */
export function knownGroups(store: Store, connection: number): Map<string, number | null> {
  const rows = store.all<{ name: string; coordinator: number | null }>(
    'SELECT name, coordinator FROM cache_groups JOIN cache_entities e ON e.id = entity WHERE connection = @connection',
    { connection },
  );
  return new Map(rows.map(({ name, coordinator }) => [name, coordinator]));
}

type Surroundings = Parameters<typeof partitionLags>[1] & { risk: RetentionRisk };

function rowsOf(store: Store, entity: number | null, group: DiscoveredGroup, around: Surroundings) {
  const { nowMs, risk } = around;
  const { rows, trend } = follow(readEarlier(store, entity), {
    state: group.state,
    rows: partitionLags(group, around),
    nowMs,
  });
  const total = totalLag(rows, group.commits ? 'no-commit' : 'not-read');
  return {
    total,
    row: {
      entity,
      type: group.type,
      protocolType: group.protocolType,
      state: group.state,
      coordinator: group.coordinator,
      assignor: group.assignor,
      members: toJson(group.members),
      topics: toJson([...new Set(rows.map(({ topic }) => topic))].sort()),
      problem: toJson(group.problem),
      trend: toJson(trend),
      ...total,
      ...judge({ nowMs, members: group.members?.length ?? null, total, rows, trend, risk }),
    },
    offsets: rows.map((row) => ({
      consumerGroup: entity,
      ...row,
      tally: row.tally && tallyToJson(row.tally),
    })),
  };
}

function hasOffsets(store: Store, { row: { entity }, offsets }: ReturnType<typeof rowsOf>): boolean {
  const saved = store.count('SELECT count(*) FROM cache_group_offsets WHERE consumer_group = @entity', {
    entity,
  });
  return saved === offsets.length && offsets.every((row) => OFFSETS.has(store, row));
}

/** The group stays listed with the topics that it read; nothing else about it is known any more. */
function markUnreached(store: Store, entity: number | null): void {
  store.run(
    `UPDATE cache_groups SET state = 'Unknown', coordinator = NULL, members = NULL, lag = NULL, lag_at_least = 0,
       lag_unknown = 'not-read', problem = @problem, offset_lag = NULL, uncounted = NULL, lag_ms = NULL,
       lag_ms_at_least = 0, verdict = 'unknown', reason = 'Its coordinator does not answer.', severity = NULL,
       read_rate = NULL, write_rate = NULL, catch_up_ms = NULL, trend = NULL WHERE entity = @entity`,
    { entity, problem: toJson(COORDINATOR_DOWN) },
  );
  store.run(
    `UPDATE cache_group_offsets SET committed = NULL, end_offset = NULL, lag = NULL, lag_unknown = 'not-read', client_id = NULL,
       offset_lag = NULL, uncounted = NULL, lag_ms = NULL, lost = 0, open_transaction_at = NULL, tally = NULL
     WHERE consumer_group = @entity`,
    { entity },
  );
}

/** Gives the function that records what one source shows the groups to read. */
function* planReads(
  target: CacheTarget,
  { listed, unreached }: Survey['groups']['found'],
  source: string,
  topicsOf: (group: DiscoveredGroup) => { topic: string }[] | null,
): Planning {
  const groupId = (name: string) => kafkaId(target.clusterId, 'group', name);
  // The service's groups name a governance topic only to share out its work.
  const governance = target.store
    .all<{ topic: string }>("SELECT settings ->> 'governanceTopic' AS topic FROM connections")
    .map(({ topic }) => topic);
  const isOwn = (group: string, topic: string) => group.startsWith(`${topic}-`) && governance.includes(topic);
  const edges = yield* mapSliced(listed, (group) =>
    [...new Set(topicsOf(group)?.map(({ topic }) => topic))]
      .filter((topic) => !isOwn(group.name, topic))
      .map((topic) => ({
        from: kafkaId(target.clusterId, 'topic', topic),
        to: groupId(group.name),
        relation: 'reads',
      })),
  );
  const unread = listed.filter((group) => group.problem && !topicsOf(group)).map(({ name }) => name);
  return () =>
    recordEdges(target, { source, grade: 'observed' }, edges.flat(), [...unread, ...unreached].map(groupId));
}

export function* planGroups(target: CacheTarget, survey: Survey, counts: Counts): Planning {
  const { store, clusterId } = target;
  const { found } = survey.groups;
  const entities = planEntities(target, 'group', [
    ...found.listed.map(({ name }) => name),
    ...found.unreached,
  ]);
  const around = {
    bounds: boundsOf(survey),
    risk: retentionRisks(survey),
    counts,
    nowMs: Date.parse(target.time),
  };
  const lags = new Map<string, Lag>();
  const groups = yield* mapSliced(found.listed, (group) => {
    const rows = rowsOf(store, entities.rowId(group.name), group, around);
    lags.set(kafkaId(clusterId, 'group', group.name), rows.total);
    return { name: group.name, row: rows.row, offsets: hasOffsets(store, rows) ? null : rows.offsets };
  });
  const writeAssigned = yield* planReads(
    target,
    found,
    'group-assignment',
    ({ members }) => members?.flatMap(({ assignment }) => assignment) ?? null,
  );
  const writeCommitted = yield* planReads(target, found, 'group-commit', ({ commits }) => commits);

  return () => {
    entities.write();
    for (const { name, row, offsets } of groups) {
      const entity = entities.rowId(name);
      // Its trend has one more sample, so the row itself is always new.
      GROUPS.put(store, { ...row, entity });
      if (!offsets) continue;
      store.run('DELETE FROM cache_group_offsets WHERE consumer_group = @entity', { entity });
      for (const offset of offsets) OFFSETS.put(store, { ...offset, consumerGroup: entity });
    }
    recordHistory(target, lags);
    for (const name of found.unreached) markUnreached(store, entities.rowId(name));
    writeAssigned();
    writeCommitted();
  };
}

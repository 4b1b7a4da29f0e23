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
import { toJson, type Store } from '../store/store.ts';
import { boundsOf } from './bounds.ts';
import { replaceEntities, type CacheTarget } from './entities.ts';
import { partitionLags, totalLag } from './lag.ts';
import { COORDINATOR_DOWN, type Survey } from './survey.ts';

/** Each cached group, with the broker that coordinated it. */
export function knownGroups(store: Store, connection: number): Map<string, number | null> {
  const rows = store.all<{ name: string; coordinator: number | null }>(
    'SELECT name, coordinator FROM cache_groups JOIN cache_entities e ON e.id = entity WHERE connection = @connection',
    { connection },
  );
  return new Map(rows.map(({ name, coordinator }) => [name, coordinator]));
}

type Surroundings = Parameters<typeof partitionLags>[1] & { risk: RetentionRisk };

function saveGroup(store: Store, entity: number | null, group: DiscoveredGroup, around: Surroundings): Lag {
  const { nowMs, risk } = around;
  const { rows, trend } = follow(readEarlier(store, entity), {
    state: group.state,
    rows: partitionLags(group, around),
    nowMs,
  });
  const total = totalLag(rows, group.commits ? 'no-commit' : 'not-read');
  store.run('DELETE FROM cache_groups WHERE entity = @entity', { entity });
  store.run(
    `INSERT INTO cache_groups VALUES (@entity, @type, @protocolType, @state, @coordinator, @assignor, @members, @topics,
       @lag, @lagAtLeast, @lagUnknown, @problem, @offsetLag, @uncounted, @lagMs, @lagMsAtLeast, @verdict, @reason,
       @severity, @readRate, @writeRate, @catchUpMs, @trend)`,
    {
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
  );
  for (const row of rows) {
    store.run(
      `INSERT INTO cache_group_offsets VALUES (@entity, @topic, @partition, @committed, @endOffset, @lag, @lagUnknown,
         @clientId, @offsetLag, @uncounted, @lagMs, @lost, @openTransactionAt, @waitingSinceMs, @tally)`,
      { entity, ...row, tally: row.tally && tallyToJson(row.tally) },
    );
  }
  return total;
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

export function saveGroups(target: CacheTarget, survey: Survey, counts: Counts): void {
  const { listed, unreached } = survey.groups.found;
  const rowId = replaceEntities(target, 'group', [...listed.map(({ name }) => name), ...unreached]);
  const groupId = (name: string) => kafkaId(target.clusterId, 'group', name);
  const around = {
    bounds: boundsOf(survey),
    risk: retentionRisks(survey),
    counts,
    nowMs: Date.parse(target.time),
  };
  const lags = new Map<string, Lag>();
  for (const group of listed)
    lags.set(groupId(group.name), saveGroup(target.store, rowId(group.name), group, around));
  recordHistory(target, lags);
  for (const name of unreached) markUnreached(target.store, rowId(name));

  // The service's groups name a governance topic only to share out its work.
  const governance = target.store
    .all<{ topic: string }>("SELECT settings ->> 'governanceTopic' AS topic FROM connections")
    .map(({ topic }) => topic);
  const isOwn = (group: string, topic: string) => group.startsWith(`${topic}-`) && governance.includes(topic);
  const recordReads = (source: string, topicsOf: (group: DiscoveredGroup) => { topic: string }[] | null) => {
    const edges = listed.flatMap((group) =>
      [...new Set(topicsOf(group)?.map(({ topic }) => topic))]
        .filter((topic) => !isOwn(group.name, topic))
        .map((topic) => ({
          from: kafkaId(target.clusterId, 'topic', topic),
          to: groupId(group.name),
          relation: 'reads',
        })),
    );
    const unread = listed.filter((group) => group.problem && !topicsOf(group)).map(({ name }) => name);
    recordEdges(target, { source, grade: 'observed' }, edges, [...unread, ...unreached].map(groupId));
  };
  recordReads('group-assignment', ({ members }) => members?.flatMap(({ assignment }) => assignment) ?? null);
  recordReads('group-commit', ({ commits }) => commits);
}

import { kafkaId } from '../../../shared/ids.ts';
import type { DiscoveredGroup } from '../kafka/groups.ts';
import { recordEdges } from '../lineage/edges.ts';
import { toJson, type Store } from '../store/store.ts';
import { replaceEntities, type CacheTarget } from './entities.ts';
import { partitionLags, totalLag } from './lag.ts';
import { boundsOf } from './save-topics.ts';
import { COORDINATOR_DOWN, type Survey } from './survey.ts';

/** Each cached group, with the broker that coordinated it. */
export function knownGroups(store: Store, connection: number): Map<string, number | null> {
  const rows = store.all<{ name: string; coordinator: number | null }>(
    'SELECT name, coordinator FROM cache_groups JOIN cache_entities e ON e.id = entity WHERE connection = @connection',
    { connection },
  );
  return new Map(rows.map(({ name, coordinator }) => [name, coordinator]));
}

function saveGroup(store: Store, entity: number | null, group: DiscoveredGroup, survey: Survey): void {
  const lags = partitionLags(group, boundsOf(survey));
  store.run('DELETE FROM cache_groups WHERE entity = @entity', { entity });
  store.run(
    `INSERT INTO cache_groups VALUES (@entity, @type, @protocolType, @state, @coordinator, @assignor, @members, @topics,
       @lag, @lagAtLeast, @lagUnknown, @problem)`,
    {
      entity,
      type: group.type,
      protocolType: group.protocolType,
      state: group.state,
      coordinator: group.coordinator,
      assignor: group.assignor,
      members: toJson(group.members),
      topics: toJson([...new Set(lags.map(({ topic }) => topic))].sort()),
      ...totalLag(lags, group.commits ? 'no-commit' : 'not-read'),
      problem: toJson(group.problem),
    },
  );
  for (const row of lags) {
    store.run(
      'INSERT INTO cache_group_offsets VALUES (@entity, @topic, @partition, @committed, @endOffset, @lag, @lagUnknown, @clientId)',
      { entity, ...row },
    );
  }
}

/** The group stays listed with the topics that it read; nothing else about it is known any more. */
function markUnreached(store: Store, entity: number | null): void {
  store.run(
    `UPDATE cache_groups SET state = 'Unknown', coordinator = NULL, members = NULL, lag = NULL, lag_at_least = 0,
       lag_unknown = 'not-read', problem = @problem WHERE entity = @entity`,
    { entity, problem: toJson(COORDINATOR_DOWN) },
  );
  store.run(
    `UPDATE cache_group_offsets SET committed = NULL, end_offset = NULL, lag = NULL, lag_unknown = 'not-read', client_id = NULL
     WHERE consumer_group = @entity`,
    { entity },
  );
}

export function saveGroups(target: CacheTarget, survey: Survey): void {
  const { listed, unreached } = survey.groups.found;
  const rowId = replaceEntities(target, 'group', [...listed.map(({ name }) => name), ...unreached]);
  for (const group of listed) saveGroup(target.store, rowId(group.name), group, survey);
  for (const name of unreached) markUnreached(target.store, rowId(name));

  const groupId = (name: string) => kafkaId(target.clusterId, 'group', name);
  const recordReads = (source: string, topicsOf: (group: DiscoveredGroup) => { topic: string }[] | null) => {
    const edges = listed.flatMap((group) =>
      [...new Set(topicsOf(group)?.map(({ topic }) => topic))].map((topic) => ({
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

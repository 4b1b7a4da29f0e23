import {
  Verdict,
  type Group,
  type GroupDetail,
  type GroupOffset,
  type Member,
} from '../../../shared/contract/catalog.ts';
import type { Metadata } from '../../../shared/contract/common.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { totalLag } from '../discovery/lag.ts';
import { MINE_FIRST } from '../personal/view.ts';
import { fromJson } from '../store/store.ts';
import { aclsCovering } from './access.ts';
import { toMetadata } from './entities.ts';
import { inCluster, selectRows } from './listing.ts';
import { ENTITY_TABLES } from './query.ts';

type Row = Omit<Group, keyof Metadata | 'topics' | 'problem'> & {
  metadata: string | null;
  topics: string;
  problem: string | null;
};

const LAG_UNIT = "iif(uncounted IS NULL, 'records', 'offsets') AS lagUnit, uncounted";

export const GROUPS = {
  columns: `e.name, g.state, g.lag, g.lag_at_least AS lagAtLeast, g.lag_unknown AS lagUnknown, e.subject AS id, e.kind,
    c.name AS cluster, a.metadata, g.type, g.protocol_type AS protocolType, json_array_length(g.members) AS members,
    g.topics, g.problem, ${LAG_UNIT}, g.offset_lag AS offsetLag, g.lag_ms AS lagMs, g.lag_ms_at_least AS lagMsAtLeast,
    g.verdict, g.reason, g.severity, g.read_rate AS readRate, g.write_rate AS writeRate, g.catch_up_ms AS catchUpMs`,
  from: `${ENTITY_TABLES} JOIN cache_groups g ON g.entity = e.id AND e.kind = 'group'`,
  sorts: {
    name: 'e.name COLLATE NOCASE',
    cluster: 'c.name',
    owner: "a.metadata ->> 'owner' COLLATE NOCASE",
    state: 'g.state',
    type: 'g.type',
    members: 'json_array_length(g.members)',
    lag: 'coalesce(g.lag, nullif(g.lag_at_least, 0))',
    lagMs: 'coalesce(g.lag_ms, nullif(g.lag_ms_at_least, 0))',
    verdict: `CASE g.verdict ${Verdict.options.map((each, rank) => `WHEN '${each}' THEN ${rank}`).join(' ')} END`,
  },
  mine: MINE_FIRST,
  tieBreak: 'e.name, c.id',
  key: 'e.id',
  toResult: ({ metadata, topics, problem, ...row }: Row): Group => ({
    ...row,
    topics: JSON.parse(topics) as string[],
    problem: fromJson<Problem>(problem),
    ...toMetadata(metadata),
  }),
};

function offsetsOf(
  { store, connections }: Context,
  { cluster, name }: Group,
  topic: string | null,
): GroupOffset[] {
  return store.all<GroupOffset>(
    `SELECT topic, partition, CAST(committed AS TEXT) AS committed, CAST(end_offset AS TEXT) AS endOffset, lag,
       lag_unknown AS lagUnknown, client_id AS clientId, ${LAG_UNIT}, offset_lag AS offsetLag, lag_ms AS lagMs, lost,
       CAST(open_transaction_at AS TEXT) AS openTransactionAt
     FROM cache_group_offsets JOIN cache_entities e ON e.id = consumer_group
     WHERE e.connection = @key AND e.kind = 'group' AND e.name = @name AND (@topic IS NULL OR topic = @topic)
     ORDER BY topic, partition`,
    { key: connections.choose(cluster).key, name, topic },
  );
}

/** The groups that read a topic, each with its lag on that topic alone. */
export function consumersOf(context: Context, cluster: string, topic: string): Group[] {
  const where = inCluster(context, cluster);
  where.add(`e.id IN (SELECT consumer_group FROM cache_group_offsets WHERE topic = ${where.bind(topic)})`);
  return selectRows(context.store, GROUPS, where, { sort: 'name' }).map((group) => ({
    ...group,
    ...totalLag(offsetsOf(context, group, topic)),
  }));
}

export function groupDetail(context: Context, cluster: string, name: string): GroupDetail | null {
  const where = inCluster(context, cluster);
  where.add(`e.kind = 'group' AND e.name = ${where.bind(name)}`);
  const [group] = selectRows(context.store, GROUPS, where, { sort: 'name' });
  const extra = context.store.get<{
    coordinator: number | null;
    assignor: string | null;
    members: string | null;
  }>(`SELECT g.coordinator, g.assignor, g.members FROM ${GROUPS.from} WHERE ${where.sql}`, where.params);
  if (!group || !extra) return null;
  return {
    group,
    ...extra,
    members: fromJson<Member[]>(extra.members),
    offsets: offsetsOf(context, group, null),
    acls: aclsCovering(context, cluster, 'GROUP', name),
  };
}

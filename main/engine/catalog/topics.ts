import type { ConfigEntry, Partition, Topic, TopicDetail } from '../../../shared/contract/catalog.ts';
import type { Metadata } from '../../../shared/contract/common.ts';
import type { Context } from '../context.ts';
import { MINE_FIRST } from '../personal/view.ts';
import { fromJson } from '../store/store.ts';
import { aclsCovering } from './access.ts';
import { toMetadata } from './entities.ts';
import { consumersOf } from './groups.ts';
import { inCluster, selectRows } from './listing.ts';
import { ENTITY_TABLES } from './query.ts';

type Row = Omit<Topic, keyof Metadata | 'internal'> & { metadata: string | null; internal: number };

// Unknown until the groups have been read once.
const GROUP_COUNT = `(SELECT (SELECT count(DISTINCT target) FROM cache_edges
    WHERE connection = c.id AND origin = e.subject AND relation = 'reads' AND current)
  FROM cache_parts WHERE connection = c.id AND part = 'groups' AND synced_at NOT NULL)`;

export const TOPICS = {
  columns: `e.name, e.subject AS id, e.kind, c.name AS cluster, a.metadata, t.internal, t.partitions,
    t.replication_factor AS replicationFactor, t.under_replicated AS underReplicated, t.offline,
    t.records_at_most AS recordsAtMost, t.size_bytes AS sizeBytes, t.cleanup_policy AS cleanupPolicy,
    t.retention_ms AS retentionMs, ${GROUP_COUNT} AS "groups"`,
  from: `${ENTITY_TABLES} JOIN cache_topics t ON t.entity = e.id`,
  sorts: {
    name: 'e.name COLLATE NOCASE',
    cluster: 'c.name',
    owner: "a.metadata ->> 'owner' COLLATE NOCASE",
    partitions: 't.partitions',
    recordsAtMost: 't.records_at_most',
    sizeBytes: 't.size_bytes',
    // A topic that never deletes by time keeps records longest.
    retentionMs: "iif(t.retention_ms < 0 OR NOT instr(t.cleanup_policy, 'delete'), 9e999, t.retention_ms)",
    groups: GROUP_COUNT,
  },
  mine: MINE_FIRST,
  tieBreak: 'e.name, c.id',
  key: 'e.id',
  toResult: ({ metadata, internal, ...row }: Row): Topic => ({
    ...row,
    internal: internal === 1,
    ...toMetadata(metadata),
  }),
};

export function topicDetail(context: Context, cluster: string, name: string): TopicDetail | null {
  const { store } = context;
  const where = inCluster(context, cluster);
  where.add(`e.kind = 'topic' AND e.name = ${where.bind(name)}`);
  const [topic] = selectRows(store, TOPICS, where, { sort: 'name' });
  const extra = store.get<{ entity: number; uuid: string | null; entries: string | null }>(
    `SELECT t.entity, t.uuid, s.entries FROM ${TOPICS.from}
     LEFT JOIN cache_config_sets s ON s.hash = t.config_set WHERE ${where.sql}`,
    where.params,
  );
  if (!topic || !extra) return null;
  const partitions = store.all<Omit<Partition, 'replicas' | 'inSync'> & { replicas: string; inSync: string }>(
    `SELECT partition, leader, replicas, in_sync AS inSync, CAST(start_offset AS TEXT) AS startOffset,
       CAST(end_offset AS TEXT) AS endOffset, size_bytes AS sizeBytes
     FROM cache_partitions WHERE topic = @entity ORDER BY partition`,
    { entity: extra.entity },
  );
  return {
    topic,
    uuid: extra.uuid,
    partitions: partitions.map((row) => ({
      ...row,
      replicas: JSON.parse(row.replicas) as number[],
      inSync: JSON.parse(row.inSync) as number[],
    })),
    configs: fromJson<ConfigEntry[]>(extra.entries),
    consumers: consumersOf(context, cluster, name),
    acls: aclsCovering(context, cluster, 'TOPIC', name),
  };
}

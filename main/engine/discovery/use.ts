// Whether topics are written and read. Offsets only grow, so use shows even if it came while the laptop slept.
import type { Store } from '../store/store.ts';
import type { CacheTarget } from './entities.ts';

export function saveUse({ store, connection, time }: CacheTarget): void {
  store.run(
    `DELETE FROM topic_use WHERE connection = @connection AND NOT EXISTS (
       SELECT 1 FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
       WHERE e.connection = @connection AND kind = 'topic' AND name = topic_use.topic AND t.uuid IS topic_use.uuid)`,
    { connection },
  );
  store.run(
    `WITH reading AS MATERIALIZED (
       SELECT o.topic, total(committed) AS commits, max(o.client_id NOT NULL) AS assigned
       FROM cache_group_offsets o JOIN cache_entities g ON g.id = o.consumer_group WHERE g.connection = @connection GROUP BY o.topic)
     INSERT INTO topic_use
     SELECT @connection, e.name, t.uuid, @time,
       (SELECT iif(count(end_offset) = count(*), total(end_offset), NULL) FROM cache_partitions WHERE topic = t.entity),
       coalesce(r.commits, 0), NULL, iif(r.assigned, @time, NULL)
     FROM cache_entities e JOIN cache_topics t ON t.entity = e.id LEFT JOIN reading r ON r.topic = e.name
     WHERE e.connection = @connection AND e.kind = 'topic'
     ON CONFLICT DO UPDATE SET
       written_at = iif(excluded.ends > ends, @time, written_at),
       read_at = iif(excluded.read_at NOT NULL OR excluded.commits > commits, @time, read_at),
       ends = coalesce(excluded.ends, ends), commits = excluded.commits
     WHERE excluded.ends IS NOT ends OR excluded.commits <> commits OR excluded.read_at NOT NULL`,
    { connection, time },
  );
}

export interface TopicUse {
  name: string;
  owner: string | null;
  internal: number;
  partitions: number;
  records: number | null;
  sizeBytes: number | null;
  /** Null before the first refresh by this version. */
  since: string | null;
  writtenAt: string | null;
  readAt: string | null;
}

export const topicUses = (
  store: Store,
  { key, workspace }: { key: number; workspace: number | null },
): TopicUse[] =>
  store.all<TopicUse>(
    `SELECT e.name, a.metadata ->> 'owner' AS owner, t.internal, t.partitions, t.records_at_most AS records, t.size_bytes AS sizeBytes,
       u.since, u.written_at AS writtenAt, u.read_at AS readAt
     FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
     LEFT JOIN annotations a ON a.workspace = @workspace AND a.subject = e.subject
     LEFT JOIN topic_use u ON u.connection = e.connection AND u.topic = e.name
     WHERE e.connection = @key AND e.kind = 'topic' ORDER BY e.name`,
    { key, workspace },
  );

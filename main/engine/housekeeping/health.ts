import type { ClusterHealth, Disk, Skew, TroubledPartition } from '../../../shared/contract/housekeeping.ts';
import { attempt } from '../../../shared/problem.ts';
import { SKEW } from '../../../shared/capacity.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { readDisks } from '../kafka/log-dirs.ts';
import { keptUntilWritten } from '../store/kept.ts';
import { fromJson, type Store } from '../store/store.ts';

const TROUBLES = ['offline', 'below-minimum', 'under-replicated', 'not-preferred'] as const;
const ANNOTATED = 'LEFT JOIN annotations a ON a.workspace = @workspace AND a.subject = e.subject';

/** A cluster that cannot be reached keeps its last figures, like the rest of the cache. */
export async function saveDisks(
  { store, connections, closing }: Context,
  connection: Connection,
): Promise<void> {
  const { key } = connection;
  if (!['ok', 'partial'].includes(readParts(store, key, ['sizes'])[0]?.state ?? '')) return;
  const brokers = store.all<{ id: number }>(
    'SELECT id FROM cache_brokers WHERE connection = @key AND problem IS NULL ORDER BY id',
    { key },
  );
  const replies = await Promise.all(
    brokers.map(({ id }) => attempt(() => readDisks(connections.client(connection), id))),
  );
  const disks = replies.flatMap((reply) => (reply.ok ? reply.value : []));
  if (disks.length > 0 && !closing.aborted)
    store.run('INSERT OR REPLACE INTO cache_disks SELECT id, @disks FROM connections WHERE id = @key', {
      key,
      disks: JSON.stringify(disks),
    });
}

export const disksOf = (store: Store, { key }: Connection): Disk[] | null =>
  fromJson<Disk[]>(
    store.get<{ disks: string }>('SELECT disks FROM cache_disks WHERE connection = @key', { key })?.disks ??
      null,
  );

/** Every partition is looked at, so the lists of brokers are compared as text, and not parsed. */
function readTroubled(store: Store, { key, workspace }: Connection): TroubledPartition[] {
  type Row = Pick<TroubledPartition, 'topic' | 'owner' | 'partition' | 'leader'> & {
    replicas: string;
    inSync: string;
    minimum: string | null;
  };
  return store
    .all<Row>(
      `SELECT e.name AS topic, a.metadata ->> 'owner' AS owner, partition, leader, replicas, in_sync AS inSync,
         (SELECT c.value ->> 'value' FROM cache_config_sets s, json_each(s.entries) c WHERE s.hash = t.config_set AND c.value ->> 'name' = 'min.insync.replicas') AS minimum
       FROM cache_partitions p CROSS JOIN cache_topics t ON t.entity = p.topic CROSS JOIN cache_entities e ON e.id = p.topic ${ANNOTATED}
       WHERE e.connection = @key AND (leader IS NOT CAST(substr(replicas, 2) AS INTEGER) OR length(in_sync) < length(replicas))
       ORDER BY e.name, partition`,
      { key, workspace },
    )
    .map(({ minimum, ...row }): TroubledPartition => {
      const [replicas, inSync] = [JSON.parse(row.replicas) as number[], JSON.parse(row.inSync) as number[]];
      const short = inSync.length < Number(minimum) ? 'below-minimum' : 'under-replicated';
      return {
        ...row,
        replicas,
        inSync,
        trouble: row.leader === null ? 'offline' : inSync.length < replicas.length ? short : 'not-preferred',
      };
    })
    .sort((a, b) => TROUBLES.indexOf(a.trouble) - TROUBLES.indexOf(b.trouble));
}

const kept = keptUntilWritten<TroubledPartition[]>();

export const troubledPartitions = (store: Store, connection: Connection): TroubledPartition[] =>
  kept(store, connection.key, () => readTroubled(store, connection), connection);

const skewedTopics = (store: Store, { key, workspace }: Connection): Skew[] =>
  store.all<Skew>(
    `SELECT e.name AS topic, a.metadata ->> 'owner' AS owner, partitions, partition, sizeBytes, factor FROM (
       SELECT entity, partitions, partition, max(p.size_bytes) AS sizeBytes, 1.0 * p.size_bytes * partitions / t.size_bytes AS factor
       FROM cache_topics t CROSS JOIN cache_partitions p ON p.topic = t.entity
       WHERE NOT internal AND t.size_bytes >= @bytes AND partitions >= @factor GROUP BY entity HAVING factor >= @factor)
     CROSS JOIN cache_entities e ON e.id = entity ${ANNOTATED} WHERE e.connection = @key ORDER BY sizeBytes DESC`,
    { key, workspace, ...SKEW },
  );

export const healthOfCluster = (store: Store, connection: Connection): ClusterHealth => ({
  cluster: connection.name,
  disks: disksOf(store, connection),
  partitions: troubledPartitions(store, connection),
  skewed: skewedTopics(store, connection),
});

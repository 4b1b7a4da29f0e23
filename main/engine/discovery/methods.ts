import {
  PARTS,
  type Broker,
  type ClusterStatus,
  type ClusterSummary,
  type discoveryMethods,
  type Part,
} from '../../../shared/contract/discovery.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Capability } from '../capability.ts';
import { samplingStatus } from '../schemas/sampling.ts';
import { hasNews } from '../evidence/share.ts';
import { fromJson } from '../store/store.ts';
import { readParts } from './parts.ts';

export const discoveryCapability: Capability<typeof discoveryMethods> = (
  context,
  { refresher, courier, schemas, afterSync },
) => {
  const { store, connections } = context;
  const finishing = new Map<AbortController, number>();

  async function finish(key: number, stop: AbortSignal): Promise<void> {
    // The refresh may have been the first to learn the cluster's id.
    const connection = connections.byKey(key);
    if (!connection?.workspace || connection.recording || stop.aborted) return;
    const signal = AbortSignal.any([stop, context.closing]);
    await afterSync(connection, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (!signal.aborted && hasNews(store, connection.workspace))
      await courier.exchange(connections.governanceHost(connection).key);
  }

  function summaryOf(connection: Connection): ClusterSummary {
    const { key, name, clusterId, registryUrl } = connection;
    const parts = readParts(store, key, registryUrl ? [...PARTS, 'schemas'] : PARTS);
    const status = (wanted: Part) => parts.find(({ part }) => part === wanted);
    const count = (part: Part, from: string, where = 'TRUE') =>
      status(part)?.syncedAt && status(part)?.problem?.code !== 'acls-off'
        ? store.count(`SELECT count(*) FROM ${from} WHERE connection = @key AND ${where}`, { key })
        : null;
    const { state = 'never', problem = null, syncedAt = null } = status('topics') ?? {};
    return {
      cluster: name,
      clusterId,
      reachable: state === 'never' ? null : state !== 'failed',
      problem: state === 'failed' ? problem : null,
      syncedAt,
      progress: refresher.progress(key) ?? schemas.progress(key),
      parts,
      counts: {
        brokers: count('topics', 'cache_brokers'),
        topics: count('topics', 'cache_entities', "kind = 'topic'"),
        groups: count('groups', 'cache_entities', "kind = 'group'"),
        acls: count('acls', 'cache_acls'),
        quotas: count('quotas', 'cache_quotas'),
      },
      subjects: count('schemas', 'cache_subjects'),
    };
  }

  const statusOf = (connection: Connection): ClusterStatus => ({
    ...summaryOf(connection),
    sampling: samplingStatus(store, connection),
  });

  return {
    methods: {
      async 'sync.run'({ cluster, sample }) {
        const syncOne = async (connection: Connection) => {
          const host = connections.governanceHost(connection);
          for (const { key } of [connection, host]) connections.refusals.forgive(key);
          const exchanging = courier.exchange(host.key);
          const stop = new AbortController();
          finishing.set(stop, connection.key);
          await Promise.all([
            exchanging,
            schemas.syncAlong(connection.key, refresher.refresh(connection.key), sample),
          ])
            .then(() => finish(connection.key, stop.signal))
            .finally(() => finishing.delete(stop));
        };
        await Promise.all(connections.select(cluster).map(syncOne));
        return connections.select(cluster).map(statusOf);
      },
      'sync.stop'({ cluster }) {
        for (const { key } of connections.select(cluster)) {
          refresher.stop(key);
          schemas.stop(key);
          for (const [stop, of] of finishing) if (of === key) stop.abort();
        }
        return null;
      },
      'sync.status': ({ cluster }) => connections.select(cluster).map(statusOf),
      'sync.summary': ({ cluster }) => connections.select(cluster).map(summaryOf),
      'brokers.list': ({ cluster }) =>
        store
          .all<Omit<Broker, 'problem'> & { problem: string | null }>(
            `SELECT id, host, port, rack, leaders, replicas, size_bytes AS sizeBytes, problem
           FROM cache_brokers WHERE connection = @key ORDER BY id`,
            { key: connections.choose(cluster).key },
          )
          .map((row) => ({ ...row, problem: fromJson<Problem>(row.problem) })),
    },
  };
};

import {
  leastUsedColor,
  type clusterMethods,
  type clusterStreams,
  type ClusterSettings,
} from '../../../shared/contract/clusters.ts';
import type { Capability } from '../capability.ts';
import { clusterStreamHandlers } from './diagnosis/stream.ts';
import { securitiesInUse, securitiesOf } from '../endpoints/saved.ts';
import { normalizeAddresses } from '../kafka/address.ts';
import { assertRestored, readRuns } from '../request-log/runs.ts';
import { followConnections } from '../tokens/kept-connections.ts';
import { adoptCluster, findReplacement } from './adopt.ts';
import { importConfig } from './config/import.ts';
import { toCluster, withChanges, type Connection } from './connections.ts';
import { regionOf } from './login/bearer.ts';
import { tidyRegistry } from './registry-url.ts';
import { absolutePath } from './user-files.ts';

export const clusterCapability: Capability<typeof clusterMethods, typeof clusterStreams> = (context) => {
  const { connections, store } = context;
  const { vault } = connections;
  const inUse = () => securitiesInUse(context);

  async function save(settings: ClusterSettings, before?: Connection) {
    const bootstrap = normalizeAddresses(settings.bootstrap);
    const registry = tidyRegistry(settings);
    const { sasl } = settings.security;
    if (sasl?.mechanism === 'AWS_MSK_IAM') regionOf(sasl, bootstrap);
    const security = await vault.seal(registry.security);
    if (security.tunnel?.type === 'ssh')
      security.tunnel.knownHosts &&= absolutePath(security.tunnel.knownHosts);
    const tidied = { ...registry, bootstrap, security, environment: settings.environment || null };
    try {
      const saved = connections.save({ ...settings, ...tidied }, before?.key);
      followConnections(context, before?.name);
      return toCluster(saved);
    } finally {
      // Drops the old secrets if the save succeeded, and the new ones if it did not.
      await vault.release(security, inUse());
      if (before) await vault.release(before.security, inUse());
    }
  }

  const unpublished = ({ key }: Connection) => ({
    unpublishedEdits: store.count('SELECT count(*) FROM outbox WHERE via = @key', { key }),
  });

  return {
    methods: {
      'clusters.list': () => connections.list().map(toCluster),
      'clusters.get': ({ cluster }) => toCluster(connections.choose(cluster)),
      'clusters.add': ({ color = leastUsedColor(connections.list()), ...settings }) =>
        save({ ...settings, color }),
      'clusters.update': ({ cluster, changes }) => {
        const before = connections.choose(cluster);
        return save(withChanges(before, changes), before);
      },
      'clusters.unpublished': ({ cluster }) => unpublished(connections.choose(cluster)),
      'clusters.remove': async ({ cluster }) => {
        const connection = connections.choose(cluster);
        assertRestored(readRuns(context).find((run) => run.connection === connection.key));
        const left = unpublished(connection);
        const held = securitiesOf(context, connection);
        connections.remove(connection);
        followConnections(context, connection.name);
        for (const security of held) await vault.release(security, inUse());
        return left;
      },
      'clusters.replacement': ({ cluster }) => findReplacement(context, connections.choose(cluster)),
      'clusters.adopt': ({ cluster, clusterId }) => {
        const old = connections.choose(cluster);
        assertRestored(readRuns(context).find((run) => run.connection === old.key));
        const adopted = adoptCluster(context, old, clusterId);
        followConnections(context);
        return toCluster(adopted);
      },
      'clusters.import': importConfig,
      'clusters.keychain': async () => ({ available: await vault.hasKeychain() }),
    },
    streams: clusterStreamHandlers(context),
  };
};

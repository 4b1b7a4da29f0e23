import type { Api } from '../../shared/contract/index.ts';
import { Security } from '../../shared/contract/clusters.ts';
import { fail, unwrap } from '../../shared/problem.ts';
import type { DeclaredCluster } from '../../shared/service/listener.ts';
import { importConfig } from '../engine/clusters/config/import.ts';
import { normalizeAddresses } from '../engine/kafka/address.ts';
import { hostsFirst } from '../engine/tokens/kept-connections.ts';
import type { LoadedConfig } from './config-file.ts';

export async function settingsOf({ properties, registry, bootstrap, ...declared }: DeclaredCluster) {
  const imported = properties ? await importConfig({ path: properties }) : null;
  const addresses = bootstrap === undefined ? (imported?.bootstrap ?? []) : [bootstrap].flat();
  if (addresses.length === 0)
    fail('bad-config', `${properties} has no bootstrap.servers.`, `Give ${declared.name} a bootstrap.`);
  return {
    ...declared,
    bootstrap: normalizeAddresses(addresses),
    security: imported?.security ?? Security.parse({}),
    registryUrl: registry ?? imported?.registryUrl ?? null,
    registryFallbacks: registry ? undefined : imported?.registryFallbacks,
    environment: declared.environment ?? null,
    sampling: declared.sampling ?? true,
    governanceCluster: declared.governanceCluster ?? null,
  };
}

/**
 * Brings back the connections that a deleted cache held, and gives their names. Then makes those that the config
 * declares what it says. Contacts no broker.
 */
export async function prepareConnections(
  engine: Api,
  { config: { clusters }, checkClusters }: LoadedConfig,
): Promise<string[]> {
  const restored = unwrap(await engine.call('tokens.restoreConnections', {}));
  const saved = unwrap(await engine.call('clusters.list', {})).map(({ name }) => name);
  checkClusters([...saved, ...clusters.map(({ name }) => name)]);
  const declared = await Promise.all(clusters.map(settingsOf));
  for (const settings of declared.toSorted(hostsFirst)) {
    unwrap(
      saved.includes(settings.name)
        ? await engine.call('clusters.update', { cluster: settings.name, changes: settings })
        : await engine.call('clusters.add', settings),
    );
  }
  return restored;
}

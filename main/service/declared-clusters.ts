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

/** Brings back the connections that a deleted cache held, and reads those that the config declares. */
async function gather(engine: Api, { config: { clusters }, checkClusters }: LoadedConfig) {
  const restored = unwrap(await engine.call('tokens.restoreConnections', {}));
  const saved = new Map(unwrap(await engine.call('clusters.list', {})).map((each) => [each.name, each]));
  checkClusters([...saved.keys(), ...clusters.map(({ name }) => name)]);
  const declared = await Promise.all(clusters.map(settingsOf));
  return { restored, saved, declared: declared.toSorted(hostsFirst) };
}

/** Makes the connections what the config says, and names those that were restored. Contacts no broker. */
export async function prepareConnections(engine: Api, loaded: LoadedConfig): Promise<string[]> {
  const { restored, saved, declared } = await gather(engine, loaded);
  for (const settings of declared) {
    unwrap(
      saved.has(settings.name)
        ? await engine.call('clusters.update', { cluster: settings.name, changes: settings })
        : await engine.call('clusters.add', settings),
    );
  }
  return restored;
}

/** For the token commands, which may run on a laptop whose own connection has the same name. Gives notes. */
export async function addMissingConnections(engine: Api, loaded: LoadedConfig): Promise<string[]> {
  const { saved, declared } = await gather(engine, loaded);
  const notes: string[] = [];
  for (const settings of declared) {
    const { name, bootstrap, governanceTopic, governanceCluster } = settings;
    const own = saved.get(name);
    if (!own) unwrap(await engine.call('clusters.add', settings));
    else if (own.governanceTopic !== governanceTopic || own.governanceCluster !== governanceCluster)
      fail(
        'bad-config',
        `This data folder's ${name} has another governance topic than the config's, so it is another workspace.`,
        'If the service uses this folder, restart it first. Otherwise give an empty folder with --data-dir.',
      );
    else if (own.bootstrap.join() !== bootstrap.join())
      notes.push(
        `${name} is this data folder's, at ${own.bootstrap.join(',')}. The config's is at ${bootstrap.join(',')}.`,
      );
  }
  return notes;
}

import type { Warn } from '../../apps/members.ts';
import type { Connection } from '../../clusters/connections.ts';
import type { Context } from '../../context.ts';
import type { Places } from '../../documents/openlineage.ts';
import { clusterAt, instanceAt, schemeOf } from '../../evidence/datasets.ts';
import { storeFinder } from '../../stores/saved.ts';

const withoutLogin = (address: string) => address.replace(/^.*@/s, '');

/** The clusters and stores of one workspace. What is at another address is kept apart under its hash, and reported. */
export function tenantPlaces(context: Context, { workspace }: Connection, warn: Warn): Places {
  const all = context.connections.select(undefined);
  const members = all.filter((each) => each.workspace === workspace);
  // An entry need not name its connection if there is only one workspace.
  const isOurs = (cluster: string | undefined) =>
    cluster === undefined ? members.length === all.length : members.some(({ name }) => name === cluster);
  const aliases = new Map(
    (context.serving?.config.openLineage ?? [])
      .filter(({ cluster }) => isOurs(cluster))
      .flatMap(({ namespaces }) => Object.entries(namespaces))
      .map(([namespace, name]) => {
        const [word = '', address = ''] = namespace.split('://');
        return [`${schemeOf(word)} ${instanceAt(schemeOf(word), address)}`, name];
      }),
  );
  const aliasOf = (scheme: string, addresses: string) =>
    [addresses, ...addresses.split(',')]
      .map((address) => aliases.get(`${scheme} ${instanceAt(scheme, address.trim())}`))
      .find(Boolean);
  const findStore = storeFinder(context, members);
  const clusterIds = new Map<string, string | null>();

  function report(scheme: string, address: string, kind: string): string {
    const [instance, namespace] = [
      instanceAt(scheme, address),
      [scheme, withoutLogin(address)].filter(Boolean).join('://'),
    ];
    warn(
      `No ${kind} of this workspace is known at ${namespace}, so its datasets are kept under ${scheme}://${instance}.`,
      `If it is one of yours, name its ${kind} under openLineage.namespaces in the service's config.`,
    );
    return instance;
  }

  function findCluster(address: string): Connection | undefined {
    const alias = aliasOf('kafka', address);
    if (alias) return members.find(({ name }) => name === alias);
    return (
      members.find(({ clusterId }) => clusterId === address) ??
      clusterAt(context, withoutLogin(address), members)
    );
  }

  return {
    clusterIdAt(address) {
      if (!clusterIds.has(address)) clusterIds.set(address, findCluster(address)?.clusterId ?? null);
      return clusterIds.get(address) ?? null;
    },
    storeAt: (scheme, address, database) =>
      aliasOf(scheme, address) ?? findStore(scheme, address, database) ?? report(scheme, address, 'store'),
    otherwise: (address) => report('kafka', address, 'connection'),
  };
}

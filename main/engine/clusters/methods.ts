import type { clusterMethods } from '../../../shared/contract/clusters.ts';
import type { Context, Handlers } from '../context.ts';
import { formatAddress, parseAddress } from '../kafka/address.ts';
import { toCluster } from './connections.ts';

export const clusterHandlers = ({ connections }: Context): Handlers<typeof clusterMethods> => ({
  'clusters.list': () => connections.list().map(toCluster),
  'clusters.add': (settings) =>
    toCluster(
      connections.save({ ...settings, bootstrap: settings.bootstrap.map(parseAddress).map(formatAddress) }),
    ),
  'clusters.remove': ({ cluster }) => {
    connections.remove(connections.choose(cluster));
    return null;
  },
});

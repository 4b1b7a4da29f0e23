import { HIDDEN, type connectMethods } from '../../../shared/contract/connect.ts';
import type { Capability } from '../capability.ts';
import { cachedConnectors } from './cached.ts';
import { chooseConnect, ConnectClient, noSuchConnector } from './client.ts';

export const connectCapability: Capability<typeof connectMethods> = (context) => ({
  methods: {
    'connectors.list': ({ cluster }) =>
      context.connections
        .select(cluster)
        .flatMap(({ key }) => cachedConnectors(context.store, 'c.id = @key', { key })),
    async 'connectors.config'({ cluster, connector, endpoint }) {
      const connect = new ConnectClient(
        context,
        chooseConnect(context, context.connections.choose(cluster), endpoint, connector),
      );
      const config = (await connect.config(connector)) ?? noSuchConnector(connector);
      const secret = await connect.secretsIn(config);
      return Object.fromEntries(
        Object.entries(config)
          .sort()
          .map(([name, value]) => [name, secret.has(name) ? HIDDEN : value]),
      );
    },
  },
});

import type { connectMethods } from '../../../shared/contract/connect.ts';
import type { Capability } from '../capability.ts';
import { cachedConnectors } from './cached.ts';

export const connectCapability: Capability<typeof connectMethods> = ({ store, connections }) => ({
  methods: {
    'connectors.list': ({ cluster }) =>
      connections.select(cluster).flatMap(({ key }) => cachedConnectors(store, 'c.id = @key', { key })),
  },
});

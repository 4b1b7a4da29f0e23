import type { Connection } from '../../clusters/connections.ts';
import type { Context } from '../../context.ts';
import type { Bearer } from '../../kafka/bearer.ts';
import { findOwnSchema } from '../../masking/own-schema.ts';
import { findSchema } from '../../registry/lookup.ts';
import type { Cluster, Questions } from './protocol.ts';

/** What a scanner's thread needs in order to reach a connection's brokers and schemas. */
export function connectThread(
  context: Context,
  connection: Connection,
  { reveal }: { reveal: boolean },
  signal: AbortSignal,
): [Cluster, Questions] {
  const { bootstrap, credentials, onClusterId } = context.connections.clientOptions(connection);
  return [
    { bootstrap, identity: JSON.stringify([connection.key, bootstrap, connection.security]) },
    {
      async credentials() {
        const { tls, bearer, route, ...portable } = await credentials();
        return { ...portable, bearer: bearer !== undefined, route: route !== undefined };
      },
      bearer: async () => (await credentials()).bearer?.() as Promise<Bearer>,
      route: async (address) => (await credentials()).route?.(address) ?? address,
      checkCluster: async (clusterId) => onClusterId(clusterId),
      findSchema: (ref) => (reveal ? findSchema : findOwnSchema)(context, connection, ref, signal),
    },
  ];
}

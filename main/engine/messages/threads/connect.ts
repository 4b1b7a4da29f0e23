import type { Connection } from '../../clusters/connections.ts';
import type { Context } from '../../context.ts';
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
        const { tls, ...portable } = await credentials();
        return portable;
      },
      checkCluster: async (clusterId) => onClusterId(clusterId),
      findSchema: (ref) => (reveal ? findSchema : findOwnSchema)(context, connection, ref, signal),
    },
  ];
}

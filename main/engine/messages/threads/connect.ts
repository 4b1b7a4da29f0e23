import type { Connection } from '../../clusters/connections.ts';
import { resolveCredentials } from '../../clusters/credentials.ts';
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
  const { bootstrap, credentials, onClusterId, onLoginRefused } =
    context.connections.clientOptions(connection);
  const resolved = () => resolveCredentials(connection, context.connections.vault);
  return [
    { bootstrap, identity: JSON.stringify([connection.key, bootstrap, connection.security]) },
    {
      async credentials(address) {
        const { tls, bearer, route, ...portable } = await credentials(address);
        return { ...portable, bearer: bearer !== undefined, route: route !== undefined };
      },
      bearer: async () => (await resolved()).bearer?.() as Promise<Bearer>,
      route: async (address) => (await resolved()).route?.(address) ?? address,
      checkCluster: async (clusterId) => onClusterId(clusterId),
      noteRefusal: async (refusal) => onLoginRefused(refusal),
      findSchema: (ref) => (reveal ? findSchema : findOwnSchema)(context, connection, ref, signal),
    },
  ];
}

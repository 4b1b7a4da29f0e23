import { SLOT_LABELS } from '../../../shared/contract/clusters.ts';
import { secretReader } from '../clusters/secrets/reader.ts';
import { tunnelRoute } from '../clusters/tunnel/tunnels.ts';
import type { Context } from '../context.ts';
import type { SavedStore } from './saved.ts';

export type Reachable = Pick<SavedStore, 'name' | 'cluster' | 'url' | 'login' | 'tls'>;

/** The way to a store and its secrets, read afresh. */
export function meansOf({ connections }: Pick<Context, 'connections'>, { name, cluster }: Reachable) {
  const { text, secure } = secretReader(
    connections.vault,
    (slot) => `${SLOT_LABELS[slot].replace(/(schema )?registry /, '')} of the store ${name}`,
  );
  return { text, secure, route: tunnelRoute(connections.choose(cluster).security, connections.vault) };
}

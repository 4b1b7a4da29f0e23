import { SLOT_LABELS } from '../../../shared/contract/clusters.ts';
import { fail, toProblem } from '../../../shared/problem.ts';
import { secretReader } from '../clusters/secrets/reader.ts';
import { tunnelRoute } from '../clusters/tunnel/tunnels.ts';
import type { Context } from '../context.ts';
import type { SavedStore } from './saved.ts';

export type Reachable = Pick<SavedStore, 'name' | 'cluster' | 'url' | 'login' | 'tls'>;

/** The way to a store and its secrets, read afresh. */
export function meansOf({ connections }: Pick<Context, 'connections'>, { name, cluster }: Reachable) {
  const reader = secretReader(
    connections.vault,
    (slot) => `${SLOT_LABELS[slot].replace(/(schema )?registry /, '')} of the store ${name}`,
  );
  const text: typeof reader.text = (source, slot) =>
    reader.text(source, slot).catch((error: unknown) => {
      const { code, message } = toProblem(error);
      if (code !== 'secret-missing') throw error;
      fail(
        code,
        message,
        "Enter it in the store's settings, or point them at a file or an environment variable.",
      );
    });
  return {
    text,
    secure: reader.secure,
    route: tunnelRoute(connections.choose(cluster).security, connections.vault),
  };
}

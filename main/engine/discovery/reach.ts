import type { Problem } from '../../../shared/problem.ts';
import type { Store } from '../store/store.ts';
import { readParts } from './parts.ts';

/** What a hotel's login page or a stray port-forward causes. It is often over within seconds, and locks no account. */
export const isAstray = (code: string): boolean => /^(cluster-changed|not-kafka|tls-)/.test(code);

/** Why the last refresh reached no broker. Null if it did, or if there was none yet. */
export function unreachableBecause(store: Store, connection: number): Problem | null {
  const [topics] = readParts(store, connection, ['topics']);
  return topics?.state === 'failed' ? topics.problem : null;
}

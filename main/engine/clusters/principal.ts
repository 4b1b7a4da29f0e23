import { usernameOf } from '../../../shared/contract/security.ts';
import type { Connection } from './connections.ts';

/** Null where only the broker knows it, as for a certificate or a token. */
export function ownPrincipal({ security }: Connection): string | null {
  const name = security.sasl ? usernameOf(security) : security.tls?.certificate ? null : 'ANONYMOUS';
  return name === null ? null : `User:${name}`;
}

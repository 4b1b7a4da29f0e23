import { Tls, type Source } from '../../../shared/contract/clusters.ts';

export const file = (path?: string): Source | undefined => (path ? { from: 'file', path } : undefined);
export const env = (variable?: string): Source | undefined =>
  variable ? { from: 'env', variable } : undefined;

/** Any setting that is given turns TLS on. */
export function tlsWith(base: Tls | null, settings: Partial<Tls>): Tls | null {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return given.length === 0 ? base : { ...(base ?? Tls.parse({})), ...Object.fromEntries(given) };
}

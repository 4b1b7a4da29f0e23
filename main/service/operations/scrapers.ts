// Series name tenants, owners and groups, so who asks decides which of them are shown.
import type { FastifyRequest } from 'fastify';
import { hash, timingSafeEqual } from 'node:crypto';
import { readSecret } from '../../engine/clusters/secrets/place.ts';
import { refuse } from '../errors.ts';
import { callerOf, LENSES_HEADER } from '../guard.ts';
import type { Served } from '../routes/routes.ts';

/** `all`, or one workspace's connections. */
export type Scope = 'all' | { workspaces: string[]; withGroups: boolean };

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i;
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip', 'via'];

/** The Host header tells a web page whose name was made to resolve to this machine. */
const isLocal = ({ headers, hostname }: FastifyRequest, { config }: Served) =>
  LOOPBACK.test(config.host) &&
  LOOPBACK.test(hostname) &&
  config.trustedProxies.length === 0 &&
  !PROXY_HEADERS.some((name) => name in headers);

const isSame = (a: string, b: string) =>
  timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'));

export async function scopeOf(request: FastifyRequest, served: Served, tenants: string[][]): Promise<Scope> {
  const { secret } = served.config.metrics;
  const { authorization = '', [LENSES_HEADER.toLowerCase()]: lensesToken } = request.headers;
  const isOpen = !secret && tenants.length === 1 && isLocal(request, served);
  if (!authorization && !lensesToken) {
    if (isOpen) return 'all';
    refuse(
      401,
      'no-token',
      'The metrics are not open on this service.',
      "Send Authorization: Bearer with the config's metrics.secret, or with a token for its own workspace's series.",
    );
  }
  const bearer = /^Bearer +(.+)$/i.exec(authorization)?.[1];
  if (secret && bearer && isSame(bearer, (await readSecret(secret, 'scrape secret')).trim())) return 'all';
  const { cluster, barredTags } = (request.caller = await callerOf(request, served));
  // Lag is added up over groups of any tag.
  const withGroups = barredTags.length === 0;
  if (isOpen && withGroups) return 'all';
  return { workspaces: tenants.find((names) => names.includes(cluster)) ?? [cluster], withGroups };
}

import rateLimit from '@fastify/rate-limit';
import type { FastifyRequest } from 'fastify';
import { formatCount } from '../../shared/format.ts';
import { mayActAs } from '../../shared/tokens.ts';
import { Refusal, refuse } from './errors.ts';
import type { App, Caller, Served } from './routes/routes.ts';

export const LENSES_HEADER = 'X-Kafka-Lenses-Token';

function tokenOf({ headers }: FastifyRequest): string {
  const bearer = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  // Lenses writes a service account's token as NAME:TOKEN.
  const token = String(bearer ?? headers[LENSES_HEADER.toLowerCase()] ?? '')
    .split(':')
    .at(-1);
  if (token) return token;
  refuse(
    401,
    'no-token',
    'The request has no token.',
    `Send Authorization: Bearer TOKEN, or ${LENSES_HEADER}.`,
  );
}

/** For a route that is open, but tells the holder of a token more. Throws a 401. */
export const callerOf = (request: FastifyRequest, { call }: Served): Promise<Caller> =>
  call('tokens.check', { token: tokenOf(request) });

/** Lets a request through only with the role that its route names. Returns what counts a failed login. */
export async function guard(app: App, served: Served) {
  const { limits } = served.config;
  await app.register(rateLimit, { global: false });
  const perToken = app.createRateLimit({
    max: limits.requestsPerSecond,
    timeWindow: 1000,
    keyGenerator: ({ caller }) => `${caller.cluster}\n${caller.name}`,
  });
  const perAddress = app.createRateLimit({ max: limits.failedLoginsPerMinute, timeWindow: 60_000 });

  async function excess(limiter: typeof perToken, request: FastifyRequest, of: string, remedy: string) {
    const limit = await limiter(request);
    if (limit.isAllowed || !limit.isExceeded) return null;
    const body = { code: 'too-fast', message: `The limit is ${formatCount(limit.max)} ${of}.`, remedy };
    return new Refusal(429, body, Math.max(1, limit.ttlInSeconds));
  }

  app.addHook('onRoute', ({ method, url, config }) => {
    if (!config?.role) throw new Error(`${String(method)} ${url} names no role in its config.`);
  });

  app.addHook('onRequest', async (request) => {
    const { role } = request.routeOptions.config;
    if (role === 'none' || request.is404) return;
    const caller = (request.caller = await callerOf(request, served));
    const tooFast = await excess(perToken, request, 'requests a second', 'Slow down, or send batches.');
    if (tooFast) throw tooFast;
    if (!mayActAs(caller.role, role)) {
      refuse(
        403,
        'forbidden',
        `This takes the role ${role}, and the token ${caller.name} has ${caller.role}.`,
        `Use a token made with --role ${role}.`,
      );
    }
  });

  // Only failures are held back, so that one bad client cannot lock out the others behind its proxy.
  return (request: FastifyRequest) =>
    excess(perAddress, request, 'failed logins a minute', 'Correct the token, and wait.');
}

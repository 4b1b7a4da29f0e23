import type http from 'node:http';
import type https from 'node:https';
import net from 'node:net';
import { fail, ProblemError, toProblem } from '../../../shared/problem.ts';
import type { Credentials } from '../kafka/link.ts';
import { identityOf, type Route } from '../kafka/route.ts';
import { transportError } from './problems.ts';
import { nodeHttp, nodeHttps, nodeTls } from '../node-network.ts';

export interface HttpRequest {
  url: URL;
  /** Who is asked, for errors: "The schema registry" or "The token endpoint". */
  party: string;
  /** What the codes of its problems start with. By default `registry`. */
  family?: string;
  headers: Record<string, string>;
  /** By default GET, or POST with a body. */
  method?: string;
  body?: string;
  tls: Credentials['tls'];
  /** The connection's tunnel, if it has one. */
  route?: Route;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface HttpAnswer {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
}

const MAX_ANSWER_BYTES = 32 * 2 ** 20;
const MAX_REDIRECTS = 3;

/** Sockets are pooled without regard to their certificates, so each set of those needs a pool of its own. */
const pools = new WeakMap<object, https.Agent>();
function poolFor(tls: Credentials['tls']): https.Agent | undefined {
  if (!tls?.secureContext) return undefined;
  const pool = pools.get(tls.secureContext) ?? new (nodeHttps().Agent)({ keepAlive: true, timeout: 5000 });
  pools.set(tls.secureContext, pool);
  return pool;
}

/** A socket through the tunnel serves one request, so that no pool hands it to a connection without that tunnel. */
async function throughTunnel({
  url,
  tls,
  route,
  party,
  family = 'registry',
}: HttpRequest): Promise<http.RequestOptions | null> {
  if (!route) return null;
  const isSecure = url.protocol === 'https:';
  const defaultPort = isSecure ? 443 : 80;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const entrance = await route({ host, port: Number(url.port || defaultPort) }).catch((error: unknown) => {
    const cause = toProblem(error);
    const code = cause.retriable ? `${family}-unreachable` : cause.code;
    throw new ProblemError({ ...cause, code, message: `${party} is out of reach. ${cause.message}` });
  });
  if (!('path' in entrance)) return null;
  return {
    agent: undefined,
    defaultPort,
    createConnection: () =>
      isSecure ? nodeTls().connect({ ...entrance, ...identityOf(host), ...tls }) : net.connect(entrance),
  };
}

async function exchange(request: HttpRequest) {
  const { url, party, family = 'registry', headers, body, tls, timeoutMs, signal } = request;
  const tunnelled = await throughTunnel(request);
  const deadline = AbortSignal.timeout(timeoutMs);
  const options = {
    method: request.method ?? (body ? 'POST' : 'GET'),
    headers,
    signal: AbortSignal.any([signal, deadline]),
  };
  try {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      // A socket that skipped a check must never serve a connection that asks for it.
      const agent = tls?.checkServerIdentity ? false : poolFor(tls);
      const sent =
        url.protocol === 'https:'
          ? nodeHttps().request(url, { ...options, ...tls, agent, ...tunnelled }, resolve)
          : nodeHttp().request(url, { ...options, ...tunnelled }, resolve);
      sent.on('error', reject).end(body);
    });
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes <= MAX_ANSWER_BYTES) continue;
      fail(
        `${family}-too-large`,
        `${party} at ${url.host} sent more than ${MAX_ANSWER_BYTES / 2 ** 20} MiB in one answer.`,
        'Check that its address is right.',
      );
    }
    const text = new TextDecoder().decode(Buffer.concat(chunks));
    return { status: response.statusCode ?? 0, headers: response.headers, text };
  } catch (error) {
    signal.throwIfAborted();
    throw transportError(party, family, url, error, deadline.aborted ? timeoutMs : null);
  }
}

/** Follows a redirect only within the origin, so that no login or client certificate goes anywhere else. */
export async function send(request: HttpRequest): Promise<HttpAnswer> {
  for (let { url } = request, hops = 0; ; hops++) {
    const answer = await exchange({ ...request, url });
    const { location } = answer.headers;
    if (answer.status < 300 || answer.status >= 400 || !location) return answer;
    const next = URL.parse(location, url.href);
    if (next?.origin !== url.origin || hops === MAX_REDIRECTS) {
      fail(
        `${request.family ?? 'registry'}-redirect`,
        next?.origin === url.origin
          ? `${request.party} at ${url.host} redirects in a circle.`
          : `${request.party} at ${url.host} redirects to ${next?.origin ?? 'an invalid address'}, which was not followed.`,
        'If it has moved, use its new address. If that is a sign-in page, use an address that takes a token or a password.',
      );
    }
    url = next;
  }
}

export const basicLogin = (username: string, password: string): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

export function bearerLogin(token: string, party: string, family = 'registry'): string {
  const bare = token.trim().replace(/^Bearer\s+/i, '');
  if (/^[!-~]+$/.test(bare)) return `Bearer ${bare}`;
  fail(`${family}-login`, `${party}'s token holds a space or a line break.`, 'Paste it again.');
}

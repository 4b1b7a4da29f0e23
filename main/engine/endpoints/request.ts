import type { z } from 'zod';
import { SLOT_LABELS, Tls } from '../../../shared/contract/clusters.ts';
import {
  ENDPOINT_LABELS,
  ENDPOINT_PORTS,
  type EndpointSettings,
} from '../../../shared/contract/endpoints.ts';
import { fail, passingProblem, problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import { secretReader } from '../clusters/secrets/reader.ts';
import { tunnelRoute } from '../clusters/tunnel/tunnels.ts';
import type { Context } from '../context.ts';
import { parseAnswer } from './answers.ts';

const TIMEOUT_MS = 15_000;

export function statusProblem(who: string, status: number, hasLogin: boolean): Problem {
  if (status === 401) {
    return problem(
      'endpoint-login',
      hasLogin ? `${who} refused the login.` : `${who} wants a login.`,
      `${hasLogin ? 'Correct it' : 'Add one'} in the endpoint's settings.`,
    );
  }
  if (status === 403) return problem('endpoint-denied', `${who} denies access.`, 'Ask its owner for access.');
  const message = `${who} answered HTTP ${status}.`;
  if (status === 404)
    return problem(
      'endpoint-not-found',
      message,
      "Check the endpoint's address, with any path before its API.",
    );
  // Connect answers 409 while its workers rebalance.
  return status >= 500 || status === 409 || status === 429
    ? passingProblem('endpoint-busy', message, 'Try again, or look at its log.')
    : problem('endpoint-error', message, "Check the endpoint's address, or look at its log.");
}

type Reader = Pick<Context, 'connections'>;
type Settings = Omit<EndpointSettings, 'name'> & { cluster: string };
type Question = { method: string; path: string; body?: object | undefined; timeoutMs?: number };

/** `path` (with its query) is below the endpoint's address. Any answer comes back, whatever its status. */
export async function askEndpoint(
  { connections }: Reader,
  { kind, url: base, login, tls, cluster }: Settings,
  { method, path, body, timeoutMs = TIMEOUT_MS }: Question,
  signal: AbortSignal,
): Promise<{ status: number; json: unknown; who: string }> {
  const { basicLogin, bearerLogin, send } = await import('../registry/http.ts');
  const party = ENDPOINT_LABELS[kind];
  const url = new URL(base + path);
  const { text, secure } = secretReader(connections.vault, (slot) =>
    SLOT_LABELS[slot].replace(/(schema )?registry/, party),
  );
  const headers: Record<string, string> = {
    accept: 'application/json',
    'user-agent': 'headwater',
    ...(method !== 'GET' && { 'content-type': 'application/json' }),
  };
  if (login?.type === 'bearer')
    headers.authorization = bearerLogin(await text(login.token, 'registryBearer.token'), party, 'endpoint');
  if (login?.type === 'basic') {
    const password = await text(login.password, 'registry.password');
    headers.authorization = login.username ? basicLogin(login.username, password) : basicLogin(password, '');
  }
  const trust = url.protocol === 'https:' ? await secure(tls ?? Tls.parse({}), 'registryTls') : {};
  const answer = await send({
    url,
    party,
    family: 'endpoint',
    method,
    headers,
    body: body && JSON.stringify(body),
    tls: trust.tls,
    route: tunnelRoute(connections.choose(cluster).security, connections.vault),
    timeoutMs,
    signal,
  });
  return { status: answer.status, json: parseAnswer(answer.text), who: `${party} at ${url.host}` };
}

/** Checks the answer's shape. No problem quotes an answer, since Connect's may hold passwords. */
export async function getJson<Shape extends z.ZodType>(
  reader: Reader,
  settings: Settings,
  path: string,
  shape: Shape,
  signal: AbortSignal,
): Promise<z.output<Shape>> {
  const { kind, url, login } = settings;
  const { status, json, who } = await askEndpoint(reader, settings, { method: 'GET', path }, signal);
  if (status !== 200) throw new ProblemError(statusProblem(who, status, login !== null));
  const parsed = shape.safeParse(json);
  if (parsed.success) return parsed.data;
  fail(
    'endpoint-unexpected',
    `${new URL(url).host} does not answer like ${ENDPOINT_LABELS[kind]}.`,
    `Give the address of its API, which is on port ${ENDPOINT_PORTS[kind]} by default.`,
  );
}

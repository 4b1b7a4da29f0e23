import type { z } from 'zod';
import { SLOT_LABELS, Tls } from '../../../shared/contract/clusters.ts';
import { ENDPOINT_LABELS, type EndpointSettings } from '../../../shared/contract/endpoints.ts';
import { fail, passingProblem, problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import { secretReader } from '../clusters/credentials.ts';
import type { Context } from '../context.ts';

const TIMEOUT_MS = 15_000;

function statusProblem(who: string, status: number, hasLogin: boolean): Problem {
  if (status === 401) {
    return problem(
      'endpoint-login',
      hasLogin ? `${who} refused the login.` : `${who} wants a login.`,
      `${hasLogin ? 'Correct it' : 'Add one'} in the endpoint's settings.`,
    );
  }
  if (status === 403)
    return problem('endpoint-denied', `${who} denies access.`, 'Ask its owner for read access.');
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

/**
 * Reads `path` (with its query) below the endpoint's address, and checks the answer's shape.
 * No problem quotes an answer, since Connect's may hold passwords.
 */
export async function getJson<Shape extends z.ZodType>(
  { connections }: Pick<Context, 'connections'>,
  { kind, url: base, login, tls }: Omit<EndpointSettings, 'name'>,
  path: string,
  shape: Shape,
  signal: AbortSignal,
): Promise<z.output<Shape>> {
  const { basicLogin, bearerLogin, parseJson, send } = await import('../registry/http.ts');
  const party = ENDPOINT_LABELS[kind];
  const url = new URL(base + path);
  const { text, secure } = secretReader(connections.vault, (slot) =>
    SLOT_LABELS[slot].replace(/(schema )?registry/, party),
  );
  const headers: Record<string, string> = { accept: 'application/json' };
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
    headers,
    tls: trust.tls,
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  const who = `${party} at ${url.host}`;
  if (answer.status !== 200) throw new ProblemError(statusProblem(who, answer.status, login !== null));
  const parsed = shape.safeParse(parseJson(answer.text));
  if (parsed.success) return parsed.data;
  fail(
    'endpoint-unexpected',
    `${url.host} does not answer like ${party}.`,
    `Give the address of its API, which is on port ${kind === 'connect' ? 8083 : 9090} by default.`,
  );
}

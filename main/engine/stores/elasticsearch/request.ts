import type { z } from 'zod';
import { Tls } from '../../../../shared/contract/clusters.ts';
import { fail, ProblemError } from '../../../../shared/problem.ts';
import type { Context } from '../../context.ts';
import { statusProblem } from '../../endpoints/request.ts';
import { parseAnswer } from '../../endpoints/answers.ts';
import { meansOf, type Reachable } from '../secrets.ts';

const PARTY = 'The search server';
const TIMEOUT_MS = 30_000;

export type Get = <Shape extends z.ZodType>(
  path: string,
  shape: Shape,
  privilege: string,
) => Promise<z.output<Shape>>;

/** Reads the secrets once, and then sends GETs. */
export async function searchClient(context: Context, store: Reachable, signal: AbortSignal): Promise<Get> {
  const { basicLogin, bearerLogin, send } = await import('../../registry/http.ts');
  const { text, secure, route } = meansOf(context, store);
  const { login } = store;
  const headers: Record<string, string> = { accept: 'application/json' };
  if (login?.type === 'basic') {
    if (login.password)
      headers.authorization = basicLogin(login.username, await text(login.password, 'registry.password'));
  } else if (login) {
    const token = await text(login.token, 'registryBearer.token');
    // An API key comes encoded, or as its id and its secret with a colon between.
    const key = token.trim().replace(/^ApiKey\s+/i, '');
    headers.authorization =
      login.type === 'bearer'
        ? bearerLogin(token, PARTY, 'store')
        : bearerLogin(key.includes(':') ? Buffer.from(key).toString('base64') : key, PARTY, 'store').replace(
            'Bearer',
            'ApiKey',
          );
  }
  const { tls } = store.url.startsWith('https:')
    ? await secure(store.tls ?? Tls.parse({}), 'registryTls')
    : {};

  return async (path, shape, privilege) => {
    const url = new URL(store.url + path);
    const who = `${PARTY} at ${url.host}`;
    const answer = await send({
      url,
      party: PARTY,
      family: 'store',
      headers,
      tls,
      route,
      timeoutMs: TIMEOUT_MS,
      signal,
    });
    if (answer.status === 403)
      fail(
        'store-denied',
        `${who} denies access to ${url.pathname}.`,
        `Ask its owner for the ${privilege} privilege.`,
      );
    if (answer.status !== 200) {
      const { code, remedy, ...rest } = statusProblem(who, answer.status, login !== null);
      throw new ProblemError({
        ...rest,
        code: code.replace('endpoint', 'store'),
        remedy: remedy.replace('endpoint', 'store'),
      });
    }
    const parsed = shape.safeParse(parseAnswer(answer.text));
    if (parsed.success) return parsed.data;
    fail(
      'store-unexpected',
      `${url.host} does not answer like Elasticsearch or OpenSearch.`,
      "Give the address of its API, which is on port 9200 by default, and not Kibana's.",
    );
  };
}

import { z } from 'zod';
import type { RegistryOAuth } from '../../../shared/contract/clusters.ts';
import { fail, passingProblem, ProblemError } from '../../../shared/problem.ts';
import { basicLogin, parseJson, send, type HttpRequest } from './http.ts';

const PARTY = 'The token endpoint';
const UNSTATED_LIFETIME_S = 300;
const RENEW_AT = 0.8;

const Grant = z.object({ access_token: z.string().min(1), expires_in: z.coerce.number().optional() });
const Refusal = z.object({ error: z.string().regex(/^[\w-]{1,40}$/) });

export interface Token {
  value: string;
  renewAtMs: number;
}

/** The client credentials grant. */
export async function requestToken(
  { tokenUrl, clientId, scope }: RegistryOAuth,
  secret: string,
  transport: Pick<HttpRequest, 'tls' | 'timeoutMs' | 'signal'>,
): Promise<Token> {
  const url = new URL(tokenUrl);
  const ask = (headers: Record<string, string>, form: Record<string, string>) =>
    send({
      ...transport,
      url,
      party: PARTY,
      headers: {
        'content-type': 'application/x-www-form-urlencoded',
        accept: 'application/json',
        ...headers,
      },
      body: String(
        new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }), ...form }),
      ),
    });
  const askedAtMs = Date.now();
  const authorization = basicLogin(encodeURIComponent(clientId), encodeURIComponent(secret));
  let answer = await ask({ authorization }, {});
  // Some issuers take a client's secret only in the form.
  if ([400, 401].includes(answer.status))
    answer = await ask({}, { client_id: clientId, client_secret: secret });

  const body = parseJson(answer.text);
  const grant = Grant.safeParse(body).data;
  if (answer.status === 200 && grant) {
    const lifetimeMs = (grant.expires_in ?? UNSTATED_LIFETIME_S) * 1000;
    return { value: grant.access_token, renewAtMs: askedAtMs + lifetimeMs * RENEW_AT };
  }
  const reason = Refusal.safeParse(body).data?.error ?? `HTTP ${answer.status}`;
  const message = `${PARTY} at ${url.host} gave no token to ${clientId} (${reason}).`;
  if (answer.status >= 500 || answer.status === 429)
    throw new ProblemError(passingProblem('registry-unreachable', message, 'Try again in a minute.'));
  fail('registry-login', message, "Check the token endpoint, the client's id and secret, and the scope.");
}

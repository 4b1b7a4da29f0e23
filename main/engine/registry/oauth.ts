import { z } from 'zod';
import type { ClientCredentials } from '../../../shared/contract/clusters.ts';
import { fail, passingProblem, ProblemError } from '../../../shared/problem.ts';
import { parseJson } from '../formats/parse-json.ts';
import { basicLogin, send, type HttpRequest } from './http.ts';

const PARTY = 'The token endpoint';
const UNSTATED_LIFETIME_S = 300;
const RENEW_AT = 0.8;

const Grant = z.object({
  access_token: z
    .string()
    .trim()
    .regex(/^[ -~]+$/),
  // Some issuers give it as text. Anything but a length of time says nothing.
  expires_in: z
    .union([z.number(), z.string().transform(Number)])
    .pipe(z.number().min(1))
    .optional()
    .catch(undefined),
});
const Claims = z.object({ exp: z.number(), iat: z.number().optional() });
const Refusal = z.object({ error: z.string().regex(/^[\w-]{1,40}$/) });

export interface Token {
  value: string;
  renewAtMs: number;
  expiresAtMs: number;
}

/** What a JWT says of its own life, which needs no agreement between the issuer's clock and this one. */
function jwtLifetimeS(token: string): number | undefined {
  const claims = Claims.safeParse(
    parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()),
  ).data;
  return claims && claims.exp - (claims.iat ?? Date.now() / 1000);
}

/** The client credentials grant. */
export async function requestToken(
  { tokenUrl, clientId, scope, audience }: ClientCredentials & { audience?: string },
  secret: string,
  transport: Pick<HttpRequest, 'family' | 'tls' | 'route' | 'timeoutMs' | 'signal'>,
): Promise<Token> {
  const { family = 'registry' } = transport;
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
        new URLSearchParams({
          grant_type: 'client_credentials',
          ...(scope && { scope }),
          ...(audience && { audience }),
          ...form,
        }),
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
    const statedS = grant.expires_in ?? jwtLifetimeS(grant.access_token) ?? UNSTATED_LIFETIME_S;
    // A token's end is rounded down to a whole second.
    const lifetimeMs = (statedS - 1) * 1000;
    return {
      value: grant.access_token,
      renewAtMs: askedAtMs + lifetimeMs * RENEW_AT,
      expiresAtMs: askedAtMs + lifetimeMs,
    };
  }
  const reason = Refusal.safeParse(body).data?.error ?? `HTTP ${answer.status}`;
  const message = `${PARTY} at ${url.host} gave no token to ${clientId} (${reason}).`;
  if (answer.status >= 500 || answer.status === 429)
    throw new ProblemError(passingProblem(`${family}-unreachable`, message, 'Try again in a minute.'));
  fail(`${family}-login`, message, "Check the token endpoint, the client's id and secret, and the scope.");
}

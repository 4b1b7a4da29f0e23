import type { Mechanism } from 'kafkajs';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import { passingProblem, problem, type Problem } from '../../../shared/problem.ts';

/** A token for SASL OAUTHBEARER, which MSK takes IAM logins through as well. */
export interface Bearer {
  issuer: 'oauth' | 'aws';
  token: string;
  expiresAtMs: number;
  extensions?: Record<string, string>;
}

const SEPARATOR = '\x01';
const LENGTH_BYTES = 4;
const MAX_REASON_LENGTH = 300;
/** A token's times are in whole seconds, so the broker may see its end this much sooner. */
const ROUNDING_MS = 1000;

const message = (text: string) => ({
  encode: async () => new Encoder().writeBytes(Buffer.from(text)).buffer,
});

/** kafkajs's own takes the broker's refusal, which comes as a challenge with no error code, for a success. */
export const bearerMechanism = (current: () => Bearer): Mechanism => ({
  mechanism: 'oauthbearer',
  authenticationProvider: ({ saslAuthenticate }) => ({
    async authenticate() {
      const { token, extensions = {} } = current();
      const pairs = Object.entries({ auth: `Bearer ${token}`, ...extensions }).map((pair) => pair.join('='));
      const challenge = await saslAuthenticate<string>({
        request: message(['n,,', ...pairs, '', ''].join(SEPARATOR)),
        response: { decode: (bytes) => bytes, parse: (bytes) => bytes.toString('utf8', LENGTH_BYTES) },
      });
      if (!challenge) return;
      // RFC 7628: the client acknowledges the refusal, and the broker then fails the login.
      await saslAuthenticate({ request: message(SEPARATOR) });
      throw Object.assign(new Error(challenge), { type: 'SASL_AUTHENTICATION_FAILED' });
    },
  }),
});

export function bearerRefused(
  address: string,
  { issuer, token, expiresAtMs }: Bearer,
  said: string,
): Problem {
  // As on a slow network, or across a sleep. The next login has a new token, so a tail goes on.
  if (Date.now() + ROUNDING_MS >= expiresAtMs)
    return passingProblem(
      'token-lapsed',
      `The token had expired by the time that ${address} checked it.`,
      "Try again. If it keeps happening, check this computer's clock and the tokens' lifetime.",
    );
  const reason = (/"status"\s*:\s*"([^"]+)"/.exec(said)?.[1] ?? said)
    .replaceAll(token, '…')
    .replace(/\p{Cc}/gu, ' ')
    .slice(0, MAX_REASON_LENGTH);
  return problem(
    'login-failed',
    `${address} refused the ${issuer === 'aws' ? 'IAM login' : 'token'} (${reason}).`,
    issuer === 'aws'
      ? "Check the region, this computer's clock, and that an IAM policy allows kafka-cluster:Connect on this cluster."
      : "Check that the broker expects this token's issuer, audience and scope, and any extensions. Its log has the reason.",
  );
}

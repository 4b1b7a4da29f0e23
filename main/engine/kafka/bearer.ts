import type { Mechanism } from 'kafkajs';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import { problem, type Problem } from '../../../shared/problem.ts';

/** A token for SASL OAUTHBEARER, which MSK takes IAM logins through as well. */
export interface Bearer {
  issuer: 'oauth' | 'aws';
  token: string;
  extensions?: Record<string, string>;
}

const SEPARATOR = '\x01';
const LENGTH_BYTES = 4;
const MAX_REASON_LENGTH = 300;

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

export function bearerRefused(address: string, { issuer, token }: Bearer, said: string): Problem {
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

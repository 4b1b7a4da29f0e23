import { passingProblem, problem, ProblemError, type Problem } from '../../../shared/problem.ts';

export const REGISTRY = 'The schema registry';

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_UNTRUSTED|INVALID_CA|SIGNATURE_FAILURE/;
const REFUSED_CERTIFICATE =
  /CERTIFICATE_REQUIRED|BAD_CERTIFICATE|UNKNOWN_CA|CERTIFICATE_UNKNOWN|HANDSHAKE_FAILURE/;

function transportProblem(who: string, family: string, url: URL, error: NodeJS.ErrnoException): Problem {
  const { code = '', message } = error;
  const tls = (text: string, remedy: string) => problem(`${family}-tls`, `${who} ${text}`, remedy);
  if (UNTRUSTED.test(code))
    return tls('has a certificate from an unknown authority.', 'Give its CA in its TLS settings.');
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return tls(
      `has a certificate that is not for ${url.hostname}.`,
      'Use a name that the certificate lists.',
    );
  if (/^CERT_(HAS_EXPIRED|NOT_YET_VALID)/.test(code))
    return tls('has a certificate that is out of date.', "Check this computer's clock, or tell its owner.");
  if (REFUSED_CERTIFICATE.test(code))
    return tls('wants a client certificate that it trusts.', 'Give one in its TLS settings.');
  if (/wrong version number|packet length too long/i.test(message))
    return tls('does not speak TLS.', 'Start its address with http://, or check the port.');
  const unreachable = (text: string, remedy: string) =>
    passingProblem(`${family}-unreachable`, `${who} ${text}`, remedy);
  if (/ENOTFOUND|EAI_/.test(code))
    return unreachable('has a name that does not resolve.', 'Check its spelling, and your VPN.');
  if (code === 'ECONNREFUSED')
    return unreachable('refused the connection.', 'Check that it is running, and its port.');
  if (/ECONNRESET|EPIPE|^HPE_/.test(code)) {
    return unreachable(
      'hung up without an answer.',
      url.protocol === 'https:'
        ? 'If it wants a client certificate, give one that it trusts in its TLS settings.'
        : 'If it speaks TLS, start its address with https://.',
    );
  }
  return unreachable(`cannot be reached (${code || message}).`, 'Check its address, and your VPN.');
}

export function transportError(
  party: string,
  family: string,
  url: URL,
  error: unknown,
  timedOutMs: number | null,
) {
  if (error instanceof ProblemError) return error;
  const who = `${party} at ${url.host}`;
  return new ProblemError(
    timedOutMs === null
      ? transportProblem(who, family, url, error as NodeJS.ErrnoException)
      : passingProblem(
          `${family}-unreachable`,
          `${who} did not answer within ${timedOutMs / 1000} s.`,
          'Check its address, your VPN, and any firewall on the way.',
        ),
  );
}

/** `what` is the thing asked for, such as "schema 7". */
export function statusProblem(host: string, status: number, what: string, hasLogin: boolean): Problem {
  const who = `${REGISTRY} at ${host}`;
  if (status === 401) {
    return problem(
      'registry-login',
      hasLogin ? `${who} refused the login.` : `${who} wants a login.`,
      `${hasLogin ? 'Correct it' : 'Add one'} in the connection's settings. A registry's login is often not the brokers'.`,
    );
  }
  if (status === 403)
    return problem('registry-denied', `${who} denies access to ${what}.`, 'Ask its owner for read access.');
  if (status === 404) {
    return problem(
      'schema-not-found',
      `${who} has no ${what}.`,
      "It may have been deleted, or belong to another registry: check the connection's registry URL.",
    );
  }
  if (status === 429)
    return passingProblem('registry-busy', `${who} keeps asking to slow down.`, 'Try again in a minute.');
  const message = `${who} answered HTTP ${status} when asked for ${what}.`;
  return status >= 500
    ? passingProblem('registry-unreachable', message, 'Try again, or look at its log.')
    : problem('registry-error', message, "Check the connection's registry URL.");
}

export const notARegistry = (host: string, what: string): Problem =>
  problem(
    'not-a-registry',
    `${host} does not answer like a schema registry when asked for ${what}.`,
    "Give the address of its Confluent API. Apicurio's ends in /apis/ccompat/v7.",
  );

/** The whole registry is out of reach, not just the thing asked for. */
export const stopsEverything = ({ code }: Problem): boolean =>
  !['schema-not-found', 'registry-denied', 'registry-error', 'bad-schema'].includes(code);

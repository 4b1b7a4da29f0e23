import { passingProblem, problem, ProblemError, type Problem } from '../../../../shared/problem.ts';
import { transportError } from '../../registry/problems.ts';
import { databaseOf } from '../address.ts';
import type { Reachable } from '../secrets.ts';

export const CONNECT_TIMEOUT_MS = 10_000;
/** Longer than the server's own limit, whose error says more. */
export const ANSWER_TIMEOUT_MS = 40_000;
export const NO_TLS = 'The server does not support SSL connections';

const NOT_POSTGRES = 'Check its port, which is 5432 by default.';

function refusal(who: string, { login, url }: Reachable, code: string, message: string): Problem {
  const user = login?.type === 'basic' ? login.username : '';
  if (code === '28P01')
    return problem(
      'store-login',
      `${who} refused the password of ${user}.`,
      "Correct the user or the password in the store's settings.",
    );
  if (code === '28000') {
    const remedy = /no encryption|SSL off/.test(message)
      ? 'It may demand TLS: add sslmode=verify-full to the address. Otherwise ask its owner for a line in pg_hba.conf.'
      : 'Check the user, and any client certificate, or ask its owner for a line in pg_hba.conf.';
    return problem('store-login', `${who} refused the login: ${message}.`, remedy);
  }
  if (code === '3D000')
    return problem(
      'store-no-database',
      `${who} has no database named ${databaseOf(url)}.`,
      'Correct the end of the address. Letter case matters.',
    );
  if (code === '42501') {
    const remedy = message.includes('for database')
      ? `Ask its owner to GRANT CONNECT ON DATABASE ${databaseOf(url)} TO ${user}.`
      : `Ask its owner to grant that to ${user}.`;
    return problem('store-denied', `${who} denies ${user} access: ${message}.`, remedy);
  }
  // Connection faults, lack of resources, locks, shutdowns and timeouts.
  return /^(08|40|53|55P03|57)/.test(code)
    ? passingProblem('store-busy', `${who} could not answer: ${message}.`, 'Try again, or look at its log.')
    : problem('store-error', `${who} answered: ${message} (${code}).`, 'Look at its log.');
}

/** An error that is neither the server's nor the network's is returned as it is. */
export function postgresError(store: Reachable, error: unknown): unknown {
  if (error instanceof ProblemError || !(error instanceof Error)) return error;
  const url = new URL(store.url);
  const who = `PostgreSQL at ${url.host}`;
  const { code, message } = error as NodeJS.ErrnoException;
  if ('severity' in error) return new ProblemError(refusal(who, store, code ?? '', message));
  if (message === NO_TLS)
    return new ProblemError(
      problem(
        'store-tls',
        `${who} does not speak TLS.`,
        'Turn TLS on there, or remove it from the address and the settings.',
      ),
    );
  const waitedMs = { 'timeout expired': CONNECT_TIMEOUT_MS, 'Query read timeout': ANSWER_TIMEOUT_MS }[
    message
  ];
  if (waitedMs) return transportError('PostgreSQL', 'store', url, error, waitedMs);
  if (/error establishing an SSL/.test(message))
    return new ProblemError(
      problem('store-unexpected', `${url.host} does not answer like PostgreSQL.`, NOT_POSTGRES),
    );
  if (/Connection terminated|not queryable/.test(message) || code === 'ECONNRESET' || code === 'EPIPE')
    return new ProblemError(
      passingProblem('store-unreachable', `${who} hung up.`, `${NOT_POSTGRES} Or look at its log.`),
    );
  return code && !code.startsWith('SQLITE') ? transportError('PostgreSQL', 'store', url, error, null) : error;
}

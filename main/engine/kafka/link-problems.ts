import { passingProblem, problem, ProblemError, type Problem } from '../../../shared/problem.ts';

/** Why a connection to one broker failed, from the socket's or kafkajs's error. */
export function linkProblem(error: unknown, address: string): Problem {
  if (error instanceof ProblemError) return error.problem;
  const { name, code, message } = error as NodeJS.ErrnoException;
  if (name === 'KafkaJSSASLAuthenticationError') {
    return problem(
      'login-failed',
      `${address} refused the login.`,
      'Check the user name, the password and the SASL mechanism.',
    );
  }
  return passingProblem(
    'unreachable',
    `Cannot reach ${address}: ${code ?? message}.`,
    'Check the network or VPN, then test the connection.',
  );
}

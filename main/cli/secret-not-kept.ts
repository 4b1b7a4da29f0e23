import { problem, type Problem } from '../../shared/problem.ts';

/** For a secret that is held only in memory, which a command does not outlive. */
export const secretNotKept = (what: string, remedy: string): Problem =>
  problem(
    'secret-not-kept',
    `There is no keychain here, so the ${what} is forgotten when this command ends.`,
    remedy,
  );

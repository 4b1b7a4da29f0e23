import type { Problem } from './problem-type.ts';
import { storageProblem } from './storage-problems.ts';

export type { Problem };

export type Reply<T> = { ok: true; value: T } | { ok: false; problem: Problem };

export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.name = 'ProblemError';
    this.problem = problem;
  }
}

export const problem = (code: string, message: string, remedy: string): Problem => ({
  code,
  message,
  remedy,
  retriable: false,
});

export const passingProblem = (code: string, message: string, remedy: string): Problem => ({
  code,
  message,
  remedy,
  retriable: true,
});

export function fail(code: string, message: string, remedy: string): never {
  throw new ProblemError(problem(code, message, remedy));
}

export const STOPPED = passingProblem('stopped', 'The work was stopped.', 'Start it again when you need it.');

export function toProblem(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  if (error instanceof Error && error.name === 'AbortError') return STOPPED;
  return (
    storageProblem(error) ??
    problem(
      'internal',
      `Unexpected error: ${error instanceof Error ? error.message : String(error)}`,
      'Try again. If it keeps happening, report it with the log from the data folder.',
    )
  );
}

export async function attempt<T>(work: () => T | Promise<T>): Promise<Reply<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, problem: toProblem(error) };
  }
}

export function unwrap<T>(reply: Reply<T>): T {
  if (!reply.ok) throw new ProblemError(reply.problem);
  return reply.value;
}

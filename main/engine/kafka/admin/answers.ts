import { ProblemError } from '../../../../shared/problem.ts';
import type { KafkaClient, Target } from '../client.ts';
import { kafkaProblem, type Attempted } from '../codes.ts';

export const ADMIN_TIMEOUT_MS = 20_000;

/** Throws for the first answer that is an error, in the broker's own words where it gave any. */
export function assertAccepted(
  answers: { errorCode: number; errorMessage?: string | null }[],
  attempted: Attempted,
  harmless: number[] = [],
): void {
  const refused = answers.find(({ errorCode }) => errorCode !== 0 && !harmless.includes(errorCode));
  if (!refused) return;
  const problem = kafkaProblem(refused.errorCode, attempted);
  if (problem.code === 'denied' || !refused.errorMessage) throw new ProblemError(problem);
  throw new ProblemError({
    ...problem,
    message: `Could not ${attempted.action}: ${refused.errorMessage.replace(/\.?$/, '.')}`,
    ...(!problem.retriable && { code: 'refused', remedy: 'Correct what the broker names, and try again.' }),
  });
}

/** With ZooKeeper, only the controller takes changes to topics. */
export const controllerOf = async (client: KafkaClient): Promise<Target> =>
  (await client.metadata([])).controller ?? 'any';

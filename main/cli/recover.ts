import { setTimeout as sleep } from 'node:timers/promises';
import { problem, unwrap, type Problem } from '../../shared/problem.ts';
import { describeRestored, owedProblem, WHERE_THE_LOG_IS } from '../../shared/request-log.ts';
import type { Engine } from '../engine/index.ts';

/** A cluster that is out of reach must not hold up every command for long. */
const PATIENCE_MS = 5000;

/** Restores any request logger that an earlier process left on. Gives a warning for each. */
export async function recoverRequestLogs(engine: Engine): Promise<Problem[]> {
  const runs = async () => unwrap(await engine.call('requestLog.status', {}));
  const owed = (await runs()).flatMap(({ cluster, state }) => (state === 'owed' ? cluster : []));
  if (owed.length === 0) return [];
  await Promise.race([engine.call('requestLog.recover', {}), sleep(PATIENCE_MS, null, { ref: false })]);
  return (await runs())
    .filter(({ cluster }) => owed.includes(cluster))
    .map((run) =>
      run.state === 'owed'
        ? owedProblem(run)
        : problem(
            'request-log-restored',
            `An earlier run left logging on. ${describeRestored(run)}`,
            WHERE_THE_LOG_IS,
          ),
    );
}

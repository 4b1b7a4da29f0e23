import type { requestLogMethods } from '../../../shared/contract/request-log.ts';
import { ProblemError, STOPPED } from '../../../shared/problem.ts';
import { owedBrokers, stillLogging } from '../../../shared/request-log.ts';
import { recordWrite } from '../activity/writes.ts';
import type { Capability } from '../capability.ts';
import { locate } from '../messages/locate.ts';
import { planFor } from './plan.ts';
import { assertRestored, deleteRun, readRun, readRuns, runOn, toPublic } from './runs.ts';
import { LoggerSwitch } from './switch.ts';

const LOOK_EVERY_MS = 1000;
const RETRY_MS = 10_000;
/** A refused login is not repeated often: that can lock an account. */
const REFUSED_RETRY_MS = 300_000;

export const requestLogCapability: Capability<typeof requestLogMethods> = (context) => {
  const { connections } = context;
  const loggers = new LoggerSwitch(context);
  const current = (id: string) => {
    const run = readRun(context, id);
    if (!run) throw new ProblemError(STOPPED);
    return toPublic(run);
  };

  return {
    methods: {
      async 'requestLog.plan'(ref) {
        const { connection, name } = locate(context, ref);
        assertRestored(runOn(context, connection));
        return { cluster: connection.name, ...(await planFor(connections.client(connection), name)) };
      },
      'requestLog.start': async ({ cluster, ...request }) =>
        current(await loggers.start(connections.choose(cluster), request)),
      'requestLog.status': ({ cluster }) => {
        const wanted = connections.select(cluster).map(({ clusterId }) => clusterId);
        return readRuns(context).flatMap((run) => (wanted.includes(run.clusterId) ? toPublic(run) : []));
      },
      async 'requestLog.restore'({ cluster }) {
        const run = runOn(context, connections.choose(cluster));
        if (!run) return null;
        await loggers.stop(run.id);
        return current(run.id);
      },
      async 'requestLog.recover'() {
        const owed = readRuns(context).filter(({ state }) => state === 'owed');
        await Promise.all(owed.map(({ id }) => loggers.restore(id)));
        return owed.map(({ id }) => current(id));
      },
      'requestLog.forget'({ cluster, abandon }) {
        const connection = connections.choose(cluster);
        const run = runOn(context, connection);
        if (!run) return null;
        if (run.state === 'on' || !abandon) assertRestored(run);
        if (run.state === 'owed') {
          const detail = `Gave up restoring. ${stillLogging(run)}`;
          recordWrite(context, connection, {
            action: 'request-log',
            topic: run.topic,
            detail,
            outcome: 'incomplete',
          });
        }
        deleteRun(context, run.id);
        return null;
      },
    },
    keeper:
      ({ key }) =>
      async () => {
        const owed = () => readRuns(context).find((run) => run.connection === key && run.state === 'owed');
        const run = owed();
        if (run) await loggers.restore(run.id);
        const left = run && owed();
        if (!left) return LOOK_EVERY_MS;
        const refused = owedBrokers(left).some(({ problem }) => problem?.code === 'login-failed');
        return refused ? REFUSED_RETRY_MS : RETRY_MS;
      },
    beforeClose: () => loggers.stopOwn(),
  };
};

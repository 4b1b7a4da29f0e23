import { attempt, problem } from '../../../shared/problem.ts';
import { isReached } from '../audit/subject.ts';
import type { Services, Upkeep } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { pause } from '../timing/pause.ts';
import type { Serving } from '../serving.ts';
import { Announcer } from './announce.ts';
import { shareAuditLog } from './audit-logs.ts';
import { holdChecks } from './checks.ts';
import type { Station } from './duty.ts';
import { holdingsOf, leaveAll, noteProblem } from './holdings.ts';
import { useOwnTables } from './own-tables.ts';
import { holdPolicies } from './policies.ts';
import { holdScans } from './scans.ts';
import { declareServers } from './servers.ts';

const FIRST_CONTACT_POLL_MS = 250;

/** What an instance of the service does for each connection. */
export function dutyUpkeep(context: Context, services: Services, serving: Serving): Upkeep {
  const { connections } = context;
  useOwnTables(context.store);
  const announcer = new Announcer(context, services, serving);
  const dutiesOf = ({ name }: Connection) =>
    serving.config.duties.find(({ cluster }) => (cluster?.trim() ?? connections.list()[0]?.name) === name);
  const declared = new Map<number, Promise<unknown>>();
  function declareOnce(connection: Connection): Promise<unknown> {
    const declaring =
      declared.get(connection.key) ??
      attempt(() => declareServers(context, connection, dutiesOf(connection)));
    declared.set(connection.key, declaring);
    return declaring;
  }
  // Before any keeper runs, so that a server which has left the config is not asked once more.
  for (const connection of connections.list()) void declareOnce(connection);

  async function serve(given: Connection, signal: AbortSignal): Promise<void> {
    await declareOnce(given);
    const duties = dutiesOf(given);
    if (!duties) return;
    const host = connections.governanceHost(given);
    if (host.mode === 'read-only') {
      const message = `${host.name} is read-only, so no duty runs for ${given.name}.`;
      return noteProblem(
        context,
        given,
        'Duties',
        problem('read-only', message, "Change the connection's mode to metadata."),
      );
    }
    for (; !signal.aborted; await pause(FIRST_CONTACT_POLL_MS, signal)) {
      const connection = connections.byKey(given.key);
      if (!connection || !isReached(connection)) continue;
      const station: Station = { context, services, serving, connection, signal };
      const logs = duties.audit.map(async (log) => {
        const reply = await attempt(() => shareAuditLog(station, log));
        if (!reply.ok) noteProblem(context, connection, `Audit log ${log.topic}`, reply.problem);
      });
      await Promise.all([
        ...logs,
        ...[holdChecks, holdScans, holdPolicies].map((hold) => hold(station, duties)),
      ]);
      return;
    }
  }

  const serves = new Map<number, Promise<void>>();
  return {
    keeper(connection, stop) {
      const { key, name } = connection;
      const signal = AbortSignal.any([stop, holdingsOf(context).leaving.signal]);
      // After an edit of the connection, the old duties are laid down before the new ones begin.
      const next = (serves.get(key) ?? Promise.resolve()).then(() =>
        signal.aborted ? undefined : serve(connection, signal),
      );
      serves.set(
        key,
        next.catch((error: unknown) => void (signal.aborted || context.logError(`duties of ${name}`, error))),
      );
      return announcer.keeper(key);
    },
    beforeClose: () => Promise.all([leaveAll(context), announcer.sayStopped()]),
  };
}

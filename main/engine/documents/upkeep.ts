import { attempt } from '../../../shared/problem.ts';
import { isReached } from '../audit/subject.ts';
import type { Capability, NoMethods } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { readLensesTopology } from './lenses-topology.ts';
import { recordNaming } from './naming.ts';

const ROUND_MS = 2000;

/** The sources that a refresh brings by itself. Documents come in through the auditor's ingest. */
export const documentCapability: Capability<NoMethods> = (context) => {
  const { store, connections, emit } = context;

  async function read(connection: Connection, signal: AbortSignal): Promise<void> {
    if (!isReached(connection)) return;
    // What it showed before stands while it cannot be read.
    if (!connection.recording) await attempt(() => readLensesTopology(context, connection, signal));
    if (signal.aborted) return;
    recordNaming(context, connection);
    emit({ type: 'changed' });
  }

  return {
    methods: {},
    afterSync: read,
    keeper({ key }, signal) {
      let seen = '';
      return async () => {
        const connection = connections.byKey(key);
        const { mark = '' } =
          store.get<{ mark: string }>(
            `SELECT (SELECT group_concat(synced_at) FROM cache_parts WHERE connection = @key AND part IN ('topics', 'groups'))
               || (SELECT count(*) FROM fields WHERE workspace = @workspace AND subject GLOB 'app://*') AS mark`,
            { key, workspace: connection?.workspace ?? null },
          ) ?? {};
        if (connection && mark && mark !== seen) await read(connection, signal);
        seen = mark;
        return ROUND_MS;
      };
    },
  };
};

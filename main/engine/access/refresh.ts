import { attempt } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { savePart } from '../discovery/parts.ts';
import { saveAccess } from '../discovery/save-access.ts';
import { readAcls, readQuotas } from '../kafka/access.ts';

/** Reads ACLs and quotas without the rest of a sync. */
export async function refreshAccess(
  { store, connections, now }: Context,
  connection: Connection,
): Promise<void> {
  const client = connections.client(connection);
  const time = now();
  const [acls, quotas] = await Promise.all([
    attempt(() => readAcls(client)),
    attempt(() => readQuotas(client)),
  ]);
  store.transaction(() => {
    const clusterId = connections.byKey(connection.key)?.clusterId;
    if (!clusterId) return;
    saveAccess({ store, connection: connection.key, clusterId, time }, { acls, quotas });
    for (const [part, reply] of [
      ['acls', acls],
      ['quotas', quotas],
    ] as const) {
      const status = reply.ok
        ? ({ state: 'ok', syncedAt: time, problem: null } as const)
        : ({ state: 'failed', syncedAt: null, problem: reply.problem } as const);
      savePart(store, connection.key, { part, ...status });
    }
  });
}

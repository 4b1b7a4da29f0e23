import type { changeMethods } from '../../../shared/contract/changes.ts';
import { formatDuration } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';
import { recordActivity } from '../activity/log.ts';
import type { Capability } from '../capability.ts';
import { assertLive } from '../clusters/connections.ts';
import { PlanDesk } from './desk.ts';
import { listChanges } from './records.ts';

export const changeCapability: Capability<typeof changeMethods> = (context, services) => {
  const { store, connections, now, emit } = context;
  const desk = PlanDesk.of(context, services);
  const openedAt = now();

  return {
    methods: {
      'changes.plan': async ({ cluster, change }) =>
        desk.keep(await (await import('./plan.ts')).planChange(context, cluster, change)),
      'changes.planUndo': async ({ cluster, id, overwrite }) =>
        desk.keep(await (await import('./undo.ts')).planUndo(context, cluster, id, overwrite)),

      'changes.apply': ({ cluster, plan, typed }) => desk.apply(connections.choose(cluster), plan, typed),

      'changes.list': ({ cluster, limit }) =>
        listChanges(context, connections.select(cluster)).slice(0, limit),

      'clusters.unlock'({ cluster, minutes }) {
        const connection = connections.choose(cluster);
        const forMs = minutes * 60_000;
        if (forMs > 0) {
          assertLive(connection);
          if (connection.mode !== 'metadata')
            fail(
              connection.mode === 'read-only' ? 'read-only' : 'mode',
              `${cluster} is in ${connection.mode} mode, and only metadata mode can be unlocked.`,
              "Change the connection's mode.",
            );
          recordActivity(context, connection, {
            action: 'unlock',
            topic: null,
            detail: `Full mode for ${formatDuration(forMs)}`,
            outcome: 'done',
          });
          setTimeout(() => emit({ type: 'changed' }), forMs + 100).unref();
        }
        connections.unlocks.set(connection, Date.parse(now()) + forMs);
        return null;
      },
      'clusters.unlocked': () =>
        connections.list().flatMap((connection) => {
          const until = connections.unlocks.until(connection, now());
          return until ? { cluster: connection.name, until } : [];
        }),
    },

    /** A command that wrote records ends at once, with no background to publish that for it. */
    beforeClose() {
      const unsent = store.all<{ workspace: number }>(
        "SELECT workspace FROM activity_outbox JOIN activity USING (id) WHERE time >= @openedAt AND due_at = '' AND problem IS NULL",
        { openedAt },
      );
      const senders = connections
        .list()
        .filter((each) => unsent.some(({ workspace }) => workspace === each.workspace));
      return senders.length > 0 ? Promise.allSettled(senders.map((each) => desk.publish(each))) : undefined;
    },
  };
};

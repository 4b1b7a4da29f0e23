import { v7 as uuidV7 } from 'uuid';
import type { changeMethods } from '../../../shared/contract/changes.ts';
import { formatDuration } from '../../../shared/format.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import { recordActivity } from '../activity/log.ts';
import type { Capability } from '../capability.ts';
import { assertLive, type Connection } from '../clusters/connections.ts';
import type { Planned } from './plan.ts';
import { listChanges } from './records.ts';

/** Who is affected is not read again, so an old plan must not be trusted. */
const KEEP_PLAN_MS = 30 * 60_000;

export const changeCapability: Capability<typeof changeMethods> = (context, { courier, refresher }) => {
  const { store, connections, now, emit } = context;
  const plans = new Map<string, Planned & { madeMs: number }>();
  const openedAt = now();
  const turns = new Map<string, Promise<unknown>>();

  async function keep(planned: Planned) {
    const id = uuidV7();
    plans.set(id, { ...planned, madeMs: Date.parse(now()) });
    setTimeout(() => plans.delete(id), KEEP_PLAN_MS).unref();
    return (await import('./plan.ts')).toPlan(id, planned);
  }

  /** One at a time on each cluster, or two plans could both find the value that only the first should. */
  function inTurn(clusterId: string, work: () => Promise<void>): Promise<void> {
    const turn = (turns.get(clusterId) ?? Promise.resolve()).then(work);
    turns.set(
      clusterId,
      attempt(() => turn),
    );
    return turn;
  }

  const publish = (connection: Connection) => courier.exchange(connections.governanceHost(connection).key);

  return {
    methods: {
      'changes.plan': async ({ cluster, change }) =>
        keep(await (await import('./plan.ts')).planChange(context, cluster, change)),
      'changes.planUndo': async ({ cluster, id, overwrite }) =>
        keep(await (await import('./undo.ts')).planUndo(context, cluster, id, overwrite)),

      async 'changes.apply'({ cluster, plan: id, typed }) {
        const connection = connections.choose(cluster);
        const planned = plans.get(id);
        // The dispatcher has checked the mode of `cluster`, so the plan must be for that one. A timer stands still in sleep.
        if (
          planned?.scene.connection.key !== connection.key ||
          Date.parse(now()) - planned.madeMs > KEEP_PLAN_MS
        )
          fail('no-plan', 'That plan has expired, or was applied already.', 'Make a new one.');
        const { draft, scene } = planned;
        if (draft.steps.length === 0)
          fail('no-change', 'The plan changes nothing.', 'The cluster is as wanted already.');
        if (draft.confirm !== undefined && typed !== draft.confirm)
          fail('unconfirmed', 'This change must be confirmed by name.', `Type ${draft.confirm} to confirm.`);
        plans.delete(id);
        const { applyPlan } = await import('./apply.ts');
        await inTurn(scene.connection.clusterId, () => applyPlan(id, planned));
        // The change is made, whatever becomes of these.
        await Promise.allSettled([
          publish(connection),
          draft.refresh?.() ?? refresher.refresh(connection.key),
        ]);
        return (
          listChanges(context, [scene.connection]).find((record) => record.id === id) ??
          fail('internal', 'The change left no record.', 'Look at the cluster.')
        );
      },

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
      return senders.length > 0 ? Promise.allSettled(senders.map(publish)) : undefined;
    },
  };
};

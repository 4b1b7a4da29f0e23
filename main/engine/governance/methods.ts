import type { governanceMethods, SetAside } from '../../../shared/contract/governance.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { fail } from '../../../shared/problem.ts';
import { entityVia, resolveEntity, type ResolvedEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Capability } from '../capability.ts';
import { governanceFollower } from './follow.ts';
import { decisionById, loadDecisions } from './decisions.ts';
import { normalizeChange, undoOf } from './edits.ts';
import { copiesOf, erase } from './erase.ts';
import { writeLedger } from './ledger.ts';
import { plain, publisher } from './publisher.ts';
import { decisionPresenter, fieldStates, IS_MISSING, workspaceStatus } from './views.ts';

const NEWEST_FIRST = 'ORDER BY time DESC, id DESC';

export const governanceCapability: Capability<typeof governanceMethods> = (context, { courier }) => {
  const { store, connections } = context;
  const { deliver, outcome, apply } = publisher(context, courier);

  /** An entity of a workspace, seen through the member connection that leads to its cluster. */
  function inWorkspace(connection: Connection): (id: string) => ResolvedEntity {
    const members = [
      connection,
      ...connections.list().filter(({ workspace }) => workspace === connection.workspace),
    ];
    return (id) => entityVia(members, id);
  }

  function findDecision(cluster: string | undefined, id: string) {
    for (const connection of connections.select(cluster)) {
      const decision = decisionById(store, connection.workspace, id);
      if (decision) return { decision, entity: inWorkspace(connection)(decision.subject) };
    }
    fail(
      'unknown-decision',
      `There is no edit with the id ${id}.`,
      'Take the id from `headwater history ENTITY`.',
    );
  }

  async function exchange(cluster: string) {
    const { key } = connections.governanceHost(connections.choose(cluster));
    connections.refusals.forgive(key);
    await courier.exchange(key);
    return workspaceStatus(context, connections.choose(cluster));
  }

  return {
    methods: {
      'metadata.fields'(ref) {
        const { id, connection } = resolveEntity(context, ref);
        return fieldStates(context, connection, id);
      },
      'metadata.history'(ref) {
        const { id, connection } = resolveEntity(context, ref);
        return loadDecisions(store, connection.workspace, `subject = @id ${NEWEST_FIRST}`, { id }).map(
          decisionPresenter(context, connection),
        );
      },
      async 'metadata.edit'({ targets, changes, wait }) {
        // Of two changes to one field, the last counts.
        const normalized = uniqueBy(changes.map(normalizeChange), (each) => each.field);
        const resolve = () => targets.map((target) => resolveEntity(context, target));
        let entities = resolve();
        if (entities.some(({ connection }) => connection.workspace === null)) {
          // Only a first contact can tell which workspace the edit belongs to.
          await deliver(entities, true);
          entities = resolve();
        }
        return apply(
          entities,
          entities.flatMap((entity) => normalized.map((change) => ({ ...change, entity }))),
          wait,
        );
      },
      'metadata.undo'({ cluster, decision: ids, wait }) {
        const edits = [ids].flat().map((id) => {
          const { decision, entity } = findDecision(cluster, id);
          return undoOf(context, entity, decision);
        });
        return apply(
          edits.map(({ entity }) => entity),
          edits,
          wait,
        );
      },
      async 'metadata.erase'({ cluster, decision: id, everywhere, wait }) {
        const { decision, entity } = findDecision(cluster, id);
        const erased = erase(context, entity, decision, everywhere);
        await deliver([entity], wait);
        // The topic has been read now, and may have brought more copies.
        const late = erase(context, entity, decision, everywhere);
        if (late.length > 0) await deliver([entity], wait);
        const all = [...erased, ...late];
        const subjects = new Set([decision.subject, ...all.map(({ subject }) => subject)]);
        const events = all.map((each) => each.id);
        return {
          ...outcome([...subjects].map(inWorkspace(entity.connection)), [id, ...events]),
          events,
          copies: copiesOf(store, entity.connection.workspace, decision).map((copy) => copy.id),
        };
      },
      'governance.status'({ cluster }) {
        const statuses = connections
          .select(cluster)
          .map((connection) => workspaceStatus(context, connection));
        return uniqueBy(statuses, (status) => `${status.topic} ${status.cluster}`);
      },
      'governance.activity'({ cluster, unpublished, limit = -1 }) {
        const connection = connections.choose(cluster);
        const [present, entityOf] = [decisionPresenter(context, connection), inWorkspace(connection)];
        const where = unpublished
          ? '(NOT on_topic OR id IN (SELECT decision FROM outbox WHERE workspace = @workspace))'
          : 'TRUE';
        return loadDecisions(
          store,
          connection.workspace,
          `${where} AND subject <> '' ${NEWEST_FIRST} LIMIT @limit`,
          { limit },
        ).map((decision) => ({
          ...present(decision),
          entity: plain(entityOf(decision.subject)),
        }));
      },
      'governance.conflicts'({ cluster, limit = -1 }) {
        const connection = connections.choose(cluster);
        const [present, entityOf] = [decisionPresenter(context, connection), inWorkspace(connection)];
        const subjects = store.all<{ subject: string }>(
          'SELECT DISTINCT subject FROM fields WHERE workspace = @workspace AND conflict ORDER BY subject LIMIT @limit',
          { workspace: connection.workspace, limit },
        );
        return subjects.flatMap(({ subject }) =>
          fieldStates(context, connection, subject, present)
            .filter(({ conflict }) => conflict)
            .map((state) => ({ ...state, entity: plain(entityOf(subject)) })),
        );
      },
      'governance.setAside': ({ cluster, limit = -1 }) =>
        store.all<SetAside>(
          `SELECT partition, CAST(record_offset AS TEXT) AS "offset", reason, time FROM set_aside
         WHERE workspace = @workspace ORDER BY partition, record_offset DESC LIMIT @limit`,
          { workspace: connections.choose(cluster).workspace, limit },
        ),
      'governance.exchange': ({ cluster }) => exchange(cluster),
      async 'governance.republish'({ cluster }) {
        // Read first: another laptop may have put them back already.
        await exchange(cluster);
        const connection = connections.choose(cluster);
        const { workspace } = connection;
        const via = connections.governanceHost(connection).key;
        if (workspace !== null) {
          writeLedger(store, workspace, (ledger) => {
            for (const { id } of loadDecisions(store, workspace, `${IS_MISSING} ORDER BY time, id`))
              ledger.enqueue(id, via);
          });
        }
        return exchange(cluster);
      },
    },
    keeper: (connection, signal) => governanceFollower(context, courier, connection, signal),
  };
};

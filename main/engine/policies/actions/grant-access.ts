import type { AccessSettings } from '../../../../shared/policies/grant-access.ts';
import { attempt } from '../../../../shared/problem.ts';
import { withPostgres } from '../../stores/postgres/client.ts';
import { chooseStore } from '../../stores/saved.ts';
import { planAclAccess } from '../access/acls.ts';
import { planTableAccess, storeOf } from '../access/tables.ts';
import { failing, type Intent, type PolicyAction } from '../action.ts';

export const accessAction: PolicyAction<AccessSettings> = {
  /** Kafka and each store are planned apart, so that one that is down holds up no other. */
  async plan(scene, signal) {
    const { context, connection, targets, made } = scene;
    const entities = new Set([...targets.map(({ id }) => id), ...made.map(({ entity }) => entity)]);
    const intents = await Promise.all(
      [...Map.groupBy(entities, storeOf)].map(async ([store, ids]): Promise<Intent> => {
        const reply = await attempt(() =>
          store === undefined
            ? planAclAccess(scene)
            : withPostgres(context, chooseStore(context, store, connection.name).name, { signal }, (client) =>
                planTableAccess(scene, store, client),
              ),
        );
        return reply.ok ? reply.value : { states: failing(ids, reply.problem) };
      }),
    );
    return {
      proposals: intents.flatMap(({ proposals = [] }) => proposals),
      states: intents.flatMap(({ states = [] }) => states),
    };
  },
};

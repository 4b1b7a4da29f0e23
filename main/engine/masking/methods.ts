import type { maskingMethods } from '../../../shared/contract/masking.ts';
import { attempt, fail, type Problem } from '../../../shared/problem.ts';
import { recordActivity } from '../activity/log.ts';
import { resolveEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Capability } from '../capability.ts';
import { readParts } from '../discovery/parts.ts';
import { readProblemOf } from '../governance/views.ts';
import { locate } from '../messages/locate.ts';
import { catchUp, outdatedMasks } from './catch-up.ts';
import { allMarks, toMasks } from './marks.ts';

export const maskingCapability: Capability<typeof maskingMethods> = (context) => {
  const { store, connections } = context;

  /** What is known here can be listed also when no broker answers. */
  async function refreshed(connection: Connection, wanted: boolean) {
    const reply = wanted ? await attempt(() => catchUp(context, connection)) : null;
    if (reply?.ok) return reply.value;
    const cause = reply?.problem ?? readProblemOf(context, connection);
    return { connection, problem: cause && outdatedMasks(connection, cause) };
  }

  /** With a registry that has never answered, an empty list would pass for "nothing is sensitive". */
  function unreadSchemas({ key, name, registryUrl }: Connection): Problem[] {
    const [part] = readParts(store, key, ['schemas']);
    if (registryUrl === null || !part?.problem || part.syncedAt !== null) return [];
    const message = `The fields that the schemas of ${name} tag are not known. ${part.problem.message}`;
    return [{ ...part.problem, code: 'masks-unknown', message }];
  }

  return {
    methods: {
      async 'masks.list'({ cluster, topic: ref, catchUp: wanted }) {
        const located = ref?.includes('://') ? locate(context, { cluster, topic: ref }) : null;
        const chosen = located ? [located.connection] : connections.select(cluster);
        const found = (await Promise.all(chosen.map((each) => refreshed(each, wanted)))).map((each) => ({
          ...each,
          marks: allMarks(store, each.connection, located?.name ?? ref),
        }));
        return {
          masks: found.flatMap(({ connection, marks }) => toMasks(connection, marks)),
          unmasked: found.flatMap(({ connection, marks }) =>
            [...Map.groupBy(marks, ({ topic }) => topic)]
              .filter(([, some]) => some.every(({ path }) => !path))
              .map(([topic]) => ({ cluster: connection.name, topic })),
          ),
          problems: found.flatMap(({ connection, problem }) =>
            [problem ?? [], unreadSchemas(connection)].flat(),
          ),
        };
      },

      'masks.accept'(ref) {
        const { id, name, connection } = resolveEntity(context, ref);
        store.transaction(() => {
          const mask = toMasks(connection, allMarks(store, connection, name.split('#')[0])).find(
            (each) => each.id === id,
          );
          if (!mask?.waiting)
            fail(
              'not-waiting',
              `${name} is ${mask ? `still ${mask.reasons.join(', ')}` : 'not masked'}.`,
              'Only a mask whose tag was removed can be lifted this way.',
            );
          const detail = `Accepted that it is no longer ${mask.reasons.join(', ')}.`;
          recordActivity(context, connection, {
            action: 'unmask',
            topic: mask.topic,
            fields: [mask.path],
            detail,
            outcome: 'done',
          });
          store.run('DELETE FROM held_masks WHERE workspace = @workspace AND subject = @id', {
            workspace: connection.workspace,
            id,
          });
        });
        return null;
      },
    },
  };
};

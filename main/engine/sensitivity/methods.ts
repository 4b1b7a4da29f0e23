import {
  CLEARED_PREFIX,
  groupOfLeak,
  STOPS_PREFIX,
  type sensitivityMethods,
} from '../../../shared/contract/sensitivity.ts';
import { ACCEPTED_PREFIX } from '../../../shared/metadata/fields.ts';
import { fail } from '../../../shared/problem.ts';
import { tagKey } from '../../../shared/metadata/sensitive.ts';
import type { Capability } from '../capability.ts';
import { entityVia, resolveEntity, type ResolvedEntity } from '../catalog/entities.ts';
import { currentFields } from '../governance/derive.ts';
import { normalizeChange } from '../governance/edits.ts';
import { publisher } from '../governance/publisher.ts';
import { sensitiveDatasets } from './datasets.ts';
import { describeLeak, leakMatcher } from './describe-leak.ts';
import { detailOf, toRuling } from './detail.ts';
import { leaksOn } from './leaks.ts';
import { limitsOf } from './limits.ts';
import { assertFollowed } from './marks.ts';
import { splitId } from './paths.ts';
import { holdsData } from './places.ts';
import { loadScene } from './scene.ts';
import { findRole } from './store-facts.ts';

export const sensitivityCapability: Capability<typeof sensitivityMethods> = (context, { courier }) => {
  const { store, connections } = context;
  const sceneOf = (cluster: string | undefined) => loadScene(context, connections.select(cluster));
  const checkTag = (cluster: string | undefined, tag: string | undefined) =>
    assertFollowed(store, sceneOf(cluster).connections, tag);

  /** Writes under the spelling that the entity already has, so that `pii` can take back `PII`. */
  function rule(entity: ResolvedEntity, prefix: string, tags: string[], value: unknown, wait: boolean) {
    const known = currentFields(store, entity.connection.workspace, entity.id).map(({ field }) => field);
    const edits = tags.flatMap((tag) => {
      const spellings = known.filter((field) => tagKey(field) === tagKey(prefix + tag));
      if (value || spellings.length === 0) checkTag(entity.cluster, tag);
      return (spellings.length > 0 ? spellings : [prefix + tag]).map((field) => ({
        entity,
        ...normalizeChange({ field, value }),
      }));
    });
    return publisher(context, courier).apply([entity], edits, wait);
  }

  return {
    methods: {
      'sensitivity.list'({ cluster, tag }) {
        checkTag(cluster, tag);
        return sensitiveDatasets(sceneOf(cluster), cluster, tag);
      },
      'sensitivity.get'({ tag, ...ref }) {
        const { id, cluster, name } = resolveEntity(context, ref);
        if (!holdsData(splitId(id).dataset))
          fail('bad-input', `${name} holds no data itself.`, 'Name a topic, a table, an index or a field.');
        checkTag(cluster, tag);
        return detailOf(sceneOf(cluster), id, tag);
      },
      'sensitivity.rulings'({ cluster }) {
        const scene = sceneOf(cluster);
        return scene.rulings.map((each) => toRuling(scene, each));
      },
      'sensitivity.clear'({ cluster, entity: typed, tags, cleared, wait }) {
        const role = /^role:(?!\/\/)(.*)$/s.exec(typed)?.[1];
        const entity = resolveEntity(context, {
          cluster,
          entity: role === undefined ? typed : findRole(store, role),
        });
        return rule(entity, CLEARED_PREFIX, tags, cleared, wait);
      },
      'sensitivity.stop'({ tag, reason, wait, ...ref }) {
        const entity = resolveEntity(context, ref);
        if (entity.kind !== 'app' && !holdsData(splitId(entity.id).dataset))
          fail(
            'bad-input',
            `No tag passes through ${entity.name}.`,
            'Name a dataset, a field or an application.',
          );
        return rule(entity, STOPS_PREFIX, [tag], reason, wait);
      },
      'leaks.list'({ cluster, tag, query, limit = Infinity }) {
        checkTag(cluster, tag);
        const scene = sceneOf(cluster);
        const datasets = sensitiveDatasets(scene, cluster, tag);
        const counts = { certain: 0, permitted: 0, possible: 0, accepted: 0 };
        const leaks = leaksOn(scene, cluster, tag)
          .filter(leakMatcher(scene, query))
          .filter((leak) => (counts[groupOfLeak(leak)] += 1) <= limit);
        return {
          leaks: leaks.map((leak) => describeLeak(scene, leak)),
          counts,
          datasets: datasets.length,
          limits: limitsOf(scene, connections.select(cluster), datasets).map(({ text }) => text),
        };
      },
      'leaks.accept'({ cluster, leak: id, reason, wait }) {
        const scene = sceneOf(cluster);
        const leak =
          leaksOn(scene, undefined).find((each) => each.id === id) ??
          fail(
            'not-found',
            `There is no leak with the id ${id}.`,
            'It may have been closed, or have changed. Take the id from `headwater leaks`.',
          );
        const entity = entityVia([connections.choose(leak.cluster)], leak.destination);
        return publisher(context, courier).apply(
          [entity],
          [{ entity, field: ACCEPTED_PREFIX + id, value: reason }],
          wait,
        );
      },
    },
  };
};

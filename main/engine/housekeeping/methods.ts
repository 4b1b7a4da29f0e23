import type { housekeepingMethods } from '../../../shared/contract/housekeeping.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Capability } from '../capability.ts';
import { readSettings } from '../kafka/admin/settings.ts';
import { existingTopic } from '../kafka/admin/topics.ts';
import { compareTopic } from './compare.ts';
import { duplicatePipelines } from './duplicates.ts';
import { disksOf, healthOfCluster, saveDisks } from './health.ts';
import { unusedTopics } from './unused.ts';

const DISKS_EVERY_MS = 60_000;
const AWAIT_SIZES_MS = 3000;

export const housekeepingCapability: Capability<typeof housekeepingMethods> = (context) => {
  const { store, connections } = context;
  return {
    afterSync: (connection) => saveDisks(context, connection),
    keeper: ({ key }) => {
      let tries = 0;
      return async () => {
        const connection = connections.byKey(key);
        if (!connection) return DISKS_EVERY_MS;
        const isFirst = disksOf(store, connection) === null;
        await saveDisks(context, connection);
        if (!isFirst) return DISKS_EVERY_MS;
        if (disksOf(store, connection)) context.emit({ type: 'changed' });
        return Math.min(DISKS_EVERY_MS, AWAIT_SIZES_MS * ++tries);
      };
    },
    methods: {
      async 'topics.settings'({ cluster, topic }) {
        const client = connections.client(connections.choose(cluster));
        await existingTopic(client, topic);
        return readSettings(client, topic);
      },
      'topics.compare': ({ topic }) => compareTopic(context, topic),
      'topics.unused': ({ cluster, days }) => unusedTopics(context, subjectOf(context, cluster), days),
      'pipelines.duplicates': ({ cluster }) =>
        connections.select(cluster).flatMap((each) => duplicatePipelines(context, each)),
      'clusters.health': ({ cluster }) => healthOfCluster(store, connections.choose(cluster)),
    },
  };
};

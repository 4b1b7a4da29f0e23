import { QUOTA_KEYS } from '../../../shared/contract/changes.ts';
import type { diagnosisMethods, diagnosisStreams } from '../../../shared/contract/diagnosis.ts';
import { sumOf } from '../../../shared/lists.ts';
import { fail, problem, ProblemError } from '../../../shared/problem.ts';
import { contactOf } from '../apps/load.ts';
import { listAttention } from '../attention/list.ts';
import type { Capability } from '../capability.ts';
import { readParts } from '../discovery/parts.ts';
import { readProducers } from '../producers/read.ts';
import { metricHistory } from './prometheus.ts';
import { effectiveQuota, quotaRules, quotaUser } from './quota.ts';
import { incidentSummary } from './summary.ts';
import { dueTopics, isWatched, surveyTopics, watchOf } from './watch.ts';
import { clientOf, examine } from './writers.ts';

/** With the pause, these bound what the background reads from a cluster. */
const TOPICS_PER_ROUND = 30;
const ROUND_MS = 30_000;
const IDLE_MS = 2000;

export const diagnosisCapability: Capability<typeof diagnosisMethods, typeof diagnosisStreams> = (
  context,
) => {
  const { store, connections, emit } = context;
  return {
    keeper:
      ({ key }, signal) =>
      async () => {
        const connection = connections.byKey(key);
        const due =
          connection && isWatched(store, key)
            ? dueTopics(context, connection, false).slice(0, TOPICS_PER_ROUND)
            : [];
        if (!connection || due.length === 0) return IDLE_MS;
        for await (const topic of surveyTopics(context, connection, due, signal))
          if (topic === due.at(-1)?.topic) emit({ type: 'changed' });
        return ROUND_MS;
      },
    methods: {
      'quotas.effective'({ cluster, user, clientId }) {
        const connection = connections.choose(cluster);
        const rules = quotaRules(context, connection);
        if (!rules) {
          const [part] = readParts(store, connection.key, ['quotas']);
          throw new ProblemError(
            part?.problem ??
              problem('not-synced', `The quotas of ${connection.name} have not been read.`, 'Sync it first.'),
          );
        }
        return QUOTA_KEYS.map((key) =>
          effectiveQuota(connection.name, rules, key, { user: quotaUser(user), clientId }),
        );
      },
      'writers.list': ({ cluster, topic }) =>
        connections
          .select(cluster)
          .flatMap((connection) => examine(context, connection, topic).map(({ writer }) => writer))
          .sort((a, b) => (b.currentBytesPerSecond ?? -1) - (a.currentBytesPerSecond ?? -1)),
      'writers.status': ({ cluster }) => connections.select(cluster).map((each) => watchOf(context, each)),
      'writers.watch'({ cluster, watching }) {
        for (const { key } of connections.select(cluster))
          store.run(
            watching
              ? 'DELETE FROM unwatched WHERE connection = @key'
              : 'INSERT OR IGNORE INTO unwatched VALUES (@key)',
            { key },
          );
        return null;
      },
      'producers.diagnose'({ cluster, topic, producerId }) {
        const connection = connections.choose(cluster);
        const found = examine(context, connection, topic).find(
          ({ writer }) => writer.producerId === producerId,
        );
        if (!found) return null;
        const contact =
          found.writer.owner === null ? null : contactOf(store, connection.workspace, found.writer.owner);
        return { ...found, contact, summary: incidentSummary(found, contact) };
      },
      'producers.metrics'({ cluster, topic, producerId }) {
        const connection = connections.choose(cluster);
        const producer = readProducers(context, connection, topic)[0]?.producers.find(
          (each) => each.producerId === producerId,
        );
        if (!producer)
          fail(
            'not-found',
            `The last survey of ${topic} did not list that producer.`,
            'Survey the topic again.',
          );
        return metricHistory(context, connection, clientOf(producer));
      },
      'attention.list': ({ cluster }) => listAttention(context, cluster),
    },
    streams: {
      async *'writers.survey'({ cluster }, signal) {
        const work = connections
          .select(cluster)
          .filter(({ recording }) => !recording)
          .map((connection) => ({ connection, due: dueTopics(context, connection, true) }));
        const total = sumOf(work, ({ due }) => due.length);
        let done = 0;
        try {
          for (const { connection, due } of work)
            for await (const topic of surveyTopics(context, connection, due, signal))
              yield { topic, done: ++done, total };
        } finally {
          emit({ type: 'changed' });
        }
      },
    },
  };
};

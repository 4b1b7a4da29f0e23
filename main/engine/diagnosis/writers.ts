import { PRODUCE_QUOTA } from '../../../shared/contract/changes.ts';
import type { Diagnosis, Writer } from '../../../shared/contract/diagnosis.ts';
import type { Producer } from '../../../shared/contract/producers.ts';
import { sumOf } from '../../../shared/lists.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readProducers } from '../producers/read.ts';
import { findingsOf, type Case } from './findings.ts';
import { historyOf, pacesOf, usualOf } from './pace.ts';
import { metricsOf } from './prometheus.ts';
import { effectiveQuota, quotaRules, quotaUser, sharesAllowance, type Client } from './quota.ts';

export type Examined = Omit<Diagnosis, 'contact' | 'summary'>;

const LOGGED_THROTTLE_MS = 10 * 60_000;
/** A survey this old no longer says what shares an allowance now. */
const SHARED_LOAD_MS = 10 * 60_000;
const RESTART_OVERLAP_MS = 60_000;

export const clientOf = ({ principal, clientId }: Producer): Client => ({
  user: quotaUser(principal),
  clientId,
});

function replaces(next: Producer, old: Producer): boolean {
  if (next === old || !next.lastWrite || !old.lastWrite || next.lastWrite <= old.lastWrite) return false;
  if (next.app && old.app) return next.app === old.app;
  return Date.parse(next.firstWrite ?? '') > Date.parse(old.lastWrite) - RESTART_OVERLAP_MS;
}

/** Diagnoses the surveyed producers of a cluster, or of one topic. It asks no server. */
export function examine(context: Context, connection: Connection, only?: string): Examined[] {
  const { store } = context;
  const { key, name: cluster, clusterId } = connection;
  const rules = quotaRules(context, connection);
  const metricsFor = metricsOf(context, connection);

  // Every topic is read, since a quota is shared among all that a client writes.
  const all = readProducers(context, connection).flatMap(
    ({ topic, producers, surveyedAt, window, problems }) => {
      const paces = pacesOf(store, key, topic);
      const partitions = store.all<Case['partitions'][number]>(
        `SELECT partition, leader, json_array_length(replicas) AS replicas, json_array_length(in_sync) AS inSync
       FROM cache_partitions p JOIN cache_entities e ON e.id = p.topic WHERE connection = @key AND kind = 'topic' AND name = @topic`,
        { key, topic },
      );
      const leaders = new Map(partitions.map(({ partition, leader }) => [partition, leader]));
      return producers.map((producer) => {
        const unknown = {
          bytesPerSecond: null,
          recordsPerSecond: null,
          gapMs: null,
          arrivedAfterMs: null,
          behindMs: null,
          recent: [],
          tallies: [],
          surveyedMs: Date.parse(surveyedAt),
        };
        const pace = paces.get(producer.producerId ?? '') ?? unknown;
        const byBroker = new Map<number | null, number>();
        for (const { partition, bytes } of producer.partitions) {
          const leader = leaders.get(partition) ?? null;
          if (bytes > 0)
            byBroker.set(
              leader,
              (byBroker.get(leader) ?? 0) + ((pace.bytesPerSecond ?? 0) * bytes) / producer.bytes,
            );
        }
        return {
          producer,
          siblings: producers,
          survey: { surveyedAt, window, problems },
          pace,
          partitions,
          byBroker,
          client: clientOf(producer),
        };
      });
    },
  );
  const active = all.filter(
    ({ pace, client }) => pace.bytesPerSecond && (client.user ?? client.clientId) !== null,
  );

  function loggedThrottle({ topic, principal, clientId }: Producer, surveyedMs: number): Case['throttle'] {
    if (principal === null || clientId === null) return null;
    const { ms = null } =
      store.get<{ ms: number | null }>(
        `SELECT max(throttle_ms) AS ms FROM log_appends WHERE cluster_id = @clusterId AND topic = @topic
           AND principal = @principal AND client_id = @clientId AND time > @since`,
        {
          clusterId,
          topic,
          principal,
          clientId,
          since: new Date(surveyedMs - LOGGED_THROTTLE_MS).toISOString(),
        },
      ) ?? {};
    // Only a few of its requests are kept, so none being held back proves nothing.
    return ms ? { ms, source: 'The request log' } : null;
  }

  return all
    .filter(({ producer }) => (only ?? producer.topic) === producer.topic)
    .map((own) => {
      const { producer, siblings, survey, pace, partitions, byBroker, client } = own;
      const quota = rules && effectiveQuota(cluster, rules, PRODUCE_QUOTA, client);
      const { rule } = quota ?? {};
      const sharers = [
        own,
        ...active.filter(
          (other) =>
            other !== own &&
            rule &&
            sharesAllowance(rule, client, other.client) &&
            Math.abs(other.pace.surveyedMs - pace.surveyedMs) < SHARED_LOAD_MS,
        ),
      ];
      const loads = [...byBroker.keys()].map((broker) =>
        sumOf(sharers, (each) => each.byBroker.get(broker) ?? 0),
      );
      const history = historyOf(store, key, producer);
      const usual = usualOf(history, pace.surveyedMs);
      const metrics = metricsFor(client);
      const silentMs =
        producer.lastWrite === null
          ? null
          : Math.max(0, pace.surveyedMs - Math.max(Date.parse(producer.lastWrite), pace.arrivedAfterMs ?? 0));
      const writer: Writer = {
        ...producer,
        surveyedAt: survey.surveyedAt,
        currentBytesPerSecond: pace.bytesPerSecond,
        usualBytesPerSecond: usual,
        change: usual && pace.bytesPerSecond !== null ? pace.bytesPerSecond / usual : null,
        silentMs,
        findings: findingsOf({
          writing: producer,
          pace,
          usual,
          silentMs,
          partitions,
          quota,
          isReplaced: siblings.some((other) => replaces(other, producer)),
          load: { bytesPerSecond: Math.max(0, ...loads), producers: sharers.length },
          throttle:
            metrics?.throttleMs == null
              ? loggedThrottle(producer, pace.surveyedMs)
              : { ms: metrics.throttleMs, source: 'Prometheus' },
        }),
      };
      const arrived = pace.tallies.map(({ ms, bytes }): [number, number] => [ms, Math.round(bytes)]);
      return {
        writer,
        survey,
        quota,
        brokers: byBroker.size,
        recent: pace.recent,
        history,
        arrived,
        metrics,
      };
    });
}

import {
  DOCUMENT_KINDS,
  LOG_KINDS,
  type auditMethods,
  type auditStreams,
  type IngestProgress,
  type LogRead,
  type SourceUse,
} from '../../../shared/contract/audit.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import { workspacesOf } from '../apps/rows.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { listDenials } from '../duties/denials.ts';
import { withLineageSources } from '../inbound/openlineage/sources.ts';
import { Topic } from '../kafka/records/topic.ts';
import { Auditor } from './auditor.ts';
import { logClock } from './clock.ts';
import { listFollowed, readFollowed } from './follow.ts';
import { ingest } from './ingest.ts';
import { readLogTopic } from './read-topic.ts';
import { forget, retireDeleted } from './retire.ts';
import { isReached, subjectOf, type Subject } from './subject.ts';
import { fileSource, pastedSource } from './text-source.ts';

const FOLLOW_PAUSE_MS = 5000;
const INGESTED: string[] = [...LOG_KINDS, ...DOCUMENT_KINDS, 'samples'];

export const auditCapability: Capability<typeof auditMethods, typeof auditStreams> = (
  context,
  { tickets, courier },
) => {
  const { store, connections, emit } = context;
  // What cannot be shared now waits for the next sync.
  const share = (subject: Subject) =>
    attempt(() => courier.exchange(connections.governanceHost(subject).key));

  async function* announced(subject: Subject, items: AsyncIterable<IngestProgress>) {
    try {
      for await (const item of items) {
        if (item.done) await share(subject);
        yield structuredClone(item);
      }
    } finally {
      emit({ type: 'changed' });
    }
  }

  const readsOf = ({ name: cluster, clusterId }: Connection): LogRead[] =>
    store
      .all<Omit<LogRead, 'kinds' | 'cluster'> & { kinds: string }>(
        'SELECT name, kinds, events, skipped, read_at AS readAt FROM log_reads WHERE cluster_id = @clusterId ORDER BY read_at DESC',
        { clusterId },
      )
      .map((row) => ({ cluster, ...row, kinds: JSON.parse(row.kinds) as string[] }));

  const ownSourcesOf = ({ name: cluster, workspace }: Connection) =>
    store
      .all<SourceUse>(
        `SELECT @cluster AS cluster, source, count(*) FILTER (WHERE ended_at IS NULL) AS facts, max(last_seen) AS lastSeen
         FROM (SELECT source, ended_at, last_seen FROM sightings WHERE workspace = @workspace
           UNION ALL SELECT source, NULL, last_seen FROM log_denials
           WHERE cluster_id IN (SELECT cluster_id FROM connections WHERE workspace = @workspace))
         GROUP BY source ORDER BY source`,
        { cluster, workspace },
      )
      .filter(({ source }) => INGESTED.includes(source.split('/')[0] ?? ''));
  const sourcesOf = (connection: Connection) =>
    withLineageSources(store, connection, ownSourcesOf(connection));

  return {
    keeper:
      ({ key }, signal) =>
      async () => {
        const connection = connections.byKey(key);
        if (connection && isReached(connection)) await readFollowed(context, connection, signal);
        return FOLLOW_PAUSE_MS;
      },
    async afterSync(connection, signal) {
      if (!isReached(connection)) return;
      await readFollowed(context, connection, signal);
      const retired = await attempt(() => retireDeleted(context, connection));
      if (retired.ok && retired.value.length > 0) emit({ type: 'changed' });
    },
    methods: {
      'logs.list'({ cluster }) {
        const chosen = connections.select(cluster);
        return {
          reads: chosen.flatMap(readsOf),
          followed: chosen.flatMap((each) => listFollowed(context, each)),
        };
      },
      async 'logs.follow'({ cluster, topic, from, timeZone, service }) {
        const subject = subjectOf(context, cluster);
        const origin = from === undefined ? subject : connections.choose(from);
        logClock(timeZone);
        await Topic.open(connections.client(origin), topic);
        store.run(
          'INSERT OR REPLACE INTO log_follows VALUES (@key, @topic, @origin, @timeZone, @service, NULL, NULL)',
          {
            key: subject.key,
            topic,
            origin: origin.key,
            timeZone,
            service,
          },
        );
        return null;
      },
      'logs.unfollow'({ cluster, topic }) {
        const { key, name } = connections.choose(cluster);
        if (
          store.run('DELETE FROM log_follows WHERE connection = @key AND topic = @topic', { key, topic }) ===
          0
        )
          fail('not-found', `${topic} is not followed for ${name}.`, 'Check the list of logs.');
        return null;
      },
      'denials.list': ({ cluster }) =>
        connections
          .select(cluster)
          .flatMap((each) => listDenials(store, each))
          .sort((a, b) => b.lastSeen.localeCompare(a.lastSeen)),
      'ingested.list': ({ cluster }) => workspacesOf(context, cluster).flatMap(sourcesOf),
      async 'ingested.forget'({ cluster, source }) {
        const subject = subjectOf(context, cluster);
        if (!sourcesOf(subject).some((each) => each.source === source))
          fail(
            'not-found',
            `Nothing from ${source} was ingested on this laptop.`,
            'Check the list of sources.',
          );
        forget(context, subject, source);
        await share(subject);
        return null;
      },
    },
    streams: {
      async *'ingest.file'({ cluster, file, ...options }, signal) {
        const subject = subjectOf(context, cluster);
        yield* announced(
          subject,
          ingest(context, subject, await fileSource(tickets.toRead(file)), options, signal),
        );
      },
      async *'ingest.text'({ cluster, text, ...options }, signal) {
        const subject = subjectOf(context, cluster);
        yield* announced(
          subject,
          ingest(context, subject, pastedSource('The pasted text', text), options, signal),
        );
      },
      async *'ingest.topic'({ cluster, topic, from, ...options }, signal) {
        const subject = subjectOf(context, cluster);
        const client = connections.client(from === undefined ? subject : connections.choose(from));
        yield* announced(
          subject,
          readLogTopic(new Auditor(context, subject, topic, options), client, topic, signal),
        );
      },
    },
  };
};

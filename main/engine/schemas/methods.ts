import type { schemaMethods, schemaStreams } from '../../../shared/contract/schemas.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { assertLive } from '../clusters/connections.ts';
import type { Capability } from '../capability.ts';
import type { Context } from '../context.ts';
import { locate } from '../messages/locate.ts';
import { diffFields, diffText } from './diff.ts';
import { acceptSample } from './samples.ts';
import { findSubject, getVersion, listSubjects } from './subjects.ts';
import { takeSample } from './take-sample.ts';
import { topicFields, topicRow } from './topic-fields.ts';

const SAMPLE_TIMEOUT_MS = 30_000;

type TopicRef = { cluster?: string; topic: string };

function cachedTopic(context: Context, ref: TopicRef) {
  const { connection, name } = locate(context, ref);
  const row =
    topicRow(context.store, connection, name) ||
    fail(
      'not-found',
      `No topic named ${name} is visible on ${connection.name}.`,
      'Check the spelling, or sync.',
    );
  return { connection, name, row };
}

async function sampledFields(
  context: Context,
  { records, ...ref }: TopicRef & { records: number },
  signal: AbortSignal,
) {
  const { connection, name, row } = cachedTopic(context, ref);
  assertLive(connection);
  const request = { topic: name, row, records, timeoutMs: SAMPLE_TIMEOUT_MS };
  const problem = await takeSample(context, connection, request, signal);
  if (problem) throw new ProblemError(problem);
  return topicFields(context.store, connection, name);
}

export const schemaCapability: Capability<typeof schemaMethods, typeof schemaStreams> = (
  context,
  { schemas },
) => {
  const { store, connections, closing } = context;

  return {
    methods: {
      'subjects.list': ({ cluster }) =>
        connections.select(cluster).flatMap((each) => listSubjects(store, each)),
      'subjects.get': ({ cluster, subject }) => findSubject(context, cluster, subject),
      'schemas.get': ({ cluster, subject, version }) =>
        getVersion(context, findSubject(context, cluster, subject), version),
      async 'schemas.diff'({ cluster, subject, from, to }) {
        const found = findSubject(context, cluster, subject);
        const [before, after] = [
          await getVersion(context, found, from),
          await getVersion(context, found, to),
        ];
        return {
          from: before.version,
          to: after.version,
          fields: before.problem || after.problem ? null : diffFields(before.fields, after.fields),
          lines: await diffText(before.text, after.text),
        };
      },
      'fields.list'(ref) {
        const { connection, name } = locate(context, ref);
        return topicFields(store, connection, name);
      },
      'fields.sample': (input) => sampledFields(context, input, closing),
      'fields.accept'(ref) {
        const { connection, name, row } = cachedTopic(context, ref);
        acceptSample(store, row);
        return topicFields(store, connection, name);
      },
    },
    streams: {
      async *'fields.sampling'(input, signal) {
        const fields = await sampledFields(context, input, signal);
        context.emit({ type: 'changed' });
        yield fields;
      },
    },
    keeper: ({ key }, signal) => schemas.keeper(key, signal),
  };
};

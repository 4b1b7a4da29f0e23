import { ReadQuery, type messageMethods, type messageStreams } from '../../../shared/contract/messages.ts';
import { parseId } from '../../../shared/ids.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { Context, Handlers, StreamHandlers } from '../context.ts';
import { Topic } from '../kafka/records/topic.ts';
import { read } from './read.ts';

type TopicRef = { cluster?: string; topic: string };

/** An id names its own cluster, so it needs no `--cluster`. */
function locate({ connections }: Context, { cluster, topic }: TopicRef) {
  const id = parseId(topic);
  if (!id) return { connection: connections.choose(cluster), name: topic, clusterId: null };
  if (id.kind !== 'topic' || id.clusterId === null)
    fail(
      'bad-input',
      `${topic} is not the id of a topic.`,
      "Give a topic's name or its kafka://…/topic/… id.",
    );
  const candidates = connections.select(cluster);
  const connection =
    candidates.find(({ clusterId }) => clusterId === id.clusterId) ??
    candidates.find(({ clusterId }) => clusterId === null) ??
    failOnCluster(id.clusterId);
  return { connection, name: id.name, clusterId: id.clusterId };
}

function failOnCluster(clusterId: string): never {
  fail(
    'unknown-cluster',
    `That topic is on the Kafka cluster ${clusterId}, and this connection leads to another.`,
    'Add a connection to that cluster, or choose it with --cluster.',
  );
}

/** The topic over sockets of its own, which a long poll may hold, and which close when the work ends or is stopped. */
async function* withTopic<Item>(
  context: Context,
  ref: TopicRef,
  signal: AbortSignal,
  work: (topic: Topic) => AsyncIterable<Item>,
): AsyncGenerator<Item> {
  const { connection, name, clusterId } = locate(context, ref);
  const client = context.connections.openClient(connection);
  const close = () => client.close();
  signal.addEventListener('abort', close);
  try {
    if (clusterId !== null && (await client.metadata([])).clusterId !== clusterId) failOnCluster(clusterId);
    yield* work(await Topic.open(client, name));
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}

export const messageStreamHandlers = (context: Context): StreamHandlers<typeof messageStreams> => ({
  'messages.read': (query, signal) =>
    withTopic(context, query, signal, (topic) => read(topic, query, signal)),
});

export const messageHandlers = (context: Context): Handlers<typeof messageMethods> => ({
  async 'messages.get'({ partition, offset, ...rest }) {
    const start = { kind: 'offset', offset };
    const query = ReadQuery.parse({ ...rest, start, partitions: [partition], aborted: true, limit: 1 });
    const updates = withTopic(context, query, context.closing, (topic) =>
      read(topic, query, context.closing),
    );
    for await (const { messages, gaps, status } of updates) {
      const [first] = messages;
      if (first && BigInt(first.offset) === BigInt(offset)) return first;
      const failure = gaps[0] ?? status.unavailable[0]?.problem;
      if (failure) throw new ProblemError(failure);
    }
    fail(
      'no-record',
      `Partition ${partition} holds no record at offset ${offset}.`,
      "Retention or compaction may have removed it, or the offset is a transaction's marker.",
    );
  },

  async 'messages.behind'({ positions, aborted, ...ref }) {
    const { connection, name } = locate(context, ref);
    const topic = await Topic.open(context.connections.client(connection), name);
    const partitions = positions.map(({ partition }) => partition);
    const ends = await topic.offsets(partitions, aborted ? 'end' : 'committed-end');
    let behind = 0;
    for (const { partition, offset } of positions) {
      const end = ends.get(partition);
      if (!end?.ok) return null;
      behind += Math.max(0, Number(end.value - BigInt(offset)));
    }
    return behind;
  },
});

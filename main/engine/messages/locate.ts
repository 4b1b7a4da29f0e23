import { parseId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';

/** An id names its own cluster, so it needs no `--cluster`. */
export function locate({ connections }: Context, { cluster, topic }: { cluster?: string; topic: string }) {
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

export function failOnCluster(clusterId: string): never {
  fail(
    'unknown-cluster',
    `That topic is on the Kafka cluster ${clusterId}, and this connection leads to another.`,
    'Add a connection to that cluster, or choose it with --cluster.',
  );
}

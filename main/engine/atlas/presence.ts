import { ErrorCode } from '../kafka/codes.ts';
import type { Run } from './run.ts';

/** `unseen`: this login may not describe it, so whether it exists is not known. */
export type Presence =
  | { state: 'present'; cached: boolean; uuid: string | null; partitions: number; replicationFactor: number }
  | { state: 'gone' | 'unseen' };

export const cachedTopicNames = ({ context: { store }, connection: { key } }: Run): string[] =>
  store
    .all<{ name: string }>(
      `SELECT name FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
       WHERE connection = @key AND NOT internal ORDER BY name`,
      { key },
    )
    .map(({ name }) => name);

/** The cluster is asked about those that the cache lacks: only it can say that a topic is gone. */
export async function presenceOf({ context, connection }: Run, names: string[]) {
  const rows = context.store.all<{
    name: string;
    uuid: string | null;
    partitions: number;
    replicationFactor: number;
  }>(
    `SELECT name, uuid, partitions, replication_factor AS replicationFactor
     FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
     WHERE connection = @key AND kind = 'topic' AND name IN (SELECT value FROM json_each(@names))`,
    { key: connection.key, names: JSON.stringify(names) },
  );
  const found = new Map<string, Presence>(
    rows.map(({ name, ...facts }) => [name, { state: 'present', cached: true, ...facts }]),
  );
  const missing = names.filter((name) => !found.has(name));
  if (missing.length > 0 && !connection.recording) {
    const { topics } = await context.connections.client(connection).metadata(missing);
    for (const { name, uuid, errorCode, partitions } of topics) {
      if (errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) found.set(name, { state: 'gone' });
      if (errorCode !== ErrorCode.NONE) continue;
      const replicationFactor = partitions[0]?.replicas.length ?? 0;
      found.set(name, {
        state: 'present',
        cached: false,
        uuid,
        partitions: partitions.length,
        replicationFactor,
      });
    }
  }
  return (name: string): Presence => found.get(name) ?? { state: 'unseen' };
}

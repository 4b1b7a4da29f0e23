import type { TopicMetadata } from '../kafka/metadata.ts';
import type { CacheTarget } from './entities.ts';

/** A topic that was deleted and created again between two refreshes keeps no sample or figure of the old one. */
export function forgetReplaced({ store, connection }: CacheTarget, topics: TopicMetadata[]): void {
  const uuids = new Map(topics.map(({ name, uuid }) => [name, uuid]));
  const cached = store.all<{ id: number; name: string; uuid: string }>(
    `SELECT e.id, name, uuid FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
     WHERE connection = @connection AND uuid NOT NULL`,
    { connection },
  );
  for (const { id, name, uuid } of cached)
    if ((uuids.get(name) ?? uuid) !== uuid) store.run('DELETE FROM cache_entities WHERE id = @id', { id });
}

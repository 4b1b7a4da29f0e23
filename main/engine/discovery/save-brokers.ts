import type { Broker } from '../../../shared/contract/discovery.ts';
import { brokerDown } from '../kafka/client.ts';
import { toJson } from '../store/store.ts';
import type { CacheTarget } from './entities.ts';
import type { Survey } from './survey.ts';

function tally<Id>(ids: Id[]): Map<Id, number> {
  const counts = new Map<Id, number>();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

export function saveBrokers(
  { store, connection }: CacheTarget,
  { metadata, topics, sizes, down }: Survey,
): void {
  const partitions = topics.found.flatMap((topic) => topic.partitions);
  const leaders = tally(partitions.map(({ leader }) => leader));
  const replicas = tally(partitions.flatMap((partition) => partition.replicas));
  const live = new Set(metadata.brokers.map(({ id }) => id));
  // Kafka drops a dead broker from its list. One that still holds replicas is down, not gone.
  const known = store.all<Pick<Broker, 'id' | 'host' | 'port' | 'rack'>>(
    'SELECT id, host, port, rack FROM cache_brokers WHERE connection = @connection',
    { connection },
  );
  const dead = [...replicas.keys()]
    .filter((id) => !live.has(id))
    .map((id) => known.find((each) => each.id === id) ?? { id, host: null, port: null, rack: null });

  store.run('DELETE FROM cache_brokers WHERE connection = @connection', { connection });
  for (const { id, host, port, rack } of [...metadata.brokers, ...dead]) {
    store.run(
      'INSERT INTO cache_brokers VALUES (@connection, @id, @host, @port, @rack, @leaders, @replicas, @size, @problem)',
      {
        connection,
        id,
        host,
        port,
        rack,
        leaders: leaders.get(id) ?? 0,
        replicas: replicas.get(id) ?? 0,
        size: sizes.found.get(id)?.reduce((total, { bytes }) => total + bytes, 0) ?? null,
        problem: toJson(live.has(id) ? down.get(id) : brokerDown(id)),
      },
    );
  }
}

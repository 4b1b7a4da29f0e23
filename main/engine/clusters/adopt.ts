// The way out when a connection's cluster has been replaced by another at the same address.
import type { Replacement } from '../../../shared/contract/clusters.ts';
import { fail } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { KafkaClient } from '../kafka/client.ts';
import { assertLive, type Connection } from './connections.ts';

/** What people set up for the connection, and the usage that no broker could give again, which names its cluster. */
const CARRIED = [
  ['alert_rules', 'connection'],
  ['decodings', 'connection'],
  ['endpoints', 'connection'],
  ['favourites', 'connection'],
  ['log_follows', 'connection'],
  ['log_follows', 'origin'],
  ['rangers', 'connection'],
  ['stores', 'connection'],
  ['unwatched', 'connection'],
  ['usage_meters', 'connection'],
];

function assertOther({ name, clusterId }: Connection, found: string): void {
  if (clusterId !== null && clusterId !== found) return;
  fail(
    'same-cluster',
    `${name} does not lead to another cluster than before, so there is none to adopt.`,
    'Refresh it.',
  );
}

export async function findReplacement(
  { store, connections }: Context,
  connection: Connection,
): Promise<Replacement> {
  const client = new KafkaClient({
    ...connections.clientOptions(connection),
    onClusterId: undefined,
    readOnly: true,
  });
  const { clusterId } = await client.metadata([]).finally(() => client.close());
  assertOther(connection, clusterId);
  const { key } = connection;
  return {
    clusterId,
    unpublishedEdits: store.count('SELECT count(*) FROM outbox WHERE via = @key', { key }),
    guests: connections.guestsOf(key),
  };
}

/** Decisions name their cluster, so the old one's stay as they are, and show again if it is adopted back. */
export function adoptCluster(
  { store, connections }: Context,
  old: Connection,
  clusterId: string,
): Connection {
  assertLive(old);
  assertOther(old, clusterId);
  return connections.replace(old, clusterId, (key) => {
    for (const [table, column] of CARRIED)
      store.run(`UPDATE ${table} SET ${column} = @key WHERE ${column} = @old`, { key, old: old.key });
  });
}

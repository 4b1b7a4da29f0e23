// A request log says at which offset a client's batch landed, and the batch there has the producer id.
import { attempt } from '../../../shared/problem.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { Topic } from '../kafka/records/topic.ts';
import type { Store } from '../store/store.ts';
import { writesIn, type Write } from './figures.ts';
import { readSpan } from './recent-batches.ts';
import { producerIdOf } from './survey.ts';

export type Place = [partition: number, offset: string, bytes: number, timeMs: number | null];

export interface Located {
  producerId: string | null;
  place: Place;
}

export interface Append {
  partition: number;
  offset: string;
  bytes: number | null;
  principal: string;
  clientId: string;
  connectionId: string;
  time: string;
}

const MAX_LOOKUPS = 100;
const LOOKUP_BYTES = 1024;

export const placeOf = ({ partition, batch, bytes, timeMs }: Write): Place => [
  partition,
  String(batch.firstOffset),
  bytes,
  timeMs,
];

export const keyOf = (partition: number, offset: string): string => `${partition} ${offset}`;

const OF_TOPIC = 'FROM log_appends WHERE cluster_id = @clusterId AND topic = @topic';

/** Newest first. */
export const appendsOf = (store: Store, clusterId: string | null, topic: string): Append[] =>
  store.all<Append>(
    `SELECT partition, CAST(base_offset AS TEXT) AS offset, bytes, principal, client_id AS clientId,
       connection_id AS connectionId, time ${OF_TOPIC} ORDER BY time DESC`,
    { clusterId, topic },
  );

/** Changes when a log adds to the topic's appends. */
export const appendsMark = (store: Store, clusterId: string | null, topic: string): string =>
  store.get<{ mark: string }>(`SELECT count(*) || ' ' || total(base_offset) AS mark ${OF_TOPIC}`, {
    clusterId,
    topic,
  })?.mark ?? '';

/** The appends among batches that are at hand. */
export function locateAmong(appends: Append[], writes: Write[]): Located[] {
  const wanted = new Set(appends.map(({ partition, offset }) => keyOf(partition, offset)));
  return writes
    .filter(({ partition, batch }) => wanted.has(keyOf(partition, String(batch.firstOffset))))
    .map((write) => ({ producerId: producerIdOf(write.batch.producerId), place: placeOf(write) }));
}

/** Fetches one batch for each of the log's connections that has none in `known`. One that is gone is left out. */
export async function locateOlder(
  client: KafkaClient,
  name: string,
  appends: Append[],
  known: Located[],
  signal: AbortSignal,
): Promise<Located[]> {
  const have = new Set(known.map(({ place: [partition, offset] }) => keyOf(partition, offset)));
  const missing = [...Map.groupBy(appends, (each) => `${each.connectionId} ${each.clientId}`).values()]
    .filter((own) => !own.some(({ partition, offset }) => have.has(keyOf(partition, offset))))
    .flatMap((own) => own.slice(0, 1))
    .slice(0, MAX_LOOKUPS);
  if (missing.length === 0) return [];
  const topic = await Topic.open(client, name);
  const writes: Write[] = [];
  for (const { partition, offset } of missing) {
    const at = BigInt(offset);
    const reply = await attempt(() => readSpan(topic, partition, [at, at + 1n], LOOKUP_BYTES, signal));
    signal.throwIfAborted();
    if (reply.ok) writes.push(...writesIn({ partition, batches: reply.value ?? [], complete: false }));
  }
  return locateAmong(missing, writes);
}

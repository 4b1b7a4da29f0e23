import type { Context } from '../context.ts';
import { canFetchById } from '../kafka/records/fetch.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { throttled } from '../timing/throttled.ts';
import { applyFetched } from './apply.ts';
import { savedOffset } from './position.ts';
import { trackTopic } from './reader.ts';
import type { Channel } from './topic.ts';

/** Every open screen asks again at each `changed`. */
const ANNOUNCE_EVERY_MS = 200;

/** Applies records as they arrive, for that long or until one needs an exchange. False if there is no topic yet. */
export async function tail(context: Context, channel: Channel, forMs: number): Promise<boolean> {
  const { store } = context;
  const { workspace, client, topic } = channel;
  const found = await trackTopic(context, channel);
  const leader = found?.partitions[0]?.leader;
  if (!found || leader == null) return false;
  const { uuid } = found;
  const isById = uuid !== null && canFetchById(await client.link(leader));
  const announce = throttled(() => context.emit({ type: 'changed' }), ANNOUNCE_EVERY_MS, context.closing);

  for (const endMs = performance.now() + forMs; performance.now() < endMs;) {
    const saved = savedOffset(store, workspace, 0);
    const offset = saved ?? 0n;
    const maxWaitMs = Math.ceil(endMs - performance.now());
    const fetched = await fetchRecords(client, { topic, partition: 0, leader, offset }, { maxWaitMs, uuid });
    if (fetched.nextOffset <= offset) break;
    if (!isById && (await trackTopic(context, channel))?.uuid !== uuid) break;
    const { erased } = await applyFetched(context, channel, { partition: 0, saved }, fetched);
    announce();
    if (erased) break;
    if (fetched.nextOffset >= fetched.endOffset) await context.rush.gather();
  }
  return true;
}

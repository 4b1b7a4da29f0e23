import { findTopic, type Channel } from '../governance/topic.ts';
import { offsetsOf } from '../kafka/admin/topics.ts';
import type { Position } from './feed.ts';
import type { Report } from './reports.ts';

/**
 * Where the topic ended when the service started, so that what it took in while its groups formed is not skipped.
 * The end itself is asked for too, in case the broker's clock is ahead. Null if there is no topic yet.
 */
export async function positionAt(channel: Channel, timeMs: number): Promise<Position | null> {
  const topic = await findTopic(channel);
  if (!topic) return null;
  const end = (await offsetsOf(channel.client, topic, 'committed-end'))(0);
  const since = (await offsetsOf(channel.client, topic, { timeMs }))(0);
  return { topicId: topic.uuid, offset: since >= 0n && since < end ? since : end };
}

interface Known {
  topicId: string | null;
  committed: bigint | null;
  reported: Report['position'] | undefined;
  /** For a destination that has never run. Null is the beginning. */
  fresh: Position | null;
}

/** Null is the earliest record. When in doubt it repeats events, and skips none. */
export function startingOffset({ topicId, committed, reported, fresh }: Known): bigint | null {
  if (reported && reported.topicId !== topicId) return null;
  if (committed !== null) return committed;
  if (reported) return BigInt(reported.offset);
  return fresh?.topicId === topicId ? fresh.offset : null;
}

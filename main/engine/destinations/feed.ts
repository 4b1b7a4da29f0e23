import { attempt, passingProblem, ProblemError, unwrap } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { savedOffset } from '../governance/position.ts';
import { findTopic, type Channel } from '../governance/topic.ts';
import { offsetsOf } from '../kafka/admin/topics.ts';
import type { TopicMetadata } from '../kafka/metadata.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { leaderOf } from './letters.ts';
import { toOutgoing, type Queued } from './outgoing.ts';

export interface Position {
  topicId: string | null;
  offset: bigint;
}

export async function existingTopic(channel: Channel): Promise<TopicMetadata> {
  const topic = await findTopic(channel);
  if (topic) return topic;
  throw new ProblemError(
    passingProblem(
      'unknown-topic',
      `The governance topic ${channel.topic} does not exist.`,
      'Delivery goes on once it has been made again, as the next edit does.',
    ),
  );
}

export interface Source {
  context: Context;
  /** With a client of its own, which a long poll may hold up. */
  channel: Channel;
  catchUp: () => Promise<unknown>;
  /** The event as it is to be queued, or null. */
  admit: (event: Queued) => Queued | null;
  /** Events were deleted before they were read, or the topic is a new one. */
  onGap: (what: string) => void;
}

/** Partition 0 of the governance topic, as the events that one destination has yet to settle. */
export class Feed {
  readonly #source: Source;
  readonly #waiting = new Set<Queued>();
  #read: Position;
  #topicEnd = 0n;

  constructor(source: Source, from: Position) {
    this.#source = source;
    this.#read = from;
  }

  /** Everything before it is delivered, a dead letter, or not for this destination. */
  get position(): Position {
    const [first] = this.#waiting;
    return { ...this.#read, offset: first?.offset ?? this.#read.offset };
  }

  get size(): number {
    return this.#waiting.size;
  }

  peek(most = Infinity): Queued[] {
    return this.#waiting.values().take(most).toArray();
  }

  /** As of the last fetch. */
  get topicEnd(): bigint {
    return this.#topicEnd;
  }

  settle(events: Queued[]): void {
    for (const event of events) this.#waiting.delete(event);
  }

  /** Queues what one fetch gives, once the cache knows of all that was then on the topic. */
  async read(maxWaitMs: number): Promise<void> {
    const { context, channel, admit } = this.#source;
    const { client, workspace } = channel;
    const topic = await existingTopic(channel);
    if (topic.uuid !== this.#read.topicId) return this.#startOver(topic, 'The topic was made anew');
    const place = { topic: topic.name, partition: 0, leader: leaderOf(topic), offset: this.#read.offset };
    const reply = await attempt(() => fetchRecords(client, place, { maxWaitMs }));
    if (!reply.ok && reply.problem.code === 'offset-out-of-range')
      return this.#startOver(topic, 'The topic no longer holds its position');
    const { records, nextOffset, endOffset } = unwrap(reply);
    if (nextOffset === place.offset) return;
    // A fetch goes by name.
    if ((await findTopic(channel))?.uuid !== topic.uuid) return;
    if (!this.#isCached(endOffset)) await this.#source.catchUp();
    if (!this.#isCached(endOffset)) return;
    this.#topicEnd = endOffset;
    for (const record of records) {
      const event = toOutgoing(context.store, workspace, record);
      const admitted = event && admit(event);
      if (admitted) this.#waiting.add(admitted);
    }
    this.#read = { topicId: topic.uuid, offset: nextOffset };
  }

  #isCached(end: bigint): boolean {
    const [{ store }, { workspace }] = [this.#source.context, this.#source.channel];
    const params = { workspace, topicId: this.#read.topicId };
    const sameTopic = 'SELECT count(*) FROM workspaces WHERE id = @workspace AND topic_uuid IS @topicId';
    return store.count(sameTopic, params) > 0 && (savedOffset(store, workspace, 0) ?? 0n) >= end;
  }

  async #startOver(topic: TopicMetadata, why: string): Promise<void> {
    // What waits has offsets of the old log, which must not be committed for the new one.
    if (this.#waiting.size > 0) return;
    const start = await offsetsOf(this.#source.channel.client, topic, 'start');
    this.#read = { topicId: topic.uuid, offset: start(0) };
    this.#source.onGap(why);
  }
}

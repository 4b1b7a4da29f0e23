// The dead-letter topic. A letter only refers to its event, so that erasing a value leaves no copy here.
import { z } from 'zod';
import { Offset } from '../../../shared/contract/common.ts';
import { ProblemError, toProblem } from '../../../shared/problem.ts';
import { DestinationName } from '../../../shared/service/destinations/common.ts';
import { parseJson } from '../formats/parse-json.ts';
import { createTopic, findTopic, withAclCommand, type Channel } from '../governance/topic.ts';
import { offsetsOf } from '../kafka/admin/topics.ts';
import type { TopicMetadata } from '../kafka/metadata.ts';
import { noLeader } from '../kafka/offsets.ts';
import { produceBatch } from '../kafka/produce.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { Serial } from '../timing/serial.ts';
import { Instant, Reason } from './reports.ts';

const LETTER_TYPE = 'headwater.dead-letter.v1';
const BATCH_BYTES = 256 * 1024;

const Letter = z.object({
  id: z.string().regex(/^[0-9a-f]{12}$/),
  destination: DestinationName,
  subject: z.string().nullable(),
  /** Null for a mirror's letter, which stands for the subject's current state. */
  event: z
    .object({
      kind: z.enum(['decision', 'observation', 'erasure', 'retraction', 'other']),
      id: z.string(),
      type: z.string(),
      offset: Offset.max(18),
      appendedAt: z.int(),
      /** The record's, in base64. */
      key: z.string().nullable(),
    })
    .nullable(),
  reason: Reason,
  attempts: z.int().min(1),
  failedAt: Instant,
  replayAskedAt: Instant.nullable(),
});
export type Letter = z.infer<typeof Letter>;

const LetterEvent = z.object({ type: z.literal(LETTER_TYPE), data: Letter });

const keyOf = ({ destination, id }: Letter) => `${destination}/${id}`;

function toRecord(letter: Letter) {
  const key = keyOf(letter);
  const event = { specversion: '1.0', id: key, source: 'headwater://service', type: LETTER_TYPE };
  return { key, value: JSON.stringify({ ...event, time: letter.failedAt, data: letter }) };
}

export function leaderOf({ name, partitions }: TopicMetadata): number {
  const leader = partitions[0]?.leader;
  if (leader == null) throw new ProblemError(noLeader(name, 0));
  return leader;
}

/** One workspace's dead letters, as of the last `read`. The topic is compacted, and a tombstone settles a letter. */
export class Letters {
  readonly #governance: () => Channel;
  readonly #reading = new Serial<null>();
  /** By destination and key. */
  readonly #open = new Map<string, Map<string, Letter>>();
  #position: { topicId: string | null; offset: bigint } | null = null;

  constructor(governance: () => Channel) {
    this.#governance = governance;
  }

  of(destination: string): Letter[] {
    return [...(this.#open.get(destination)?.values() ?? [])];
  }

  count(destination: string): number {
    return this.#open.get(destination)?.size ?? 0;
  }

  read(): Promise<void> {
    return this.#reading.run(null, () => this.#explained(['Read'], (channel) => this.#read(channel)));
  }

  /** Adds them, or replaces their earlier versions. The first letter creates the topic. */
  put(letters: Letter[]): Promise<void> {
    return this.#write(letters.map(toRecord));
  }

  settle(letters: Letter[]): Promise<void> {
    return this.#write(letters.map((letter) => ({ key: keyOf(letter), value: null })));
  }

  async #write(records: { key: string; value: string | null }[]): Promise<void> {
    if (records.length === 0) return;
    await this.#explained(['Read', 'Write'], async (channel) => {
      const found = (await findTopic(channel)) ?? (await createTopic(channel).then(() => findTopic(channel)));
      if (!found) throw new ProblemError(noLeader(channel.topic, 0));
      const place = { topic: channel.topic, partition: 0, leader: leaderOf(found) };
      let bytes = 0;
      const batchOf = ({ key, value }: (typeof records)[number]) =>
        Math.floor((bytes += key.length + Buffer.byteLength(value ?? '')) / BATCH_BYTES);
      for (const batch of Map.groupBy(records, batchOf).values())
        await produceBatch(channel.client, place, batch);
    });
    await this.read();
  }

  async #read(channel: Channel): Promise<void> {
    const topic = await findTopic(channel);
    if (!topic || topic.uuid !== this.#position?.topicId) this.#forget();
    if (!topic) return;
    const place = { topic: topic.name, partition: 0, leader: leaderOf(topic) };
    const position = (this.#position ??= {
      topicId: topic.uuid,
      offset: (await offsetsOf(channel.client, topic, 'start'))(0),
    });
    for (;;) {
      const { offset } = position;
      const fetched = await fetchRecords(channel.client, { ...place, offset }).catch((error: unknown) => {
        if (toProblem(error).code === 'offset-out-of-range') this.#forget();
        throw error;
      });
      for (const { key, value } of fetched.records) this.#apply(key?.toString() ?? '', value);
      position.offset = fetched.nextOffset;
      if (fetched.nextOffset >= fetched.endOffset || fetched.nextOffset === offset) return;
    }
  }

  #apply(key: string, value: Buffer | null): void {
    const letter = value && LetterEvent.safeParse(parseJson(value.toString())).data?.data;
    const destination = key.split('/', 1)[0] ?? '';
    const open = this.#open.get(destination) ?? new Map<string, Letter>();
    // Rubbish replaces a letter too, as it will when the topic is compacted.
    if (letter && keyOf(letter) === key) this.#open.set(destination, open.set(key, letter));
    else open.delete(key);
  }

  #forget(): void {
    this.#open.clear();
    this.#position = null;
  }

  async #explained(rights: string[], work: (channel: Channel) => Promise<void>): Promise<void> {
    const governance = this.#governance();
    const channel = { ...governance, topic: `${governance.topic}-dead-letters` };
    try {
      await work(channel);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      const cause = withAclCommand(error.problem, channel, rights);
      throw new ProblemError({ ...cause, message: cause.message.replace('governance topic', 'topic') });
    }
  }
}

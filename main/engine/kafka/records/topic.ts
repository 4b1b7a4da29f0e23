import { setTimeout as sleep } from 'node:timers/promises';
import { fail, ProblemError, unwrap, type Problem, type Reply } from '../../../../shared/problem.ts';
import type { KafkaClient } from '../client.ts';
import { ErrorCode } from '../codes.ts';
import type { TopicMetadata } from '../metadata.ts';
import { listOffsets, noLeader, type OffsetQuery } from '../offsets.ts';
import { readProblem } from './fetch.ts';

const INVALID_TOPIC = 17;
const CONFIRM_DELETION_MS = 500;

async function describe(client: KafkaClient, name: string): Promise<TopicMetadata | null> {
  const [topic] = (await client.metadata([name])).topics;
  if (!topic || [ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, INVALID_TOPIC].includes(topic.errorCode)) return null;
  if (topic.errorCode !== ErrorCode.NONE) throw new ProblemError(readProblem(topic.errorCode, name));
  return topic;
}

/** The topic being read: its partitions and their leaders now, and whether it is still the same topic. */
export class Topic {
  readonly client: KafkaClient;
  readonly name: string;
  readonly uuid: string | null;
  #leaders = new Map<number, number | null>();

  private constructor(client: KafkaClient, metadata: TopicMetadata) {
    this.client = client;
    this.name = metadata.name;
    this.uuid = metadata.uuid;
    this.#adopt(metadata);
  }

  static async open(client: KafkaClient, name: string): Promise<Topic> {
    const metadata = await describe(client, name);
    if (!metadata) throw new ProblemError(readProblem(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, name));
    return new Topic(client, metadata);
  }

  get partitions(): number[] {
    return [...this.#leaders.keys()];
  }

  leaderOf(partition: number): number | null {
    return this.#leaders.get(partition) ?? null;
  }

  /** Throws once the topic is gone or replaced, since offsets in the old one mean nothing in a new one. */
  async refresh(): Promise<void> {
    let metadata = await describe(this.client, this.name);
    if (!metadata) {
      // A broker that has just started may not know every topic yet.
      await sleep(CONFIRM_DELETION_MS);
      metadata = await describe(this.client, this.name);
    }
    if (!metadata) {
      fail(
        'topic-deleted',
        `${this.name} was deleted while it was being read.`,
        'Read it again if it comes back.',
      );
    }
    if (this.uuid && metadata.uuid && metadata.uuid !== this.uuid) {
      fail(
        'topic-recreated',
        `${this.name} was deleted and created again while it was being read.`,
        'Start again to read the new topic. Its offsets begin afresh; its owner, tags and masks go by the name, and stay.',
      );
    }
    this.#adopt(metadata);
  }

  /** One answer for each partition. A time later than every record gives -1. */
  async offsets(partitions: number[], query: OffsetQuery): Promise<Map<number, Reply<bigint>>> {
    const answers = new Map<number, Reply<bigint>>();
    const askLeader = async ([leader, led]: [number | null, number[]]) => {
      const asked = led.map((partition) => ({ partition, leader, replicas: [], inSync: [] }));
      const { offsets, problems } = await listOffsets(
        this.client,
        [{ name: this.name, partitions: asked }],
        query,
      );
      for (const partition of led) {
        const value = offsets.get(this.name)?.get(partition);
        const problem: Problem = (leader !== null && problems[0]) || noLeader(this.name, partition);
        answers.set(partition, value === undefined ? { ok: false, problem } : { ok: true, value });
      }
    };
    await Promise.all([...Map.groupBy(partitions, (each) => this.leaderOf(each))].map(askLeader));
    return answers;
  }

  /** For every partition. One that does not answer fails the whole. */
  async allOffsets(query: OffsetQuery): Promise<Map<number, bigint>> {
    const answers = await this.offsets(this.partitions, query);
    return new Map([...answers].map(([partition, reply]) => [partition, unwrap(reply)]));
  }

  #adopt({ partitions }: TopicMetadata): void {
    // A broker whose metadata lags may list fewer partitions, but a topic never loses one.
    for (const { partition, leader } of partitions) this.#leaders.set(partition, leader);
  }
}

import { fail, passingProblem, ProblemError } from '../../../../shared/problem.ts';
import { coordinatorOf, OffsetCommit } from '../admin/groups.ts';
import type { KafkaClient } from '../client.ts';
import { ErrorCode, kafkaProblem } from '../codes.ts';
import { OffsetFetch } from '../requests.ts';
import {
  ASSIGNOR,
  decodeAssignment,
  decodeSubscription,
  encodeAssignment,
  encodeSubscription,
  Heartbeat,
  JoinGroup,
  LeaveGroup,
  PROTOCOL_TYPE,
  SyncGroup,
  type Place,
  type Subscription,
} from './protocol.ts';

const ILLEGAL_GENERATION = 22;
const INCONSISTENT_GROUP_PROTOCOL = 23;
const UNKNOWN_MEMBER_ID = 25;
const INVALID_SESSION_TIMEOUT = 26;
const REBALANCE_IN_PROGRESS = 27;
const MEMBER_ID_REQUIRED = 79;

export const REBALANCING = 'rebalancing';
export const FENCED = 'fenced';

export const fenced = (group: string) =>
  new ProblemError(
    passingProblem(
      FENCED,
      `This instance no longer holds its part of group ${group}.`,
      'Nothing is lost: the next holder goes on from the last commit.',
    ),
  );

export interface Commit {
  /** The next offset to read, or null if the group has none. */
  committed: bigint | null;
  /** What was committed with it. */
  note: string;
}

type Lead = (members: Map<string, Subscription>) => Promise<Map<string, Place[]>>;

/** One member's requests to its coordinator. A refusal is thrown, with the code `rebalancing` or `fenced` for those. */
export class Session {
  readonly #client: KafkaClient;
  readonly #group: string;
  readonly #sessionMs: number;
  #coordinator: number | null = null;
  #memberId = '';
  #generation = -1;

  constructor(client: KafkaClient, group: string, sessionMs: number) {
    this.#client = client;
    this.#group = group;
    this.#sessionMs = sessionMs;
  }

  /** `at` is a time, on the monotonic clock, after which the coordinator began the session anew. */
  async join(subscription: Subscription, lead: Lead): Promise<{ places: Place[]; at: number }> {
    const protocols = [{ name: ASSIGNOR, metadata: encodeSubscription(subscription) }];
    // Longer than a session, so that a member which is cut off has stopped before it is left out.
    const rebalanceMs = Math.ceil(this.#sessionMs * 1.5);
    const ask = (broker: number) =>
      this.#client.send(
        broker,
        JoinGroup,
        this.#group,
        this.#sessionMs,
        rebalanceMs,
        this.#memberId,
        null,
        PROTOCOL_TYPE,
        protocols,
        null,
      );
    const joined = await this.#ask(async (broker) => {
      const answer = await ask(broker);
      if (answer.errorCode !== MEMBER_ID_REQUIRED) return answer;
      this.#memberId = answer.memberId;
      return ask(broker);
    });
    this.#memberId = joined.memberId;
    const members = new Map(joined.members.map((each) => [each.memberId, decodeSubscription(each.metadata)]));
    const given = joined.leader === joined.memberId ? [...(await lead(members))] : [];
    const assignments = given.map(([memberId, own]) => ({ memberId, assignment: encodeAssignment(own) }));
    const at = performance.now();
    const { assignment } = await this.#ask((broker) =>
      this.#client.send(
        broker,
        SyncGroup,
        this.#group,
        joined.generationId,
        this.#memberId,
        null,
        PROTOCOL_TYPE,
        ASSIGNOR,
        assignments,
      ),
    );
    this.#generation = joined.generationId;
    return { places: decodeAssignment(assignment), at };
  }

  async heartbeat(): Promise<void> {
    await this.#ask((broker) =>
      this.#client.send(broker, Heartbeat, this.#group, this.#generation, this.#memberId, null),
    );
  }

  async committed({ topic, partition }: Place): Promise<Commit> {
    const topics = [{ name: topic, partitionIndexes: [partition] }];
    const { offset, note } = await this.#ask(async (broker) => {
      const asked = [{ groupId: this.#group, memberEpoch: -1, topics }];
      const response = await this.#client.send(broker, OffsetFetch, asked, false);
      // Before version 8 the answer is about one group, and stands at the top.
      const group = response.groups[0] ?? (response as unknown as (typeof response.groups)[number]);
      const found = group.topics[0]?.partitions[0];
      return {
        errorCode: group.errorCode || (found?.errorCode ?? 0),
        offset: found?.committedOffset ?? -1n,
        note: found?.metadata ?? '',
      };
    }, topic);
    return { committed: offset < 0n ? null : offset, note };
  }

  async commit({ topic, partition }: Place, offset: bigint, note: string): Promise<void> {
    const partitions = [
      {
        partitionIndex: partition,
        committedOffset: offset,
        committedLeaderEpoch: -1,
        committedMetadata: note,
      },
    ];
    await this.#ask(async (broker) => {
      // Without a member id it would pass for an administrator's commit.
      if (this.#memberId === '') throw fenced(this.#group);
      const { topics } = await this.#client.send(
        broker,
        OffsetCommit,
        this.#group,
        this.#generation,
        this.#memberId,
        null,
        [{ name: topic, partitions }],
      );
      return { errorCode: topics[0]?.partitions[0]?.errorCode ?? ErrorCode.NONE };
    }, topic);
  }

  async leave(): Promise<void> {
    if (this.#memberId === '') return;
    const members = [{ memberId: this.#memberId, groupInstanceId: null }];
    await this.#ask((broker) => this.#client.send(broker, LeaveGroup, this.#group, members));
  }

  async #ask<Answer extends { errorCode: number }>(
    send: (broker: number) => Promise<Answer>,
    topic?: string,
  ): Promise<Answer> {
    const broker = (this.#coordinator ??= await coordinatorOf(this.#client, 'group', this.#group));
    const asked = this.#memberId;
    const answer = await send(broker).catch((error: unknown) => {
      this.#coordinator = null;
      throw error;
    });
    if (answer.errorCode === ErrorCode.NONE) return answer;
    if (answer.errorCode === UNKNOWN_MEMBER_ID && asked === this.#memberId) this.#memberId = '';
    if (answer.errorCode !== REBALANCE_IN_PROGRESS) this.#coordinator = null;
    return this.#refuse(answer.errorCode, topic);
  }

  #refuse(errorCode: number, topic?: string): never {
    const group = this.#group;
    if (errorCode === UNKNOWN_MEMBER_ID) throw fenced(group);
    // An old generation is no loss by itself: joining again tells whether the partition has stayed.
    if (errorCode === REBALANCE_IN_PROGRESS || errorCode === ILLEGAL_GENERATION)
      throw new ProblemError(
        passingProblem(REBALANCING, `Group ${group} is sharing its work out anew.`, 'This passes.'),
      );
    if (errorCode === INVALID_SESSION_TIMEOUT)
      fail(
        'bad-session-timeout',
        `The brokers refuse a session timeout of ${this.#sessionMs} ms.`,
        "Set sessionTimeoutMs within the brokers' group.min.session.timeout.ms and group.max.session.timeout.ms.",
      );
    if (errorCode === INCONSISTENT_GROUP_PROTOCOL)
      fail(
        'group-taken',
        `Another kind of consumer is using group ${group}.`,
        'Give that one another group.',
      );
    const resource = errorCode === ErrorCode.TOPIC_AUTHORIZATION_FAILED ? `topic ${topic}` : `group ${group}`;
    throw new ProblemError(
      kafkaProblem(errorCode, { action: `use ${resource}`, right: `READ on ${resource}` }),
    );
  }
}

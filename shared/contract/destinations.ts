import { z } from 'zod';
import { AnyCluster, ClusterName, Offset, ProblemSchema, Time, type Method } from './common.ts';

/**
 * `stopped`: its group has no member. `silent`: it has not reported when it should have.
 * `unknown`: the governance topic cannot be read from here.
 */
export const DestinationState = z.enum(['running', 'failing', 'stopped', 'silent', 'unknown']);
export type DestinationState = z.infer<typeof DestinationState>;

export const Destination = z.object({
  cluster: ClusterName,
  name: z.string(),
  type: z.string(),
  state: DestinationState,
  group: z.string().describe('The consumer group that holds its position'),
  instance: z.string().describe('The instance that runs it, or last did'),
  lag: z.number().nullable().describe('Records after its position, also those that its filter will skip'),
  deadLetters: z.number().nullable(),
  lastDeliveryAt: Time.nullable(),
  lastSyncAt: Time.nullable().describe('When a mirror last sent the whole catalog'),
  failingSince: Time.nullable(),
  lastError: z.object({ at: Time, problem: ProblemSchema }).nullable(),
  reportedAt: Time,
  checkedAt: Time.nullable().describe('When Kafka was asked for its lag'),
  checkProblem: ProblemSchema.nullable().describe('Why its lag or its dead letters are not known'),
});
export type Destination = z.infer<typeof Destination>;

export const DeadLetter = z.object({
  id: z.string(),
  destination: z.string(),
  subject: z.string().nullable(),
  field: z.string().nullable(),
  type: z.string().nullable().describe("Null for a mirror's, which stands for the entity's current state"),
  event: z.string().nullable().describe("The event's id"),
  offset: Offset.nullable().describe('In the governance topic'),
  reason: ProblemSchema,
  attempts: z.number(),
  failedAt: Time,
  replayAskedAt: Time.nullable(),
});
export type DeadLetter = z.infer<typeof DeadLetter>;

const OneDestination = AnyCluster.extend({
  destination: z.string().min(1),
  /** Letters about entities with these tags are left out. */
  barredTags: z.array(z.string()).default([]),
});

export const LetterChoice = z.union(
  [z.array(z.string()).min(1), z.literal('all')],
  'Give a list of ids, or "all"',
);
const SomeLetters = OneDestination.extend({ letters: LetterChoice });
export const LetterCount = z.object({ count: z.number() });

export const destinationMethods = {
  'destinations.list': { effect: 'read', input: AnyCluster, output: z.array(Destination) },
  /** Asks Kafka first. */
  'destinations.check': { effect: 'local-write', input: AnyCluster, output: z.array(Destination) },
  /** Takes one that no instance runs off the list, with its dead letters. */
  'destinations.forget': {
    effect: 'metadata-write',
    input: OneDestination.omit({ barredTags: true }),
    output: z.null(),
  },
  /** From the dead-letter topic, the oldest first. */
  'deadLetters.list': { effect: 'read', input: OneDestination, output: z.array(DeadLetter) },
  /** Asks the instance that runs the destination to send them again. */
  'deadLetters.replay': { effect: 'metadata-write', input: SomeLetters, output: LetterCount },
  'deadLetters.discard': { effect: 'metadata-write', input: SomeLetters, output: LetterCount },
} as const satisfies Record<string, Method>;

export const destinationStreams = {} as const satisfies Record<string, Method>;

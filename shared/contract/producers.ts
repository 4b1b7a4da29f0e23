import { z } from 'zod';
import { CLAIM_KINDS } from '../metadata/evidence-fields.ts';
import { AnyCluster, ClusterName, Offset, ProblemSchema, Time, type Method } from './common.ts';
import { Grade } from './lineage.ts';

/** Null is "unknown", never zero. */
const Figure = z.number().nullable();
const Text = z.string().nullable();

/** A transaction that holds readers of one partition back. */
export const OpenTransaction = z.object({
  partition: z.number(),
  startOffset: Offset,
  epoch: z.number(),
  coordinatorEpoch: z.number(),
  /** The time of the producer's last record there. */
  lastWrite: Time.nullable(),
});

/** What a topic's recent batches and its brokers say of one producer. Bytes are as stored, so compressed. */
export const Writing = z.object({
  /** Null stands for all the producers with no id together, which batches cannot tell apart. */
  producerId: Text,
  /** Null if it was in no batch that was read. */
  transactional: z.boolean().nullable(),
  transactionalId: Text,
  /** In the batches that were read, aborted ones too. */
  records: z.number(),
  bytes: z.number(),
  /** Over the survey's `window`, by the records' own timestamps. */
  recordsPerSecond: Figure,
  bytesPerSecond: Figure,
  /** Of the topic's bytes in the window, from 0 to 1. */
  share: Figure,
  partitions: z.array(z.object({ partition: z.number(), records: z.number(), bytes: z.number() })),
  recordsPerBatch: Figure,
  bytesPerBatch: Figure,
  codecs: z.array(z.string()),
  firstWrite: Time.nullable(),
  lastWrite: Time.nullable(),
  /** The median from a batch's first record being made to the broker's append. It needs LogAppendTime. */
  delayMs: Figure,
  openTransactions: z.array(OpenTransaction),
});
export type Writing = z.infer<typeof Writing>;

/** One step from a producer towards an application, as a sentence. */
export const Clue = z.object({
  source: z.string(),
  grade: Grade,
  text: z.string(),
  firstSeen: Time.nullable(),
  lastSeen: Time.nullable(),
});
export type Clue = z.infer<typeof Clue>;

export const Candidate = z.object({
  app: z.string(),
  owner: Text,
  /** False for a name that only a header gives. */
  known: z.boolean(),
  grade: Grade,
  evidence: z.array(Clue),
});
export type Candidate = z.infer<typeof Candidate>;

export const NextStep = z.object({
  kind: z.enum(['claim', 'register', 'correct', 'request-log', 'ingest', 'configure']),
  text: z.string(),
  /** For `claim`, the id that waits for an application. */
  claim: z.object({ kind: z.enum(CLAIM_KINDS), name: z.string() }).optional(),
});
export type NextStep = z.infer<typeof NextStep>;

/** Plain names, each null unless one has no rival. */
export const Attribution = z.object({
  app: Text,
  owner: Text,
  environment: Text,
  clientId: Text,
  principal: Text,
  /** That of the weakest step from the producer to `app`. */
  grade: Grade.nullable(),
  evidence: z.array(Clue),
  /** The applications that it could be, while `app` is null. Even a single one is not proven. */
  candidates: z.array(Candidate),
  /** The cheapest step that would tell, while `app` is null. */
  nextStep: NextStep.nullable(),
});
export type Attribution = z.infer<typeof Attribution>;

export const Producer = z.object({
  cluster: ClusterName,
  topic: z.string(),
  ...Writing.shape,
  ...Attribution.shape,
});
export type Producer = z.infer<typeof Producer>;

export const Survey = z.object({
  surveyedAt: Time,
  /** The time up to the survey for which every batch of every partition was read. Null if there is none. */
  window: z.object({ from: Time, to: Time }).nullable(),
  /** What could not be read. The rest stands. */
  problems: z.array(ProblemSchema),
});
export type Survey = z.infer<typeof Survey>;

export const TopicProducers = Survey.extend({
  cluster: ClusterName,
  topic: z.string(),
  /** The most bytes first. */
  producers: z.array(Producer),
});
export type TopicProducers = z.infer<typeof TopicProducers>;

const OneTopic = AnyCluster.extend({ topic: z.string().min(1, 'The name is empty') });

export const producerMethods = {
  /** As of the last survey, attributed by what is known now. Null if the topic has had none. */
  'producers.list': { effect: 'read', input: OneTopic, output: TopicProducers.nullable() },
  'producers.refresh': {
    effect: 'local-write',
    /** `acls` reads those afresh too, for a host with no refresh in the background. */
    input: OneTopic.extend({ acls: z.boolean().default(false) }),
    output: TopicProducers,
  },
} as const satisfies Record<string, Method>;

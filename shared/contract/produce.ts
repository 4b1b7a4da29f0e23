import { z } from 'zod';
import { AnyCluster, ClusterName, Offset, ProblemSchema, Time, type Method } from './common.ts';
import { Positions } from './export.ts';
import { Partition, Position, TopicRef } from './messages.ts';
import { FormatChoice } from './payload.ts';

export const INPUT_FORMATS = ['auto', 'raw', 'records', 'array', 'lines', 'whole'] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

/** With nothing chosen: the topic's saved format, else its subject in the registry, else the text as it is. */
const Encoding = z
  .object({
    format: FormatChoice,
    subject: z.string().min(1),
    version: z.number().int().min(1),
    schemaFile: z.string().min(1),
    message: z.string().min(1),
  })
  .partial();
export type Encoding = z.infer<typeof Encoding>;

const Encodings = z.object({ keyEncoding: Encoding.default({}), valueEncoding: Encoding.default({}) });

/** As in a line of `messages --json`. */
export const TypedHeader = z.object({
  key: z.string(),
  value: z.string().nullable(),
  keyFormat: z.literal('hex').optional(),
  valueFormat: z.literal('hex').optional(),
});
export type TypedHeader = z.infer<typeof TypedHeader>;

const Produce = TopicRef.extend({
  action: z.literal('produce'),
  input: z.union([
    /** Null is a tombstone. */
    z.object({ value: z.string().nullable() }),
    /** `file` is a ticket from the host, never a path. */
    z.object({ file: z.string(), format: z.enum(INPUT_FORMATS).default('auto') }),
  ]),
  /** For values that come without one. */
  key: z.string().optional(),
  /** Added to every record. */
  headers: z.array(TypedHeader).default([]),
  partition: Partition.optional(),
  /** Place records by their keys, whatever partition the input names. */
  repartition: z.boolean().default(false),
  newTimestamps: z.boolean().default(false),
  ...Encodings.shape,
});
export type Produce = z.infer<typeof Produce>;

const Resend = TopicRef.extend({
  action: z.literal('resend'),
  positions: Positions,
  /** Another topic of the same cluster. */
  to: z.string().min(1).optional(),
});
export type Resend = z.infer<typeof Resend>;

const Redrive = TopicRef.extend({
  action: z.literal('redrive'),
  choice: z.union([z.object({ positions: Positions }), z.object({ where: z.string().trim().min(1) })]),
});
export type Redrive = z.infer<typeof Redrive>;

const Place = z.object({ topic: z.string(), partition: Partition });

/** Where one chosen record goes, or why it cannot. */
export const Move = z.object({
  from: Position,
  to: Place.nullable(),
  refusal: z.string().nullable(),
  /** When this laptop last redrove it. */
  redrivenAt: Time.nullable(),
});
export type Move = z.infer<typeof Move>;

/** The engine holds the encoded records, so what is written is what was previewed. */
export const WritePlan = z.object({
  id: z.string(),
  cluster: ClusterName,
  records: z.number(),
  bytes: z.number(),
  /** How the input was read, encoded and placed, as labels and values. */
  facts: z.array(z.tuple([z.string(), z.string()])),
  targets: z.array(Place.extend({ records: z.number() })),
  /** For a resend or a redrive. */
  moves: z.array(Move),
  warnings: z.array(ProblemSchema),
});
export type WritePlan = z.infer<typeof WritePlan>;

export const WriteStatus = z.object({
  state: z.enum(['writing', 'done', 'stopped', 'failed']),
  total: z.number(),
  written: z.number(),
  /** This many, counted from the input's first record, are all written. */
  complete: z.number(),
  /** Sent, with no answer. They may be on the topic. */
  unsure: z.number(),
  /** In the last update. Other producers' records may lie between the offsets. */
  partitions: z.array(
    Place.extend({
      written: z.number(),
      unsure: z.number(),
      firstOffset: Offset.nullable(),
      lastOffset: Offset.nullable(),
    }),
  ),
  problem: ProblemSchema.nullable(),
});
export type WriteStatus = z.infer<typeof WriteStatus>;

const PlanRef = z.object({ plan: z.string() });

export const produceMethods = {
  /** What a form shows while a record is typed. `partition` is null without a key that can be encoded. */
  'produce.describe': {
    effect: 'read',
    input: TopicRef.extend({ key: z.string().optional(), ...Encodings.shape }),
    output: z.object({
      key: z.string(),
      value: z.string(),
      partitionCount: z.number(),
      partition: Partition.nullable(),
    }),
  },
  /** Forgets a plan. One that is being written stops after the batches under way, and its stream says how far it got. */
  'produce.stop': { effect: 'read', input: PlanRef, output: z.null() },
} as const satisfies Record<string, Method>;

export const produceStreams = {
  /** Reads, checks and encodes everything, and writes nothing. The last update has the plan. */
  'produce.plan': {
    effect: 'read',
    input: z.discriminatedUnion('action', [Produce, Resend, Redrive]),
    output: z.object({ records: z.number(), plan: WritePlan.nullable() }),
  },
  /** A plan is written at most once. */
  'produce.apply': { effect: 'cluster-write', input: AnyCluster.extend(PlanRef.shape), output: WriteStatus },
} as const satisfies Record<string, Method>;

import { z } from 'zod';
import { OneCluster, type Method } from './common.ts';

export const MAX_BATCH_EVENTS = 5000;

/** Whom the service writes for. */
export const Submitter = z.object({
  cluster: z.string().optional(),
  source: z.string().min(1),
  barredTags: z.array(z.string()).default([]),
  idempotencyKey: z.string().min(1).max(255).optional(),
});
export type Submitter = z.infer<typeof Submitter>;

const Id = z.string().min(1).max(255);
const statement = {
  field: z.string().min(1).describe('Such as `owner`, `description` or `tag:PII`'),
  value: z.unknown().describe('Any JSON. A tag takes true or false, and null clears a field.'),
  supersedes: z
    .array(Id)
    .max(1000)
    .describe('The decisions that this one replaces. By default, all that stand.'),
};

/** Either `field` and `value`, or a whole CloudEvent with them in its `data`. Other attributes are ignored. */
export const IncomingEvent = z.object({
  subject: z
    .string()
    .min(1)
    .max(2000)
    .describe("An id, a topic's name, `TOPIC#value.path`, or a name such as `app:billing`"),
  type: z
    .enum(['headwater.metadata.set.v1', 'headwater.metadata.observed.v1'])
    .optional()
    .describe('By default a decision'),
  id: Id.optional().describe(
    'Unique in the workspace. An event that is sent again under its id is written once.',
  ),
  time: z.string().optional().describe('RFC 3339. By default now.'),
  specversion: z.literal('1.0').optional(),
  field: statement.field.optional(),
  value: statement.value.optional(),
  supersedes: statement.supersedes.optional(),
  data: z
    .object({
      field: statement.field,
      value: statement.value.optional(),
      supersedes: statement.supersedes.nullish(),
      redacted: z.literal(false, 'Values are erased in the window or with `headwater erase`').optional(),
    })
    .optional(),
});
export type IncomingEvent = z.infer<typeof IncomingEvent>;

export const IncomingBatch = z.array(IncomingEvent).min(1);

export const EventReceipt = z.object({
  id: z
    .string()
    .nullable()
    .describe('Of the event on the topic that says this. Null for a repeat that wrote none.'),
  outcome: z
    .enum(['written', 'unchanged', 'duplicate'])
    .describe('`unchanged`: the field had that value. `duplicate`: it was sent before.'),
});
export type EventReceipt = z.infer<typeof EventReceipt>;

export const Submitted = z.object({
  events: z.array(EventReceipt),
  replayed: z.boolean().describe('Whether a request with this idempotency key had been written before'),
});
export type Submitted = z.infer<typeof Submitted>;

export const intakeMethods = {
  /** Returns once Kafka has the events, and keeps none if it fails. */
  'intake.events': {
    effect: 'local-write',
    input: z.object({ from: Submitter, events: IncomingBatch }),
    output: Submitted,
  },
  /** Waits briefly for the cache to have all of the topic. It fails only if the topic has never been read. */
  'intake.caughtUp': { effect: 'read', input: OneCluster, output: z.object({ current: z.boolean() }) },
} as const satisfies Record<string, Method>;

import { z } from 'zod';
import {
  AnyCluster,
  ClusterName,
  Entity,
  EntityRef,
  Offset,
  OneCluster,
  ProblemSchema,
  Time,
  type Method,
} from './common.ts';

export const Delivery = z.enum(['published', 'queued', 'blocked', 'local']);
export type Delivery = z.infer<typeof Delivery>;

export const Decision = z.object({
  id: z.string(),
  subject: z.string(),
  field: z.string(),
  value: z.unknown(),
  time: Time,
  /** What the writer claims. It authorises nothing. */
  source: z.string(),
  supersedes: z.array(z.string()),
  redacted: z.boolean(),
  /** Nothing supersedes it. */
  live: z.boolean(),
  /** `missing`: the governance topic that held it is gone. */
  state: z.enum([...Delivery.options, 'missing']),
});
export type Decision = z.infer<typeof Decision>;

export const FieldState = z.object({
  field: z.string(),
  value: z.unknown(),
  conflict: z.boolean(),
  /** Newest first. Empty when the value is only an observation. */
  live: z.array(Decision),
});
export type FieldState = z.infer<typeof FieldState>;

export const Change = z.object({
  field: z.string(),
  /** Null clears the field. */
  value: z.json(),
  /** The live decisions that the editor saw. By default, those known now. */
  seen: z.array(z.string()).optional(),
});
export type Change = z.input<typeof Change>;

export const EditResult = z.object({
  entities: z.array(Entity),
  /** The ids of the events written. Empty when every value was already as asked. */
  events: z.array(z.string()),
  /** The least delivered state among them. */
  state: Delivery,
  problem: ProblemSchema.nullable(),
});
export type EditResult = z.infer<typeof EditResult>;

export const WorkspaceStatus = z.object({
  /** The connection through which the topic is reached. */
  cluster: ClusterName,
  /** Every connection that belongs to the workspace through it. */
  clusters: z.array(ClusterName),
  topic: z.string(),
  /** Null until the broker has said. */
  exists: z.boolean().nullable(),
  readAt: Time.nullable(),
  readProblem: ProblemSchema.nullable(),
  publishProblem: ProblemSchema.nullable(),
  /** A topic that this laptop had read is gone or was made anew. */
  lost: z.enum(['deleted', 'recreated']).nullable(),
  decisions: z.number(),
  queued: z.number(),
  blocked: z.number(),
  local: z.number(),
  missing: z.number(),
  conflicts: z.number(),
  setAside: z.number(),
});
export type WorkspaceStatus = z.infer<typeof WorkspaceStatus>;

export const unpublishedIn = ({ queued, blocked, local, missing }: WorkspaceStatus): number =>
  queued + blocked + local + missing;

export const SetAside = z.object({ partition: z.number(), offset: Offset, reason: z.string(), time: Time });
export type SetAside = z.infer<typeof SetAside>;

export const Activity = Decision.extend({ entity: Entity });
export type Activity = z.infer<typeof Activity>;

/** With `wait`, the call returns once the broker has answered; without, as soon as SQLite has the edit. */
const wait = z.boolean().default(true);
const DecisionId = z.string().min(1);
const OneDecision = AnyCluster.extend({ decision: DecisionId, wait });
const WorkspaceRef = OneCluster.extend({ limit: z.int().min(1).optional() });

// Edits are local writes: on a read-only connection they are kept, and the outbox holds them back.
export const governanceMethods = {
  'metadata.fields': { effect: 'read', input: EntityRef, output: z.array(FieldState) },
  'metadata.history': { effect: 'read', input: EntityRef, output: z.array(Decision) },
  'metadata.edit': {
    effect: 'local-write',
    input: z.object({ targets: z.array(EntityRef).min(1), changes: z.array(Change).min(1), wait }),
    output: EditResult,
  },
  /** Of several decisions, all are undone or none. */
  'metadata.undo': {
    effect: 'local-write',
    input: OneDecision.extend({ decision: z.union([DecisionId, z.array(DecisionId).min(1)]) }),
    output: EditResult,
  },
  'metadata.erase': {
    effect: 'local-write',
    /** With `everywhere`, also the edits of other fields and entities that have the same value. */
    input: OneDecision.extend({ everywhere: z.boolean().default(false) }),
    /** `copies` are the ids of the edits that still hold the value. */
    output: EditResult.extend({ copies: z.array(z.string()) }),
  },
  'governance.status': { effect: 'read', input: AnyCluster, output: z.array(WorkspaceStatus) },
  'governance.activity': {
    effect: 'read',
    input: WorkspaceRef.extend({ unpublished: z.boolean().default(false) }),
    output: z.array(Activity),
  },
  'governance.conflicts': {
    effect: 'read',
    input: WorkspaceRef,
    output: z.array(FieldState.extend({ entity: Entity })),
  },
  'governance.setAside': { effect: 'read', input: WorkspaceRef, output: z.array(SetAside) },
  /** Sends the outbox, blocked edits too, and reads the topic to its end. */
  'governance.exchange': { effect: 'local-write', input: OneCluster, output: WorkspaceStatus },
  /** Queues every decision that a deleted or recreated topic lacks. */
  'governance.republish': { effect: 'local-write', input: OneCluster, output: WorkspaceStatus },
} as const satisfies Record<string, Method>;

import { z } from 'zod';
import type { Problem } from '../problem.ts';

/**
 * What a method may change, which the dispatcher checks against the mode of `input.cluster`:
 * `metadata-write` touches only Headwater's own topics, `cluster-write` anything else on a cluster.
 */
export type Effect = 'read' | 'local-write' | 'metadata-write' | 'cluster-write';

/** For a stream, `output` describes each item. */
export interface Method {
  effect: Effect;
  input: z.ZodType;
  output: z.ZodType;
}

export const ProblemSchema: z.ZodType<Problem> = z.object({
  code: z.string(),
  message: z.string(),
  remedy: z.string(),
  retriable: z.boolean(),
  place: z.object({ text: z.string(), start: z.number(), end: z.number() }).optional(),
});

/** The name of a connection on this laptop. */
export const ClusterName = z.string().min(1);
export const OneCluster = z.object({ cluster: ClusterName });
/** With no cluster named, a method covers all of them. */
export const AnyCluster = z.object({ cluster: ClusterName.optional() });

/** An ISO 8601 instant in UTC. */
export const Time = z.string();
/** Offsets are 64-bit, so they travel as decimal strings. */
export const Offset = z.string().regex(/^\d+$/, 'An offset is a whole number, 0 or more');

/** An id, a topic's name, `TOPIC#value.path`, or a kind and a name such as `group:billing`. */
export const EntityRef = AnyCluster.extend({ entity: z.string().min(1, 'The name is empty') });
export type EntityRef = z.infer<typeof EntityRef>;

export const Entity = z.object({ id: z.string(), kind: z.string(), name: z.string(), cluster: ClusterName });
export type Entity = z.infer<typeof Entity>;

/** What people wrote about an entity. */
export const Metadata = z.object({
  tags: z.array(z.string()),
  owner: z.string().nullable(),
  service: z.string().nullable(),
  description: z.string().nullable(),
  sla: z.string().nullable(),
  sensitivity: z.string().nullable(),
  /** The fields whose live decisions disagree. */
  conflicts: z.array(z.string()),
});
export type Metadata = z.infer<typeof Metadata>;

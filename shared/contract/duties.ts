import { z } from 'zod';
import { NamePattern } from '../policies/definition.ts';
import { AnyCluster, ClusterName, Time, type Method } from './common.ts';

export const InstanceDuty = z.object({
  group: z.string(),
  label: z.string(),
  /** Its partitions are shared out. Otherwise one instance does all of it. */
  shared: z.boolean(),
  /** None while it stands by. */
  partitions: z.array(z.int()),
  failing: z.boolean(),
});
export type InstanceDuty = z.infer<typeof InstanceDuty>;

export const InstanceProblem = z.object({
  since: Time,
  /** The duty's label. */
  about: z.string(),
  message: z.string(),
  remedy: z.string(),
  /** False once it has passed. */
  current: z.boolean(),
});
export type InstanceProblem = z.infer<typeof InstanceProblem>;

export const Instance = z.object({
  cluster: ClusterName,
  name: z.string(),
  version: z.string(),
  /** `silent` has missed three announcements, without having said that it stops. */
  state: z.enum(['running', 'silent', 'stopped']),
  startedAt: Time,
  heardAt: Time,
  /** As it last said, without what another has taken over since. */
  duties: z.array(InstanceDuty),
  problems: z.array(InstanceProblem),
});
export type Instance = z.infer<typeof Instance>;

export const dutyMethods = {
  /** Those that run come first. */
  'duties.instances': { effect: 'read', input: AnyCluster, output: z.array(Instance) },
  /** The lines of a service's config that approve a policy's present text, on what has its tag now. */
  'duties.approval': {
    effect: 'read',
    input: AnyCluster.extend({
      name: z.string().min(1),
      patterns: z.array(NamePattern).max(100).default([]),
      automatic: z.boolean().default(false),
      /** Refuses unless the text and the entities are still those of this offer. */
      fingerprint: z.string().optional(),
    }),
    output: z.object({
      approval: z.object({
        name: z.string(),
        digest: z.string(),
        entities: z.array(z.string()),
        patterns: z.array(z.string()),
        automatic: z.boolean(),
      }),
      yaml: z.string(),
    }),
  },
} as const satisfies Record<string, Method>;

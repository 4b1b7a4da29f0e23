import { z } from 'zod';
import { AnyCluster, ClusterName, ProblemSchema, Time, type Method } from './common.ts';

const Count = z.number().nullable();
/** `*` and `?` are wildcards, and letter case does not matter. */
export const NamePatterns = z.array(z.string().trim().min(1, 'A pattern is empty').max(500)).max(1000);

export const RangerOptions = z.object({
  /** Needless if Ranger has one Kafka service. */
  service: z.string().trim().min(1).optional(),
  /** False if its policies do not guard this cluster, and it is here for teams or tags. */
  decides: z.boolean().default(true),
  /** `ranger` says that the brokers give each user the same groups as Ranger does. */
  groupsFrom: z.enum(['brokers', 'ranger']).default('brokers'),
  /** The groups that become teams. By default, those that have a team's name already. */
  teams: NamePatterns.optional(),
});
export type RangerOptions = z.infer<typeof RangerOptions>;

export const PolicyRef = z.object({
  id: z.number(),
  name: z.string(),
  kind: z.enum(['resource', 'tag']),
  zone: z.string().nullable(),
  overrides: z.boolean(),
});
export type PolicyRef = z.infer<typeof PolicyRef>;

export const RangerPolicy = PolicyRef.extend({
  /** As in "topics pay*". */
  on: z.string(),
  /** A sentence for each item, and for its schedule and conditions. */
  terms: z.array(z.object({ effect: z.enum(['allow', 'deny', 'except', 'when']), text: z.string() })),
});
export type RangerPolicy = z.infer<typeof RangerPolicy>;

export const RangerStatus = z.object({
  cluster: ClusterName,
  name: z.string(),
  /** A saved server, the service's config, or imported files. */
  origin: z.enum(['endpoint', 'config', 'files']),
  options: RangerOptions,
  readAt: Time.nullable(),
  /** Why the last attempt to read it failed. */
  problem: ProblemSchema.nullable(),
  /** Null until it has been read. A count is null if that part could not be. */
  read: z
    .object({
      service: z.string(),
      tagService: z.string().nullable(),
      policies: z.number(),
      tagPolicies: z.number(),
      tagged: Count,
      zones: Count,
      users: Count,
      groups: Count,
      roles: Count,
    })
    .nullable(),
  /** What answers cannot take into account. */
  gaps: z.array(z.string()),
  /** Why the brokers may not go by what was read. */
  doubts: z.array(z.string()),
});
export type RangerStatus = z.infer<typeof RangerStatus>;

export const PushOptions = z.object({
  /** By default the built-in sensitive tags, and any other by which no tag policy grants access. */
  tags: NamePatterns.optional(),
  /** Whether a tag on a field counts for its topic. */
  fieldTags: z.boolean().default(true),
});
export type PushOptions = z.infer<typeof PushOptions>;

export const TagChange = z.object({
  topic: z.string(),
  action: z.enum(['add', 'remove']),
  /** As Ranger spells it. */
  tag: z.string(),
  /** The tag policies that come into force with it, or go. */
  policies: z.array(PolicyRef),
});
export type TagChange = z.infer<typeof TagChange>;

export const PushPlan = z.object({
  cluster: ClusterName,
  service: z.string(),
  changes: z.array(TagChange),
  warnings: z.array(z.string()),
  fingerprint: z.string(),
});
export type PushPlan = z.infer<typeof PushPlan>;

const Push = AnyCluster.extend({
  ...PushOptions.shape,
  /** Takes back the tags that Headwater pushed. */
  withdraw: z.boolean().default(false),
});

export const TeamMember = z.object({ name: z.string(), sources: z.array(z.string()), since: Time });
export type TeamMember = z.infer<typeof TeamMember>;

export const rangerMethods = {
  /** Null if the cluster has no Ranger. A server is saved with `endpoints.add`. */
  'ranger.status': { effect: 'read', input: AnyCluster, output: RangerStatus.nullable() },
  /** Reads it now, and shares the teams' members. A failure is in the status. */
  'ranger.refresh': { effect: 'local-write', input: AnyCluster, output: RangerStatus },
  /** A plugin's policy, tag, role and user files, by their tickets. Each replaces the last of its kind. */
  'ranger.import': {
    effect: 'local-write',
    input: AnyCluster.extend({ files: z.array(z.string()).min(1), options: RangerOptions.optional() }),
    output: RangerStatus,
  },
  /** Forgets the server or the files. The members that it gave teams end. */
  'ranger.remove': { effect: 'local-write', input: AnyCluster, output: z.null() },
  /** Those that are enabled. With a name, those that cover that resource. */
  'ranger.policies': {
    effect: 'read',
    input: AnyCluster.extend({
      resourceType: z.string().default('TOPIC'),
      resourceName: z.string().optional(),
    }),
    output: z.array(RangerPolicy),
  },
  'ranger.planPush': { effect: 'read', input: Push, output: PushPlan },
  /** Refused unless the plan still has this fingerprint. It gives what was done and read back. */
  'ranger.push': {
    effect: 'cluster-write',
    input: Push.extend({ fingerprint: z.string() }),
    output: PushPlan,
  },
  'teams.members': {
    effect: 'read',
    input: AnyCluster.extend({ name: z.string().min(1) }),
    output: z.array(TeamMember),
  },
} as const satisfies Record<string, Method>;

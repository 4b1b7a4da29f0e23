import { z } from 'zod';
import { ACTION_NAMES } from '../policies/actions.ts';
import { NamePattern } from '../policies/definition.ts';
import { Plan } from './changes.ts';
import { AnyCluster, ClusterName, ProblemSchema, Time, type Method } from './common.ts';
import { ServiceWord } from './service-word.ts';
import { EditResult } from './governance.ts';

const Text = z.string().nullable();
const OnePolicy = AnyCluster.extend({ name: z.string().min(1, 'The name is empty') });

/** `outside` is tagged but not in the approved scope. `pending` waits for a change. `idle` has not been run. */
export const EntityState = z.enum(['ok', 'working', 'failed', 'pending', 'outside', 'idle']);
export type EntityState = z.infer<typeof EntityState>;

export const PolicyEntity = z.object({
  id: z.string(),
  kind: z.string(),
  name: z.string(),
  /** False for one that is listed only for what the policy made for it. */
  tagged: z.boolean(),
  state: EntityState,
  detail: Text,
});
export type PolicyEntity = z.infer<typeof PolicyEntity>;

/** A computer that has approved a policy. For any but this one, that is only its claim. */
export const Runner = z.object({
  here: z.boolean(),
  user: z.string(),
  host: z.string(),
  lastRun: Time.nullable(),
  /** It has approved the text that the team has now. */
  current: z.boolean(),
});
export type Runner = z.infer<typeof Runner>;

const Cause = z.object({ message: z.string(), remedy: z.string() });

/** What the service says of a policy that its config names. */
export const PolicyInService = ServiceWord.extend({
  /** Its config approves the text that the team has now. */
  current: z.boolean(),
  /** Why it does not run. */
  stopped: Cause.nullable(),
  /** Why its last run failed. */
  problem: Cause.nullable(),
  automatic: z.boolean(),
  lastRun: Time.nullable(),
  tagged: z.int(),
  outside: z.int(),
  failing: z.int(),
  made: z.int(),
  pending: z.array(z.string()),
  /** The 50 most pressing. */
  entities: z.array(PolicyEntity.pick({ id: true, state: true, detail: true })),
});
export type PolicyInService = z.infer<typeof PolicyInService>;

export const Policy = z.object({
  cluster: ClusterName,
  id: z.string(),
  name: z.string(),
  description: Text,
  /** These three are of the text that runs here, or else of the team's. Null if that cannot be read. */
  tag: Text,
  action: z.enum(ACTION_NAMES).nullable(),
  sentence: Text,
  /** `edited`: the approved text still runs. `removed`: the team no longer has it, but what it made is left. */
  status: z.enum(['unapproved', 'approved', 'edited', 'removed']),
  /** Why the team's text cannot be read, or why the last run failed. */
  problem: ProblemSchema.nullable(),
  automatic: z.boolean(),
  runners: z.array(Runner),
  tagged: z.int(),
  outside: z.int(),
  failing: z.int(),
  /** The titles of the changes that waited at the last run. */
  pending: z.array(z.string()),
  /** What it made from this data folder and has not withdrawn. */
  made: z.int(),
  service: PolicyInService.optional(),
});
export type Policy = z.infer<typeof Policy>;

/** A pattern is a topic's name or a table's, with `*` and `?`. */
export const Scope = z.object({ entities: z.array(z.string()), patterns: z.array(z.string()) });
export type Scope = z.infer<typeof Scope>;

export const PolicyDetail = Policy.extend({
  /** The team's. Null once removed. */
  text: Text,
  /** Two people edited it at once, and this text is the later. */
  conflict: z.boolean(),
  approval: z.object({ text: z.string(), scope: Scope, time: Time }).nullable(),
  /** What approving now would pin: the entities that the team's text applies to, and a fingerprint of both. */
  offer: z
    .object({ fingerprint: z.string(), entities: z.array(PolicyEntity.pick({ id: true, name: true })) })
    .nullable(),
  entities: z.array(PolicyEntity),
  owned: z.array(z.object({ entity: z.string(), label: z.string() })),
  /** The topics that it has copied to from this data folder. It never withdraws one. */
  copies: z.array(z.object({ entity: z.string(), topic: z.string() })),
});
export type PolicyDetail = z.infer<typeof PolicyDetail>;

/** `approved` is the text and scope that run here, `latest` the team's text on all that is tagged, and `withdraw` takes back all that it made. */
export const Basis = z.enum(['approved', 'latest', 'withdraw']);
export type Basis = z.infer<typeof Basis>;

export const DryRun = z.object({
  cluster: ClusterName,
  name: z.string(),
  of: Basis,
  /** Whether `changes.apply` takes these plans. It takes none of a text or a scope that is not approved. */
  applicable: z.boolean(),
  plans: z.array(Plan),
  work: z.array(z.object({ entity: z.string(), name: z.string(), text: z.string() })),
  entities: z.array(PolicyEntity),
});
export type DryRun = z.infer<typeof DryRun>;

export const PolicyLogLine = z.object({
  cluster: ClusterName,
  policy: z.string(),
  time: Time,
  level: z.enum(['info', 'change', 'error']),
  entity: Text,
  text: z.string(),
  /** The id of the change that it tells of. */
  change: Text,
  /** It is the service's word, and not this computer's log. */
  inService: z.boolean().optional(),
});
export type PolicyLogLine = z.infer<typeof PolicyLogLine>;

export const policyMethods = {
  /** One for each policy and cluster, since each cluster has its own approval. */
  'policies.list': { effect: 'read', input: AnyCluster, output: z.array(Policy) },
  'policies.get': { effect: 'read', input: OnePolicy, output: PolicyDetail },
  /** Shares the policies of a YAML text, and approves nothing. With `over`, only if the team's text is still that one, or null for none. */
  'policies.save': {
    effect: 'local-write',
    input: AnyCluster.extend({ text: z.string(), over: Text.optional(), wait: z.boolean().default(true) }),
    output: EditResult,
  },
  'policies.saveFile': {
    effect: 'local-write',
    input: AnyCluster.extend({ file: z.string() }),
    output: EditResult,
  },
  /** Removes it for the team, and revokes it here. What it made stays until it is withdrawn. */
  'policies.remove': {
    effect: 'local-write',
    input: OnePolicy.extend({ wait: z.boolean().default(true) }),
    output: EditResult,
  },
  /** By default of what runs here, or else of the team's text, or else of the withdrawal. */
  'policies.plan': {
    effect: 'read',
    input: OnePolicy.extend({ of: Basis.optional() }),
    output: DryRun,
  },
  /** The dry run of a text that is not saved. */
  'policies.try': { effect: 'read', input: AnyCluster.extend({ text: z.string() }), output: DryRun },
  /** Refused unless `fingerprint` is that of the current offer. */
  'policies.approve': {
    effect: 'local-write',
    input: OnePolicy.extend({
      fingerprint: z.string(),
      patterns: z.array(NamePattern).max(100).default([]),
      automatic: z.boolean().default(false),
    }),
    output: PolicyDetail,
  },
  'policies.revoke': { effect: 'local-write', input: OnePolicy, output: PolicyDetail },
  /** Gives up what a revoked or removed policy made, which then stays for good. */
  'policies.abandon': { effect: 'local-write', input: OnePolicy, output: z.null() },
  /** Newest first. */
  'policies.log': {
    effect: 'read',
    input: AnyCluster.extend({ name: z.string().optional(), limit: z.int().min(1).optional() }),
    output: z.array(PolicyLogLine),
  },
} as const satisfies Record<string, Method>;

export const policyStreams = {
  /** Runs an approved policy once. Changes wait for `changes.apply`, unless the approval lets them apply by themselves. */
  'policies.run': { effect: 'local-write', input: OnePolicy, output: PolicyLogLine },
} as const satisfies Record<string, Method>;

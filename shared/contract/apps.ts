import { z } from 'zod';
import { CLAIM_KINDS } from '../metadata/evidence-fields.ts';
import { Acl, Group, Quota, Topic } from './catalog.ts';
import { AnyCluster, ClusterName, Entity, Metadata, ProblemSchema, Time, type Method } from './common.ts';
import { ServiceWord } from './service-word.ts';
import { EditResult } from './governance.ts';
import { Evidence, Grade } from './lineage.ts';

/** The single-valued fields of `app://NAME`, beside those that every entity has. */
export const APP_FIELDS = ['type', 'version', 'deployment', 'environment'] as const;

/** The fields of `team://NAME`. An entity's `owner` is a team's name. */
export const CONTACT_FIELDS = ['mail', 'chat', 'onCall'] as const;

const Text = z.string().nullable();

export const Contact = z.object({ mail: Text, chat: Text, onCall: Text });
export type Contact = z.infer<typeof Contact>;

const Backed = z.object({ grade: Grade, evidence: z.array(Evidence) });

export const Claim = Backed.extend({ kind: z.enum(CLAIM_KINDS), name: z.string() });
export type Claim = z.infer<typeof Claim>;

/** A topic, a table or another dataset that the application itself is said or seen to use. */
export const Dataset = Backed.extend({ id: z.string(), kind: z.string(), name: z.string() });
export type Dataset = z.infer<typeof Dataset>;

export const App = Entity.extend({
  ...Metadata.shape,
  type: Text,
  version: Text,
  deployment: Text,
  environment: Text,
  /** A person registered it. Otherwise only its `sources` know of it. */
  registered: z.boolean(),
  /** How sure it is that it exists. */
  grade: Grade,
  sources: z.array(z.string()),
  claims: z.array(Claim),
  inputs: z.array(Dataset),
  outputs: z.array(Dataset),
});
export type App = z.infer<typeof App>;

/** `stopped` is a Flink job that was cancelled or has finished, which is no fault. */
export const HealthState = z.enum(['running', 'degraded', 'unknown', 'stopped']);
export type HealthState = z.infer<typeof HealthState>;

export const Runner = z.object({
  url: z.string(),
  name: Text,
  intervalMs: z.number(),
  /** With its port: what this laptop must allow before it asks. */
  host: z.string(),
  /** `failing` answered with a server error. `silent` gave no answer that tells. */
  state: z.enum(['up', 'failing', 'silent', 'unchecked', 'not-allowed']),
  reason: z.string(),
  checkedAt: Time.nullable(),
  /** Set if the service asks it and this laptop does not. While it is live, the state is its word as of `checkedAt`. */
  service: ServiceWord.optional(),
});
export type Runner = z.infer<typeof Runner>;

export const Health = z.object({
  state: HealthState,
  reason: z.string(),
  /** The oldest of the checks that the state rests on. */
  checkedAt: Time.nullable(),
  runners: z.array(Runner),
});
export type Health = z.infer<typeof Health>;

const Names = z.array(z.string());

/** An application in plain values. A topic is its name, and any other dataset its id. */
export const AppRow = App.omit({ claims: true }).extend({
  inputs: Names,
  outputs: Names,
  groups: Names,
  principals: Names,
  clientIds: Names,
  transactionalIds: Names,
  runners: Names,
  health: HealthState,
  healthReason: z.string(),
  checkedAt: Time.nullable(),
  /** Of its visible groups together. Null if it has none, or if any part is unknown. */
  lag: z.number().nullable(),
  lagAtLeast: z.number(),
  lagUnit: Group.shape.lagUnit,
});
export type AppRow = z.infer<typeof AppRow>;

/** Two applications claim names that overlap. */
export const Collision = z.object({
  app: z.string(),
  kind: z.enum(CLAIM_KINDS),
  name: z.string(),
  rival: z.string(),
  rivalName: z.string(),
});
export type Collision = z.infer<typeof Collision>;

export const AppDetail = z.object({
  app: App,
  row: AppRow,
  health: Health,
  contact: Contact.nullable(),
  /** Where sources disagree, the application has no owner until a person sets one. */
  ownerCandidates: z.array(z.object({ owner: z.string(), source: z.string() })),
  /** The visible groups that its claims cover, on every cluster of the workspace. */
  groups: z.array(Group),
  /** Those of its inputs and outputs that are visible topics. */
  topics: z.array(Topic),
  /** The ACLs that name its principals. */
  acls: z.array(Acl),
  /** The rules that name its principals or client ids, and the defaults. */
  quotas: z.array(Quota),
  collisions: z.array(Collision),
});
export type AppDetail = z.infer<typeof AppDetail>;

export const RunnerSpec = z.object({
  url: z.string(),
  name: Text.optional(),
  intervalMs: z.number().optional(),
});
export type RunnerSpec = z.infer<typeof RunnerSpec>;

/** What is left out stays as it is, and null clears. An input or an output is a topic's name or an id. */
export const Registration = z.object({
  name: z.string(),
  type: Text.optional(),
  version: Text.optional(),
  deployment: Text.optional(),
  environment: Text.optional(),
  owner: Text.optional(),
  description: Text.optional(),
  tags: Names.optional(),
  inputs: Names.optional(),
  outputs: Names.optional(),
  groups: Names.optional(),
  principals: Names.optional(),
  clientIds: Names.optional(),
  transactionalIds: Names.optional(),
  runners: z.array(RunnerSpec).optional(),
});
export type Registration = z.infer<typeof Registration>;

/**
 * What a given list does to the members that it leaves out. `add` keeps them and `replace` removes them.
 * `update` removes those that an earlier `update` listed, but no runner, so what people added by hand stays.
 */
export const ListMode = z.enum(['add', 'update', 'replace']);
export type ListMode = z.infer<typeof ListMode>;

export const Registered = EditResult.extend({
  apps: z.array(z.object({ name: z.string(), outcome: z.enum(['new', 'changed', 'unchanged']) })),
  /** One for each entry that was left out. */
  rejected: z.array(ProblemSchema),
  warnings: z.array(ProblemSchema),
  collisions: z.array(Collision),
});
export type Registered = z.infer<typeof Registered>;

export const Team = Entity.extend({
  ...Contact.shape,
  apps: z.number(),
  topics: z.number(),
  groups: z.number(),
});
export type Team = z.infer<typeof Team>;

/** A claim that would tie a group or a producer to an application for good. */
export const Tie = z.object({
  kind: z.enum([...CLAIM_KINDS, 'output']),
  name: z.string(),
  /** What else it would cover. */
  caution: Text,
});
export type Tie = z.infer<typeof Tie>;

export const Suggestion = z.object({
  app: z.string(),
  /** Confirming would register it. */
  isNew: z.boolean(),
  owner: Text,
  why: z.string(),
});
export type Suggestion = z.infer<typeof Suggestion>;

export const InboxItem = z.object({
  /** It outlasts a restart of the producer. */
  key: z.string(),
  cluster: ClusterName,
  kind: z.enum(['group', 'producer']),
  name: z.string(),
  topics: Names,
  /** The most exact first. */
  ties: z.array(Tie),
  /** Null when nothing points to one application alone. `candidates` then has those that are equally likely. */
  suggestion: Suggestion.nullable(),
  candidates: z.array(Suggestion),
  /** The cheapest step that would tell, when there is no suggestion. */
  nextStep: Text,
  dismissed: z.boolean(),
});
export type InboxItem = z.infer<typeof InboxItem>;

const Named = AnyCluster.extend({ name: z.string().min(1) });
const wait = z.boolean().default(true);

export const appMethods = {
  'apps.list': {
    effect: 'read',
    input: AnyCluster.extend({
      /** Words, `tag:`, `owner:`, `env:`, `type:` and `health:`. */
      query: z.string().max(1000).default(''),
      /** Only those that have the topic of this name as an input of their own, and not just through a group. */
      input: z.string().optional(),
      /** Only those that this team owns. */
      owner: z.string().optional(),
    }),
    output: z.array(AppRow),
  },
  /** Null if it is unknown or de-registered. */
  'apps.get': { effect: 'read', input: Named, output: AppDetail.nullable() },
  'apps.register': {
    effect: 'local-write',
    input: AnyCluster.extend({ apps: z.array(Registration).min(1), lists: ListMode.default('add'), wait }),
    output: Registered,
  },
  'apps.registerFile': {
    effect: 'local-write',
    input: AnyCluster.extend({ file: z.string(), lists: ListMode.default('update'), wait }),
    output: Registered,
  },
  'apps.deregister': {
    effect: 'local-write',
    input: AnyCluster.extend({ names: z.array(z.string().min(1)).min(1), wait }),
    output: EditResult,
  },
  'inbox.list': { effect: 'read', input: AnyCluster, output: z.array(InboxItem) },
  /** For the whole team. By default it takes the suggestion, and the most exact tie. */
  'inbox.confirm': {
    effect: 'local-write',
    input: AnyCluster.extend({
      key: z.string(),
      app: z.string().optional(),
      tie: Tie.shape.kind.optional(),
      wait,
    }),
    output: Registered,
  },
  /** On this laptop alone. */
  'inbox.dismiss': {
    effect: 'local-write',
    input: AnyCluster.extend({ key: z.string(), dismissed: z.boolean().default(true) }),
    output: z.null(),
  },
  'teams.list': { effect: 'read', input: AnyCluster, output: z.array(Team) },
  'teams.get': { effect: 'read', input: Named, output: Team },
  'teams.set': {
    effect: 'local-write',
    input: Named.extend({ ...Contact.partial().shape, wait }),
    output: EditResult,
  },
  /** The hosts that this laptop may ask for a runner's health. */
  'runners.hosts': { effect: 'read', input: z.object({}), output: Names },
  'runners.allow': {
    effect: 'local-write',
    input: z.object({ hosts: Names.min(1), allowed: z.boolean().default(true) }),
    output: Names,
  },
  /** Asks the allowed runners now: one application's, or all. */
  'runners.check': { effect: 'local-write', input: Named.partial(), output: z.null() },
} as const satisfies Record<string, Method>;

import { z } from 'zod';
import { AclRule, Principal } from './access.ts';
import { AnyCluster, ClusterName, Offset, OneCluster, ProblemSchema, Time, type Method } from './common.ts';
import { Activity } from './activity.ts';

const Text = z.string().nullable();
const INT32_MAX = 2 ** 31 - 1;
export const TopicName = z
  .string()
  .regex(
    /^(?!\.\.?$)[\w.-]{1,249}$/,
    "A topic's name is up to 249 letters, digits, dots, dashes and underscores",
  );
const Name = z.string().min(1, 'The name is empty').max(10_000);
const Partitions = z.array(z.int().min(0).max(INT32_MAX)).min(1);
const Instant = z.iso.datetime({ offset: true });
/** Null takes a setting away. */
const patch = <Value extends z.ZodType>(value: Value) =>
  z
    .record(z.string().min(1, 'A setting needs a name'), value.nullable())
    .refine((given) => Object.keys(given).length > 0, 'Give at least one setting');

export const PRODUCE_QUOTA = 'producer_byte_rate';
export const QUOTA_KEYS = [
  PRODUCE_QUOTA,
  'consumer_byte_rate',
  'request_percentage',
  'controller_mutation_rate',
];
export const ADDRESS_QUOTA = 'connection_creation_rate';

export const QuotaPart = z.enum(['user', 'clientId', 'ip']);
export type QuotaPart = z.infer<typeof QuotaPart>;

/** A part that is left out is not named by the rule. One in `defaults` is Kafka's default entity. */
export const QuotaEntity = z.object({
  user: Name.nullable().default(null),
  clientId: Name.nullable().default(null),
  ip: Name.nullable().default(null),
  defaults: z.array(QuotaPart).default([]),
});
export type QuotaEntity = z.infer<typeof QuotaEntity>;

export const ResetTarget = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['earliest', 'latest']) }),
  z.object({ type: z.literal('time'), time: Instant }),
  z.object({ type: z.literal('offset'), offset: Offset }),
  z.object({ type: z.literal('shift'), by: z.int() }),
]);
export type ResetTarget = z.infer<typeof ResetTarget>;

export const TABLE_PRIVILEGES = ['SELECT', 'INSERT', 'UPDATE', 'DELETE'] as const;

/** A PostgreSQL privilege on a schema, a table or a column. Names are exact, as if in quotes. */
export const Grant = z
  .object({
    role: Name,
    privilege: z.enum([...TABLE_PRIVILEGES, 'USAGE']),
    schema: Name,
    table: Name.nullable().default(null),
    column: Name.nullable().default(null),
  })
  .refine(
    ({ privilege, table, column }) =>
      (privilege === 'USAGE') === (table === null) &&
      (column === null || !['USAGE', 'DELETE'].includes(privilege)),
    'USAGE is for a schema, DELETE for a table, and the others for a table or a column',
  );
export type Grant = z.output<typeof Grant>;

const OfConnector = z.object({
  connector: Name,
  /** Needless with one Connect. */ endpoint: z.string().optional(),
});
const kind = <const Kind extends string, Shape extends z.ZodRawShape>(name: Kind, shape: Shape) =>
  z.object({ kind: z.literal(name), ...shape });

/** What someone wants of a cluster. */
export const Change = z.discriminatedUnion('kind', [
  /** The brokers' defaults stand for what is left out. */
  kind('topic-create', {
    topic: TopicName,
    partitions: z.int().min(1).max(INT32_MAX).optional(),
    replicationFactor: z.int().min(1).max(32_767).optional(),
    configs: z.record(z.string().min(1), z.string()).default({}),
  }),
  /** With a UUID, only that incarnation of the topic. */
  kind('topic-delete', { topic: TopicName, uuid: z.string().optional() }),
  kind('topic-partitions', { topic: TopicName, partitions: z.int().min(1).max(INT32_MAX) }),
  kind('topic-config', { topic: TopicName, configs: patch(z.string()) }),
  kind('records-delete', {
    topic: TopicName,
    partitions: Partitions.optional(),
    before: z.discriminatedUnion('type', [
      z.object({ type: z.literal('latest') }),
      z.object({ type: z.literal('time'), time: Instant }),
      z.object({ type: z.literal('offset'), offset: Offset }),
    ]),
  }),
  kind('leaders-elect', { topic: TopicName.optional() }),
  kind('transaction-abort', {
    topic: TopicName,
    producerId: z.string().regex(/^\d{1,18}$/, 'A producer id is a whole number'),
  }),
  /** Without topics, wherever the group has committed. */
  kind('offsets-reset', {
    group: Name,
    topics: z
      .array(z.object({ topic: TopicName, partitions: Partitions.optional() }))
      .min(1)
      .optional(),
    to: ResetTarget,
  }),
  /** A null offset takes the commit away. */
  kind('offsets-restore', {
    group: Name,
    offsets: z
      .array(z.object({ topic: TopicName, uuid: Text, partition: z.int().min(0), offset: Offset.nullable() }))
      .min(1),
  }),
  kind('group-delete', { group: Name }),
  kind('quota-set', {
    entity: QuotaEntity,
    values: patch(z.number().positive('A limit is above 0').max(Number.MAX_SAFE_INTEGER)),
  }),
  kind('quota-delete', { entity: QuotaEntity }),
  /** An undo is `verbatim`: it brings back what was there, also an ACL that would be refused as a new one. */
  kind('acls', {
    create: z.array(AclRule).default([]),
    remove: z.array(AclRule).default([]),
    verbatim: z.boolean().default(false),
  }),
  kind('block', {
    principal: Principal,
    topic: TopicName,
    operations: z
      .array(z.enum(['READ', 'WRITE']))
      .min(1)
      .default(['READ', 'WRITE']),
  }),
  /** In a PostgreSQL store beside the cluster. */
  kind('grants', { store: Name, grant: z.array(Grant).default([]), revoke: z.array(Grant).default([]) }),
  kind('connector-state', { ...OfConnector.shape, action: z.enum(['pause', 'resume', 'restart', 'stop']) }),
  kind('connector-create', { ...OfConnector.shape, config: z.record(z.string().min(1), z.string()) }),
  kind('connector-config', { ...OfConnector.shape, config: patch(z.string()) }),
  kind('connector-delete', OfConnector.shape),
  /** `endpoint` and `gateway` are needless with one of each. */
  kind('flink-submit', { job: Name, endpoint: z.string().optional(), gateway: z.string().optional() }),
  kind('flink-stop', { job: Name, endpoint: z.string().optional() }),
]);
export type Change = z.output<typeof Change>;
export type ChangeInput = z.input<typeof Change>;
export type ChangeOf<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>;

/** One line of a diff. Null is "absent". */
export const Step = z.object({
  what: z.string(),
  before: Text,
  after: Text,
  /** The two values as people read them. Null where being there or not says it all. */
  beforeText: Text,
  afterText: Text,
  note: Text,
});
export type Step = z.infer<typeof Step>;

export const Affected = z.object({
  /** Null for what is no entity, such as a client id. */
  id: Text,
  name: z.string(),
  owner: Text,
  how: z.string(),
  /** It loses something, as opposed to standing nearby. */
  harmed: z.boolean(),
});
export type Affected = z.infer<typeof Affected>;

export const Plan = z.object({
  id: z.string(),
  /** The same for two plans with the same diff. */
  fingerprint: z.string(),
  cluster: ClusterName,
  kind: z.string(),
  title: z.string(),
  /** None if the cluster is as wanted already. */
  steps: z.array(Step),
  affected: z.array(Affected),
  warnings: z.array(z.string()),
  /** The name to type, for a change that destroys something. */
  confirm: Text,
  /** Why it cannot be undone. Null if it can. */
  noUndo: Text,
});
export type Plan = z.infer<typeof Plan>;

/** A write to a cluster, as the activity log and the governance topic hold it. */
export const ChangeRecord = Activity.omit({ fields: true }).extend({
  /** `confirmed` is whether reading back showed it. Null if that could not be read. */
  steps: z.array(Step.extend({ confirmed: z.boolean().nullable() })),
  problem: ProblemSchema.nullable(),
  /** The id of the change that it took back. */
  undoes: Text,
  undoneBy: Text,
  noUndo: Text,
  /** Whether the team has it. `local` is from before changes were shared. */
  sharing: z.enum(['published', 'queued', 'blocked', 'local']),
  sharingProblem: ProblemSchema.nullable(),
});
export type ChangeRecord = z.infer<typeof ChangeRecord>;

export const Unlock = z.object({ cluster: ClusterName, until: Time });
export type Unlock = z.infer<typeof Unlock>;

export const changeMethods = {
  /** Reads the cluster, and changes nothing. */
  'changes.plan': { effect: 'read', input: AnyCluster.extend({ change: Change }), output: Plan },
  /** Refuses where a value has changed again since, unless told to overwrite it. */
  'changes.planUndo': {
    effect: 'read',
    input: AnyCluster.extend({ id: z.string().min(1), overwrite: z.boolean().default(false) }),
    output: Plan,
  },
  /** A refusal means that nothing was sent. What went wrong after that is in the record. */
  'changes.apply': {
    effect: 'cluster-write',
    input: OneCluster.extend({ plan: z.string(), typed: z.string().optional() }),
    output: ChangeRecord,
  },
  /** This laptop's and the team's, newest first. */
  'changes.list': {
    effect: 'read',
    input: AnyCluster.extend({ limit: z.int().min(1).optional() }),
    output: z.array(ChangeRecord),
  },
  /** Lends `full` mode to a connection in `metadata` mode, in this process alone. 0 ends that. */
  'clusters.unlock': {
    effect: 'local-write',
    input: OneCluster.extend({ minutes: z.number().min(0).max(240) }),
    output: z.null(),
  },
  'clusters.unlocked': { effect: 'read', input: z.object({}), output: z.array(Unlock) },
} as const satisfies Record<string, Method>;

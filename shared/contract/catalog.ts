import { z } from 'zod';
import {
  AnyCluster,
  ClusterName,
  Entity,
  EntityRef,
  Metadata,
  Offset,
  OneCluster,
  ProblemSchema,
  Time,
  type Method,
} from './common.ts';

const listQuery = <const Key extends string>(sortKeys: readonly [Key, ...Key[]]) =>
  AnyCluster.extend({
    /** Words, `tag:`, `owner:` and `cluster:`, as in search. */
    query: z.string().max(1000).default(''),
    sort: z.enum(sortKeys).default(sortKeys[0]),
    descending: z.boolean().default(false),
    /** Of topics and groups, the favourites and then the rest of the personal view come before the others. */
    mineFirst: z.boolean().default(false),
    offset: z.int().min(0).default(0),
    /** Without a limit the list is complete. */
    limit: z.int().min(0).optional(),
  });

const page = <Row extends z.ZodType>(row: Row) => z.object({ rows: z.array(row), total: z.number() });

/** Null is "unknown" in every figure below, never zero. */
const Figure = z.number().nullable();

export const Topic = Entity.extend({
  ...Metadata.shape,
  internal: z.boolean(),
  partitions: z.number(),
  replicationFactor: z.number(),
  underReplicated: z.number(),
  offline: z.number(),
  /** End minus start offsets. Compaction and transaction markers make the true count smaller. */
  recordsAtMost: Figure,
  /** One copy of the data, without replicas. */
  sizeBytes: Figure,
  cleanupPolicy: z.string().nullable(),
  retentionMs: Figure,
  groups: Figure,
});
export type Topic = z.infer<typeof Topic>;

export const Partition = z.object({
  partition: z.number(),
  leader: z.number().nullable(),
  replicas: z.array(z.number()),
  inSync: z.array(z.number()),
  startOffset: Offset.nullable(),
  endOffset: Offset.nullable(),
  sizeBytes: Figure,
});
export type Partition = z.infer<typeof Partition>;

export const ConfigEntry = z.object({
  name: z.string(),
  value: z.string().nullable(),
  source: z.enum(['topic', 'broker', 'default', 'unknown']),
  sensitive: z.boolean(),
});
export type ConfigEntry = z.infer<typeof ConfigEntry>;

export const LagUnknown = z.enum(['no-commit', 'no-end-offset', 'commit-past-end', 'not-read']);
export type LagUnknown = z.infer<typeof LagUnknown>;

/** Why a lag is a difference of offsets, and not a count of records. */
export const Uncounted = z.enum(['denied', 'too-far', 'not-yet', 'failed', 'off']);
export type Uncounted = z.infer<typeof Uncounted>;

export const LagUnit = z.enum(['records', 'offsets']);

const Lag = z.object({
  /** Null when any partition's lag is unknown; `lagAtLeast` then sums the rest. */
  lag: Figure,
  lagAtLeast: z.number(),
  lagUnknown: LagUnknown.nullable(),
  /** `offsets` when any partition's records were not counted. Fewer records than that may wait. */
  lagUnit: LagUnit,
  uncounted: Uncounted.nullable(),
  /** End offsets minus commits, as Kafka's own tools give it. */
  offsetLag: Figure,
  /** The age of the oldest unread record, at the last refresh. */
  lagMs: Figure,
  lagMsAtLeast: z.number(),
});
export type Lag = z.infer<typeof Lag>;

/** The gravest comes first. */
export const Verdict = z.enum([
  'lost-data',
  'losing-data',
  'stalled',
  'falling-behind',
  'rebalancing',
  'behind',
  'catching-up',
  'unknown',
  'caught-up',
]);
export type Verdict = z.infer<typeof Verdict>;

const Judgement = z.object({
  verdict: Verdict,
  reason: z.string(),
  /** Null when it needs no attention. */
  severity: z.enum(['critical', 'warning', 'info']).nullable(),
  /** Offsets a second, over the last minutes. */
  readRate: Figure,
  writeRate: Figure,
  /** Null when it is not gaining, or its pace is unknown. */
  catchUpMs: Figure,
});
export type Judgement = z.infer<typeof Judgement>;

export const Group = Entity.extend({
  ...Metadata.shape,
  ...Lag.shape,
  ...Judgement.shape,
  /** `classic`, `consumer` (KIP-848), or another type that the broker reports. */
  type: z.string(),
  protocolType: z.string(),
  state: z.string(),
  members: Figure,
  topics: z.array(z.string()),
  problem: ProblemSchema.nullable(),
});
export type Group = z.infer<typeof Group>;

export const Member = z.object({
  memberId: z.string(),
  instanceId: z.string().nullable(),
  clientId: z.string(),
  host: z.string(),
  assignment: z.array(z.object({ topic: z.string(), partitions: z.array(z.number()) })),
});
export type Member = z.infer<typeof Member>;

export const GroupOffset = z.object({
  topic: z.string(),
  partition: z.number(),
  committed: Offset.nullable(),
  endOffset: Offset.nullable(),
  ...Lag.omit({ lagAtLeast: true, lagMsAtLeast: true }).shape,
  /** The offsets after the commit that were deleted. Some may have been markers. */
  lost: z.number(),
  /** Where a transaction is open, if that is the next thing to read. */
  openTransactionAt: Offset.nullable(),
  clientId: z.string().nullable(),
});
export type GroupOffset = z.infer<typeof GroupOffset>;

export const Acl = z.object({
  cluster: ClusterName,
  principal: z.string(),
  permission: z.string(),
  operation: z.string(),
  resourceType: z.string(),
  patternType: z.string(),
  resourceName: z.string(),
  host: z.string(),
});
export type Acl = z.infer<typeof Acl>;

export const Quota = z.object({
  cluster: ClusterName,
  /** Null when the rule does not name this part; `<default>` for Kafka's default entity. */
  user: z.string().nullable(),
  clientId: z.string().nullable(),
  ip: z.string().nullable(),
  /** The parts that are the default entity, as opposed to a name spelled `<default>`. */
  defaults: z.array(z.string()),
  values: z.record(z.string(), z.number()),
});
export type Quota = z.infer<typeof Quota>;

export const TopicDetail = z.object({
  topic: Topic,
  uuid: z.string().nullable(),
  partitions: z.array(Partition),
  /** Null when they could not be read. */
  configs: z.array(ConfigEntry).nullable(),
  /** Each group that reads the topic, with its lag on this topic alone. */
  consumers: z.array(Group),
  /** Every ACL whose pattern covers the topic. */
  acls: z.array(Acl),
});
export type TopicDetail = z.infer<typeof TopicDetail>;

export const GroupDetail = z.object({
  group: Group,
  coordinator: z.number().nullable(),
  assignor: z.string().nullable(),
  members: z.array(Member).nullable(),
  offsets: z.array(GroupOffset),
  acls: z.array(Acl),
});
export type GroupDetail = z.infer<typeof GroupDetail>;

export const PrincipalDetail = z.object({ acls: z.array(Acl), quotas: z.array(Quota) });

export const Found = Entity.extend({
  ...Metadata.shape,
  /** False for what people wrote about but the last refresh did not see. */
  visible: z.boolean(),
  /** For a payload field that a schema or a sample has. */
  field: z
    .object({ topic: z.string(), path: z.string(), type: z.string(), schemaTags: z.array(z.string()) })
    .optional(),
});
export type Found = z.infer<typeof Found>;

const Named = OneCluster.extend({ name: z.string() });
const Usage = z.array(z.object({ value: z.string(), count: z.number() }));

export const catalogMethods = {
  'topics.list': {
    effect: 'read',
    input: listQuery([
      'name',
      'cluster',
      'owner',
      'partitions',
      'recordsAtMost',
      'sizeBytes',
      'retentionMs',
      'groups',
    ]).extend({ internal: z.boolean().default(true), unhealthy: z.boolean().default(false) }),
    output: page(Topic),
  },
  'groups.list': {
    effect: 'read',
    input: listQuery(['name', 'cluster', 'owner', 'state', 'type', 'members', 'lag', 'lagMs', 'verdict']),
    output: page(Group),
  },
  'acls.list': {
    effect: 'read',
    input: listQuery([
      'principal',
      'cluster',
      'permission',
      'operation',
      'resourceType',
      'resourceName',
      'host',
    ]),
    output: page(Acl),
  },
  'quotas.list': {
    effect: 'read',
    input: listQuery([
      'user',
      'clientId',
      'cluster',
      'producer_byte_rate',
      'consumer_byte_rate',
      'request_percentage',
    ]),
    output: page(Quota),
  },
  /** Null when the last refresh did not see it. */
  'topics.get': { effect: 'read', input: Named, output: TopicDetail.nullable() },
  'groups.get': { effect: 'read', input: Named, output: GroupDetail.nullable() },
  'principals.get': { effect: 'read', input: Named, output: PrincipalDetail },
  'entities.get': { effect: 'read', input: EntityRef, output: Found.extend({ syncedAt: Time.nullable() }) },
  'catalog.search': {
    effect: 'read',
    input: AnyCluster.extend({ query: z.string().max(1000), limit: z.int().min(1).optional() }),
    output: z.array(Found),
  },
  /** The values in use, most used first, for suggestions. */
  'catalog.vocabulary': {
    effect: 'read',
    input: z.object({}),
    output: z.object({ tags: Usage, owner: Usage, service: Usage, sla: Usage, sensitivity: Usage }),
  },
} as const satisfies Record<string, Method>;

import { z } from 'zod';
import { AnyCluster, ClusterName, OneCluster, ProblemSchema, Time, type Method } from './common.ts';

/** Those that the brokers give. A connection with a registry also has `schemas`. */
export const PARTS = ['topics', 'groups', 'offsets', 'configs', 'sizes', 'acls', 'quotas'] as const;
export const Part = z.enum([...PARTS, 'schemas']);
export type Part = z.infer<typeof Part>;

export const PartStatus = z.object({
  part: Part,
  /**
   * With the cluster unreachable, `failed` leaves the last good refresh in place. Otherwise ACLs and quotas keep
   * their last rows, and any other figure that a `failed` or `partial` part missed is unknown.
   */
  state: z.enum(['never', 'ok', 'partial', 'failed']),
  syncedAt: Time.nullable(),
  problem: ProblemSchema.nullable(),
});
export type PartStatus = z.infer<typeof PartStatus>;

export const SyncProgress = z.object({ done: z.number(), total: z.number(), waitingFor: z.array(Part) });
export type SyncProgress = z.infer<typeof SyncProgress>;

export const Broker = z.object({
  id: z.number(),
  /** Null for a broker that has been down at every refresh: Kafka then gives only its id. */
  host: z.string().nullable(),
  port: z.number().nullable(),
  rack: z.string().nullable(),
  leaders: z.number(),
  replicas: z.number(),
  sizeBytes: z.number().nullable(),
  /** Why the last refresh could not reach it. */
  problem: ProblemSchema.nullable(),
});
export type Broker = z.infer<typeof Broker>;

const Count = z.number().nullable();

/** Counts the topics that have records and are not internal. */
export const SamplingStatus = z.object({
  enabled: z.boolean(),
  sampled: z.number(),
  waiting: z.number(),
  unreadable: z.number(),
});
export type SamplingStatus = z.infer<typeof SamplingStatus>;

export const ClusterStatus = z.object({
  cluster: ClusterName,
  clusterId: z.string().nullable(),
  /** As of the last refresh; null before the first. */
  reachable: z.boolean().nullable(),
  problem: ProblemSchema.nullable(),
  syncedAt: Time.nullable(),
  progress: SyncProgress.nullable(),
  parts: z.array(PartStatus),
  /** Null for what has never been read. */
  counts: z.object({ brokers: Count, topics: Count, groups: Count, acls: Count, quotas: Count }),
  /** Null with no registry, or before it has been read. */
  subjects: Count,
  sampling: SamplingStatus,
});
export type ClusterStatus = z.infer<typeof ClusterStatus>;

export const ClusterSummary = ClusterStatus.omit({ sampling: true });
export type ClusterSummary = z.infer<typeof ClusterSummary>;

export const discoveryMethods = {
  /** Refreshes the cache, sends the outbox and reads the governance topic to its end. */
  'sync.run': {
    effect: 'local-write',
    input: AnyCluster.extend({
      /** Also learn the fields of topics from their records: for a few seconds, or until none is left. */
      sample: z.enum(['none', 'some', 'all']).default('none'),
    }),
    output: z.array(ClusterStatus),
  },
  'sync.stop': { effect: 'local-write', input: AnyCluster, output: z.null() },
  'sync.status': { effect: 'read', input: AnyCluster, output: z.array(ClusterStatus) },
  /** The same without `sampling`, which takes a look at every topic's sample. */
  'sync.summary': { effect: 'read', input: AnyCluster, output: z.array(ClusterSummary) },
  'brokers.list': { effect: 'read', input: OneCluster, output: z.array(Broker) },
} as const satisfies Record<string, Method>;

/** The broker answered, and will not give this part however often it is asked. */
export const isRefusal = (problem: PartStatus['problem']): boolean =>
  ['denied', 'acls-off', 'unsupported'].includes(problem?.code ?? '');

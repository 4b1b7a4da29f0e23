import { z } from 'zod';
import { ConfigEntry } from './catalog.ts';
import { AnyCluster, ClusterName, ProblemSchema, Time, type Method } from './common.ts';

const Figure = z.number().nullable();
const Text = z.string().nullable();
const OneTopic = AnyCluster.extend({ topic: z.string().min(1, 'The name is empty') });

export const Setting = ConfigEntry.extend({
  /** What holds unless the topic sets it. Null if the broker does not say. */
  inherited: Text,
  documentation: Text,
});
export type Setting = z.infer<typeof Setting>;

export const Comparison = z.object({
  /** A cluster where the topic is not visible has no values. */
  clusters: z.array(z.object({ cluster: ClusterName, visible: z.boolean(), syncedAt: Time.nullable() })),
  /** The values are in the order of `clusters`. Null is unknown, and no difference. */
  rows: z.array(z.object({ name: z.string(), values: z.array(Text), differs: z.boolean() })),
});
export type Comparison = z.infer<typeof Comparison>;

export const Disk = z.object({
  broker: z.number(),
  path: z.string(),
  offline: z.boolean(),
  /** Of the whole volume. Brokers before 3.3 do not say. */
  totalBytes: Figure,
  usableBytes: Figure,
});
export type Disk = z.infer<typeof Disk>;

export const TroubledPartition = z.object({
  topic: z.string(),
  owner: Text,
  partition: z.number(),
  trouble: z.enum(['offline', 'below-minimum', 'under-replicated', 'not-preferred']),
  leader: Figure,
  replicas: z.array(z.number()),
  inSync: z.array(z.number()),
});
export type TroubledPartition = z.infer<typeof TroubledPartition>;

export const Skew = z.object({
  topic: z.string(),
  owner: Text,
  partitions: z.number(),
  /** The largest partition, its size, and that size over the mean. */
  partition: z.number(),
  sizeBytes: z.number(),
  factor: z.number(),
});
export type Skew = z.infer<typeof Skew>;

export const ClusterHealth = z.object({
  cluster: ClusterName,
  /** Null if they could not be read. */
  disks: z.array(Disk).nullable(),
  /** The worst first. */
  partitions: z.array(TroubledPartition),
  skewed: z.array(Skew),
});
export type ClusterHealth = z.infer<typeof ClusterHealth>;

export const UnusedTopic = z.object({
  cluster: ClusterName,
  name: z.string(),
  /** `idle` is neither written nor read. `unread` is written, and no group reads it. */
  state: z.enum(['idle', 'unread']),
  evidence: z.string(),
  owner: Text,
  partitions: z.number(),
  sizeBytes: Figure,
  /** The applications that say they use it all the same. */
  declaredBy: z.array(z.string()),
});
export type UnusedTopic = z.infer<typeof UnusedTopic>;

const Pipeline = z.object({ id: z.string(), name: z.string(), owner: Text, outputs: z.array(z.string()) });

export const Duplicate = z.object({
  cluster: ClusterName,
  inputs: z.array(z.string()),
  pipelines: z.array(Pipeline),
  why: z.string(),
});
export type Duplicate = z.infer<typeof Duplicate>;

export const housekeepingMethods = {
  /** Asks the broker. */
  'topics.settings': { effect: 'read', input: OneTopic, output: z.array(Setting) },
  /** Across every connection, as of each one's last refresh. */
  'topics.compare': { effect: 'read', input: OneTopic.pick({ topic: true }), output: Comparison },
  /** Asks the brokers for each topic's records of the last days. The largest first. */
  'topics.unused': {
    effect: 'read',
    input: AnyCluster.extend({ days: z.number().positive().max(3650).default(7) }),
    output: z.object({ topics: z.array(UnusedTopic), problems: z.array(ProblemSchema) }),
  },
  'pipelines.duplicates': { effect: 'read', input: AnyCluster, output: z.array(Duplicate) },
  'clusters.health': { effect: 'read', input: AnyCluster, output: ClusterHealth },
} as const satisfies Record<string, Method>;

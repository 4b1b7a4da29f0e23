import { z } from 'zod';
import { ClusterName, OneCluster, type Method } from './common.ts';

export const MODES = ['read-only', 'metadata', 'full'] as const;
export const Mode = z.enum(MODES);
export type Mode = z.infer<typeof Mode>;

export const COLORS = ['blue', 'teal', 'green', 'amber', 'orange', 'red', 'pink', 'violet'] as const;
export const Color = z.enum(COLORS);
export type Color = z.infer<typeof Color>;

export const Security = z.object({});
export type Security = z.infer<typeof Security>;

export const ClusterSettings = z.object({
  name: z.string().trim().min(1).max(64),
  color: Color.default('blue'),
  environment: z.string().trim().max(32).nullable().default(null),
  mode: Mode.default('metadata'),
  bootstrap: z.array(z.string()).min(1),
  security: Security.prefault({}),
  registryUrl: z.string().nullable().default(null),
  governanceTopic: z
    .string()
    .regex(/^(?!\.\.?$)[\w.-]{1,249}$/, 'A topic name has only letters, digits, dots, dashes and underscores')
    .default('_headwater-governance'),
  /** The connection whose cluster holds the governance topic, when it is not this one. */
  governanceCluster: ClusterName.nullable().default(null),
});
export type ClusterSettings = z.infer<typeof ClusterSettings>;

export const Cluster = ClusterSettings.extend({
  /** Kafka's own id, known from the first contact on. */
  clusterId: z.string().nullable(),
  /** A recording opens from the cache and contacts no broker. */
  recording: z.boolean(),
});
export type Cluster = z.infer<typeof Cluster>;

export const clusterMethods = {
  'clusters.list': { effect: 'read', input: z.object({}), output: z.array(Cluster) },
  'clusters.add': { effect: 'local-write', input: ClusterSettings, output: Cluster },
  'clusters.remove': { effect: 'local-write', input: OneCluster, output: z.null() },
} as const satisfies Record<string, Method>;

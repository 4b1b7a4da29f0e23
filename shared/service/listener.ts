import { z } from 'zod';
import { ClusterSettings, DEFAULT_GOVERNANCE_TOPIC, Mode } from '../contract/clusters.ts';
import { SecretPlace } from './common.ts';

export const DEFAULT_PORT = 8420;

const File = z.string().min(1);
const { name, governanceTopic } = ClusterSettings.shape;

const DeclaredCluster = z
  .strictObject({
    name,
    bootstrap: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]).optional(),
    /** A client.properties or a kcat config, with the TLS settings and the login. */
    properties: File.optional(),
    mode: Mode.default('metadata'),
    environment: z.string().max(32).optional(),
    registry: z.string().min(1).optional(),
    sampling: z.boolean().optional(),
    governanceTopic: governanceTopic.unwrap().default(DEFAULT_GOVERNANCE_TOPIC),
    governanceCluster: name.optional(),
  })
  .refine(({ bootstrap, properties }) => bootstrap ?? properties, 'Give bootstrap, properties or both');
export type DeclaredCluster = z.infer<typeof DeclaredCluster>;

const Limits = z.strictObject({
  /** Holds both before and after a body is decompressed. */
  bodyBytes: z
    .int()
    .min(1024)
    .max(256 * 1024 * 1024)
    .default(4 * 1024 * 1024),
  depth: z.int().min(4).max(500).default(64),
  /** For each token. */
  requestsPerSecond: z.int().min(1).default(5000),
  /** For each address. */
  failedLoginsPerMinute: z.int().min(1).default(300),
});
export type Limits = z.infer<typeof Limits>;

export const listenerSettings = {
  host: z.string().min(1).default('127.0.0.1'),
  port: z.int().min(0).max(65535).default(DEFAULT_PORT),
  tls: z.strictObject({ certificate: File, key: File, keyPassword: SecretPlace.optional() }).optional(),
  /** The addresses or ranges of the proxies whose X-Forwarded-For is believed. */
  trustedProxies: z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()])).default([]),
  tokensFile: File.optional(),
  limits: Limits.prefault({}),
  clusters: z
    .array(DeclaredCluster)
    .refine((all) => new Set(all.map((each) => each.name)).size === all.length, 'Two clusters have one name')
    .default([]),
};

import { z } from 'zod';
import { AnyCluster, ClusterName, OneCluster, ProblemSchema, type Method } from './common.ts';
import { AddressMap } from './network-route.ts';
import { Path, SLOT_LABELS, type Slot } from './secret-source.ts';
import { Security, type Mechanism } from './security.ts';

export * from './network-route.ts';
export * from './secret-source.ts';
export * from './security.ts';

export const MODES = ['read-only', 'metadata', 'full'] as const;
export const Mode = z.enum(MODES);
export type Mode = z.infer<typeof Mode>;

export const COLORS = ['blue', 'teal', 'green', 'amber', 'orange', 'red', 'pink', 'violet'] as const;
export const Color = z.enum(COLORS);
export type Color = z.infer<typeof Color>;

/** So that the first few clusters are easy to tell apart, and red is left for the user to give. */
const BY_CONTRAST: Color[] = ['blue', 'orange', 'teal', 'violet', 'green', 'pink', 'amber', 'red'];

/** The first of the colours that the fewest clusters have. */
export function leastUsedColor(clusters: { color: Color }[]): Color {
  const uses = (color: Color) => clusters.filter((cluster) => cluster.color === color).length;
  return BY_CONTRAST.reduce((best, color) => (uses(color) < uses(best) ? color : best));
}

const fields = {
  name: z
    .string()
    .trim()
    .min(1, 'A connection needs a name')
    .max(64)
    .regex(/^\P{Cc}*$/u, 'A name cannot hold control characters'),
  color: Color,
  environment: z.string().trim().max(32).nullable(),
  mode: Mode,
  bootstrap: z.array(z.string()).min(1, 'Give at least one broker address'),
  security: Security,
  /** When saving, several may be given with commas between them. */
  registryUrl: z.string().nullable(),
  /** Other addresses of the same registry, tried when the first does not answer. */
  registryFallbacks: z.array(z.string()).max(20).optional(),
  /** False stops reading a few records of each topic to learn its fields. */
  sampling: z.boolean().optional(),
  governanceTopic: z
    .string()
    .regex(
      /^(?!\.\.?$)[\w.-]{1,249}$/,
      'A topic name has only letters, digits, dots, dashes and underscores',
    ),
  /** The connection whose cluster holds the governance topic, when it is not this one. */
  governanceCluster: ClusterName.nullable(),
};

export const DEFAULT_GOVERNANCE_TOPIC = '_headwater-governance';

export const ClusterSettings = z.object({
  ...fields,
  environment: fields.environment.default(null),
  mode: Mode.default('metadata'),
  security: Security.prefault({}),
  registryUrl: fields.registryUrl.default(null),
  governanceTopic: fields.governanceTopic.default(DEFAULT_GOVERNANCE_TOPIC),
  governanceCluster: fields.governanceCluster.default(null),
});
export type ClusterSettings = z.infer<typeof ClusterSettings>;

const Changes = z.object(fields).partial();
export type Changes = z.infer<typeof Changes>;

export const Cluster = ClusterSettings.extend({
  /** Kafka's own id, known from the first contact on. */
  clusterId: z.string().nullable(),
  /** A recording opens from the cache and contacts no broker. */
  recording: z.boolean(),
  /** The secrets that were held only in memory by a process that has ended, and must be typed again. */
  missingSecrets: z.array(z.enum(Object.keys(SLOT_LABELS) as Slot[])),
});
export type Cluster = z.infer<typeof Cluster>;

export const ImportedConfig = z.object({
  dialect: z.enum(['java', 'librdkafka']),
  /** Empty when the config leaves the address to the command line, as many do. */
  bootstrap: z.array(z.string()),
  security: Security,
  registryUrl: z.string().nullable(),
  registryFallbacks: z.array(z.string()).optional(),
  /** The names of the settings that have no effect here. */
  ignored: z.array(z.string()),
  warnings: z.array(ProblemSchema),
});
export type ImportedConfig = z.infer<typeof ImportedConfig>;

export const TEST_STEPS = {
  settings: 'Credentials',
  tunnel: 'Tunnel',
  dns: 'Name lookup',
  tcp: 'TCP connection',
  tls: 'TLS handshake',
  kafka: 'Kafka protocol',
  token: 'Access token',
  login: 'Login',
  brokers: 'Advertised brokers',
  rights: 'Rights',
  registry: 'Schema registry',
} as const;
export type TestStepName = keyof typeof TEST_STEPS;

export function testStepsOf(uses: {
  registry: boolean;
  tunnel: boolean;
  mechanism: Mechanism | 'none';
}): TestStepName[] {
  const applies: Partial<Record<TestStepName, boolean>> = {
    registry: uses.registry,
    tunnel: uses.tunnel,
    token: uses.mechanism === 'OAUTHBEARER' || uses.mechanism === 'AWS_MSK_IAM',
  };
  return (Object.keys(TEST_STEPS) as TestStepName[]).filter((step) => applies[step] ?? true);
}

/** A change of settings that would cure a failed step. Nothing applies it unasked. */
export const Suggestion = z.discriminatedUnion('kind', [
  /** The key of an SSH server that is not known yet. Never offered for one that has changed. */
  z.object({ kind: z.literal('host-key'), fingerprint: z.string(), keyType: z.string() }),
  /** `answers` is true if each of these addresses was tried, and leads to this cluster. */
  z.object({ kind: z.literal('address-map'), entries: AddressMap, answers: z.boolean() }),
]);
export type Suggestion = z.infer<typeof Suggestion>;

/** One address, broker or right within a step. */
export const Finding = z.object({
  label: z.string(),
  state: z.enum(['ok', 'warning', 'failed', 'unknown']),
  detail: z.string(),
  remedy: z.string().nullable(),
});
export type Finding = z.infer<typeof Finding>;

/** Each step comes as `running` and then with its result. None follows a failed one. */
export const TestStep = z.object({
  step: z.enum(Object.keys(TEST_STEPS) as TestStepName[]),
  state: z.enum(['running', 'ok', 'warning', 'failed', 'skipped']),
  summary: z.string(),
  findings: z.array(Finding),
  problem: ProblemSchema.nullable(),
  suggestion: Suggestion.optional(),
  elapsedMs: z.number(),
});
export type TestStep = z.infer<typeof TestStep>;

const Unpublished = z.object({ unpublishedEdits: z.number() });

/** The cluster that a connection's address now leads to, and what adopting it would leave behind. */
const Replacement = Unpublished.extend({
  clusterId: z.string(),
  /** The connections whose governance topic is on the old cluster. */
  guests: z.array(z.string()),
});
export type Replacement = z.infer<typeof Replacement>;

export const clusterMethods = {
  'clusters.list': { effect: 'read', input: z.object({}), output: z.array(Cluster) },
  /** The named connection, or the only one. */
  'clusters.get': { effect: 'read', input: AnyCluster, output: Cluster },
  /** Contacts no broker. */
  'clusters.add': {
    effect: 'local-write',
    input: ClusterSettings.extend({ color: Color.optional() }),
    output: Cluster,
  },
  /** What is left out stays as it is. To keep a secret, send its `Source` back unchanged. */
  'clusters.update': {
    effect: 'local-write',
    input: OneCluster.extend({ changes: Changes }),
    output: Cluster,
  },
  'clusters.unpublished': { effect: 'read', input: OneCluster, output: Unpublished },
  /** Unpublished edits are kept, and sent if the cluster is added again. */
  'clusters.remove': { effect: 'local-write', input: OneCluster, output: Unpublished },
  /** Asks the address which cluster it leads to, and fails unless that is another than before. */
  'clusters.replacement': { effect: 'read', input: OneCluster, output: Replacement },
  /** Ties the connection to this cluster instead. Contacts no broker. */
  'clusters.adopt': {
    effect: 'local-write',
    input: OneCluster.extend({ clusterId: z.string().min(1) }),
    output: Cluster,
  },
  /** Reads a client.properties or a kcat config, and saves nothing. A file's secrets stay references to it. */
  'clusters.import': {
    effect: 'read',
    input: z.union([z.object({ path: Path }), z.object({ text: z.string() })]),
    output: ImportedConfig,
  },
  'clusters.keychain': { effect: 'read', input: z.object({}), output: z.object({ available: z.boolean() }) },
} as const satisfies Record<string, Method>;

export const clusterStreams = {
  /** Tests a saved connection, a draft, or a saved connection with the draft's changes. Writes nothing. */
  'clusters.test': {
    effect: 'read',
    input: AnyCluster.extend({ draft: Changes.optional() }),
    output: TestStep,
  },
} as const satisfies Record<string, Method>;

import { z } from 'zod';
import { AnyCluster, ClusterName, OneCluster, ProblemSchema, type Method } from './common.ts';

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

/** Every place in `Security` that holds a `Source`, with the name that people know it by. */
export const SLOT_LABELS = {
  'sasl.password': 'password',
  'tls.ca': 'CA certificate or truststore',
  'tls.caPassword': 'truststore password',
  'tls.certificate': 'client certificate or keystore',
  'tls.key': 'client key',
  'tls.storePassword': 'keystore password',
  'tls.keyPassword': 'key password',
  'registry.password': 'schema registry password',
  'registryBearer.token': 'schema registry token',
  'registryOAuth.secret': 'OAuth client secret',
  'registryTls.ca': 'registry CA certificate or truststore',
  'registryTls.caPassword': 'registry truststore password',
  'registryTls.certificate': 'registry client certificate or keystore',
  'registryTls.key': 'registry client key',
  'registryTls.storePassword': 'registry keystore password',
  'registryTls.keyPassword': 'registry key password',
} as const;
export type Slot = keyof typeof SLOT_LABELS;

export const isPem = (text: string): boolean => text.includes('-----BEGIN');

/** A path is stored and quoted in errors, so a key that was put in its place must not pass for one. */
const Path = z
  .string()
  .min(1)
  .refine((path) => !isPem(path), "Give the file's path, not its content");

/** Where a password, a key or a certificate is found when it is needed. */
export const Source = z.discriminatedUnion('from', [
  /** Typed or pasted. Saving turns it into `keychain` or `memory`, unless it holds only certificates. */
  z.object({ from: z.literal('value'), value: z.string().min(1, 'This cannot be empty') }),
  z.object({ from: z.literal('keychain'), id: z.uuid() }),
  /** Held by one process until it ends, where there is no keychain. */
  z.object({ from: z.literal('memory'), id: z.uuid() }),
  z.object({
    from: z.literal('env'),
    variable: z.string().regex(/^[A-Za-z_]\w*$/, "Give the variable's name, such as KAFKA_PASSWORD"),
  }),
  /** The whole of a file. */
  z.object({ from: z.literal('file'), path: Path }),
  /** One key of a properties file, as `${file:PATH:KEY}` names it. */
  z.object({ from: z.literal('property'), path: Path, key: z.string() }),
  /** Whatever this client config says for the same slot. A password brings its user name along. */
  z.object({ from: z.literal('config'), path: Path }),
]);
export type Source = z.infer<typeof Source>;

const OptionalSource = Source.nullable().default(null);

export const VERIFY_LEVELS = ['full', 'ca-only', 'none'] as const;

export const Tls = z.object({
  /** `ca-only` skips the host name check; `none` accepts any certificate. */
  verify: z.enum(VERIFY_LEVELS).default('full'),
  /** PEM, DER, JKS or PKCS12. Without it, Node's and the system's authorities are trusted. */
  ca: OptionalSource,
  caPassword: OptionalSource,
  /** A JKS or PKCS12 keystore, or a PEM chain with or without its key. */
  certificate: OptionalSource,
  key: OptionalSource,
  storePassword: OptionalSource,
  keyPassword: OptionalSource,
});
export type Tls = z.infer<typeof Tls>;

export const MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const;
export type Mechanism = (typeof MECHANISMS)[number];

/** A mechanism that needs other settings is another member of this union. */
export const Sasl = z.discriminatedUnion('mechanism', [
  z.object({
    mechanism: z.enum(MECHANISMS),
    username: z.string().min(1, 'A login needs a user name'),
    password: Source,
  }),
]);
export type Sasl = z.infer<typeof Sasl>;

const HeaderText = z.string().regex(/^[\w.:-]+$/, 'An id has only letters, digits, dots and dashes');

/** Confluent Cloud wants these beside a token. */
const CloudIdentity = z.object({
  logicalCluster: HeaderText.optional(),
  identityPool: HeaderText.optional(),
});

/** The client credentials grant. */
export const RegistryOAuth = CloudIdentity.extend({
  tokenUrl: z
    .url({ protocol: /^https?$/, error: "The token endpoint's address is not an http or https URL" })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "Leave the login out of the token endpoint's address"),
  clientId: z.string().min(1, 'OAuth needs a client id'),
  secret: Source,
  scope: z.string().optional(),
});
export type RegistryOAuth = z.infer<typeof RegistryOAuth>;

/** A stored format: each layer is a key of its own that is absent or null when unused, so adding one needs no migration. */
export const Security = z.object({
  tls: Tls.nullable().default(null),
  sasl: Sasl.nullable().default(null),
  registry: z.object({ username: z.string(), password: Source }).nullable().default(null),
  /** This and `registryOAuth` take the place of `registry`, the Basic login. */
  registryBearer: CloudIdentity.extend({ token: Source }).nullish(),
  registryOAuth: RegistryOAuth.nullish(),
  registryTls: Tls.nullish(),
});
export type Security = z.infer<typeof Security>;

/** Such as "mutual TLS, SCRAM-SHA-512 as ana". */
export function describeSecurity({ tls, sasl }: Security): string {
  const unchecked = { full: '', 'ca-only': ' (host name unchecked)', none: ' (certificate unchecked)' };
  const transport = tls ? `${tls.certificate ? 'mutual TLS' : 'TLS'}${unchecked[tls.verify]}` : 'plaintext';
  return sasl ? `${transport}, ${sasl.mechanism} as ${sasl.username}` : transport;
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
  dns: 'Name lookup',
  tcp: 'TCP connection',
  tls: 'TLS handshake',
  kafka: 'Kafka protocol',
  login: 'Login',
  brokers: 'Advertised brokers',
  rights: 'Rights',
  registry: 'Schema registry',
} as const;
export type TestStepName = keyof typeof TEST_STEPS;

export const testStepsOf = (hasRegistry: boolean): TestStepName[] =>
  (Object.keys(TEST_STEPS) as TestStepName[]).filter((step) => hasRegistry || step !== 'registry');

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
  elapsedMs: z.number(),
});
export type TestStep = z.infer<typeof TestStep>;

const Unpublished = z.object({ unpublishedEdits: z.number() });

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

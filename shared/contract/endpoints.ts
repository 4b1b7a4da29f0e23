import { z } from 'zod';
import { AtlasScope } from './atlas.ts';
import { Source, Tls } from './clusters.ts';
import { AnyCluster, ClusterName, ProblemSchema, Time, type Method } from './common.ts';
import { RangerOptions } from './ranger.ts';

export const ENDPOINT_KINDS = ['connect', 'prometheus', 'atlas', 'ranger', 'flink', 'flink-gateway'] as const;
export const EndpointKind = z.enum(ENDPOINT_KINDS);
export type EndpointKind = z.infer<typeof EndpointKind>;

export const ENDPOINT_LABELS: Record<EndpointKind, string> = {
  connect: 'Kafka Connect',
  prometheus: 'Prometheus',
  atlas: 'Atlas',
  ranger: 'Ranger',
  flink: 'Flink',
  'flink-gateway': 'Flink SQL Gateway',
};

export const ENDPOINT_PORTS: Record<EndpointKind, number> = {
  connect: 8083,
  prometheus: 9090,
  atlas: 21000,
  ranger: 6080,
  flink: 8081,
  'flink-gateway': 8083,
};

export const EndpointLogin = z.discriminatedUnion('type', [
  z.object({ type: z.literal('basic'), username: z.string(), password: Source }),
  z.object({ type: z.literal('bearer'), token: Source }),
]);
export type EndpointLogin = z.infer<typeof EndpointLogin>;

const fields = {
  url: z.string().trim().min(1, 'Give its address'),
  login: EndpointLogin.nullable(),
  tls: Tls.nullable(),
  /** For the kind `atlas`. */
  atlas: AtlasScope.optional(),
  /** For the kind `ranger`. */
  ranger: RangerOptions.optional(),
};

/** A server beside a cluster. It is known to this laptop only: the governance topic never names one. */
export const EndpointSettings = z.object({
  ...fields,
  /** The team sees it as the source of what a Connect or an Atlas shows, so it stays as it is. */
  name: z
    .string()
    .trim()
    .min(1, 'An endpoint needs a name')
    .max(64)
    .regex(/^[^\p{Cc}/]*$/u, 'A name cannot hold a slash or control characters'),
  kind: EndpointKind,
  login: fields.login.default(null),
  tls: fields.tls.default(null),
});
export type EndpointSettings = z.infer<typeof EndpointSettings>;

export const Endpoint = EndpointSettings.extend({
  cluster: ClusterName,
  state: z.enum(['never', 'ok', 'failed']),
  checkedAt: Time.nullable(),
  answeredAt: Time.nullable(),
  /** What it said of itself when it last answered. */
  summary: z.string().nullable(),
  problem: ProblemSchema.nullable(),
  /** Its secret was held only in memory by a process that has ended, and must be typed again. */
  missingSecret: z.boolean(),
});
export type Endpoint = z.infer<typeof Endpoint>;

export const describeLogin = ({ login }: Pick<Endpoint, 'login'>): string =>
  !login ? 'No login' : login.type === 'bearer' ? 'Bearer token' : `Basic as ${login.username || 'a token'}`;

export const EndpointRef = AnyCluster.extend({ name: z.string().min(1) });
const Answered = z.object({ summary: z.string() });

export const endpointMethods = {
  'endpoints.list': { effect: 'read', input: AnyCluster, output: z.array(Endpoint) },
  /** Contacts nothing. A login in the URL is taken out and kept as a secret. */
  'endpoints.add': {
    effect: 'local-write',
    input: EndpointSettings.extend(AnyCluster.shape),
    output: Endpoint,
  },
  /** What is left out stays as it is. To keep a secret, send its `Source` back unchanged. */
  'endpoints.update': {
    effect: 'local-write',
    input: EndpointRef.extend({ changes: z.object(fields).partial() }),
    output: Endpoint,
  },
  /** What a Connect showed ends, and stays as history. */
  'endpoints.remove': { effect: 'local-write', input: EndpointRef, output: z.null() },
  /** Tries settings, and saves nothing. */
  'endpoints.try': { effect: 'read', input: EndpointSettings.extend(AnyCluster.shape), output: Answered },
  /** Asks a saved endpoint now, and reads a Connect's connectors. A failure is in the state that comes back. */
  'endpoints.test': { effect: 'local-write', input: EndpointRef, output: Endpoint },
} as const satisfies Record<string, Method>;

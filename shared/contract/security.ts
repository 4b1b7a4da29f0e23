import { z } from 'zod';
import { AddressMap, describeTunnel, Tunnel } from './network-route.ts';
import { OptionalSource, Source } from './secret-source.ts';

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

export const PASSWORD_MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const;
export const MECHANISMS = [...PASSWORD_MECHANISMS, 'OAUTHBEARER', 'AWS_MSK_IAM'] as const;
export type Mechanism = (typeof MECHANISMS)[number];

export const PasswordLogin = z.object({
  mechanism: z.enum(PASSWORD_MECHANISMS),
  username: z.string().min(1, 'A login needs a user name'),
  password: Source,
});
export type PasswordLogin = z.infer<typeof PasswordLogin>;

const ClientCredentials = z.object({
  tokenUrl: z
    .url({ protocol: /^https?$/, error: "The token endpoint's address is not an http or https URL" })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "Leave the login out of the token endpoint's address"),
  clientId: z.string().min(1, 'OAuth needs a client id'),
  secret: Source,
  scope: z.string().optional(),
});
export type ClientCredentials = z.infer<typeof ClientCredentials>;

/** RFC 7628's syntax, which Kafka enforces. */
const isExtension = ([name, value]: [string, string]) =>
  /^[A-Za-z]+$/.test(name) && name !== 'auth' && /^[ -~]+$/.test(value);

export const OAuthLogin = ClientCredentials.extend({
  mechanism: z.literal('OAUTHBEARER'),
  audience: z.string().optional(),
  /** Sent to the broker beside the token, such as Confluent Cloud's `logicalCluster` and `identityPoolId`. */
  extensions: z
    .record(z.string(), z.string())
    .refine(
      (all) => Object.entries(all).every(isExtension),
      'Write each extension as name=value, with a name of letters only that is not "auth"',
    )
    .optional(),
  /** For the token endpoint. Without it, Node's and the system's authorities are trusted. */
  ca: Source.nullish(),
  caPassword: Source.nullish(),
});
export type OAuthLogin = z.infer<typeof OAuthLogin>;

/** With keys, those. Else with a profile, that. Else the environment's keys, or the default profile. */
export const IamLogin = z
  .object({
    mechanism: z.literal('AWS_MSK_IAM'),
    /** Read from the brokers' names unless given. */
    region: z
      .string()
      .regex(/^[a-z]{2,4}(-[a-z]+)+-\d+$/, 'Write the region like eu-west-1')
      .optional(),
    profile: z.string().min(1, "Give the profile's name").optional(),
    accessKeyId: z
      .string()
      .regex(/^\w+$/, 'Give the access key id, which has only letters and digits')
      .optional(),
    awsSecret: Source.nullish(),
    awsToken: Source.nullish(),
    /** Assumed with the credentials above. */
    roleArn: z
      .string()
      .regex(/^arn:[\w-]+:iam::\d+:role\/\S+$/, 'Write the role like arn:aws:iam::123456789012:role/NAME')
      .optional(),
    externalId: z.string().optional(),
    sessionName: z.string().optional(),
  })
  .refine(({ accessKeyId, awsSecret }) => Boolean(accessKeyId) === Boolean(awsSecret), {
    path: ['accessKeyId'],
    error: 'Give both the access key id and its secret',
  })
  .refine(({ accessKeyId, profile }) => !(accessKeyId && profile), {
    path: ['profile'],
    error: 'Give a profile or keys, not both',
  });
export type IamLogin = z.infer<typeof IamLogin>;

export const Sasl = z.discriminatedUnion('mechanism', [PasswordLogin, OAuthLogin, IamLogin], {
  error: `The mechanism is one of ${MECHANISMS.join(', ')}. Kerberos (GSSAPI) is not supported`,
});
export type Sasl = z.infer<typeof Sasl>;

const HeaderText = z.string().regex(/^[\w.:-]+$/, 'An id has only letters, digits, dots and dashes');

/** Confluent Cloud wants these beside a token. */
const CloudIdentity = z.object({
  logicalCluster: HeaderText.optional(),
  identityPool: HeaderText.optional(),
});

export const RegistryOAuth = CloudIdentity.extend(ClientCredentials.shape);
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
  tunnel: Tunnel.nullish(),
  addressMap: AddressMap.nullish(),
});
export type Security = z.infer<typeof Security>;

/** Null without a password login: only the broker knows which principal a token or a certificate stands for. */
export const usernameOf = ({ sasl }: Pick<Security, 'sasl'>): string | null =>
  sasl && 'username' in sasl ? sasl.username : null;

export function describeLogin(sasl: Sasl): string {
  if (sasl.mechanism === 'OAUTHBEARER') return `OAUTHBEARER as ${sasl.clientId}`;
  if (sasl.mechanism !== 'AWS_MSK_IAM') return `${sasl.mechanism} as ${sasl.username}`;
  if (sasl.roleArn) return `AWS IAM as ${sasl.roleArn.split(':').at(-1)}`;
  if (sasl.accessKeyId) return `AWS IAM with the key ${sasl.accessKeyId}`;
  return `AWS IAM with ${sasl.profile ? `the profile ${sasl.profile}` : 'the default credentials'}`;
}

/** Such as "mutual TLS, SCRAM-SHA-512 as ana". */
export function describeSecurity({ tls, sasl, tunnel }: Security): string {
  const unchecked = { full: '', 'ca-only': ' (host name unchecked)', none: ' (certificate unchecked)' };
  const transport = tls ? `${tls.certificate ? 'mutual TLS' : 'TLS'}${unchecked[tls.verify]}` : 'plaintext';
  return [transport, sasl && describeLogin(sasl), tunnel && `through ${describeTunnel(tunnel)}`]
    .filter(Boolean)
    .join(', ');
}

/** The layers that say how the brokers are reached. Those that are unused stay absent. */
export const routeOf = ({
  tunnel,
  addressMap,
}: Partial<Security>): Pick<Security, 'tunnel' | 'addressMap'> => ({
  ...(tunnel && { tunnel }),
  ...(addressMap?.length && { addressMap }),
});

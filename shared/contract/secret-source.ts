import { z } from 'zod';

/** Every place in `Security` that holds a `Source`, with the name that people know it by. */
export const SLOT_LABELS = {
  'sasl.password': 'password',
  'sasl.secret': 'client secret',
  'sasl.ca': "token endpoint's CA certificate or truststore",
  'sasl.caPassword': "token endpoint's truststore password",
  'sasl.awsSecret': 'AWS secret access key',
  'sasl.awsToken': 'AWS session token',
  'tunnel.password': "tunnel's password",
  'tunnel.key': 'SSH key',
  'tunnel.keyPassword': "SSH key's passphrase",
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
export const Path = z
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

export const OptionalSource = Source.nullable().default(null);

import { z } from 'zod';
import { isSecret, REFERENCE } from '../connections/connector-secrets.ts';
import type { ActionSpec } from './spec.ts';

export const TEMPLATES = { iceberg: 'Apache Iceberg', confluent: 'Confluent S3', aiven: 'Aiven S3' } as const;
export const VALUE_FORMATS = {
  json: 'JSON',
  'json-with-schema': "JSON with Connect's schema envelope",
  bytes: 'Bytes, as they are',
  worker: "As the worker's converter reads them",
} as const;
export const CATALOGS = { rest: 'REST', glue: 'AWS Glue', jdbc: 'JDBC', hive: 'Hive Metastore' } as const;

const oneOf = <Name extends string>(labels: Record<Name, string>) => z.enum(Object.keys(labels) as Name[]);
const USE_REFERENCE =
  'The team can read a policy, so it holds no secret. Give a reference that the worker fills in, such as ${env:NAME}';
const NO_TYPES = new Set<string>();

const Reference = z.string().trim().regex(REFERENCE, USE_REFERENCE).optional();
const Address = (pattern: RegExp, cure: string) =>
  z
    .string()
    .trim()
    .max(1000)
    .regex(pattern, cure)
    .refine(
      (address) => !isSecret('address', address, NO_TYPES),
      'Take the login out of this address, and give it as a reference under config',
    )
    .optional();

/** Such as `s3.credentials.provider.class`, which only sounds like a secret. */
const isPlain = (name: string, value: string) =>
  /^(true|false)$/.test(value) || (/[.-](class|provider)$/.test(name) && /^[a-z]\w*(\.\w+)+$/.test(value));

const MoreConfig = z
  .record(z.string(), z.union([z.string().max(10_000), z.number(), z.boolean()]).transform(String))
  .superRefine((config, context) => {
    for (const [name, value] of Object.entries(config)) {
      const refuse = (message: string) => context.addIssue({ code: 'custom', path: [name], message });
      if (!/^\w[\w.$-]{0,199}$/.test(name)) refuse("A connector's setting has a name such as tasks.max");
      else if (/^(name|topics|topics\.regex|headwater\.policy)$/.test(name))
        refuse('The policy sets this itself. Take it out');
      else if (isSecret(name, value, NO_TYPES) && !isPlain(name, value)) refuse(USE_REFERENCE);
    }
  });

const Catalog = z
  .strictObject({
    type: oneOf(CATALOGS),
    uri: Address(
      /^([a-z]+:\S+|\$\{[^{}]+\})$/,
      "Give the catalog's address, such as https://catalog.example.com",
    ),
    namespace: z
      .string()
      .trim()
      .regex(/^\w{1,100}$/, 'A namespace is letters, digits and underscores')
      .default('kafka'),
  })
  .refine(({ type, uri }) => type === 'glue' || uri !== undefined, {
    path: ['uri'],
    message: "Give the catalog's address",
  });

export const ArchiveSettings = z
  .strictObject({
    template: oneOf(TEMPLATES),
    /** The name of the Connect endpoint. Needless with one. */
    connect: z.string().trim().min(1).max(64).optional(),
    bucket: z
      .string()
      .trim()
      .regex(/^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/, "Give the bucket's name alone, such as shop-archive"),
    prefix: z
      .string()
      .trim()
      .regex(
        /^[\w=-][\w.=-]*(\/[\w=-][\w.=-]*)*$/,
        'Give a folder such as kafka/prod, with no slash at either end',
      )
      .max(500)
      .default('topics'),
    region: z
      .string()
      .trim()
      .regex(/^[a-z0-9-]{1,40}$/, 'Give a region such as eu-west-1')
      .default('us-east-1'),
    /** For a store other than Amazon's. The workers contact it; this laptop never does. */
    s3Url: Address(/^https?:\/\/[^\s/]+\/?$/, 'Give an address such as https://s3.example.com'),
    accessKeyId: Reference,
    secretAccessKey: Reference,
    values: oneOf(VALUE_FORMATS).default('json'),
    everySeconds: z.int().min(1).max(86_400).default(300),
    catalog: Catalog.optional(),
    /** Laid over the template. An empty value takes a setting out. */
    config: MoreConfig.optional(),
  })
  .superRefine(({ template, catalog, accessKeyId, secretAccessKey }, context) => {
    const refuse = (key: string, message: string) =>
      context.addIssue({ code: 'custom', path: [key], message });
    if (template === 'iceberg' && !catalog)
      refuse('catalog', 'Iceberg needs a catalog, such as { type: glue }');
    if (template !== 'iceberg' && catalog) refuse('catalog', 'Only Iceberg has a catalog. Take it out');
    if (!accessKeyId !== !secretAccessKey)
      refuse(
        accessKeyId ? 'secretAccessKey' : 'accessKeyId',
        "Give both keys, or neither to use the workers' own role",
      );
  });
export type ArchiveSettings = z.output<typeof ArchiveSettings>;

export const NEW_CATALOG: NonNullable<ArchiveSettings['catalog']> = { type: 'glue', namespace: 'kafka' };

export const archiveSpec: ActionSpec<ArchiveSettings> = {
  label: 'Archive',
  summary: 'Send the topic to S3 through Kafka Connect.',
  usualTag: 'archive',
  settings: ArchiveSettings,
  initial: {
    template: 'iceberg',
    bucket: '',
    prefix: 'topics',
    region: 'us-east-1',
    values: 'json',
    everySeconds: 300,
    catalog: NEW_CATALOG,
  },
  kinds: () => ['topic'],
  describe: ({ template, bucket, prefix, s3Url, config }) =>
    `archive it to s3://${bucket}/${prefix}${s3Url ? ` at ${s3Url}` : ''} with the ${TEMPLATES[template]} sink` +
    // They can send the data elsewhere, so whoever approves must know to read them.
    (Object.keys(config ?? {}).length > 0 ? ' and settings of its own' : ''),
};

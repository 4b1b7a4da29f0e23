import { z } from 'zod';
import { AnyCluster, ClusterName, ProblemSchema, Time, type Method } from './common.ts';
import { Side } from './payload.ts';

export const SchemaType = z.enum(['avro', 'protobuf', 'json-schema']);
export type SchemaType = z.infer<typeof SchemaType>;

export const SchemaField = z.object({
  /** Such as `items[].sku`. `[]` is each element of a list or each value of a map; a dot in a name is `%2E`. */
  path: z.string(),
  type: z.string(),
  /** It may be null or absent. */
  nullable: z.boolean(),
  /** As JSON. */
  default: z.string().nullable(),
  doc: z.string().nullable(),
  tags: z.array(z.string()),
  /** Set when its own fields are not listed, as its type contains itself or the schema is huge: their tags. */
  tagsWithin: z.array(z.string()).optional(),
});
export type SchemaField = z.infer<typeof SchemaField>;

export const TopicField = z.object({
  /** The field as an entity. */
  id: z.string(),
  /** Starts with `value`, `key` or `headers`. */
  path: z.string(),
  type: z.string(),
  /** Whether its schema lets it be null or absent. Null when there is no schema. */
  nullable: z.boolean().nullable(),
  /** How often it was null or absent where its parent was sampled, from 0 to 1. Null when none was. */
  nullRate: z.number().nullable(),
  source: z.enum(['registry', 'sample']),
  subject: z.string().nullable(),
  doc: z.string().nullable(),
  /** Its schema's tags and people's together. */
  tags: z.array(z.string()),
  schemaTags: z.array(z.string()),
  /** What people gave it, and may take away. */
  ownTags: z.array(z.string()),
  description: z.string().nullable(),
});
export type TopicField = z.infer<typeof TopicField>;

export const Drift = z.object({
  path: z.string(),
  change: z.enum(['appeared', 'vanished', 'type']),
  /** The types. */
  before: z.string().nullable(),
  after: z.string().nullable(),
  /** Against the accepted sample, or between the older and the newer records of this one. */
  against: z.enum(['baseline', 'within']),
});
export type Drift = z.infer<typeof Drift>;

export const LINK_EVIDENCE = {
  'topic-name': 'named after the topic',
  'topic-record-name': 'named after the topic and its record',
  'record-name': 'named after a record that was sampled',
  'sampled-id': 'its id is in sampled records',
} as const;
export type LinkEvidence = keyof typeof LINK_EVIDENCE;

export const SubjectLink = z.object({
  subject: z.string(),
  topic: z.string(),
  side: Side,
  evidence: z.array(z.enum(Object.keys(LINK_EVIDENCE) as LinkEvidence[])),
});
export type SubjectLink = z.infer<typeof SubjectLink>;

export const TopicFields = z.object({
  cluster: ClusterName,
  topic: z.string(),
  fields: z.array(TopicField),
  subjects: z.array(SubjectLink),
  /** Null before the first. `formats` counts the values by their format. */
  sample: z
    .object({
      takenAt: Time,
      records: z.number(),
      formats: z.record(z.string(), z.number()),
      cut: z.boolean(),
    })
    .nullable(),
  /** Why the last try at a sample failed. */
  problem: ProblemSchema.nullable(),
  drift: z.array(Drift),
});
export type TopicFields = z.infer<typeof TopicFields>;

export const Subject = z.object({
  cluster: ClusterName,
  subject: z.string(),
  /** Null, like `latest`, when the subject could not be read. */
  type: SchemaType.nullable(),
  latest: z.number().nullable(),
  versions: z.array(z.number()),
  compatibility: z.string().nullable(),
  topics: z.array(SubjectLink),
  problem: ProblemSchema.nullable(),
});
export type Subject = z.infer<typeof Subject>;

export const SchemaVersion = z.object({
  version: z.number(),
  id: z.number().nullable(),
  type: SchemaType,
  /** As the registry has it. */
  schema: z.string(),
  /** Laid out for reading. */
  text: z.string(),
  references: z.array(z.string()),
  fields: z.array(SchemaField),
  /** Why there are no fields. */
  problem: ProblemSchema.nullable(),
});
export type SchemaVersion = z.infer<typeof SchemaVersion>;

export const FieldChange = z.object({
  path: z.string(),
  change: z.enum(['added', 'removed', 'type', 'nullability', 'default', 'tags']),
  before: z.string().nullable(),
  after: z.string().nullable(),
});
export type FieldChange = z.infer<typeof FieldChange>;

export const DiffLine = z.object({
  change: z.enum(['added', 'removed', 'same']),
  text: z.string(),
  /** Its line numbers in the two versions. */
  from: z.number().nullable(),
  to: z.number().nullable(),
});
export type DiffLine = z.infer<typeof DiffLine>;

export const SchemaDiff = z.object({
  from: z.number(),
  to: z.number(),
  /** Null when either version cannot be parsed. */
  fields: z.array(FieldChange).nullable(),
  lines: z.array(DiffLine),
});
export type SchemaDiff = z.infer<typeof SchemaDiff>;

const OneSubject = AnyCluster.extend({ subject: z.string().min(1).max(2000) });
const Version = z.union([z.int().min(1), z.literal('latest')]);
/** `topic` is a name or a topic's id. */
const OneTopic = AnyCluster.extend({ topic: z.string().min(1).max(2000) });

export const schemaMethods = {
  'subjects.list': { effect: 'read', input: AnyCluster, output: z.array(Subject) },
  'subjects.get': { effect: 'read', input: OneSubject, output: Subject },
  /** From the cache. Only a version too old for a sync to have fetched is asked of the registry. */
  'schemas.get': {
    effect: 'read',
    input: OneSubject.extend({ version: Version.default('latest') }),
    output: SchemaVersion,
  },
  'schemas.diff': {
    effect: 'read',
    input: OneSubject.extend({ from: Version, to: Version }),
    output: SchemaDiff,
  },
  /** From the cache, and empty for a topic that is not in it. */
  'fields.list': { effect: 'read', input: OneTopic, output: TopicFields },
  /** Reads the newest records, and keeps only their shape. */
  'fields.sample': {
    effect: 'local-write',
    input: OneTopic.extend({ records: z.int().min(1).max(10_000).default(500) }),
    output: TopicFields,
  },
  /** Makes the last sample the one that drift is measured against, on this computer. */
  'fields.accept': { effect: 'local-write', input: OneTopic, output: TopicFields },
} as const satisfies Record<string, Method>;

export const schemaStreams = {
  /** `fields.sample` for a caller who may stop it, which leaves the earlier sample. It yields once. */
  'fields.sampling': schemaMethods['fields.sample'],
} as const satisfies Record<string, Method>;

import { z } from 'zod';
import { Source, Tls } from './clusters.ts';
import {
  AnyCluster,
  ClusterName,
  Entity,
  EntityRef,
  Metadata,
  ProblemSchema,
  Time,
  type Method,
} from './common.ts';

/** Also the schemes of their ids. OpenSearch counts as `elasticsearch`. */
export const STORE_KINDS = ['postgres', 'elasticsearch'] as const;
export const StoreKind = z.enum(STORE_KINDS);
export type StoreKind = z.infer<typeof StoreKind>;

export const StoreLogin = z.discriminatedUnion('type', [
  /** PostgreSQL may need no password, as with a client certificate. */
  z.object({ type: z.literal('basic'), username: z.string(), password: Source.nullable().default(null) }),
  z.object({ type: z.literal('bearer'), token: Source }),
  z.object({ type: z.literal('api-key'), token: Source }),
]);
export type StoreLogin = z.infer<typeof StoreLogin>;

const fields = {
  /** Its scheme tells the kind. A login and an `sslmode` in it move to `login` and `tls`. */
  url: z.string().trim().min(1, 'Give its address'),
  login: StoreLogin.nullable(),
  tls: Tls.nullable(),
};

/** A database or a search cluster beside a Kafka cluster. Only its name is ever shared. */
export const StoreSettings = z.object({
  ...fields,
  /** It is in the id of each table, so the team must use the same one, and it stays as it is. */
  name: z
    .string()
    .trim()
    .min(1, 'A store needs a name')
    .max(64)
    .regex(/^[^\p{Cc}/#:@]*$/u, 'Give a name such as shop, not an address. It cannot hold / # : or @'),
  login: fields.login.default(null),
  tls: fields.tls.default(null),
});
export type StoreSettings = z.infer<typeof StoreSettings>;

export const DataStore = StoreSettings.extend({
  id: z.string(),
  kind: StoreKind,
  cluster: ClusterName,
  state: z.enum(['never', 'ok', 'failed']),
  checkedAt: Time.nullable(),
  /** When its catalog was read. A store that fails keeps the last one. */
  syncedAt: Time.nullable(),
  summary: z.string().nullable(),
  /** What the last catalog lacks, and why. */
  gaps: z.array(z.string()),
  problem: ProblemSchema.nullable(),
  /** Its secret was held only in memory by a process that has ended, and must be typed again. */
  missingSecret: z.boolean(),
});
export type DataStore = z.infer<typeof DataStore>;

export const StoreSchema = z.object({
  name: z.string(),
  ownerRole: z.string(),
  comment: z.string().nullable(),
  /** With its views. */
  tables: z.number(),
});
export type StoreSchema = z.infer<typeof StoreSchema>;

export const DatasetType = z.enum([
  'table',
  'partitioned-table',
  'partition',
  'foreign-table',
  'view',
  'materialized-view',
  'index',
  'alias',
  'data-stream',
]);
export type DatasetType = z.infer<typeof DatasetType>;

/** What a store says of a table or an index. Null is unknown, never zero. */
export const DatasetFacts = z.object({
  type: DatasetType,
  /** Its name within the store: `public.customers`, or an index's. */
  label: z.string(),
  /** PostgreSQL only. This and `relation` are as the server spells them, unquoted. */
  schema: z.string().nullable(),
  relation: z.string(),
  comment: z.string().nullable(),
  /** An estimate for a table, and a count for an index. */
  rows: z.number().nullable(),
  sizeBytes: z.number().nullable(),
  /** The role that owns it on the server, as opposed to the team that people named. */
  ownerRole: z.string().nullable(),
  rowSecurity: z.boolean(),
});
export type DatasetFacts = z.infer<typeof DatasetFacts>;

export const Dataset = Entity.extend({
  ...Metadata.shape,
  ...DatasetFacts.shape,
  store: z.string(),
  fieldCount: z.number(),
  /** The tags that any of its columns or fields has. */
  fieldTags: z.array(z.string()),
  syncedAt: Time,
});
export type Dataset = z.infer<typeof Dataset>;

export const FieldFacts = z.object({
  /** As after the `#` of its id. */
  path: z.string(),
  /** As the server spells it. */
  name: z.string(),
  type: z.string(),
  /** Null for an index, which does not say. */
  nullable: z.boolean().nullable(),
  primaryKey: z.boolean(),
  comment: z.string().nullable(),
});
export type FieldFacts = z.infer<typeof FieldFacts>;

export const DatasetField = FieldFacts.extend({
  ...Metadata.shape,
  id: z.string(),
  /** False for one that people wrote about, and that the store no longer has. */
  present: z.boolean(),
});
export type DatasetField = z.infer<typeof DatasetField>;

export const StoreReader = z.object({
  /** `public`, which no role may be named, is everyone. */
  role: z.string(),
  canLogin: z.boolean(),
  /** Its broadest right. */
  via: z.enum(['superuser', 'owner', 'grant', 'read-all', 'public', 'column-grant']),
  /** The role that holds that right, if it is not its own. */
  through: z.string().nullable(),
  /** It does not inherit the right, and must SET ROLE first. */
  needsSetRole: z.boolean(),
  /** The paths of the columns that it may read. Null for all. */
  columns: z.array(z.string()).nullable(),
  /** Row-level security applies to it, so it may see only some rows, or none. */
  rowsFiltered: z.boolean(),
  /** It holds SELECT but cannot use it, for want of this privilege. */
  lacks: z.enum(['USAGE', 'CONNECT']).nullable(),
});
export type StoreReader = z.infer<typeof StoreReader>;

export const DatasetDetail = z.object({
  store: DataStore,
  /** Null when the store's last catalog did not have it. */
  dataset: Dataset.nullable(),
  fields: z.array(DatasetField),
  /** Of the column, if one was named. Null when unknown, as for an index. */
  readers: z.array(StoreReader).nullable(),
});
export type DatasetDetail = z.infer<typeof DatasetDetail>;

const StoreRef = AnyCluster.extend({ name: z.string().min(1) });
const NewStore = StoreSettings.extend(AnyCluster.shape);

export const storeMethods = {
  'stores.list': { effect: 'read', input: AnyCluster, output: z.array(DataStore) },
  /** Contacts nothing. */
  'stores.add': { effect: 'local-write', input: NewStore, output: DataStore },
  /** What is left out stays as it is. To keep a secret, send its `Source` back unchanged. */
  'stores.update': {
    effect: 'local-write',
    input: StoreRef.extend({ changes: z.object(fields).partial() }),
    output: DataStore,
  },
  /** Its catalog goes. What people wrote about it stays. */
  'stores.remove': { effect: 'local-write', input: StoreRef, output: z.null() },
  /** Tries settings, and saves nothing. */
  'stores.try': {
    effect: 'read',
    input: NewStore,
    output: z.object({ summary: z.string(), gaps: z.array(z.string()) }),
  },
  /** Reads a saved store's catalog now. A failure is in the state that comes back. */
  'stores.test': { effect: 'local-write', input: StoreRef, output: DataStore },
  /** Empty for a search server, which has none. */
  'stores.schemas': { effect: 'read', input: StoreRef, output: z.array(StoreSchema) },
  'datasets.list': {
    effect: 'read',
    input: AnyCluster.extend({
      store: z.string().optional(),
      /** Words and filters, as in search. A word may also be in a column's name, and a tag on a column. */
      query: z.string().max(1000).default(''),
    }),
    output: z.array(Dataset),
  },
  /** Takes a table, an index or one of their fields. Null if this laptop has no such store. */
  'datasets.get': { effect: 'read', input: EntityRef, output: DatasetDetail.nullable() },
} as const satisfies Record<string, Method>;

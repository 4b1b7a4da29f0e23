import { z } from 'zod';
import { AnyCluster, ClusterName, ProblemSchema, Time, type Method } from './common.ts';

export const LOG_KINDS = ['request-log', 'authorizer-log', 'ranger-audit'] as const;
export type LogKind = (typeof LOG_KINDS)[number];
export const DOCUMENT_KINDS = ['openlineage', 'asyncapi', 'backstage', 'streams-topology'] as const;
export type DocumentKind = (typeof DOCUMENT_KINDS)[number];

export const IngestReport = z.object({
  cluster: ClusterName,
  /** The file's name, or the topic's. */
  name: z.string(),
  kinds: z.array(z.enum([...LOG_KINDS, ...DOCUMENT_KINDS])),
  /** Log events, or documents, that were understood this time. */
  events: z.number(),
  /** Of those, the ones in which something was refused. */
  denied: z.number(),
  /** Lines that an earlier ingest had covered. */
  alreadyRead: z.number(),
  /** All but blank lines count. */
  skipped: z.number(),
  skips: z.array(z.object({ reason: z.string(), count: z.number(), firstLine: z.number().nullable() })),
  /** Distinct ones that it told of, new or not. */
  apps: z.array(z.string()),
  principals: z.number(),
  topics: z.number(),
  edges: z.number(),
  /** Topics whose deletion the cluster confirmed. */
  retired: z.array(z.string()),
  from: Time.nullable(),
  to: Time.nullable(),
  warnings: z.array(ProblemSchema),
});
export type IngestReport = z.infer<typeof IngestReport>;

/** All that an item counts has been saved. The last has `done`. */
export const IngestProgress = z.object({
  report: IngestReport,
  share: z.number().nullable(),
  done: z.boolean(),
});
export type IngestProgress = z.infer<typeof IngestProgress>;

const LogOptions = AnyCluster.extend({
  /** The brokers' zone, such as UTC or Europe/Berlin, for times that have none. By default this laptop's. */
  timeZone: z.string().nullable().default(null),
  /** The Ranger service to keep, where one log holds several. */
  service: z.string().nullable().default(null),
});
const Pasted = z.object({ text: z.string().max(16_000_000) });
const Ingest = LogOptions.extend({
  /** The application that a document is about. A Streams topology needs its `application.id`. */
  app: z.string().trim().min(1).nullable().default(null),
  /** Reads from the start whatever was read before. Nothing is counted twice. */
  again: z.boolean().default(false),
});
const LogTopic = z.object({
  topic: z.string().min(1),
  /** The cluster that holds the topic, if it is not the one that the log is about. */
  from: ClusterName.optional(),
});

export const LogRead = z.object({
  cluster: ClusterName,
  name: z.string(),
  kinds: z.array(z.string()),
  events: z.number(),
  skipped: z.number(),
  readAt: Time,
});
export type LogRead = z.infer<typeof LogRead>;

export const Followed = z.object({
  cluster: ClusterName,
  topic: z.string(),
  from: ClusterName,
  checkedAt: Time.nullable(),
  problem: ProblemSchema.nullable(),
});
export type Followed = z.infer<typeof Followed>;

export const Denial = z.object({
  cluster: ClusterName,
  principal: z.string(),
  operation: z.string(),
  resourceType: z.string(),
  resource: z.string(),
  source: z.enum(LOG_KINDS),
  /** Of the latest. */
  host: z.string().nullable(),
  clientId: z.string().nullable(),
  /** Checks, not records. */
  count: z.number(),
  firstSeen: Time,
  lastSeen: Time,
  /** The instance of the service that says so. Absent for this laptop's own logs. */
  instance: z.string().optional(),
});
export type Denial = z.infer<typeof Denial>;

/** What one source on this laptop still shows. */
export const SourceUse = z.object({
  cluster: ClusterName,
  source: z.string(),
  facts: z.number(),
  lastSeen: Time,
});
export type SourceUse = z.infer<typeof SourceUse>;

export const auditMethods = {
  'logs.list': {
    effect: 'read',
    input: AnyCluster,
    output: z.object({ reads: z.array(LogRead), followed: z.array(Followed) }),
  },
  /** The window reads a followed topic as it grows, and each sync catches up with it. */
  'logs.follow': { effect: 'local-write', input: LogOptions.extend(LogTopic.shape), output: z.null() },
  'logs.unfollow': {
    effect: 'local-write',
    input: AnyCluster.extend({ topic: z.string() }),
    output: z.null(),
  },
  /** The latest first. */
  'denials.list': { effect: 'read', input: AnyCluster, output: z.array(Denial) },
  /** The logs and documents that were ingested here. */
  'ingested.list': { effect: 'read', input: AnyCluster, output: z.array(SourceUse) },
  /** Takes back all that one showed, for the team too. */
  'ingested.forget': {
    effect: 'local-write',
    input: AnyCluster.extend({ source: z.string() }),
    output: z.null(),
  },
} as const satisfies Record<string, Method>;

export const auditStreams = {
  'ingest.file': {
    effect: 'local-write',
    input: Ingest.extend({ file: z.string() }),
    output: IngestProgress,
  },
  'ingest.text': { effect: 'local-write', input: Ingest.extend(Pasted.shape), output: IngestProgress },
  /** Up to the topic's present end. */
  'ingest.topic': { effect: 'local-write', input: Ingest.extend(LogTopic.shape), output: IngestProgress },
} as const satisfies Record<string, Method>;

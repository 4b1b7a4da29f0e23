import { z } from 'zod';
import { DEFAULT_SAMPLE_RECORDS, PII_KINDS } from '../metadata/pii.ts';
import { AnyCluster, ClusterName, ProblemSchema, Time, type Method } from './common.ts';
import { EditResult } from './governance.ts';

export const PiiKind = z.enum(PII_KINDS);
export const ReviewState = z.enum(['open', 'accepted', 'rejected']);
export type ReviewState = z.infer<typeof ReviewState>;

/** That a field seems to hold one kind of personal data. It has nothing of any value. */
export const PiiFinding = z.object({
  /** The field's id. With `kind`, it names the finding. */
  id: z.string(),
  cluster: ClusterName,
  topic: z.string(),
  /** Such as `value.customer.email`, `key` or `headers.authorization`. */
  field: z.string(),
  kind: PiiKind,
  /** A score from 0 to 1, not a probability. Null for a reviewed finding that no scan stands behind any more. */
  confidence: z.number().nullable(),
  reason: z.string(),
  state: ReviewState,
  /** The field's tags now. */
  tags: z.array(z.string()),
  lastSeen: Time.nullable(),
  /** The last scan that showed it was the service's. */
  inService: z.boolean().optional(),
  reviewedBy: z.string().nullable(),
  reviewedAt: Time.nullable(),
  /** Two reviews disagree. `state` is the later one. */
  conflict: z.boolean(),
});
export type PiiFinding = z.infer<typeof PiiFinding>;

/** How far a topic was examined. Only `scanned` and `partial` say anything about its data. */
export const TopicCoverage = z.object({
  id: z.string(),
  cluster: ClusterName,
  topic: z.string(),
  state: z.enum(['scanned', 'partial', 'empty', 'undecodable', 'denied', 'failed', 'never']),
  scannedAt: Time.nullable(),
  /** The records examined, and those among them with a part that could not be decoded. */
  records: z.number(),
  undecoded: z.number(),
  /** The offsets that the topic held then, which is at least its records. */
  offsets: z.number().nullable(),
  /** Every record was read. */
  whole: z.boolean(),
  /** One sentence on how far it got, or on why not. */
  detail: z.string(),
  /** Why this laptop's last try failed. An earlier scan may still stand. */
  problem: ProblemSchema.nullable(),
});
export type TopicCoverage = z.infer<typeof TopicCoverage>;

export const ScanProgress = z.object({
  done: z.number(),
  total: z.number(),
  /** The topic that has just ended, and what its sample showed. */
  coverage: TopicCoverage.nullable(),
  findings: z.array(PiiFinding),
  /** In the last item: why the team cannot see the findings yet. */
  unshared: ProblemSchema.nullable(),
});
export type ScanProgress = z.infer<typeof ScanProgress>;

export const piiMethods = {
  'pii.findings': {
    effect: 'read',
    input: AnyCluster.extend({ topic: z.string().min(1).optional(), state: ReviewState.optional() }),
    output: z.array(PiiFinding),
  },
  /** Every topic that a scan would cover, also those never scanned. */
  'pii.coverage': { effect: 'read', input: AnyCluster, output: z.array(TopicCoverage) },
  /** For the whole team. Accepting also tags the field. No other verdict takes a tag away. */
  'pii.review': {
    effect: 'local-write',
    input: AnyCluster.extend({
      findings: z.array(z.object({ id: z.string().min(1), kind: PiiKind })).min(1),
      state: ReviewState,
      /** In place of each kind's own. */
      tag: z.string().min(1).optional(),
      wait: z.boolean().default(true),
    }),
    output: EditResult,
  },
} as const satisfies Record<string, Method>;

export const piiStreams = {
  /** What was found before a stop is kept. */
  'pii.scan': {
    effect: 'local-write',
    input: AnyCluster.extend({
      /** Names, ids, or patterns with `*` and `?`. With none, all but internal topics. */
      topics: z.array(z.string().min(1)).default([]),
      records: z.number().int().min(1).max(100_000).default(DEFAULT_SAMPLE_RECORDS),
    }),
    output: ScanProgress,
  },
} as const satisfies Record<string, Method>;

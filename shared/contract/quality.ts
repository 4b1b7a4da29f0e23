import { z } from 'zod';
import { Check, spanBetween } from '../metadata/quality-checks.ts';
import { AnyCluster, ClusterName, Time, type Method } from './common.ts';
import { EditResult } from './governance.ts';
import { Position, TopicRef } from './messages.ts';
import { Impact, QUALITY_STATES } from './topology.ts';

export const MOST_SAMPLES = 5;
/** A result counts for this long. */
export const STALE_AFTER_MS = 2 * 3_600_000;
export const Every = spanBetween('5s', '1h');

export const Verdict = z.enum(['ok', 'breach', 'unknown']);
export type Verdict = z.infer<typeof Verdict>;

export const QualityState = z.enum(QUALITY_STATES);
export type QualityState = z.infer<typeof QualityState>;

/** It never holds a value from a record. */
export const Outcome = z.object({
  state: Verdict,
  reason: z.string().max(2000),
  /** What a chart draws: an age in milliseconds, a number of records, or the percentage that failed. */
  figure: z.number().nullable(),
  examined: z.number().nullable(),
  failing: z.number().nullable(),
  /** The newest records that failed. */
  samples: z.array(Position).max(MOST_SAMPLES),
  /** Masks kept it from judging, which an approval on this computer would cure. */
  masked: z.boolean(),
});
export type Outcome = z.infer<typeof Outcome>;

export const CheckResult = Outcome.extend({
  checkedAt: Time,
  /** Who says that they checked. Null for this computer. */
  by: z.string().nullable(),
});
export type CheckResult = z.infer<typeof CheckResult>;

export const CheckStatus = z.object({
  cluster: ClusterName,
  topic: z.string(),
  name: z.string(),
  /** Null if what the governance topic holds is no check. */
  check: Check.nullable(),
  /** Of the definition. A result and an approval hold for one digest. */
  digest: z.string(),
  /** The policy whose default it is. */
  policy: z.string().nullable(),
  conflict: z.boolean(),
  /** This computer lets it read masked fields. */
  approved: z.boolean(),
  state: QualityState,
  reason: z.string(),
  result: CheckResult.nullable(),
});
export type CheckStatus = z.infer<typeof CheckStatus>;

/** A topic is in the most pressing state of its checks, and the rest is of that check. */
export const TopicQuality = z.object({
  cluster: ClusterName,
  id: z.string(),
  name: z.string(),
  owner: z.string().nullable(),
  tags: z.array(z.string()),
  state: QualityState,
  reason: z.string(),
  checkedAt: Time.nullable(),
  by: z.string().nullable(),
  checks: z.int(),
  breaches: z.int(),
});
export type TopicQuality = z.infer<typeof TopicQuality>;

export const HISTORY_SPANS = ['1h', '24h', '7d', '30d'] as const;
export type HistorySpan = (typeof HISTORY_SPANS)[number];

/** One with no run is unobserved, and otherwise in the worst state that a run found. */
export const Period = z.object({
  from: Time,
  to: Time,
  state: z.enum([...Verdict.options, 'unobserved']),
  runs: z.int(),
  breaches: z.int(),
  figure: z.number().nullable(),
});
export type Period = z.infer<typeof Period>;

export const Schedule = z.object({
  /** What was set on this computer for the topic, or without one for all topics. */
  every: z.string().nullable(),
  /** What else runs the checks here, as phrases. */
  others: z.array(z.string()),
});
export type Schedule = z.infer<typeof Schedule>;

export const QualityUpdate = z.object({
  done: z.int(),
  total: z.int(),
  /** Of the topic that was just checked. The first update has none. */
  checks: z.array(CheckStatus),
  /** Listed for a breach. */
  downstream: Impact.shape.owners,
});
export type QualityUpdate = z.infer<typeof QualityUpdate>;

const CheckName = z.string().trim().min(1, 'The name is empty').max(600);
const OneCheck = TopicRef.extend({ name: CheckName });
const AnyTopic = TopicRef.partial({ topic: true });
const Draft = TopicRef.extend({
  check: Check,
  /** Lets this computer run it on masked fields. That is recorded in the activity log. */
  unmask: z.boolean().default(false),
});

export const qualityMethods = {
  /** The visible topics that have a check, the most pressing first. */
  'quality.topics': { effect: 'read', input: AnyTopic, output: z.array(TopicQuality) },
  'quality.checks': { effect: 'read', input: AnyTopic, output: z.array(CheckStatus) },
  /** Adds a check, or replaces the one of that name. */
  'quality.save': {
    effect: 'local-write',
    input: Draft.extend({ name: CheckName.optional() }),
    output: EditResult.extend({ name: z.string(), replaced: z.boolean() }),
  },
  'quality.remove': { effect: 'local-write', input: OneCheck, output: EditResult },
  /** Lets one definition read masked fields on this computer. A null digest takes that back. */
  'quality.approve': {
    effect: 'local-write',
    input: OneCheck.extend({ digest: z.string().nullable() }),
    output: z.null(),
  },
  /** This computer's runs of each check, oldest first. */
  'quality.history': {
    effect: 'read',
    input: TopicRef.extend({ span: z.enum(HISTORY_SPANS).default('24h') }),
    output: z.array(z.object({ name: z.string(), periods: z.array(Period) })),
  },
  'quality.schedule': { effect: 'read', input: AnyTopic, output: Schedule },
  /** Runs a topic's checks, or every topic's, while the window is open. Null stops that. */
  'quality.watch': {
    effect: 'local-write',
    input: AnyTopic.extend({ every: Every.nullable() }),
    output: z.null(),
  },
} as const satisfies Record<string, Method>;

export const qualityStreams = {
  /** Without `topics`, all that have a check, or with `alerting` those that an alert rule covers. */
  'quality.run': {
    effect: 'local-write',
    input: AnyCluster.extend({
      topics: z.array(TopicRef.shape.topic).default([]),
      alerting: z.boolean().default(false),
    }),
    output: QualityUpdate,
  },
  /** Runs a check that is not saved, and keeps no result. It yields once. */
  'quality.try': { effect: 'local-write', input: Draft, output: Outcome },
} as const satisfies Record<string, Method>;

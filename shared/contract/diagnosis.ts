import { z } from 'zod';
import { Contact } from './apps.ts';
import { Quota } from './catalog.ts';
import { AnyCluster, ClusterName, ProblemSchema, Time, type Method } from './common.ts';
import { Producer, Survey } from './producers.ts';

const Figure = z.number().nullable();
const Text = z.string().nullable();

export const EffectiveQuota = z.object({
  cluster: ClusterName,
  /** Such as `producer_byte_rate`. */
  key: z.string(),
  /** On each broker. Null if no rule sets one. */
  value: Figure,
  rule: Quota.nullable(),
  /** The rules that also fit, and lose. */
  overridden: z.array(Quota),
  /** The rules that would win for some user or client id, where that was not given. */
  unless: z.array(Quota),
});
export type EffectiveQuota = z.infer<typeof EffectiveQuota>;

export const Severity = z.enum(['critical', 'warning', 'info']);
export type Severity = z.infer<typeof Severity>;

export const Finding = z.object({
  kind: z.enum([
    'at-quota',
    'hanging-transaction',
    'under-replicated',
    'flooding',
    'stopped',
    'hot-partition',
    'tiny-batches',
  ]),
  severity: Severity,
  title: z.string(),
  /** What was seen, with its numbers. */
  text: z.string(),
  advice: z.string(),
  /** It was worked out from batches, and no broker said so. */
  estimate: z.boolean(),
});
export type Finding = z.infer<typeof Finding>;

export const Writer = Producer.extend({
  surveyedAt: Time,
  /** Over its last two minutes. */
  currentBytesPerSecond: Figure,
  /** The median of its own history. Null until there is enough of that. */
  usualBytesPerSecond: Figure,
  /** Current over usual. */
  change: Figure,
  /** At the time of the survey. */
  silentMs: Figure,
  /** The worst first. */
  findings: z.array(Finding),
});
export type Writer = z.infer<typeof Writer>;

export const Points = z.array(z.tuple([z.number(), z.number()]));
export type Points = z.infer<typeof Points>;

export const Diagnosis = z.object({
  writer: Writer,
  survey: Survey,
  contact: Contact.nullable(),
  /** Null if the quotas could not be read. */
  quota: EffectiveQuota.nullable(),
  /** The brokers that lead the partitions it writes. A quota applies on each. */
  brokers: z.number(),
  /** Milliseconds and bytes a second: from the batches that were read, and from earlier surveys. */
  recent: Points,
  history: Points,
  /** Milliseconds, and the bytes that had arrived by then, at each survey of the last two minutes. */
  arrived: Points,
  /** Null without a Prometheus. */
  metrics: z
    .object({ bytesPerSecond: Figure, throttleMs: Figure, problem: ProblemSchema.nullable() })
    .nullable(),
  /** Plain text for a chat. */
  summary: z.string(),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

export const Watch = z.object({
  cluster: ClusterName,
  watching: z.boolean(),
  topics: z.number(),
  surveyed: z.number(),
  /** Those that could not be read, most often for want of the right to. */
  unreadable: z.array(z.object({ topic: z.string(), problem: ProblemSchema })),
});
export type Watch = z.infer<typeof Watch>;

export const Attention = z.object({
  cluster: ClusterName,
  severity: Severity,
  title: z.string(),
  text: z.string(),
  owner: Text,
  /** It is about something in the personal view. */
  mine: z.boolean().optional(),
  about: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('producer'), topic: z.string(), producerId: Text }),
    /** A finding of the access audit goes by its id. */
    z.object({
      kind: z.enum([
        'app',
        'topic',
        'denials',
        'group',
        'cluster',
        'partitions',
        'finding',
        'store',
        'review',
        'leaks',
        'quality',
        'data-incident',
        'policy',
        'destination',
        'service',
      ]),
      name: z.string(),
    }),
  ]),
});
export type Attention = z.infer<typeof Attention>;

const OneProducer = AnyCluster.extend({ topic: z.string().min(1), producerId: Text });

export const diagnosisMethods = {
  /** One item for each kind of quota. */
  'quotas.effective': {
    effect: 'read',
    input: AnyCluster.extend({ user: Text.default(null), clientId: Text.default(null) }),
    output: z.array(EffectiveQuota),
  },
  /** The producers of every surveyed topic, the fastest first. */
  'writers.list': {
    effect: 'read',
    input: AnyCluster.extend({ topic: z.string().optional() }),
    output: z.array(Writer),
  },
  'writers.status': { effect: 'read', input: AnyCluster, output: z.array(Watch) },
  /** Whether the window surveys the cluster's active topics in the background. */
  'writers.watch': {
    effect: 'local-write',
    input: AnyCluster.extend({ watching: z.boolean() }),
    output: z.null(),
  },
  /** As of the last survey. Null if that did not list the producer. */
  'producers.diagnose': { effect: 'read', input: OneProducer, output: Diagnosis.nullable() },
  /** The last hour of the producer's client, from Prometheus. */
  'producers.metrics': {
    effect: 'read',
    input: OneProducer,
    output: z.object({ bytesPerSecond: Points, throttleMs: Points }),
  },
  /** The worst first. */
  'attention.list': { effect: 'read', input: AnyCluster, output: z.array(Attention) },
} as const satisfies Record<string, Method>;

export const diagnosisStreams = {
  /** Surveys every topic that has been written since its last survey. */
  'writers.survey': {
    effect: 'local-write',
    input: AnyCluster,
    output: z.object({ topic: z.string(), done: z.number(), total: z.number() }),
  },
} as const satisfies Record<string, Method>;

import { z } from 'zod';
import { AnyCluster, ClusterName, Time, type Method } from './common.ts';
import { ServiceWord } from './service-word.ts';

export const AlertKind = z.enum([
  'lag',
  'lag-time',
  'silence',
  'app-health',
  'offline',
  'under-replicated',
  'unreachable',
  'quality',
]);
export type AlertKind = z.infer<typeof AlertKind>;

export const USUAL_FOR_MS = 60_000;
export const USUAL_CLEAR_MS = 300_000;

const Span = z
  .int()
  .min(0)
  .max(366 * 86_400_000, 'A year is the longest');

const Settings = z.object({
  /** A name, in which `*` stands for any text and `?` for one character. */
  target: z.string().trim().min(1, 'Give a name, or * for all').max(500),
  /** Records for `lag`, milliseconds for `lag-time` and `silence`, and otherwise null. */
  threshold: z.int().min(0).nullable(),
  /** How long a breach must last to open an incident. */
  forMs: Span,
  /** How long all must be well to close it. */
  clearMs: Span,
  enabled: z.boolean(),
});

export const AlertRule = Settings.extend({
  id: z.int(),
  cluster: ClusterName,
  kind: AlertKind,
  /** How many things the last check covered, and of how many it could not tell. Null before the first. */
  coverage: z.object({ matched: z.number(), unknown: z.number(), why: z.string().nullable() }).nullable(),
});
export type AlertRule = z.infer<typeof AlertRule>;

export const Incident = z.object({
  id: z.int(),
  cluster: ClusterName,
  /** Null once the rule is removed. */
  rule: z.int().nullable(),
  kind: AlertKind,
  /** Of the group, topic, application or connection. */
  name: z.string(),
  /** The id of that, unless it is the connection. */
  entity: z.string().nullable(),
  title: z.string(),
  /** What the last check that found the breach saw. */
  detail: z.string(),
  since: Time,
  state: z.enum(['firing', 'recovering', 'unknown', 'closed']),
  /** Why the last check could not tell. */
  unknownWhy: z.string().nullable(),
  closedAt: Time.nullable(),
  ending: z.enum(['resolved', 'gone', 'rule-changed']).nullable(),
  /** Set for one of the service's rules. Its `id` is then negative, and its `rule` null. */
  service: ServiceWord.optional(),
});
export type Incident = z.infer<typeof Incident>;

const RuleId = z.object({ id: z.int() });

export const alertMethods = {
  'alerts.rules': { effect: 'read', input: AnyCluster, output: z.array(AlertRule) },
  'alerts.add': {
    effect: 'local-write',
    input: AnyCluster.extend({ kind: AlertKind, ...Settings.partial().shape }),
    output: AlertRule,
  },
  /** Changes only the settings that are given. */
  'alerts.edit': { effect: 'local-write', input: RuleId.extend(Settings.partial().shape), output: AlertRule },
  'alerts.remove': { effect: 'local-write', input: RuleId, output: z.null() },
  /** Checks the rules against the cache. A refresh does the same. */
  'alerts.check': { effect: 'local-write', input: AnyCluster, output: z.null() },
  /** The newest first. */
  'alerts.incidents': {
    effect: 'read',
    input: AnyCluster.extend({ state: z.enum(['open', 'closed', 'all']).default('open') }),
    output: z.array(Incident),
  },
} as const satisfies Record<string, Method>;

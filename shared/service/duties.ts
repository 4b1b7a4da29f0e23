import { z } from 'zod';
import { ALERT_KINDS, parseThreshold } from '../wording/alert.ts';
import { AlertKind } from '../contract/alerts.ts';
import { EndpointSettings } from '../contract/endpoints.ts';
import { Every } from '../contract/quality.ts';
import { StoreSettings } from '../contract/stores.ts';
import { normalizeHost } from '../connections/hosts.ts';
import { DEFAULT_SAMPLE_RECORDS } from '../metadata/pii.ts';
import { Envelope, NamePattern } from '../policies/definition.ts';
import { toProblem } from '../problem.ts';
import { spanBetween } from '../metadata/quality-checks.ts';
import { forCluster, SecretPlace } from './common.ts';
import { httpKeys, HttpUrl } from './destinations/common.ts';

/** For a check that throws a problem. */
const unless =
  <Value>(check: (value: Value) => unknown, path: string[] = []) =>
  (value: Value, context: z.RefinementCtx) => {
    try {
      check(value);
    } catch (error) {
      const { message, remedy } = toProblem(error);
      context.addIssue({ code: 'custom', path, message: `${message} ${remedy}` });
    }
  };

const listOf = <Item>(item: z.ZodType<Item>, keyOf: (each: Item) => unknown) =>
  z
    .array(item)
    .superRefine((all, context) => {
      const keys = all.map(keyOf);
      const at = keys.findIndex((key, index) => keys.indexOf(key) < index);
      if (at >= 0) context.addIssue({ code: 'custom', path: [at], message: 'This is listed twice' });
    })
    .default([]);

const TopicName = z.string().regex(/^[\w.-]{1,249}$/, 'This is not the name of a topic');
const TopicPatterns = z.array(
  z.string().regex(/^[\w.*?-]{1,249}$/, 'Give a name, or a pattern with * and ?'),
);

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const AuditLog = z.strictObject({
  topic: TopicName,
  /** The connection that holds the topic, if it is not the one that the log is about. */
  from: z.string().min(1).optional(),
  timeZone: z.string().refine(isTimeZone, 'Give a zone such as UTC, Europe/Berlin or +02:00').optional(),
  /** The Ranger service to keep. */
  service: z.string().min(1).optional(),
});
export type AuditLog = z.infer<typeof AuditLog>;

const Delay = spanBetween('0', '366d');

const Rule = z
  .strictObject({
    kind: AlertKind,
    target: z.string().trim().min(1).max(500).default('*'),
    over: z.union([z.string(), z.number().transform(String)]).optional(),
    for: Delay.optional(),
    clearAfter: Delay.optional(),
  })
  .refine(({ kind, over }) => (ALERT_KINDS[kind].threshold === null) === (over === undefined), {
    path: ['over'],
    message: 'A rule on lag, lag-time or silence needs this limit, and no other takes one',
  })
  .refine(({ kind, target }) => ALERT_KINDS[kind].covers !== null || target === '*', {
    path: ['target'],
    message: 'This kind takes no name',
  })
  .superRefine(unless(({ kind, over }) => over === undefined || parseThreshold(kind, over), ['over']));

const Approval = z.strictObject({
  name: Envelope.shape.name,
  digest: z
    .string()
    .regex(/^sha256:[\da-f]{64}$/, 'Paste it from: headwater policy approve NAME --for-service'),
  entities: z.array(z.string().min(1)).default([]),
  patterns: z.array(NamePattern).max(100).default([]),
  automatic: z.boolean().default(false),
});
export type ConfiguredApproval = z.infer<typeof Approval>;

const access = { login: httpKeys.login, tls: httpKeys.tls };

const Duties = z.strictObject({
  ...forCluster,
  audit: listOf(AuditLog, ({ topic, from }) => `${from} ${topic}`),
  health: z.strictObject({ hosts: z.array(z.string().superRefine(unless(normalizeHost))).min(1) }).optional(),
  quality: z
    .strictObject({
      topics: TopicPatterns.min(1),
      every: Every.default('5m'),
      /** The checks that may read masked fields. */
      unmask: z
        .array(z.strictObject({ topic: TopicName, check: z.string(), digest: z.string() }))
        .default([]),
    })
    .optional(),
  alerts: listOf(Rule, ({ kind, target, over }) => `${kind} ${target} ${over}`),
  personalData: z
    .strictObject({
      topics: TopicPatterns.min(1),
      except: TopicPatterns.default([]),
      every: spanBetween('10s', '366d').default('1d'),
      records: z.int().min(1).max(100_000).default(DEFAULT_SAMPLE_RECORDS),
    })
    .optional(),
  policies: listOf(Approval, ({ name }) => name),
  endpoints: listOf(
    z.strictObject({
      name: EndpointSettings.shape.name,
      kind: z.enum(['connect', 'prometheus']),
      url: HttpUrl,
      ...access,
    }),
    ({ name }) => name,
  ),
  stores: listOf(
    z.strictObject({
      name: StoreSettings.shape.name,
      url: z
        .string()
        .regex(/^\w+:\/\//, 'Give an address such as postgres://db.internal/shop')
        .refine((url) => !/^\w+:\/\/[^/]*:[^/]*@|[?&]password=/.test(url), 'A password goes under `login`'),
      ...access,
    }),
    ({ name }) => name,
  ),
});
export type Duties = z.infer<typeof Duties>;

export const dutySettings = {
  /** How long an instance may be silent before the others take its work over. */
  sessionTimeoutMs: z.int().min(1000).max(300_000).default(15_000),
  /** How often an instance says that it still runs. After three of these it counts as silent. */
  announceEvery: spanBetween('1s', '15m').default('1m'),
  /** Signs the list of what policies have made, which passes from instance to instance. */
  policyKey: SecretPlace.optional(),
  pseudonymKey: SecretPlace.optional(),
  duties: listOf(Duties, ({ cluster }) => cluster).refine(
    (all) => all.length < 2 || all.every(({ cluster }) => cluster),
    'With several entries, each must name its cluster',
  ),
};

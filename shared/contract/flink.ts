import { z } from 'zod';
import { TreatedFields } from '../policies/pseudonymise.ts';
import { TopicName } from './changes.ts';
import { AnyCluster, ClusterName, Time, type Method } from './common.ts';
import { Treatment } from './copies.ts';

export const JOB_KINDS = ['detect', 'pseudonymise', 'filter'] as const;
export const JobKind = z.enum(JOB_KINDS);
export type JobKind = z.infer<typeof JobKind>;

/** It becomes part of a consumer group's name. */
export const JobName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    "A job's name has up to 64 letters, digits, dots, dashes and underscores",
  );

const common = {
  name: JobName,
  /** Where it starts while its group has no position. */
  from: z.enum(['earliest', 'latest']).default('earliest'),
  /** How Flink reaches the brokers and the registry, if not as this laptop does. */
  bootstrap: z
    .string()
    .regex(/^[\w.:[\]-]+:\d+(?:,[\w.:[\]-]+:\d+)*$/, 'Write the brokers like kafka-1:9092,kafka-2:9092')
    .optional(),
  registry: z
    .url({ protocol: /^https?$/, error: "The registry's address starts with http:// or https://" })
    .refine((url) => !/[@?#]/.test(url), "Leave the login and any query out of the registry's address")
    .optional(),
};

export const JobSpec = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('detect'),
    ...common,
    /** Names or patterns, as they match when the job is made. */
    topics: z.array(z.string().min(1)).min(1, 'Name at least one topic'),
  }),
  z.object({
    kind: z.literal('pseudonymise'),
    ...common,
    topic: TopicName,
    target: TopicName,
    fields: TreatedFields.default({}),
    /** For every other field that is masked. */
    otherwise: Treatment.default('hash'),
  }),
  z.object({
    kind: z.literal('filter'),
    ...common,
    /** The name of a saved query. */
    query: z.string().min(1, 'Choose a saved query'),
    target: TopicName,
  }),
]);
export type JobSpec = z.output<typeof JobSpec>;
export type JobSpecInput = z.input<typeof JobSpec>;
export type SpecOf<Kind extends JobKind> = Extract<JobSpec, { kind: Kind }>;

export const JobScript = z.object({
  name: z.string(),
  sql: z.string(),
  /** The same, one by one and without comments. */
  statements: z.array(z.string()),
  /** What it does, guarantees and misses. */
  notes: z.array(z.string()),
  warnings: z.array(z.string()),
  /** What Flink's processes must have in their environment. */
  needs: z.array(z.object({ variable: z.string(), holds: z.string() })),
  /** The masked fields that it would lay open. */
  unmasks: z.array(z.string()),
});
export type JobScript = z.infer<typeof JobScript>;

export const JOB_STATES = [
  'running',
  'starting',
  'failing',
  'failed',
  'stopped',
  'absent',
  'unknown',
] as const;
export const JobState = z.enum(JOB_STATES);
export type JobState = z.infer<typeof JobState>;

export const FlinkJob = z.object({
  id: z.string(),
  name: z.string(),
  cluster: ClusterName,
  kind: JobKind,
  sources: z.array(z.string()),
  /** Null for findings, which go to the governance topic. */
  target: z.string().nullable(),
  state: JobState,
  reason: z.string(),
  checkedAt: Time.nullable(),
  checkedBy: z.enum(['laptop', 'service']).nullable(),
  /** Flink has another script under this name than the catalog's. */
  outdated: z.boolean(),
  /** Records that it could not read or treat, since its tasks last started. Null if Flink has not said. */
  leftOut: z.number().nullable(),
  /** Fields that were masked after it was made, and which it lays open. */
  unmasks: z.array(z.string()),
  /** Null unless this laptop made it, and so has its script. */
  spec: z.record(z.string(), z.unknown()).nullable(),
});
export type FlinkJob = z.infer<typeof FlinkJob>;

const JobRef = AnyCluster.extend({ name: z.string().min(1) });

export const flinkMethods = {
  'flink.jobs': { effect: 'read', input: AnyCluster, output: z.array(FlinkJob) },
  /** Asks this laptop's Flink endpoints now. A failure is in the states. */
  'flink.check': { effect: 'local-write', input: AnyCluster, output: z.array(FlinkJob) },
  /** Saves nothing. What cannot be translated faithfully is refused. */
  'flink.preview': { effect: 'read', input: AnyCluster.extend({ spec: JobSpec }), output: JobScript },
  /** Puts it in the catalog, and starts nothing. `unmask` confirms the fields that the preview named. */
  'flink.create': {
    effect: 'local-write',
    input: AnyCluster.extend({
      spec: JobSpec,
      replace: z.boolean().default(false),
      unmask: z.array(z.string()).default([]),
    }),
    output: JobScript,
  },
  'flink.script': { effect: 'read', input: JobRef, output: JobScript },
  /** Writes a job's script to the chosen file, or with no name the Java source of the functions that all jobs need. */
  'flink.save': {
    effect: 'local-write',
    input: AnyCluster.extend({ name: z.string().min(1).optional(), ticket: z.string() }),
    output: z.null(),
  },
  /** Takes it out of the catalog, and stops nothing. Its findings stay. */
  'flink.remove': { effect: 'local-write', input: JobRef, output: z.null() },
} as const satisfies Record<string, Method>;

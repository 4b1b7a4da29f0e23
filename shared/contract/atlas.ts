import { z } from 'zod';
import { AnyCluster, ProblemSchema, Time, type Method } from './common.ts';

/** Which part of an Atlas stands for one cluster. */
export const atlasScopeKeys = {
  /** What follows the `@` of a qualified name: Atlas's `atlas.metadata.namespace`. */
  namespace: z
    .string()
    .trim()
    .regex(/^[^@\p{Cc}]{1,100}$/u, 'A namespace is one line of up to 100 characters, without @')
    .default('primary'),
  /** Where new terms go. */
  glossary: z
    .string()
    .trim()
    .regex(/^[^@.<>\p{Cc}]{1,100}$/u, "A glossary's name is one line without @ . < or >")
    .default('Headwater'),
  /** Patterns with `*` and `?`. With none, every topic. */
  topics: z.array(z.string().trim().min(1)).default([]),
};
export const AtlasScope = z.object(atlasScopeKeys);
export type AtlasScope = z.infer<typeof AtlasScope>;

export const ATLAS_THINGS = [
  'topic',
  'schema',
  'field',
  'application',
  'dataset',
  'lineage',
  'term',
  'tag',
  'link',
  'text',
] as const;

/** One thing that a push changes in Atlas, or an import here. */
export const AtlasChange = z.object({
  action: z.enum(['add', 'update', 'remove']),
  thing: z.enum(ATLAS_THINGS),
  /** The id of what it is about. */
  entity: z.string(),
  /** A qualified name, a tag, a term or a field. */
  detail: z.string(),
});
export type AtlasChange = z.infer<typeof AtlasChange>;

/** What was not carried over, for one reason. */
export const AtlasOmission = z.object({ reason: z.string(), count: z.number(), names: z.array(z.string()) });
export type AtlasOmission = z.infer<typeof AtlasOmission>;

export const AtlasReport = z.object({
  direction: z.enum(['import', 'push']),
  /** Nothing was changed. */
  dryRun: z.boolean(),
  changes: z.array(AtlasChange),
  /** Facts, or Atlas's entities, that needed no change. */
  unchanged: z.number(),
  omitted: z.array(AtlasOmission),
  /** What Atlas would not take. */
  refused: z.array(z.object({ entity: z.string(), problem: ProblemSchema })),
  /** Why the team does not have an import yet. */
  unshared: ProblemSchema.nullable(),
});
export type AtlasReport = z.infer<typeof AtlasReport>;

/** The last item has the report. */
export const AtlasProgress = z.object({
  step: z.string(),
  done: z.number(),
  total: z.number().nullable(),
  report: AtlasReport.nullable(),
});
export type AtlasProgress = z.infer<typeof AtlasProgress>;

const text = z.string().max(2000);

/** What a service says of one of its imports. It is read from the governance topic. */
export const AtlasServiceStatus = z.object({
  importedAt: z.iso.datetime().nullable(),
  following: text.nullable(),
  problem: z.object({ code: text, message: text, remedy: text, retriable: z.boolean() }).nullable(),
  omitted: z.array(z.object({ reason: text, count: z.number(), names: z.array(text).max(20) })).max(50),
  /** The latest notifications that could not be read. */
  setAside: z.array(z.object({ partition: z.number(), offset: text, reason: text })).max(20),
});
export type AtlasServiceStatus = z.infer<typeof AtlasServiceStatus>;

/** An Atlas that this workspace has heard from, through this laptop, a teammate's or a service. */
export const AtlasSource = z.object({
  name: z.string(),
  facts: z.number(),
  lastSeen: Time.nullable(),
  service: AtlasServiceStatus.nullable(),
});
export type AtlasSource = z.infer<typeof AtlasSource>;

/** `name` is that of an endpoint of the kind `atlas`. Needless with one. */
const Run = AnyCluster.extend({ name: z.string().min(1).optional(), dryRun: z.boolean().default(false) });

export const atlasMethods = {
  'atlas.sources': { effect: 'read', input: AnyCluster, output: z.array(AtlasSource) },
  /** Takes back all that was imported under this name, for the team too. Atlas is not contacted. */
  'atlas.forget': {
    effect: 'local-write',
    input: AnyCluster.extend({ name: z.string().min(1) }),
    output: z.null(),
  },
} as const satisfies Record<string, Method>;

export const atlasStreams = {
  /** Saves nothing until all is read, so a stop leaves no half. */
  'atlas.import': { effect: 'local-write', input: Run, output: AtlasProgress },
  /** What Atlas took before a stop stays there. Refused in read-only mode, unless it is a dry run. */
  'atlas.push': { effect: 'local-write', input: Run, output: AtlasProgress },
} as const satisfies Record<string, Method>;

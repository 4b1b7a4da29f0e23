import { z } from 'zod';
import { AnyCluster, ProblemSchema, type Method } from './common.ts';
import { EditResult } from './governance.ts';

export const METADATA_FORMATS = ['csv', 'json', 'yaml'] as const;
export type MetadataFormat = (typeof METADATA_FORMATS)[number] | 'jsonl';

export const BadRow = z.object({ line: z.number(), message: z.string(), remedy: z.string() });
export type BadRow = z.infer<typeof BadRow>;

export const ImportChange = z.object({
  line: z.number(),
  id: z.string(),
  /** As a command takes it. */
  entity: z.string(),
  field: z.string(),
  action: z.enum(['add', 'change', 'remove']),
  before: z.unknown(),
  after: z.unknown(),
});
export type ImportChange = z.infer<typeof ImportChange>;

export const ImportPlan = z.object({
  /** Stands for exactly these changes. */
  digest: z.string(),
  rows: z.number(),
  changes: z.array(ImportChange),
  /** While there is one, nothing can be applied. */
  badRows: z.array(BadRow),
  /** A row names something that a sync might find. */
  hasUnknownNames: z.boolean(),
  warnings: z.array(ProblemSchema),
});
export type ImportPlan = z.infer<typeof ImportPlan>;

const Importing = AnyCluster.extend({
  /** A ticket. */
  file: z.string(),
  /** A list of tags, terms or synonyms also removes those that it lacks. */
  replace: z.boolean().default(false),
});

export const transferMethods = {
  'import.preview': { effect: 'read', input: Importing, output: ImportPlan },
  /** Refused if it would no longer make the changes that were shown. */
  'import.apply': {
    effect: 'local-write',
    input: Importing.extend({ digest: z.string() }),
    output: EditResult,
  },
  'metadata.export': {
    effect: 'read',
    /** With no ticket for a file, the text is returned. */
    input: AnyCluster.extend({ format: z.enum([...METADATA_FORMATS, 'jsonl']), file: z.string().optional() }),
    output: z.object({ text: z.string().nullable(), rows: z.number(), warnings: z.array(ProblemSchema) }),
  },
} as const satisfies Record<string, Method>;

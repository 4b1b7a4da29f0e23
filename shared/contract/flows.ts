import { z } from 'zod';
import { AnyCluster, ProblemSchema, type Method } from './common.ts';
import { EditResult } from './governance.ts';
import { Evidence, Grade } from './lineage.ts';

export const FieldFlow = z.object({
  from: z.string(),
  to: z.string(),
  grade: Grade,
  masked: z.boolean(),
  evidence: z.array(Evidence),
});
export type FieldFlow = z.infer<typeof FieldFlow>;

/** One input of an application and one output, by their ids. */
export const Flow = z.object({
  from: z.string(),
  to: z.string(),
  /** `possible` means only that the application has both. */
  state: z.enum(['feeds', 'possible', 'ruled-out']),
  grade: Grade.nullable(),
  /** A person said so. */
  decided: z.boolean(),
  evidence: z.array(Evidence),
  fields: z.array(FieldFlow),
});
export type Flow = z.infer<typeof Flow>;

const OneApp = AnyCluster.extend({ app: z.string().min(1) });

export const flowMethods = {
  /** `omitted` counts the pairs beyond the first few thousand. */
  'flows.list': {
    effect: 'read',
    input: OneApp,
    output: z.object({ flows: z.array(Flow), omitted: z.number() }),
  },
  /** For the whole team. Null takes the decision back. */
  'flows.set': {
    effect: 'local-write',
    input: AnyCluster.extend({
      from: z.string().min(1),
      to: z.string().min(1),
      feeds: z.boolean().nullable(),
      wait: z.boolean().default(true),
    }),
    output: EditResult,
  },
} as const satisfies Record<string, Method>;

export const flowStreams = {
  /** Compares samples of the topics on both sides. No value is kept. The last item has `links`. */
  'flows.infer': {
    effect: 'local-write',
    input: OneApp,
    output: z.object({
      done: z.number(),
      total: z.number(),
      links: z.number().nullable(),
      problems: z.array(ProblemSchema),
    }),
  },
} as const satisfies Record<string, Method>;

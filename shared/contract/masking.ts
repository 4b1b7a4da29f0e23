import { z } from 'zod';
import { AnyCluster, ClusterName, EntityRef, ProblemSchema, type Method } from './common.ts';

export const Mask = z.object({
  /** The field's id. */
  id: z.string(),
  cluster: ClusterName,
  topic: z.string(),
  path: z.string(),
  /** Such as `tagged PII`. */
  reasons: z.array(z.string()),
  /** The governance topic no longer marks it sensitive. It stays masked until that is accepted here. */
  waiting: z.boolean(),
});
export type Mask = z.infer<typeof Mask>;

export const maskingMethods = {
  'masks.list': {
    effect: 'read',
    input: AnyCluster.extend({
      topic: z.string().min(1).optional(),
      /** Read the governance topic first. */
      catchUp: z.boolean().default(false),
    }),
    output: z.object({
      masks: z.array(Mask),
      /** Topics that are marked sensitive as a whole, which masks nothing, and have no masked field. */
      unmasked: z.array(z.object({ cluster: ClusterName, topic: z.string() })),
      /** Why a teammate's latest tags may be missing. */
      problems: z.array(ProblemSchema),
    }),
  },
  /** Lifts a mask that is waiting. */
  'masks.accept': { effect: 'local-write', input: EntityRef, output: z.null() },
} as const satisfies Record<string, Method>;

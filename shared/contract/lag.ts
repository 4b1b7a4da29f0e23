import { z } from 'zod';
import { LagUnit } from './catalog.ts';
import { AnyCluster, ProblemSchema, Time, type Method } from './common.ts';

/** The highest lag that was seen from `time` to `until`. */
export const LagPoint = z.object({
  time: Time,
  until: Time,
  lag: z.number(),
  lagUnit: LagUnit,
  lagMs: z.number().nullable(),
  /** Some partition's lag was unknown, so the total was at least this. */
  partial: z.boolean(),
  source: z.enum(['local', 'prometheus']),
});
export type LagPoint = z.infer<typeof LagPoint>;

export const LagHistory = z.object({
  from: Time,
  until: Time,
  points: z.array(LagPoint),
  /** When nothing is known. */
  gaps: z.array(z.object({ from: Time, until: Time })),
  /** Null when there is no gap to fill, no Prometheus, or it was not to be asked. */
  prometheus: z
    .object({ endpoint: z.string(), metric: z.string().nullable(), problem: ProblemSchema.nullable() })
    .nullable(),
});
export type LagHistory = z.infer<typeof LagHistory>;

export const lagMethods = {
  'groups.history': {
    effect: 'read',
    input: AnyCluster.extend({
      name: z.string(),
      spanMs: z
        .int()
        .min(1)
        .max(366 * 86_400_000, 'History goes back a year at most')
        .default(3_600_000),
      /** Wait for Prometheus to fill the gaps. */
      fill: z.boolean().default(true),
    }),
    output: LagHistory,
  },
} as const satisfies Record<string, Method>;

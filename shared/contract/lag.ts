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

export const OwnerLag = z.object({
  /** The group's own owner, or else its application's. Null for the groups that have neither. */
  owner: z.string().nullable(),
  groups: z.number(),
  /** How many of them have a lag that is not wholly known. With any, `lag` is only a lower bound. */
  unknown: z.number(),
  /** Null when nothing of it is known. */
  lag: z.number().nullable(),
  /** The age of the oldest record that is known to wait. */
  lagMs: z.number().nullable(),
});
export type OwnerLag = z.infer<typeof OwnerLag>;

export const LagByOwner = z.object({
  /** Null, with both lists empty, unless the last refresh could read the groups. */
  syncedAt: Time.nullable(),
  owners: z.array(OwnerLag),
  /** The groups that are known to be furthest behind, the worst first. */
  worst: z.array(z.object({ name: z.string(), owner: z.string().nullable(), lag: z.number() })),
});
export type LagByOwner = z.infer<typeof LagByOwner>;

export const lagMethods = {
  'groups.lagByOwner': {
    effect: 'read',
    input: AnyCluster.extend({ worst: z.int().min(0).default(0) }),
    output: LagByOwner,
  },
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

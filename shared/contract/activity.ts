import { z } from 'zod';
import { AnyCluster, Time, type Method } from './common.ts';

/** Something that was done on this laptop. It holds no payload, search text or secret. */
export const Activity = z.object({
  id: z.string(),
  time: Time,
  user: z.string(),
  /** The connection's name at the time, and Kafka's own id. */
  cluster: z.string(),
  clusterId: z.string().nullable(),
  /** `reveal`, `unmask`, `export`, `unlock`, `produce`, `resend`, `redrive`, `request-log`, or the kind of a change. */
  action: z.string(),
  topic: z.string().nullable(),
  /** The sensitive fields that it laid open. */
  fields: z.array(z.string()),
  detail: z.string(),
  /** Work is entered as `started` before it begins, and stays so if Headwater dies. */
  outcome: z.enum(['started', 'done', 'incomplete', 'stopped', 'failed']),
});
export type Activity = z.infer<typeof Activity>;

export const activityMethods = {
  /** Newest first. */
  'activity.list': {
    effect: 'read',
    input: AnyCluster.extend({
      topic: z.string().optional(),
      action: z.string().optional(),
      limit: z.number().int().min(1).optional(),
    }),
    output: z.array(Activity),
  },
} as const satisfies Record<string, Method>;

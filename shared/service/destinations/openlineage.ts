import { z } from 'zod';
import { destinationKeys, httpKeys } from './common.ts';

export const OpenLineageDestination = z.strictObject({
  type: z.literal('openlineage'),
  ...destinationKeys,
  ...httpKeys,
  /** Of the jobs that applications become. */
  namespace: z.string().min(1).default('headwater'),
  /** What the receiver calls a server, by a connection's name or by the start of its ids, such as `postgres://shop`. */
  namespaces: z.record(z.string().min(1), z.string().min(1)).default({}),
  /** How often to look for what changes without an event, such as a new topic or schema. */
  syncSeconds: z.number().min(1).max(86_400).default(300),
});
export type OpenLineageDestination = z.infer<typeof OpenLineageDestination>;

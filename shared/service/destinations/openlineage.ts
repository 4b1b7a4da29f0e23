import { z } from 'zod';
import { destinationKeys, httpKeys } from './common.ts';

export const OpenLineageDestination = z.strictObject({
  type: z.literal('openlineage'),
  ...destinationKeys,
  ...httpKeys,
});
export type OpenLineageDestination = z.infer<typeof OpenLineageDestination>;

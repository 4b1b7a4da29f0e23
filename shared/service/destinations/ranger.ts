import { z } from 'zod';
import { destinationKeys, httpKeys } from './common.ts';

export const RangerDestination = z.strictObject({
  type: z.literal('ranger'),
  ...destinationKeys,
  ...httpKeys,
});
export type RangerDestination = z.infer<typeof RangerDestination>;

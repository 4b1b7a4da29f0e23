import { z } from 'zod';
import { PushOptions, RangerOptions } from '../../contract/ranger.ts';
import { destinationKeys, httpKeys } from './common.ts';

export const RangerDestination = z.strictObject({
  type: z.literal('ranger'),
  ...destinationKeys,
  ...httpKeys,
  service: RangerOptions.shape.service,
  ...PushOptions.shape,
  /** How often all tags are compared, which puts back those that Tagsync wiped. */
  everySeconds: z.number().min(1).max(86_400).default(60),
});
export type RangerDestination = z.infer<typeof RangerDestination>;

import { z } from 'zod';
import { RangerOptions } from '../contract/ranger.ts';
import { forCluster } from './common.ts';
import { DestinationName, httpKeys } from './destinations/common.ts';

export const RangerSource = z.strictObject({
  name: DestinationName.default('ranger'),
  ...forCluster,
  ...httpKeys,
  ...RangerOptions.shape,
  everySeconds: z.number().min(1).max(86_400).default(60),
});
export type RangerSource = z.infer<typeof RangerSource>;

export const rangerSettings = {
  /** The Rangers to read. Tags are pushed by a destination. */
  ranger: z
    .array(RangerSource)
    .refine(
      (all) => new Set(all.map(({ cluster }) => cluster)).size === all.length,
      'A cluster has one Ranger',
    )
    .default([]),
};

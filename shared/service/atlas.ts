import { z } from 'zod';
import { forCluster } from './common.ts';
import { atlasKeys } from './destinations/atlas.ts';
import { DestinationName } from './destinations/common.ts';

/** An Atlas that the service imports from. Its evidence has the source `atlas/NAME`. */
export const AtlasImport = z.strictObject({
  name: DestinationName,
  ...forCluster,
  ...atlasKeys,
  /** How often everything is read. Atlas announces no change to a term. */
  everyMinutes: z.number().min(0.01).default(60),
  /** Follows its entity notifications. `cluster` is the connection that has the topic. */
  notifications: z
    .strictObject({
      topic: z.string().min(1).default('ATLAS_ENTITIES'),
      ...forCluster,
    })
    .optional(),
});
export type AtlasImport = z.infer<typeof AtlasImport>;

export const atlasSettings = {
  atlas: z
    .array(AtlasImport)
    .refine(
      (all) => new Set(all.map(({ name }) => name)).size === all.length,
      'Each Atlas needs a name of its own',
    )
    .default([]),
};

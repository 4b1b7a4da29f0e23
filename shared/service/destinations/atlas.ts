import { z } from 'zod';
import { atlasScopeKeys } from '../../contract/atlas.ts';
import { destinationKeys, httpKeys } from './common.ts';

/** The keys that name an Atlas, to push to or to import from. It writes slowly, so it is given longer. */
export const atlasKeys = {
  ...httpKeys,
  timeoutSeconds: httpKeys.timeoutSeconds.unwrap().default(120),
  ...atlasScopeKeys,
};

export const AtlasDestination = z.strictObject({
  type: z.literal('atlas'),
  ...destinationKeys,
  ...atlasKeys,
  /** How often it looks for what no event announces: new topics, schemas and groups. */
  syncSeconds: z.number().min(0.1).max(86_400).default(60),
  /** How often everything is compared with Atlas. */
  verifyMinutes: z.number().min(0.01).default(60),
});
export type AtlasDestination = z.infer<typeof AtlasDestination>;

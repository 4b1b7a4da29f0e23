import { z } from 'zod';
import { destinationKeys, httpKeys } from './common.ts';

export const AtlasDestination = z.strictObject({ type: z.literal('atlas'), ...destinationKeys, ...httpKeys });
export type AtlasDestination = z.infer<typeof AtlasDestination>;

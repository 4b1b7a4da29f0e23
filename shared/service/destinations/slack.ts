import { z } from 'zod';
import { destinationKeys, httpKeys } from './common.ts';

export const SlackDestination = z.strictObject({ type: z.literal('slack'), ...destinationKeys, ...httpKeys });
export type SlackDestination = z.infer<typeof SlackDestination>;

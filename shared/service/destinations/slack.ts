import { z } from 'zod';
import { SecretPlace } from '../common.ts';
import { destinationKeys, httpKeys } from './common.ts';

export const SLACK_NOTICES = ['alerts', 'incidents', 'findings', 'changes'] as const;

export const SlackDestination = z.strictObject({
  type: z.literal('slack'),
  ...destinationKeys,
  ...httpKeys,
  /** Whoever has an incoming webhook's address can post with it. */
  url: SecretPlace,
  notify: z.array(z.enum(SLACK_NOTICES)).min(1).default(['alerts', 'incidents', 'findings']),
  /** Only what these teams own, so that each can have a channel. */
  owners: z.array(z.string().min(1)).min(1).optional(),
});
export type SlackDestination = z.infer<typeof SlackDestination>;

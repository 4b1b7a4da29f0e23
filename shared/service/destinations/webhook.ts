import { z } from 'zod';
import { SecretPlace } from '../common.ts';
import { destinationKeys, httpKeys } from './common.ts';

export const WebhookDestination = z.strictObject({
  type: z.literal('webhook'),
  ...destinationKeys,
  ...httpKeys,
  secret: SecretPlace,
  /** While a key is being replaced, each request is signed with both. */
  previousSecret: SecretPlace.optional(),
  /** Above 1, a request holds a list of up to so many events. */
  batch: z.int().min(1).max(1000).default(1),
  /** Sources whose events are not sent, such as the receiver's own token. */
  exceptSources: z.array(z.string().min(1)).default([]),
});
export type WebhookDestination = z.infer<typeof WebhookDestination>;

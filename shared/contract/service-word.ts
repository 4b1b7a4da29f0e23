import { z } from 'zod';
import { Time } from './common.ts';

/** Marks what the service says. Like all on the governance topic, it is its writer's claim. */
export const ServiceWord = z.object({
  instance: z.string(),
  /** When that instance was last heard from. Null if it is no longer known. */
  heardAt: Time.nullable(),
  /** It still runs, and still holds this duty. */
  live: z.boolean(),
});
export type ServiceWord = z.infer<typeof ServiceWord>;

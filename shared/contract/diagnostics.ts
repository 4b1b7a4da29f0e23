import { z } from 'zod';
import type { Method } from './common.ts';

const Code = z.string().nullable();

/** Only versions, counts and Headwater's own words: no name, address, message, secret or payload. */
export const Diagnostics = z.object({
  time: z.string(),
  versions: z.record(z.string(), z.string()),
  system: z.string(),
  database: z.object({ format: z.number(), bytes: z.number() }),
  connections: z.array(
    z.object({
      mode: z.string(),
      tls: Code,
      login: Code,
      tunnel: z.boolean(),
      registry: z.boolean(),
      brokers: z.number(),
      entities: z.record(z.string(), z.number()),
      parts: z.array(z.object({ part: z.string(), state: z.string(), syncedAt: Code, problem: Code })),
      governance: z.object({ readAt: Code, problem: Code, unpublished: z.number() }).nullable(),
    }),
  ),
  errors: z.array(
    z.object({ time: z.string(), during: z.string(), name: z.string(), frames: z.array(z.string()) }),
  ),
});
export type Diagnostics = z.infer<typeof Diagnostics>;

export const diagnosticsMethods = {
  'diagnostics.get': { effect: 'read', input: z.object({}), output: Diagnostics },
} as const satisfies Record<string, Method>;

import { z } from 'zod';

export const dutySettings = {
  /** How long an instance may be silent before the others take its work over. */
  sessionTimeoutMs: z.int().min(1000).max(300_000).default(15_000),
};

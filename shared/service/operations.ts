import { z } from 'zod';
import { SecretPlace } from './common.ts';

export const operationSettings = {
  logLevel: z.enum(['debug', 'info', 'warn', 'error']).default('info'),
  /** How long to go on serving after a signal, so that a load balancer can notice /readyz. */
  drainSeconds: z.number().min(0).max(300).default(0),
  metrics: z
    .strictObject({
      /** The Bearer secret with which Prometheus reads every tenant's series. */
      secret: SecretPlace.optional(),
      /** For each connection. The owners beyond it are added up as one. */
      maxOwners: z.int().min(1).max(5000).default(200),
      /** For each connection: how many of the groups furthest behind get a series of their own. */
      maxGroups: z.int().min(0).max(5000).default(50),
    })
    .prefault({}),
};

import { z } from 'zod';
import { AnyCluster, ClusterName, Time, type Method } from './common.ts';

const State = z.object({
  /** As Connect says it: RUNNING, PAUSED, STOPPED, FAILED, RESTARTING or UNASSIGNED. */
  state: z.string(),
  worker: z.string().nullable(),
  /** The class of the exception that failed it. */
  error: z.string().nullable(),
});

export const Connector = State.extend({
  cluster: ClusterName,
  endpoint: z.string(),
  name: z.string(),
  type: z.string(),
  plugin: z.string().nullable(),
  tasks: z.array(State.extend({ id: z.number() })),
  checkedAt: Time.nullable(),
});
export type Connector = z.infer<typeof Connector>;

/** Stands for a secret. Sent back in an edit, it keeps that secret. */
export const HIDDEN = '[hidden]';

export const connectMethods = {
  /** Asks Connect. */
  'connectors.config': {
    effect: 'read',
    input: AnyCluster.extend({ connector: z.string().min(1), endpoint: z.string().optional() }),
    output: z.record(z.string(), z.string()),
  },
  /** As each Connect last answered. */
  'connectors.list': { effect: 'read', input: AnyCluster, output: z.array(Connector) },
} as const satisfies Record<string, Method>;

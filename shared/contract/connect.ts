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

export const connectMethods = {
  /** As each Connect last answered. */
  'connectors.list': { effect: 'read', input: AnyCluster, output: z.array(Connector) },
} as const satisfies Record<string, Method>;

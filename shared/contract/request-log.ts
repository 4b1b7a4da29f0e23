import { z } from 'zod';
import { AnyCluster, ClusterName, OneCluster, ProblemSchema, Time, type Method } from './common.ts';

export const REQUEST_LOG_SECONDS = { usual: 30, most: 600 } as const;

const Seconds = z
  .number()
  .int()
  .min(1, 'The time is 1 second or more')
  .max(REQUEST_LOG_SECONDS.most, `The time is at most ${REQUEST_LOG_SECONDS.most} seconds`);

const Topic = z.string().min(1, 'The name is empty');

export const RequestLogPlan = z.object({
  cluster: ClusterName,
  topic: z.string(),
  /** The leaders of the topic's partitions. One that logs requests already is left as it is. */
  brokers: z.array(
    z.object({ broker: z.number(), address: z.string(), level: z.string(), logsAlready: z.boolean() }),
  ),
  /** Partitions with no leader, whose writers no log will show. */
  leaderless: z.number(),
});
export type RequestLogPlan = z.infer<typeof RequestLogPlan>;

export const RaisedBroker = z.object({
  broker: z.number(),
  address: z.string(),
  earlier: z.string(),
  /** As read back once nothing more was owed. It is `earlier` unless someone else set it meanwhile. */
  finalLevel: z.string().nullable(),
  /** Why the last restore failed. */
  problem: ProblemSchema.nullable(),
});
export type RaisedBroker = z.infer<typeof RaisedBroker>;

/** The last time that this laptop turned a cluster's request logger on. */
export const RequestLogRun = z.object({
  cluster: ClusterName,
  topic: z.string(),
  /** `owed`: its time is up or its process is gone, and a broker is not known to be restored. */
  state: z.enum(['on', 'owed', 'restored']),
  startedAt: Time,
  until: Time,
  restoredAt: Time.nullable(),
  brokers: z.array(RaisedBroker),
});
export type RequestLogRun = z.infer<typeof RequestLogRun>;

export const requestLogMethods = {
  'requestLog.plan': {
    effect: 'read',
    input: AnyCluster.extend({ topic: Topic }),
    output: RequestLogPlan,
  },
  /** On all of `brokers` or on none. This engine restores them when the time is up, or when it closes. */
  'requestLog.start': {
    effect: 'cluster-write',
    input: OneCluster.extend({ topic: Topic, seconds: Seconds, brokers: z.array(z.number().int()).min(1) }),
    output: RequestLogRun,
  },
  'requestLog.status': { effect: 'read', input: AnyCluster, output: z.array(RequestLogRun) },
  /** Ends a run now. It only undoes what full mode did, so a return to metadata mode does not block it. */
  'requestLog.restore': { effect: 'metadata-write', input: AnyCluster, output: RequestLogRun.nullable() },
  /** Restores what is owed on every cluster, and gives the runs that were. For a host with no background work. */
  'requestLog.recover': { effect: 'local-write', input: z.object({}), output: z.array(RequestLogRun) },
  /** Drops the record of a run. One that is owed needs `abandon`, and then nothing restores it. */
  'requestLog.forget': {
    effect: 'local-write',
    input: AnyCluster.extend({ abandon: z.boolean().default(false) }),
    output: z.null(),
  },
} as const satisfies Record<string, Method>;

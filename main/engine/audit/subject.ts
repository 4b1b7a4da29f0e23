import type { IngestReport } from '../../../shared/contract/audit.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';

/** The cluster that a log or a document is about. */
export type Subject = Connection & { workspace: number; clusterId: string };

export const isReached = (connection: Connection): connection is Subject =>
  connection.workspace !== null && connection.clusterId !== null;

export function subjectOf({ connections }: Context, cluster: string | undefined): Subject {
  const connection = connections.choose(cluster);
  if (!isReached(connection))
    fail('no-workspace', `${connection.name} has never been reached.`, `Sync ${connection.name} once.`);
  return connection;
}

export const emptyReport = (cluster: string, name: string): IngestReport => ({
  cluster,
  name,
  kinds: [],
  events: 0,
  denied: 0,
  alreadyRead: 0,
  skipped: 0,
  skips: [],
  apps: [],
  principals: 0,
  topics: 0,
  edges: 0,
  retired: [],
  from: null,
  to: null,
  warnings: [],
});

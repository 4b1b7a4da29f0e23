import type { RaisedBroker, RequestLogRun } from '../../../shared/contract/request-log.ts';
import { fail, type Problem, type Reply } from '../../../shared/problem.ts';
import { stillLogging } from '../../../shared/request-log.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { fromJson, toJson } from '../store/store.ts';
import { isPresent } from './presence.ts';

export interface Run extends RequestLogRun {
  id: string;
  connection: number;
  clusterId: string;
  /** A live process is still raising the levels, so a restore now could be overtaken. */
  raising: boolean;
}

type RunRow = Omit<Run, 'state' | 'brokers' | 'raising' | 'until'> & { until: string | null };

/** Longer than the requests of a start can take, so a process that needs more is suspended. */
const RAISING_LIMIT_MS = 120_000;

export const toPublic = ({ id, connection, clusterId, raising, ...run }: Run): RequestLogRun => run;

export function readRuns({ store, dataDir, now }: Context): Run[] {
  const rows = store.all<RunRow>(
    `SELECT r.id, connection, c.name AS cluster, r.cluster_id AS clusterId, topic, started_at AS startedAt, until,
            restored_at AS restoredAt
     FROM request_log_runs r JOIN connections c ON c.id = connection ORDER BY started_at`,
  );
  return rows.map((row) => {
    const until = row.until ?? new Date(Date.parse(row.startedAt) + RAISING_LIMIT_MS).toISOString();
    const state = row.restoredAt ? 'restored' : now() < until && isPresent(dataDir, row.id) ? 'on' : 'owed';
    const brokers = store
      .all<Omit<RaisedBroker, 'problem'> & { problem: string | null }>(
        `SELECT broker, address, earlier, final_level AS finalLevel, problem FROM request_log_brokers
         WHERE run = @id ORDER BY broker`,
        { id: row.id },
      )
      .map((broker) => ({ ...broker, problem: fromJson<Problem>(broker.problem) }));
    return { ...row, state, until, brokers, raising: state === 'on' && row.until === null };
  });
}

export const readRun = (context: Context, id: string) => readRuns(context).find((run) => run.id === id);

/** Two connections may lead to one cluster. */
export const runOn = (context: Context, { clusterId }: Pick<Connection, 'clusterId'>) =>
  readRuns(context).find((run) => run.clusterId === clusterId);

export function assertRestored(run: Run | undefined): void {
  if (!run || run.state === 'restored') return;
  fail(
    'request-log-on',
    run.state === 'on'
      ? `The request logger of ${run.cluster} is on, until ${run.until}.`
      : stillLogging(run),
    'Restore it first, in the notice at the top of the window or with `headwater request-log restore`.',
  );
}

type NewRun = Pick<Run, 'id' | 'connection' | 'clusterId' | 'topic'> & {
  brokers: Pick<RaisedBroker, 'broker' | 'address' | 'earlier'>[];
};

/** Under the write lock, so that of two processes that start at once, one is refused. */
export function saveRun(context: Context, { brokers, ...run }: NewRun): void {
  const { store, now } = context;
  store.transaction(() => {
    assertRestored(runOn(context, run));
    store.run('DELETE FROM request_log_runs WHERE cluster_id = @clusterId', run);
    store.run(
      `INSERT INTO request_log_runs (id, connection, cluster_id, topic, started_at)
       VALUES (@id, @connection, @clusterId, @topic, @now)`,
      { ...run, now: now() },
    );
    for (const broker of brokers) {
      store.run(
        'INSERT INTO request_log_brokers (run, broker, address, earlier) VALUES (@id, @broker, @address, @earlier)',
        { id: run.id, ...broker },
      );
    }
  });
}

/** The time counts from here. Every broker is owed, even if another process took this one for dead and settled it. */
export function markRaised(context: Context, id: string, seconds: number): void {
  const { store, now } = context;
  store.transaction(() => {
    store.run('UPDATE request_log_brokers SET final_level = NULL WHERE run = @id', { id });
    store.run('UPDATE request_log_runs SET restored_at = NULL WHERE id = @id', { id });
    endBy(context, id, new Date(Date.parse(now()) + seconds * 1000).toISOString());
  });
}

/** A run's end can only come nearer. */
export function endBy({ store }: Context, id: string, until: string): void {
  store.run('UPDATE request_log_runs SET until = min(coalesce(until, @until), @until) WHERE id = @id', {
    id,
    until,
  });
}

/** Enters the level that a broker was left at, or why it is still owed. */
export function saveOutcome({ store, now }: Context, id: string, broker: number, outcome: Reply<string>) {
  store.transaction(() => {
    store.run(
      `UPDATE request_log_brokers SET final_level = @level, problem = @problem
       WHERE run = @id AND broker = @broker AND final_level IS NULL`,
      {
        id,
        broker,
        level: outcome.ok ? outcome.value : null,
        problem: toJson(outcome.ok ? null : outcome.problem),
      },
    );
    store.run(
      `UPDATE request_log_runs SET restored_at = @now WHERE id = @id AND restored_at IS NULL
       AND NOT EXISTS (SELECT 1 FROM request_log_brokers WHERE run = @id AND final_level IS NULL)`,
      { id, now: now() },
    );
  });
}

export function deleteRun({ store }: Context, id: string): void {
  store.run('DELETE FROM request_log_runs WHERE id = @id', { id });
}

import { z } from 'zod';
import type { Health } from '../../../shared/contract/apps.ts';
import type { FlinkJob } from '../../../shared/contract/flink.ts';
import { formatAge } from '../../../shared/format.ts';
import { namedId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readEvents, STATUS_TYPE } from '../duties/status.ts';
import { maskedPaths } from '../masking/plan.ts';
import type { Store } from '../store/store.ts';
import { laidOpen, loadJobs, type Job } from './description.ts';
import { Report } from './runs.ts';

type Reader = Pick<Context, 'store' | 'now'>;
type Standing = Pick<FlinkJob, 'state' | 'reason' | 'checkedAt' | 'checkedBy' | 'outdated' | 'leftOut'>;

export const STATUS_PREFIX = 'service/flink/';
/** The service repeats an unchanged state this often. */
export const HEARTBEAT_MS = 300_000;
const TRUSTED_MS = { laptop: 120_000, service: 2.5 * HEARTBEAT_MS };
const NOT_ASKED = "Nobody asks Flink about it. Add Flink's endpoint here, or to the service's config.";

const Shared = z.object({
  type: z.literal(STATUS_TYPE),
  time: z.iso.datetime(),
  data: Report.extend({ job: z.string().max(64) }),
});

export const sharedReports = (store: Store, workspace: number | null, prefix: string) =>
  readEvents(store, workspace, prefix, Shared).map(({ id, key, event: { time, data } }) => ({
    id,
    key,
    time,
    data,
  }));

/** Reads once, and then gives the state of any job: the latest that is known and not too old. */
function standings({ store, now }: Reader, workspace: number | null): (job: Job) => Standing {
  const own = store
    .all<{ job: string; time: string; report: string }>(
      'SELECT name AS job, checked_at AS time, report FROM flink_reports WHERE workspace = @workspace',
      { workspace },
    )
    .map(({ job, time, report }) => ({
      ...(JSON.parse(report) as Report),
      job,
      time,
      by: 'laptop' as const,
    }));
  const shared = sharedReports(store, workspace, STATUS_PREFIX).map(({ time, data }) => ({
    ...data,
    time,
    by: 'service' as const,
  }));
  const nowMs = Date.parse(now());
  const byJob = Map.groupBy(
    [...own, ...shared].sort((a, b) => b.time.localeCompare(a.time)),
    ({ job }) => job,
  );
  return ({ name, digest }) => {
    const reports = byJob.get(name) ?? [];
    // A time in the future would otherwise be trusted for as long.
    const fresh = reports.filter(({ time, by }) => Math.abs(nowMs - Date.parse(time)) <= TRUSTED_MS[by]);
    // One that has no such job may only be asking another Flink.
    const best =
      fresh.find(({ digest }) => digest !== null) ??
      fresh.find(({ state }) => state !== 'unknown') ??
      fresh[0];
    const latest = best ?? reports[0];
    const seen = { checkedAt: latest?.time ?? null, checkedBy: latest?.by ?? null };
    if (!best) {
      const reason = latest
        ? `Flink was last asked ${formatAge(latest.time, nowMs)}, too long ago to tell.`
        : NOT_ASKED;
      return { ...seen, state: 'unknown', reason, outdated: false, leftOut: null };
    }
    const { state, reason, leftOut } = best;
    const outdated =
      best.digest !== null && best.digest !== digest && state !== 'stopped' && state !== 'failed';
    return { ...seen, state, reason, leftOut, outdated };
  };
}

export const jobsOn = (store: Store, { workspace, clusterId }: Connection): Job[] =>
  loadJobs(store, workspace).filter((job) => job.clusterId === clusterId);

/** The fields that were masked after the job was made, and which it lays open. */
export function newlyOpen(context: Context, connection: Connection, job: Job): string[] {
  if (job.target === null) return [];
  const [masked = [], there = []] = [job.sources[0] ?? '', job.target].map((topic) =>
    maskedPaths(context, connection, topic),
  );
  return laidOpen(job, masked, there).filter((path) => !job.confirmed.includes(path));
}

export function listJobs(context: Context, connection: Connection): FlinkJob[] {
  const { store } = context;
  const standingOf = standings(context, connection.workspace);
  const specs = store.all<{ name: string; digest: string; spec: string }>(
    'SELECT name, digest, spec FROM flink_scripts WHERE workspace = @workspace',
    { workspace: connection.workspace },
  );
  return jobsOn(store, connection).map((job) => {
    const { name, kind, sources, target } = job;
    const spec = specs.find((each) => each.name === name && each.digest === job.digest)?.spec;
    return {
      id: namedId('app', name),
      name,
      cluster: connection.name,
      kind,
      sources,
      target,
      ...standingOf(job),
      unmasks: newlyOpen(context, connection, job),
      spec: spec === undefined ? null : (JSON.parse(spec) as FlinkJob['spec']),
    };
  });
}

/** For the catalog of applications, by their ids. */
export function jobHealth(reader: Reader, workspace: number | null, only?: string): Map<string, Health> {
  const jobs = loadJobs(reader.store, workspace, only);
  if (jobs.length === 0) return new Map();
  const standingOf = standings(reader, workspace);
  return new Map(
    jobs.map((job) => {
      const { state, reason, checkedAt } = standingOf(job);
      const isUntold = state === 'unknown' || state === 'absent' || state === 'starting';
      const health = state === 'running' || state === 'stopped' ? state : isUntold ? 'unknown' : 'degraded';
      return [namedId('app', job.name), { state: health, reason, checkedAt, runners: [] }];
    }),
  );
}

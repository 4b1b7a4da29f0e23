import { kafkaId } from '../../../shared/ids.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import {
  eventSourceOf,
  fromObservation,
  OBSERVATION_COLUMNS,
  type ObservationRow,
} from '../evidence/observation.ts';
import { recordSightings, type Sighting } from '../evidence/sightings.ts';
import { MAPPED, Statement } from '../evidence/statement.ts';
import { JOB_FIELD, type Job } from './description.ts';
import { jobGroup } from './runs.ts';

const RENEW_AFTER_MS = 86_400_000;

const definitionSource = ({ name }: Job) => `flink/${name}`;
const runSource = ({ name, digest }: Job) => `flink/${name}/${digest}`;

/** Until a pseudonymising job is seen to run, every field is said to arrive: a script treats nothing by being written. */
function statementOf(connection: Subject, job: Job, isRunning: boolean): Statement {
  const idOf = (topic: string) => kafkaId(job.clusterId, 'topic', topic);
  const said = new Statement(job.name, isRunning ? 'observed' : 'declared')
    .say('type', 'Flink job')
    .claim('group', jobGroup(connection, job.name));
  for (const topic of job.sources) said.reads(idOf(topic), MAPPED);
  if (job.target === null) return said;

  const [from, to] = [idOf(job.sources[0] ?? ''), idOf(job.target)];
  const treated = isRunning ? job.treated.filter((path) => !job.late.includes(path)) : [];
  const dropped = treated.filter((path) => job.dropped.includes(path));
  const isProjection = job.kind === 'filter' && !job.routes.some((route) => route.to === 'value');
  said.writes(to, MAPPED).feeds(from, to, {
    detail: {
      fields: isProjection ? 'listed' : 'same',
      ...(dropped.length > 0 && { dropped: dropped.join(',') }),
    },
  });
  for (const path of treated.filter((each) => !dropped.includes(each)))
    said.feeds(`${from}#${path}`, `${to}#${path}`, { detail: { masked: true } });
  for (const route of isProjection ? job.routes : [])
    said.feeds(`${from}#${route.from}`, `${to}#${route.to}`);
  return said;
}

/** Makes these all that a source shows. What a teammate shared under it must become this laptop's before it can end. */
function replace(context: Context, workspace: number, name: string, sightings: Sighting[]): void {
  const source = { workspace, name, shared: true };
  const theirs = context.store
    .all<ObservationRow>(
      `SELECT ${OBSERVATION_COLUMNS} FROM observations WHERE workspace = @workspace AND source = @source`,
      { workspace, source: eventSourceOf(name) },
    )
    .map(fromObservation)
    .flatMap(({ endedAt, detail, ...held }) => (endedAt ? [] : held));
  recordSightings(context, source, theirs);
  recordSightings(context, source, sightings, () => true);
}

/** Puts a job in the catalog in the place of `earlier`. With no job, it takes that one out. */
export function stateJob(
  context: Context,
  connection: Subject,
  job: Job | null,
  earlier: Job | undefined,
): void {
  const { workspace } = connection;
  if (earlier && earlier.digest !== job?.digest) replace(context, workspace, runSource(earlier), []);
  if (!job) return earlier && replace(context, workspace, definitionSource(earlier), []);
  const { name, ...value } = job;
  const { id, sightings } = statementOf(connection, job, false);
  replace(context, workspace, definitionSource(job), [
    ...sightings,
    { subject: id, field: JOB_FIELD, value, grade: 'declared' },
  ]);
}

/**
 * Notes which jobs were seen to run their own script. That holds after one stops, since its target keeps what it wrote,
 * and ends when the script is no longer the catalog's. Returns whether there is anything to share.
 */
export function stateRuns(context: Context, connection: Subject, all: Job[], running: Job[]): boolean {
  const { workspace } = connection;
  const stated = context.store.all<{ source: string; lastSeen: string }>(
    `SELECT source, max(last_seen) AS lastSeen FROM sightings WHERE workspace = @workspace
       AND source > 'flink/' AND source < 'flink0' AND source GLOB '*/*/*' AND ended_at IS NULL GROUP BY source`,
    { workspace },
  );
  const isFresh = (job: Job) =>
    stated.some(
      ({ source, lastSeen }) =>
        source === runSource(job) && Date.parse(context.now()) - Date.parse(lastSeen) < RENEW_AFTER_MS,
    );
  const gone = stated.filter(({ source }) => !all.some((job) => runSource(job) === source));
  const due = running.filter((job) => !isFresh(job));
  for (const { source } of gone) replace(context, workspace, source, []);
  for (const job of due)
    replace(context, workspace, runSource(job), statementOf(connection, job, true).sightings);
  return gone.length + due.length > 0;
}

// Who asks Flink: a laptop through its own endpoints, for itself, and the service by its config, for the team.
import { setTimeout as sleep } from 'node:timers/promises';
import { fail } from '../../../shared/problem.ts';
import type { HttpSettings } from '../../../shared/service/destinations/common.ts';
import { isReached, type Subject } from '../audit/subject.ts';
import type { Services } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { differences, post } from '../duties/post.ts';
import { onOneInstance } from '../duties/sharing.ts';
import { listEndpoints } from '../endpoints/saved.ts';
import { loadJobs } from './description.ts';
import { stateRuns } from './lineage.ts';
import { getterOf, type Get } from './rest.ts';
import { askFlinks, type Report } from './runs.ts';
import { HEARTBEAT_MS, jobsOn, sharedReports, STATUS_PREFIX } from './views.ts';

/** A count that keeps growing is no reason to write to the team's topic at every look. */
const COUNT_EVERY_MS = 60_000;

async function survey(context: Context, connection: Subject, flinks: Get[], signal: AbortSignal) {
  const asked = jobsOn(context.store, connection);
  const reports = await askFlinks(flinks, connection, asked);
  signal.throwIfAborted();
  // A job may have been replaced while Flink was asked.
  const all = loadJobs(context.store, connection.workspace);
  const running = all.filter(({ name, digest }) => {
    const report = reports.get(name);
    return report?.state === 'running' && report.digest === digest;
  });
  return { reports, hasNews: stateRuns(context, connection, all, running) };
}

/** Returns whether it saw something that the team should hear. */
export async function checkHere(
  context: Context,
  connection: Connection,
  signal: AbortSignal,
): Promise<boolean> {
  const flinks = listEndpoints(context, connection, 'flink').map((each) => getterOf(context, each, signal));
  if (flinks.length === 0 || !isReached(connection)) return false;
  const { reports, hasNews } = await survey(context, connection, flinks, signal);
  context.store.transaction(() => {
    for (const [name, report] of reports)
      context.store.run('INSERT OR REPLACE INTO flink_reports VALUES (@workspace, @name, @time, @report)', {
        workspace: connection.workspace,
        name,
        time: context.now(),
        report: JSON.stringify(report),
      });
  });
  if (reports.size > 0) context.emit({ type: 'changed' });
  return hasNews;
}

const configuredGetter =
  (settings: HttpSettings, signal: AbortSignal): Get =>
  async (path, shape) => {
    const { httpCaller } = await import('../destinations/http.ts');
    const answer = shape.safeParse((await httpCaller('Flink', settings)({ path }, signal)).json);
    if (answer.success) return answer.data;
    fail(
      'endpoint-unexpected',
      'The configured server does not answer like Flink.',
      "Give its REST API's address.",
    );
  };

async function share(
  context: Context,
  services: Services,
  connection: Subject,
  reports: Map<string, Report>,
) {
  const prefix = `${STATUS_PREFIX}${encodeURIComponent(connection.clusterId)}/`;
  const known = sharedReports(context.store, connection.workspace, prefix);
  const ageOf = (time: string) => Math.abs(Date.parse(context.now()) - Date.parse(time));
  const wanted = new Map([...reports].map(([job, report]) => [prefix + job, { ...report, job }]));
  const postings = differences(
    context,
    known.filter(({ id, time }) => !wanted.has(id) || ageOf(time) < HEARTBEAT_MS),
    wanted,
    ({ time, data }, now) =>
      data.state === now?.state && data.digest === now.digest && ageOf(time) < COUNT_EVERY_MS,
  );
  await post(context, services, connection, postings);
}

/** Lasts until the signal, on whichever instance holds the duty. */
export async function watchForTeam(
  context: Context,
  services: Services,
  connection: Connection,
  signal: AbortSignal,
) {
  const servers = (context.serving?.config.flink ?? []).filter(
    ({ cluster = connection.name }) => cluster === connection.name,
  );
  if (servers.length === 0 || !isReached(connection)) return;
  const everyMs = Math.min(...servers.map(({ everySeconds }) => everySeconds)) * 1000;
  // No job's name starts with a dash, so no job's group can be this one.
  const duty = { name: `flink--${connection.clusterId}`, label: `Flink jobs on ${connection.name}` };
  await onOneInstance(
    context,
    connection,
    duty,
    async ({ signal: held }) => {
      const flinks = servers.map((each) => configuredGetter(each, held));
      do {
        await services.intake.catchUp(connection.name);
        const { reports, hasNews } = await survey(context, connection, flinks, held);
        if (hasNews) await services.courier.exchange(context.connections.governanceHost(connection).key);
        await share(context, services, connection, reports);
      } while (await sleep(everyMs, true, { signal: held }).catch(() => false));
    },
    signal,
  );
}

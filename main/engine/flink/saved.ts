import type { JobScript, JobSpec } from '../../../shared/contract/flink.ts';
import { formatSome } from '../../../shared/format.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import { recordActivity } from '../activity/log.ts';
import { loadApps } from '../apps/load.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { loadJobs, type Job } from './description.ts';
import { stateJob } from './lineage.ts';
import { jobsOn } from './views.ts';

export const chooseJob = ({ store }: Context, connection: Subject, name: string): Job =>
  jobsOn(store, connection).find((job) => job.name === name) ??
  fail(
    'unknown-job',
    `${connection.name} has no Flink job named ${name}.`,
    'The command `flink list` lists them.',
  );

/** Only a script that this laptop made is ever shown or submitted. */
export function savedScript({ store }: Context, { workspace }: Subject, { name, digest }: Job): JobScript {
  const row =
    store.get<{ script: string }>(
      'SELECT script FROM flink_scripts WHERE workspace = @workspace AND name = @name AND digest = @digest',
      { workspace, name, digest },
    ) ??
    fail(
      'no-script',
      `The script of ${name} is on the laptop that made it.`,
      'Ask for it there, or make the job again here.',
    );
  return JSON.parse(row.script) as JobScript;
}

function assertMayTake(
  { store }: Context,
  connection: Subject,
  job: Job,
  all: Job[],
  replace: boolean,
): void {
  const { name, target } = job;
  const earlier = all.find((each) => each.name === name);
  if (
    earlier
      ? earlier.clusterId !== job.clusterId
      : loadApps(store, connection, namedId('app', name)).length > 0
  )
    fail('name-taken', `The catalog already has an application named ${name}.`, 'Choose another name.');
  if (earlier && earlier.digest !== job.digest && !replace)
    fail(
      'job-exists',
      `There is another job named ${name}.`,
      'Choose another name, or replace it with --replace.',
    );
  const others = all.filter((each) => each.name !== name && each.clusterId === job.clusterId);
  // Grows as it is walked, until it has every topic that the target's records reach.
  const reached = new Set(target === null ? [] : [target]);
  for (const topic of reached)
    for (const other of others)
      if (other.target !== null && other.sources.includes(topic)) reached.add(other.target);
  if (job.sources.some((topic) => reached.has(topic)))
    fail(
      'bad-input',
      `Other jobs lead from ${target} back to its source, so records would circle.`,
      'Name another target.',
    );
}

export function saveJob(
  context: Context,
  connection: Subject,
  { job, script }: { job: Job; script: JobScript },
  { spec, replace, unmask }: { spec: JobSpec; replace: boolean; unmask: string[] },
): void {
  const { store } = context;
  const { workspace } = connection;
  const all = loadJobs(store, workspace);
  assertMayTake(context, connection, job, all, replace);
  const unconfirmed = script.unmasks.filter((path) => !unmask.includes(path));
  if (unconfirmed.length > 0)
    fail(
      'unmasks',
      `The job would lay open ${formatSome(unconfirmed)}, masked in ${job.sources.join()}.`,
      `Tag those fields in ${job.target} and test none of them, or confirm it.`,
    );
  store.transaction(() => {
    if (script.unmasks.length > 0)
      recordActivity(context, connection, {
        action: 'reveal',
        topic: job.sources[0] ?? null,
        fields: script.unmasks,
        detail: `Flink job ${job.name}, into ${job.target}`,
        outcome: 'done',
      });
    store.run('INSERT OR REPLACE INTO flink_scripts VALUES (@workspace, @name, @digest, @spec, @script)', {
      workspace,
      name: job.name,
      digest: job.digest,
      spec: JSON.stringify(spec),
      script: JSON.stringify(script),
    });
    stateJob(
      context,
      connection,
      job,
      all.find(({ name }) => name === job.name),
    );
  });
}

export function removeJob(context: Context, connection: Subject, job: Job): void {
  context.store.transaction(() => {
    for (const table of ['flink_scripts', 'flink_reports'])
      context.store.run(`DELETE FROM ${table} WHERE workspace = @workspace AND name = @name`, {
        workspace: connection.workspace,
        name: job.name,
      });
    stateJob(context, connection, null, job);
  });
}

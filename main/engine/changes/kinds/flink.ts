import { ENDPOINT_LABELS } from '../../../../shared/contract/endpoints.ts';
import { formatSome } from '../../../../shared/format.ts';
import { kafkaId, namedId } from '../../../../shared/ids.ts';
import { fail } from '../../../../shared/problem.ts';
import { assertNoneOverlooked } from '../../copies/review.ts';
import { listEndpoints } from '../../endpoints/saved.ts';
import type { Job } from '../../flink/description.ts';
import { cancelJob, getterOf, runStatements } from '../../flink/rest.ts';
import { digestOf, hasEnded, listRuns, runsOf } from '../../flink/runs.ts';
import { chooseJob, savedScript } from '../../flink/saved.ts';
import { newlyOpen } from '../../flink/views.ts';
import { checkHere } from '../../flink/watch.ts';
import { describeTopic } from '../../kafka/admin/topics.ts';
import { around, aroundTopic } from '../affected.ts';
import { stepsTo, when, type Planner, type Scene, type State } from '../draft.ts';

const JOB = 'The job on Flink';
const show = (digests: string | null) => digests && `script ${digests}`;

function chooseServer(
  { context, connection }: Scene,
  kind: 'flink' | 'flink-gateway',
  name: string | undefined,
) {
  const all = listEndpoints(context, connection, kind);
  const [chosen, another] = all.filter((each) => (name ?? each.name) === each.name);
  if (chosen && !another) return chosen;
  if (all.length > 0)
    fail(
      'unknown-endpoint',
      `Say which ${ENDPOINT_LABELS[kind]} to use.`,
      `Name one of: ${all.map((each) => each.name).join(', ')}.`,
    );
  fail(
    'unknown-endpoint',
    `This laptop knows no ${ENDPOINT_LABELS[kind]} for ${connection.name}.`,
    `Add it: headwater endpoint add ${kind} URL. Or run the script yourself, with Flink's sql-client.sh -f.`,
  );
}

function open(scene: Scene, name: string, endpoint: string | undefined) {
  const { context, connection } = scene;
  const job = chooseJob(context, connection, name);
  const flink = chooseServer(scene, 'flink', endpoint);
  const liveRuns = async () =>
    runsOf(await listRuns(getterOf(context, flink, context.closing)), connection, name).filter(
      (run) => !hasEnded(run),
    );
  async function read(): Promise<State> {
    const digests = (await liveRuns()).map(digestOf).sort();
    return new Map(digests.length > 0 ? [[JOB, digests.join(', ')]] : []);
  }
  const refresh = () => checkHere(context, connection, context.closing);
  return { job, flink, liveRuns, common: { read, refresh, subject: namedId('app', name) } };
}

/** The catalog may have learnt something since the script was made. */
function assertStillSafe({ context, connection }: Scene, job: Job): void {
  const open = newlyOpen(context, connection, job);
  if (open.length > 0)
    fail(
      'unmasks',
      `${job.name} would lay open ${formatSome(open)}, masked since it was made.`,
      'Make the job again.',
    );
  const [name = ''] = job.sources;
  if (job.kind === 'pseudonymise')
    assertNoneOverlooked(
      context,
      connection,
      { id: kafkaId(job.clusterId, 'topic', name), name },
      job.treated,
    );
}

/** The brokers might otherwise create it, with their defaults. */
async function assertTargetExists({ context, connection, client }: Scene, { target }: Job): Promise<void> {
  const host = context.connections.governanceHost(connection);
  const topic = connection.governanceTopic;
  if (target === null && !(await describeTopic(context.connections.client(host), topic)))
    fail(
      'unknown-topic',
      `${topic}, which takes the findings, does not exist yet.`,
      'Sync in metadata or full mode.',
    );
  if (target !== null && !(await describeTopic(client(), target)))
    fail(
      'unknown-topic',
      `${target} does not exist yet.`,
      `Create it first: headwater topic create ${target}`,
    );
}

export const planFlinkSubmit: Planner<'flink-submit'> = async (scene, change) => {
  const { context, connection } = scene;
  const { caughtUp } = await import('../../flink/generate.ts');
  await caughtUp(context, connection.name);
  const { job, flink, common } = open(scene, change.job, change.endpoint);
  const gateway = chooseServer(scene, 'flink-gateway', change.gateway);
  const { statements, notes, needs, unmasks } = savedScript(context, connection, job);
  assertStillSafe(scene, job);
  await assertTargetExists(scene, job);
  const seen = await common.read();
  if ((seen.get(JOB) ?? job.digest) !== job.digest)
    fail(
      'job-running',
      `Flink runs another version of ${job.name}.`,
      `Stop it first: headwater flink stop ${job.name}`,
    );
  return {
    ...common,
    seen,
    title: `Submit Flink job ${job.name}`,
    ...(job.target !== null && { topic: job.target }),
    steps: stepsTo(seen, [[JOB, job.digest]], { show }),
    affected:
      job.target === null ? [] : aroundTopic(scene, job.target).filter(({ id }) => id !== common.subject),
    warnings: [
      ...when(unmasks.length > 0, `It lays open masked fields: ${unmasks.join(', ')}.`),
      ...notes.slice(0, 1),
      ...when(
        needs.length > 0,
        `Flink's environment must have ${needs.map(({ variable }) => variable).join(', ')}.`,
      ),
      'It starts at once. An undo stops it, but takes back nothing that it has written.',
    ],
    confirm: unmasks.length > 0 ? job.name : undefined,
    undo: () => ({ kind: 'flink-stop', job: job.name, endpoint: flink.name }),
    write: () => runStatements(context, gateway, statements),
  };
};

export const planFlinkStop: Planner<'flink-stop'> = async (scene, change) => {
  const { job, flink, liveRuns, common } = open(scene, change.job, change.endpoint);
  const seen = await common.read();
  return {
    ...common,
    seen,
    title: `Stop Flink job ${job.name}`,
    steps: stepsTo(seen, [[JOB, null]], { show }),
    affected: around(scene, common.subject, ['itself']).map((each) =>
      each.id === common.subject ? { ...each, how: 'is this job' } : each,
    ),
    warnings: when(
      seen.size > 0,
      'Submitted again, it goes on from its last checkpoint, and repeats the records since.',
    ),
    undo:
      seen.get(JOB) === job.digest
        ? () => ({ kind: 'flink-submit', job: job.name, endpoint: flink.name })
        : 'The script that Flink runs is no longer in the catalog.',
    async write() {
      for (const { jid } of await liveRuns()) await cancelJob(scene.context, flink, jid);
    },
  };
};

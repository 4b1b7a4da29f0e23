// How a job of the catalog is doing on Flink.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { JobState } from '../../../shared/contract/flink.ts';
import { plural } from '../../../shared/format.ts';
import { sumOf } from '../../../shared/lists.ts';
import { attempt, type Reply } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Job } from './description.ts';
import type { Get } from './rest.ts';

const Id = z.string().regex(/^[\da-f]{32}$/);
const Run = z.object({
  jid: Id,
  name: z.string(),
  state: z.string().regex(/^[A-Z_]{1,30}$/),
  'start-time': z.number(),
  tasks: z.object({ total: z.int(), running: z.int() }),
});
export type Run = z.infer<typeof Run>;

export const Report = z.object({
  state: JobState,
  reason: z.string().transform((text) => text.slice(0, 1000)),
  /** Of the script that Flink has. */
  digest: z.string().max(12).nullable(),
  leftOut: z.number().min(0).nullable(),
});
export type Report = z.infer<typeof Report>;

const Failures = z.object({
  exceptionHistory: z.object({
    entries: z.array(z.object({ stacktrace: z.string(), timestamp: z.number() })),
  }),
});

/** A job that fails at its first record is RUNNING for a moment after each restart. */
const SETTLED_AFTER_MS = 60_000;
/** A stack trace may quote a record, so only these fixed words are kept of it. */
const CAUSES: [sign: RegExp, words: string][] = [
  [/Set HEADWATER_PSEUDONYM_KEY/, 'The task managers lack HEADWATER_PSEUDONYM_KEY.'],
  [/is not the key that this job/, 'The task managers have another pseudonym key.'],
  [/Build them again/, "Flink has another version of Headwater's functions."],
  [/The schema registry at/, 'The schema registry gives no schema.'],
  [/AuthorizationException/, 'Kafka denies it a right.'],
  [/AuthenticationException|JAAS|LoginException/, 'It cannot log in to Kafka.'],
  [/UnknownTopicOrPartition|not present in metadata/, 'One of its topics does not exist.'],
  [/NoResourceAvailable/, 'Flink has no free slot.'],
];

type Workspace = Pick<Subject, 'clusterId' | 'governanceTopic'>;

export const jobGroup = ({ governanceTopic }: Workspace, name: string): string =>
  `${governanceTopic}-flink-${name}`;

/** Tenants may share a Flink, and a name. */
const prefixOf = ({ clusterId, governanceTopic }: Workspace, name: string) =>
  `${name} headwater-${hash('sha256', `${clusterId} ${governanceTopic}`).slice(0, 8)}-`;

export const flinkNameOf = (workspace: Workspace, { name, digest }: Pick<Job, 'name' | 'digest'>): string =>
  prefixOf(workspace, name) + digest;

export const digestOf = ({ name }: Run): string => name.slice(-12);
export const hasEnded = ({ state }: Run): boolean => /^(?:FAILED|CANCELED|FINISHED)$/.test(state);

export const listRuns = async (get: Get): Promise<Run[]> =>
  (await get('/jobs/overview', z.object({ jobs: z.array(Run) }))).jobs;

export const runsOf = (runs: Run[], workspace: Workspace, name: string): Run[] =>
  runs.filter((run) => run.name.slice(0, -12) === prefixOf(workspace, name));

export function stateOf(
  { state, tasks: { running, total } }: Run,
  hasJustFailed: boolean,
): [JobState, string] {
  if (state === 'FAILED') return ['failed', 'It has failed, and Flink has given up.'];
  if (/^(?:CANCEL|FINISHED|SUSPENDED)/.test(state))
    return ['stopped', `Flink says it is ${state.toLowerCase()}.`];
  if (hasJustFailed || state === 'FAILING' || state === 'RESTARTING')
    return ['failing', 'It has failed lately, and Flink restarts it.'];
  return state === 'RUNNING' && total > 0 && running === total
    ? ['running', total === 1 ? 'Its task is running.' : `All ${total} tasks are running.`]
    : ['starting', `${running} of ${plural(total, 'task')} running so far.`];
}

async function leftOutOf(get: Get, { jid }: Run): Promise<number | null> {
  const { vertices } = await get(`/jobs/${jid}`, z.object({ vertices: z.array(z.object({ id: Id })) }));
  const sums: number[] = [];
  for (const { id } of vertices) {
    const path = `/jobs/${jid}/vertices/${id}/subtasks/metrics`;
    const names = (await get(path, z.array(z.object({ id: z.string() })))).flatMap((each) =>
      each.id.endsWith('.headwaterLeftOut') ? encodeURIComponent(each.id) : [],
    );
    if (names.length === 0) continue;
    const values = await get(
      `${path}?agg=sum&get=${names.join()}`,
      z.array(z.object({ sum: z.number().min(0) })),
    );
    sums.push(...values.map(({ sum }) => sum));
  }
  return sums.length === 0 ? null : sumOf(sums);
}

async function describe(get: Get, run: Run, others: number): Promise<Report> {
  const { exceptionHistory } = await get(`/jobs/${run.jid}/exceptions?maxExceptions=1`, Failures);
  const [failure] = exceptionHistory.entries;
  // By Flink's clock, which this one may differ from.
  const nowMs = failure && (await get(`/jobs/${run.jid}`, z.object({ now: z.number() }))).now;
  const [state, said] = stateOf(run, !!failure && (nowMs ?? 0) - failure.timestamp < SETTLED_AFTER_MS);
  const cause =
    state.startsWith('fail') &&
    (CAUSES.find(([sign]) => sign.test(failure?.stacktrace ?? ''))?.[1] ?? "Flink's UI has the exception.");
  const twice = others > 0 && `It runs ${others + 1} times, and so writes each record as often.`;
  return {
    state,
    reason: [said, cause, twice].filter(Boolean).join(' '),
    digest: digestOf(run),
    leftOut: state === 'running' ? await leftOutOf(get, run).catch(() => null) : null,
  };
}

const unknown = (reason: string): Report => ({ state: 'unknown', reason, digest: null, leftOut: null });

/** Asks each Flink once for its list. A job is absent only if all of them answered. */
export async function askFlinks(
  flinks: Get[],
  workspace: Workspace,
  jobs: Job[],
): Promise<Map<string, Report>> {
  const answers: { get: Get; reply: Reply<Run[]> }[] = [];
  for (const get of jobs.length > 0 ? flinks : [])
    answers.push({ get, reply: await attempt(() => listRuns(get)) });
  const silence = answers.flatMap(({ reply }) => (reply.ok ? [] : reply.problem.message))[0];
  const reports = new Map<string, Report>();
  for (const { name } of jobs) {
    const found = answers
      .flatMap(({ get, reply }) =>
        runsOf(reply.ok ? reply.value : [], workspace, name).map((run) => ({ get, run })),
      )
      .sort(
        (a, b) =>
          Number(hasEnded(a.run)) - Number(hasEnded(b.run)) || b.run['start-time'] - a.run['start-time'],
      );
    const [latest] = found;
    const live = found.filter(({ run }) => !hasEnded(run)).length;
    if (silence !== undefined && live === 0) reports.set(name, unknown(silence));
    else if (!latest) reports.set(name, { ...unknown('Flink lists no such job.'), state: 'absent' });
    else {
      const reply = await attempt(() => describe(latest.get, latest.run, live - 1));
      reports.set(name, reply.ok ? reply.value : unknown(reply.problem.message));
    }
  }
  return reports;
}

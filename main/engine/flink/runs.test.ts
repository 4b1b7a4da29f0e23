import { expect, onTestFinished, test } from 'vitest';
import { fail } from '../../../shared/problem.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { readFacts } from '../evidence/facts.ts';
import { Store } from '../store/store.ts';
import { Description, JOB_FIELD, loadJobs, type Job } from './description.ts';
import { stateJob, stateRuns } from './lineage.ts';
import type { Get } from './rest.ts';
import { askFlinks, flinkNameOf } from './runs.ts';
import { jobHealth } from './views.ts';
import { recordSightings } from '../evidence/sightings.ts';

const connection = { workspace: 1, clusterId: 'c', governanceTopic: 't' } as Subject;
const jobOf = (digest: string, more = {}): Job => ({
  name: 'safe',
  ...Description.parse({
    kind: 'pseudonymise',
    clusterId: 'c',
    sources: ['in'],
    target: 'out',
    digest,
    treated: ['value.a', 'value.b'],
    ...more,
  }),
});
const job = jobOf('a'.repeat(12));

function flinkWith(...runs: { state: string; running?: number; name?: string; failedAt?: number }[]): Get {
  const jobs = runs.map(({ state, running = 2, name = flinkNameOf(connection, job) }, at) => ({
    jid: `${at}`.repeat(32),
    name,
    state,
    'start-time': at,
    tasks: { total: 2, running },
  }));
  const entries = runs.flatMap(({ failedAt }) =>
    failedAt ? { timestamp: failedAt, stacktrace: 'TopicAuthorizationException at ana@example.com' } : [],
  );
  return async (_path, shape) =>
    shape.parse({ jobs, exceptionHistory: { entries }, now: 100_000, vertices: [] });
}
const silent: Get = async () => fail('unreachable', 'No answer.', '');

test.each<[string, Get[], object]>([
  ['RUNNING before its tasks', [flinkWith({ state: 'RUNNING', running: 1 })], { state: 'starting' }],
  ['all tasks', [flinkWith({ state: 'RUNNING', failedAt: 1 })], { state: 'running', leftOut: null }],
  [
    'between two failures',
    [flinkWith({ state: 'RUNNING', failedAt: 99_000 })],
    { state: 'failing', reason: 'It has failed lately, and Flink restarts it. Kafka denies it a right.' },
  ],
  ['a later run that ended', [flinkWith({ state: 'RUNNING' }, { state: 'CANCELED' })], { state: 'running' }],
  [
    'two runs',
    [flinkWith({ state: 'RUNNING' }), flinkWith({ state: 'RUNNING' })],
    { reason: expect.stringContaining('2 times') },
  ],
  [
    "another tenant's job of that name",
    [flinkWith({ state: 'RUNNING', name: flinkNameOf({ ...connection, governanceTopic: 'u' }, job) })],
    { state: 'absent' },
  ],
  [
    'ended on one Flink, while another is silent',
    [flinkWith({ state: 'FAILED' }), silent],
    { state: 'unknown' },
  ],
])('the state of a job: %s', async (_, flinks, report) => {
  expect((await askFlinks(flinks, connection, [job])).get('safe')).toMatchObject(report);
});

function catalog() {
  const store = new Store(scratchDir());
  onTestFinished(() => store.close());
  store.run("INSERT INTO workspaces (id, cluster_id, topic) VALUES (1, 'c', 't')");
  const clock = { ms: 0 };
  return { store, clock, context: { store, now: () => new Date(++clock.ms).toISOString() } as Context };
}

test('a field is said to be masked only by the script that was seen to run, and not if earlier records lack that', () => {
  const { store, context } = catalog();
  const masked = () =>
    readFacts(store, 1, { subjectPrefix: 'kafka://c/topic/in#' }).flatMap(({ subject, value }) =>
      value ? subject.split('#')[1] : [],
    );
  stateJob(context, connection, job, undefined);
  expect([stateRuns(context, connection, [job], []), masked()]).toEqual([false, []]);
  expect([stateRuns(context, connection, [job], [job]), masked()]).toEqual([true, ['value.a', 'value.b']]);
  expect(stateRuns(context, connection, [job], [job])).toBe(false);

  const next = jobOf('b'.repeat(12), { late: ['value.b'] });
  stateJob(context, connection, next, job);
  expect([loadJobs(store, 1), masked()]).toEqual([[next], []]);
  stateRuns(context, connection, [next], [next]);
  expect(masked()).toEqual(['value.a']);
  stateJob(context, connection, null, next);
  expect(readFacts(store, 1).filter(({ value }) => value !== null)).toEqual([]);
});

test('rubbish is no job, and an old state is no state', () => {
  const { store, clock, context } = catalog();
  const rubbish = [true, 'x', { ...job, sources: ["a'; --"] }, { ...job, treated: ['value.a#b c'] }];
  recordSightings(context, { workspace: 1, name: 'x', shared: false }, [
    ...rubbish.map((value, at) => ({
      subject: `app://r${at}`,
      field: JOB_FIELD,
      value,
      grade: 'declared' as const,
    })),
  ]);
  stateJob(context, connection, job, undefined);
  const report = JSON.stringify({ state: 'running', reason: '', digest: job.digest, leftOut: 0 });
  store.run("INSERT INTO flink_reports VALUES (1, 'safe', @time, @report)", { time: context.now(), report });
  expect([...jobHealth(context, 1)]).toMatchObject([['app://safe', { state: 'running' }]]);
  clock.ms += 600_000;
  expect(jobHealth(context, 1).get('app://safe')).toMatchObject({
    state: 'unknown',
    reason: expect.stringContaining('too long ago'),
  });
});

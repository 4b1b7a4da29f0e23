import { InvalidArgumentError, type Command } from 'commander';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  REQUEST_LOG_SECONDS,
  type RequestLogPlan,
  type RequestLogRun,
} from '../../../shared/contract/request-log.ts';
import { formatAge, formatDuration, plural } from '../../../shared/format.ts';
import { problem, ProblemError } from '../../../shared/problem.ts';
import {
  costOfLogging,
  describeRestored,
  LOGGING_LEVEL,
  nameBrokers,
  NEVER_EXPIRES,
  owedProblem,
  WHERE_THE_LOG_IS,
} from '../../../shared/request-log.ts';
import { outlastClosedPipe } from '../closed-pipe.ts';
import { tableLines, type Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { EXIT_INTERRUPTED } from './message-output.ts';

const LOOK_EVERY_MS = 250;
/** SIGHUP is a closed terminal or a lost SSH connection. */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const NEXT_STEP = [WHERE_THE_LOG_IS, 'Copy it here, then run: headwater ingest kafka-request.log'];

const PLAN_COLUMNS: Column<RequestLogPlan['brokers'][number]>[] = [
  { header: 'BROKER', cell: ({ broker }) => String(broker), right: true },
  { header: 'ADDRESS', cell: ({ address }) => address },
  {
    header: 'REQUEST LOGGER',
    cell: ({ level, logsAlready }) =>
      logsAlready ? `${level} already; left as it is` : `${level} → ${LOGGING_LEVEL} → ${level}`,
  },
];

const RUN_COLUMNS: Column<RequestLogRun>[] = [
  { header: 'CLUSTER', cell: ({ cluster }) => cluster },
  { header: 'TOPIC', cell: ({ topic }) => topic },
  { header: 'BROKERS', cell: ({ brokers }) => brokers.map(({ broker }) => broker).join(', ') },
  { header: 'STATE', cell: ({ state }) => (state === 'owed' ? 'restore owed' : state) },
  { header: 'STARTED', cell: ({ startedAt }) => formatAge(startedAt) },
  { header: 'UNTIL', cell: ({ restoredAt, until }) => restoredAt ?? until },
];

function parseSeconds(text: string): number {
  const seconds = /^\d+$/.test(text) ? Number(text) : 0;
  if (seconds >= 1 && seconds <= REQUEST_LOG_SECONDS.most) return seconds;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${REQUEST_LOG_SECONDS.most}.`);
}

async function restore({ call, out }: Session, cluster: string | undefined): Promise<void> {
  const run = await call('requestLog.restore', { cluster });
  if (!run) return out.note('Nothing is to be restored: the request logger was not turned on from here.');
  if (run.state !== 'restored') throw new ProblemError(owedProblem(run));
  out.result(run, [describeRestored(run), ...NEXT_STEP]);
}

/** False if another process has restored this run and dropped it. */
async function waitOut({ call, out }: Session, { cluster, startedAt }: RequestLogRun, signal: AbortSignal) {
  while (!signal.aborted) {
    const [run] = await call('requestLog.status', { cluster });
    if (run?.startedAt !== startedAt) return false;
    if (run.state !== 'on') break;
    out.progress(`${Math.ceil((Date.parse(run.until) - Date.now()) / 1000)} s left. Ctrl+C ends it early.`);
    await sleep(LOOK_EVERY_MS);
  }
  return true;
}

async function turnOn(session: Session, topic: string, options: { seconds: number; dryRun?: boolean }) {
  const { call, out, confirm } = session;
  const { seconds } = options;
  outlastClosedPipe();
  const plan = await call('requestLog.plan', { cluster: session.cluster, topic });
  const { cluster } = plan;
  const quiet = plan.brokers.filter(({ logsAlready }) => !logsAlready);
  const forScripts = { state: 'planned', ...plan, seconds };
  out.text([
    ...tableLines(plan.brokers, PLAN_COLUMNS),
    ...(plan.leaderless > 0 ? [`Not covered: ${plural(plan.leaderless, 'partition')} with no leader.`] : []),
    '',
  ]);
  if (quiet.length === 0) return void out.result(forScripts, ['Nothing needs to change.', ...NEXT_STEP]);
  out.problem(problem('request-log-cost', costOfLogging(seconds), NEVER_EXPIRES), 'warning');
  if (options.dryRun) return void out.result(forScripts, ['Nothing was changed.']);
  // In another mode the engine refuses, so there is nothing to ask.
  if ((await call('clusters.get', { cluster })).mode === 'full')
    await confirm(
      `Log every request on ${nameBrokers(quiet)} of ${cluster} for ${formatDuration(seconds * 1000)}?`,
    );

  // The handlers stay, so that a second Ctrl+C cannot cut the restore short.
  const stopping = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => stopping.abort());
  const brokers = quiet.map(({ broker }) => broker);
  const run = await call('requestLog.start', { cluster, topic: plan.topic, seconds, brokers });
  out.result(run, [`The request logger is on for ${nameBrokers(run.brokers)}, until ${run.until}.`]);
  const current = await waitOut(session, run, stopping.signal);
  out.progress(null);
  if (current) await restore(session, cluster);
  else out.note('Another Headwater process ended it.');
  return stopping.signal.aborted ? EXIT_INTERRUPTED : Exit.DONE;
}

export function addRequestLogCommands(program: Command): void {
  const group = program
    .command('request-log')
    .description("turn the brokers' request logger on for a short time, to learn who writes")
    .addHelpText(
      'after',
      examples('request-log on orders --seconds 20', 'request-log status', 'request-log restore'),
    );

  group
    .command('on <topic>')
    .description("log requests on the topic's leaders, wait, and restore the level (needs the mode full)")
    .option(
      '--seconds <n>',
      `for how long, up to ${REQUEST_LOG_SECONDS.most}`,
      parseSeconds,
      REQUEST_LOG_SECONDS.usual,
    )
    .option('--dry-run', 'only show the plan; works in any mode')
    .action(withSession(turnOn));

  group
    .command('status')
    .description("each cluster's last run from this laptop; exits 3 while a restore is owed")
    .action(
      withSession(async ({ call, out, cluster }) => {
        const runs = await call('requestLog.status', { cluster });
        out.list(runs, RUN_COLUMNS, 'The request logger was not turned on from here.');
        return runs.some(({ state }) => state === 'owed') ? Exit.FOUND : Exit.DONE;
      }),
    );

  group
    .command('restore')
    .description('put the earlier level back now')
    .action(withSession((session) => restore(session, session.cluster)));

  group
    .command('forget')
    .description('stop trying to restore, for a broker that is gone or was put right by hand')
    .action(
      withSession(async ({ call, out, confirm, cluster }) => {
        await confirm('Forget the earlier levels? Headwater will not restore them.');
        await call('requestLog.forget', { cluster, abandon: true });
        out.note('Forgotten.');
      }),
    );
}

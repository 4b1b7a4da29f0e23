import type { Command } from 'commander';
import type { Attention, EffectiveQuota, Writer } from '../../../shared/contract/diagnosis.ts';
import { formatDuration, formatQuota } from '../../../shared/format.ts';
import { fail, problem } from '../../../shared/problem.ts';
import { describeDoubt, formatByteRate, formatChange } from '../../../shared/wording/producer.ts';
import { describeRule } from '../../../shared/wording/quota.ts';
import { checkSources, fromCache, reachedCluster, sync } from '../cache.ts';
import { figure, listOf, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { untilInterrupted } from './message-output.ts';
import { setTimeout as sleep } from 'node:timers/promises';
import { addQuotaChangeCommands } from './change-quotas.ts';

const QUOTA_COLUMNS: Column<EffectiveQuota>[] = [
  { header: 'QUOTA', cell: ({ key }) => key },
  {
    header: 'PER BROKER',
    cell: ({ key, value }) => (value === null ? 'no limit' : formatQuota(key, value)),
    right: true,
  },
  { header: 'RULE', cell: ({ rule }) => (rule ? describeRule(rule) : NONE) },
  { header: 'OVERRIDES', cell: ({ overridden }) => listOf(overridden.map(describeRule)) },
  { header: 'UNLESS IT IS', cell: ({ unless }) => listOf(unless.map(describeRule)) },
];
const WRITER_COLUMNS: Column<Writer>[] = [
  { header: 'TOPIC', cell: ({ topic }) => topic },
  { header: 'PRODUCER', cell: ({ producerId }) => producerId ?? 'no id' },
  { header: 'APP', cell: (row) => row.app ?? describeDoubt(row) },
  { header: 'OWNER', cell: ({ owner }) => owner ?? NONE },
  figure('RATE', (row) => row.currentBytesPerSecond, formatByteRate),
  figure('CHANGE', ({ change }) => change, formatChange),
  figure('SILENT', ({ silentMs }) => silentMs, formatDuration),
  { header: 'FINDINGS', cell: ({ findings }) => listOf(findings.map(({ title }) => title)) },
];
const ATTENTION_COLUMNS: Column<Attention>[] = [
  { header: 'SEVERITY', cell: ({ severity }) => severity },
  { header: 'WHAT', cell: ({ title }) => title },
  { header: 'OWNER', cell: ({ owner }) => owner ?? NONE },
  { header: 'DETAIL', cell: ({ text }) => text },
];

async function effective(session: Session, client: { user?: string; clientId?: string }): Promise<void> {
  const rows = await fromCache(
    session,
    () => session.call('quotas.effective', { cluster: session.cluster, ...client }),
    'quotas',
  );
  session.out.list(rows, QUOTA_COLUMNS, '');
  await checkSources(session, ['quotas']);
}

async function surveyAll(session: Session): Promise<void> {
  const { engine, call, out, cluster } = session;
  await sync(session, cluster, 'none');
  await untilInterrupted(out, async (signal) => {
    for await (const { done, total } of engine.stream('writers.survey', { cluster }, signal))
      out.progress(`Surveyed ${done} of ${total} topics`);
  });
  await checkSources(session, ['topics']);
  for (const { unreadable } of await call('writers.status', { cluster })) {
    const [first] = unreadable;
    const names =
      unreadable
        .slice(0, 8)
        .map(({ topic }) => topic)
        .join(', ') + (unreadable.length > 8 ? ', …' : '');
    if (first)
      out.problem(
        problem('not-surveyed', `Not surveyed: ${names}. ${first.problem.message}`, first.problem.remedy),
        'warning',
      );
  }
}

async function writers(session: Session): Promise<void> {
  await surveyAll(session);
  session.out.list(
    await session.call('writers.list', { cluster: session.cluster }),
    WRITER_COLUMNS,
    'No topic has records.',
  );
}

async function attention(session: Session): Promise<number> {
  await surveyAll(session);
  const items = await session.call('attention.list', { cluster: session.cluster });
  session.out.list(items, ATTENTION_COLUMNS, 'Nothing was found that needs attention.');
  return items.length > 0 ? Exit.FOUND : Exit.DONE;
}

const WATCH_MS = 10_000;

/** By its timestamps alone, a busy producer with a backlog looks like one that has just stopped. */
const mayHaveBacklog = ({ silentMs, records, recordsPerSecond }: Writer) =>
  records >= 100 && (recordsPerSecond ?? 0) >= 1 && (silentMs ?? 0) > 5000;

async function diagnose(session: Session, topic: string, id: string | undefined): Promise<void> {
  const { call, out } = session;
  const cluster = await reachedCluster(session);
  await sync(session, cluster, 'none');
  let { producers } = await call('producers.refresh', { cluster, topic });
  if ((await call('writers.list', { cluster, topic })).some(mayHaveBacklog)) {
    out.progress('Watching whether records still arrive');
    await sleep(WATCH_MS);
    ({ producers } = await call('producers.refresh', { cluster, topic }));
  }
  const chosen = producers.filter(({ producerId }) => id === undefined || (producerId ?? 'none') === id);
  if (chosen.length === 0)
    fail(
      'not-found',
      `${topic} has no recent producer${id ? ` ${id}` : ''}.`,
      'To list them: headwater producers TOPIC',
    );
  for (const { producerId } of chosen) {
    const diagnosis = await call('producers.diagnose', { cluster, topic, producerId });
    if (diagnosis) out.result(diagnosis, [...diagnosis.summary.split('\n'), '']);
  }
}

export function addDiagnosisCommands(program: Command): void {
  const quota = program.command('quota').description('work out, set and delete quotas');
  quota
    .command('effective')
    .description('show which quota applies to a client, and by which rule')
    .option('--user <name>', 'with or without User:')
    .option('--client-id <id>', 'as the client sends it')
    .addHelpText('after', examples('quota effective --user billing --client-id billing-1'))
    .action(withSession(effective));
  addQuotaChangeCommands(quota);
  program
    .command('writers')
    .description("survey every topic, and rank the cluster's producers")
    .action(withSession(writers));
  program
    .command('diagnose <topic> [producer]')
    .description("say why a topic's producers are slow; the producer is an id, or none for those without one")
    .action(withSession(diagnose));
  program
    .command('attention')
    .description('survey every topic, and list what needs attention; exits with 3 if anything does')
    .action(withSession(attention));
}

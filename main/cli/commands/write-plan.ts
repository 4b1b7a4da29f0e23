// What `produce`, `resend` and `redrive` share: a preview, a confirmation, and an exact account of what was written.
import type { Input } from '../../../shared/contract/index.ts';
import type { Move, WritePlan, WriteStatus } from '../../../shared/contract/produce.ts';
import { formatAge, formatBytes, formatCount, plural } from '../../../shared/format.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { describeOffsets, describeWrite } from '../../../shared/wording/write-report.ts';
import { outlastClosedPipe } from '../closed-pipe.ts';
import { tableLines, type Column } from '../output.ts';
import { Exit, type Session } from '../session.ts';
import { EXIT_INTERRUPTED, untilInterrupted } from './message-output.ts';

const MAX_ROWS = 50;

const PLACE_COLUMNS: Column<{ topic: string; partition: number }>[] = [
  { header: 'TOPIC', cell: ({ topic }) => topic },
  { header: 'PARTITION', cell: ({ partition }) => String(partition), right: true },
];

const MOVE_COLUMNS: Column<Move>[] = [
  { header: 'RECORD', cell: ({ from }) => `${from.partition}:${from.offset}` },
  { header: 'GOES TO', cell: ({ to }) => (to ? `${to.topic}, partition ${to.partition}` : '(stays)') },
  {
    header: 'NOTE',
    cell: ({ refusal, redrivenAt }) => refusal ?? (redrivenAt ? `Redriven ${formatAge(redrivenAt)}.` : ''),
  },
];

function planLines({ cluster, records, bytes, facts, targets, moves }: WritePlan): string[] {
  const counted: Column<WritePlan['targets'][number]>[] = [
    ...PLACE_COLUMNS,
    { header: 'RECORDS', cell: (target) => formatCount(target.records), right: true },
  ];
  const cut =
    moves.length > MAX_ROWS
      ? [`… and ${formatCount(moves.length - MAX_ROWS)} more; --json lists them all.`]
      : [];
  return [
    `Cluster: ${cluster}`,
    `Records: ${formatCount(records)}, ${formatBytes(bytes)}`,
    ...facts.map(([label, value]) => `${label}: ${value}`),
    ...(moves.length > 0 ? ['', ...tableLines(moves.slice(0, MAX_ROWS), MOVE_COLUMNS), ...cut] : []),
    ...(moves.length === 0 || cut.length > 0 ? ['', ...tableLines(targets, counted)] : []),
    '',
  ];
}

function resultLines(status: WriteStatus): string[] {
  const columns: Column<WriteStatus['partitions'][number]>[] = [
    ...PLACE_COLUMNS,
    { header: 'WRITTEN', cell: ({ written }) => formatCount(written), right: true },
    { header: 'OFFSETS', cell: describeOffsets },
    ...(status.unsure > 0
      ? [
          {
            header: 'UNCONFIRMED',
            cell: ({ unsure }: { unsure: number }) => formatCount(unsure),
            right: true,
          },
        ]
      : []),
  ];
  return [
    describeWrite(status),
    ...(status.partitions.length > 0 ? tableLines(status.partitions, columns) : []),
  ];
}

async function preview({ engine, out }: Session, request: Input<'produce.plan'>, signal: AbortSignal) {
  for await (const { records, plan } of engine.stream('produce.plan', request, signal)) {
    if (plan) return plan;
    out.progress(`Checked ${plural(records, 'record')}`);
  }
  return null;
}

async function write({ engine, out }: Session, { id: plan, cluster }: WritePlan, interrupted: AbortSignal) {
  // Ending the stream would lose its account of what was written.
  interrupted.addEventListener('abort', () => void engine.call('produce.stop', { plan }));
  for await (const status of engine.stream(
    'produce.apply',
    { cluster, plan },
    new AbortController().signal,
  )) {
    if (status.state !== 'writing') return status;
    out.progress(`Wrote ${formatCount(status.written)} of ${formatCount(status.total)}`);
  }
  fail('stopped', 'The write ended without a result.', 'Look it up with `headwater activity`.');
}

export async function planAndWrite(
  session: Session,
  request: Input<'produce.plan'>,
  dryRun = false,
): Promise<number> {
  const { out, call, confirm } = session;
  outlastClosedPipe();
  const plan = await untilInterrupted(out, (signal) => preview(session, request, signal));
  if (!plan) return EXIT_INTERRUPTED;
  const { id, facts, ...rest } = plan;
  const forScripts = {
    state: 'planned',
    ...rest,
    facts: Object.fromEntries(
      facts.map(([label, value]) => [label.toLowerCase().replace(/ as$/, ''), value]),
    ),
  };
  const unmoved = plan.moves.some(({ to }) => !to);
  out.text(planLines(plan));
  for (const warning of plan.warnings) out.problem(warning, 'warning');
  if (dryRun || plan.records === 0) {
    out.result(forScripts, [dryRun ? 'Nothing was written.' : 'There is nothing to write.']);
    return unmoved ? Exit.FAILED : Exit.DONE;
  }
  try {
    // In another mode the engine refuses, so there is nothing to ask.
    if ((await call('clusters.get', { cluster: plan.cluster })).mode === 'full')
      await confirm(`Write ${plural(plan.records, 'record')} to ${plan.cluster}?`);
  } catch (error) {
    if (out.json) out.result(forScripts, []);
    throw error;
  }
  const status = await untilInterrupted(out, (signal) => write(session, plan, signal));
  out.result({ ...status, ...(plan.moves.length > 0 && { moves: plan.moves }) }, resultLines(status));
  if (status.problem) throw new ProblemError(status.problem);
  return status.state === 'stopped' ? EXIT_INTERRUPTED : unmoved ? Exit.FAILED : Exit.DONE;
}

import type { Command } from 'commander';
import type { Clue, Producer } from '../../../shared/contract/producers.ts';
import { formatAge, formatBytes, formatDuration, shellWord } from '../../../shared/format.ts';
import {
  describeDoubt,
  formatByteRate,
  formatRate,
  formatShare,
  producerLabel,
} from '../../../shared/wording/producer.ts';
import { ProblemError } from '../../../shared/problem.ts';
import { sync } from '../cache.ts';
import { figure, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';

const MAX_EXPLAINED = 10;

const COLUMNS: Column<Producer>[] = [
  { header: 'PRODUCER', cell: ({ producerId }) => producerId ?? 'no id' },
  { header: 'APP', cell: (row) => row.app ?? describeDoubt(row) },
  { header: 'GRADE', cell: ({ grade }) => grade ?? NONE },
  { header: 'OWNER', cell: ({ owner }) => owner ?? NONE },
  { header: 'CLIENT ID', cell: ({ clientId }) => clientId ?? NONE },
  figure('RECORDS/S', (row) => row.recordsPerSecond, formatRate),
  figure('BYTES', (row) => row.bytesPerSecond, formatByteRate),
  figure('SHARE', (row) => row.share, formatShare),
  figure('PARTITIONS', (row) => row.partitions.length || null, String),
  figure(
    'BATCH',
    (row) => row.bytesPerBatch,
    (bytes) => formatBytes(Math.round(bytes)),
  ),
  { header: 'CODEC', cell: ({ codecs }) => codecs.join(',') },
  { header: 'LAST WRITE', cell: ({ lastWrite }) => (lastWrite ? formatAge(lastWrite) : '?') },
];
const DELAY = figure<Producer>('DELAY', (row) => row.delayMs, formatDuration);

const COMMANDS: Record<string, string> = {
  claim: 'headwater app register FILE',
  register: 'headwater app register FILE',
  ingest: 'headwater ingest FILE',
  'request-log': 'headwater request-log --help',
};

const clueLines = (clues: Clue[], indent: string) =>
  clues.map(({ grade, text }) => `${indent}${grade.padEnd(9)}  ${text}`);

function explanation({ producerId, app, evidence, candidates, nextStep }: Producer): string[] {
  const command = nextStep && COMMANDS[nextStep.kind];
  return [
    '',
    `${producerLabel(producerId)}: ${app ?? 'unknown'}`,
    ...clueLines(evidence, '  '),
    ...candidates.flatMap((each) => [
      `  It could be ${each.app}${each.owner ? ` (${each.owner})` : ''}:`,
      ...clueLines(each.evidence, '    '),
    ]),
    ...(nextStep ? [`  To find out: ${nextStep.text}${command ? ` (${command})` : ''}`] : []),
  ];
}

async function listProducers(session: Session, topic: string): Promise<void> {
  const { call, out } = session;
  const { name: cluster, recording } = await call('clusters.get', { cluster: session.cluster });
  const [status] = await call('sync.status', { cluster });
  // Groups and internal topics tell of applications that nobody registered.
  const isFirstUse = !recording && status?.syncedAt === null;
  const [synced] = isFirstUse ? await sync(session, cluster, 'none') : [];
  if (synced?.problem) throw new ProblemError(synced.problem);
  out.progress(`Reading the recent batches of ${topic}…`);
  const recorded = recording ? await call('producers.list', { cluster, topic }) : null;
  const { producers, problems, window } =
    recorded ??
    (await call('producers.refresh', { cluster, topic, acls: !isFirstUse }).finally(() =>
      out.progress(null),
    ));

  const hasDelay = producers.some(({ delayMs }) => delayMs !== null);
  out.list(producers, hasDelay ? [...COLUMNS, DELAY] : COLUMNS, `${topic} has no records, so no producers.`);
  out.text(producers.slice(0, MAX_EXPLAINED).flatMap(explanation));
  if (producers.length > MAX_EXPLAINED)
    out.note(`For the evidence on the rest: headwater producers ${shellWord(topic)} --json`);
  if (window && producers.length > 0)
    out.note(`Rates are over the last ${formatDuration(Date.parse(window.to) - Date.parse(window.from))}.`);
  for (const problem of problems) out.problem(problem, 'warning');
}

export function addProducerCommands(program: Command): void {
  program
    .command('producers')
    .description("list who wrote a topic's recent records, with the evidence")
    .argument('<topic>')
    .addHelpText('after', examples('producers orders', 'producers orders --json | jq -r .owner'))
    .action(withSession(listProducers));
}

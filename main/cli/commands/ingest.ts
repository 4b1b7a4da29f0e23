import type { Command } from 'commander';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Denial, IngestProgress, IngestReport, SourceUse } from '../../../shared/contract/audit.ts';
import { formatAge, plural } from '../../../shared/format.ts';
import { describeIngest } from '../../../shared/wording/ingest.ts';
import { fail } from '../../../shared/problem.ts';
import { reachedCluster } from '../cache.ts';
import { CLUSTER, figure, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';
import { EXIT_INTERRUPTED, untilInterrupted } from './message-output.ts';

interface Options {
  topic?: string;
  from?: string;
  follow?: boolean;
  timeZone?: string;
  service?: string;
  app?: string;
  again?: boolean;
}

const FOLLOW_PAUSE_MS = 2000;

async function lastReport(
  { out }: Session,
  items: AsyncIterable<IngestProgress>,
): Promise<IngestReport | null> {
  for await (const { report, share, done } of items) {
    if (done) return report;
    out.progress(
      `Read ${plural(report.events, 'event')}${share === null ? '' : ` (${Math.floor(share * 100)}%)`}`,
    );
  }
  return null;
}

function print({ out }: Session, report: IngestReport): void {
  out.progress(null);
  out.result(report, describeIngest(report));
  for (const warning of report.warnings) out.problem(warning, 'warning');
}

async function ingest(
  session: Session,
  paths: string[],
  { topic, from, follow, ...options }: Options,
): Promise<number | undefined> {
  const { engine, out } = session;
  if (paths.length > 0 === (topic !== undefined))
    fail('usage', 'Give files or a topic, and not both.', 'For example: headwater ingest kafka-request.log');
  if (topic === undefined && (follow || from))
    fail('usage', '--follow and --from are for a topic.', 'Add --topic NAME.');
  const input = { ...options, cluster: await reachedCluster(session) };
  return untilInterrupted(out, async (signal) => {
    try {
      for (const path of paths) {
        const file = engine.issueTicket({ access: 'read', path: path === '-' ? null : path });
        const report = await lastReport(session, engine.stream('ingest.file', { ...input, file }, signal));
        if (report) print(session, report);
      }
      for (
        let isFirst = true;
        topic !== undefined && (isFirst || follow) && !signal.aborted;
        isFirst = false
      ) {
        if (!isFirst) await sleep(FOLLOW_PAUSE_MS, undefined, { signal });
        const report = await lastReport(
          session,
          engine.stream(
            'ingest.topic',
            { ...input, topic, from, again: isFirst && Boolean(input.again) },
            signal,
          ),
        );
        if (report && (isFirst || report.events + report.skipped > 0)) print(session, report);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    if (signal.aborted) out.note('Stopped. The same command goes on from where this one got to.');
    return signal.aborted ? EXIT_INTERRUPTED : undefined;
  });
}

const DENIAL_COLUMNS: Column<Denial>[] = [
  { header: 'PRINCIPAL', cell: ({ principal }) => principal },
  { header: 'OPERATION', cell: ({ operation }) => operation },
  { header: 'RESOURCE', cell: ({ resourceType, resource }) => `${resourceType.toLowerCase()} ${resource}` },
  figure('TIMES', ({ count }) => count),
  { header: 'LAST', cell: ({ lastSeen }) => formatAge(lastSeen) },
  { header: 'HOST', cell: ({ host }) => host ?? NONE },
  { header: 'SOURCE', cell: ({ source, instance }) => (instance ? `${source} (service)` : source) },
];
const SOURCE_COLUMNS: Column<SourceUse>[] = [
  { header: 'SOURCE', cell: ({ source }) => source },
  CLUSTER,
  figure('FACTS', ({ facts }) => facts),
  { header: 'LAST SEEN', cell: ({ lastSeen }) => formatAge(lastSeen) },
];

export function addIngestCommands(program: Command): void {
  program
    .command('ingest [files...]')
    .description('learn lineage from a log or a document; - is standard input')
    .option('--topic <name>', 'read log lines from a topic')
    .option('--from <cluster>', 'the cluster that holds that topic, if the log is about another')
    .option('--follow', 'go on reading the topic until interrupted')
    .option('--time-zone <zone>', "the brokers' zone, for times that have none (default: this machine's)")
    .option('--service <name>', 'keep only this Ranger service')
    .option('--app <name>', 'the application that a document is about')
    .option('--again', 'read from the start; nothing is counted twice')
    .addHelpText(
      'after',
      `
The kind is detected: Kafka's request and authorizer logs, Ranger audit events, OpenLineage
events, AsyncAPI, Backstage's catalog-info.yaml, or a Streams topology. Files may be gzipped.
${examples('ingest kafka-request.log* --time-zone UTC', 'ingest --topic ranger_audits --follow', 'ingest topology.txt --app order-totals')}`,
    )
    .action(withSession(ingest));
  program
    .command('denials')
    .description('list the access that ingested logs show being refused')
    .action(
      withSession(async ({ call, out, cluster }) =>
        out.list(await call('denials.list', { cluster }), DENIAL_COLUMNS, 'No ingested log shows a denial.'),
      ),
    );
  const sources = program
    .command('ingested')
    .description('list or forget the logs and documents that were ingested');
  sources
    .command('list', { isDefault: true })
    .description('list them')
    .action(
      withSession(async ({ call, out, cluster }) =>
        out.list(await call('ingested.list', { cluster }), SOURCE_COLUMNS, 'Nothing has been ingested.'),
      ),
    );
  sources
    .command('forget <source>')
    .description('take back all that a source showed')
    .action(
      withSession(async (session, source: string) => {
        await session.confirm(`Take back all that ${source} showed, for the team too?`);
        await session.call('ingested.forget', { cluster: session.cluster, source });
        session.out.result({ source }, [`Forgot ${source}.`]);
      }),
    );
}

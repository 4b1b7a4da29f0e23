import { InvalidArgumentError, Option, type Command } from 'commander';
import { REPORT_FORMATS } from '../../../shared/contract/report-model.ts';
import {
  CHARGED_BY,
  type ChargedBy,
  type Prices,
  type SubjectUpdate,
} from '../../../shared/contract/reports.ts';
import { instantOf } from '../../../shared/parse-time.ts';
import { ProblemError } from '../../../shared/problem.ts';
import { readPiped } from '../../engine/clusters/user-files.ts';
import { sync } from '../cache.ts';
import { examples, withSession, type Session } from '../session.ts';
import { report as reportEdit } from './edit.ts';
import { describeProgress, EXIT_INTERRUPTED, untilInterrupted } from './message-output.ts';
import { printReport, type OutputOptions } from './report-output.ts';

type Options = OutputOptions & { cached?: boolean };
type PriceOptions = { currency?: string } & Partial<
  Record<'storagePrice' | 'inPrice' | 'outPrice', number | 'none'>
>;
type PeriodOptions = { by: ChargedBy; month?: string; days?: number; from?: string; to?: string };

function parseNumber(typed: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(typed))
    throw new InvalidArgumentError('Give a number that is not negative, such as 30 or 0.10.');
  return Number(typed);
}

const parsePrice = (typed: string) => (typed === 'none' ? typed : parseNumber(typed));

function pricesOf({ currency, storagePrice, inPrice, outPrice }: PriceOptions): Partial<Prices> {
  const [storagePerGibMonth, inPerGib, outPerGib] = [storagePrice, inPrice, outPrice].map((each) =>
    each === 'none' ? null : each,
  );
  return { currency, storagePerGibMonth, inPerGib, outPerGib };
}

/** A report is evidence, so it reads the cluster first. If that fails, it is made from the cache and says so. */
async function readCluster(session: Session, { cached }: Options): Promise<string> {
  const { name } = await session.call('clusters.get', { cluster: session.cluster });
  const [known] = await session.call('sync.status', { cluster: name });
  const [status] = cached && known?.syncedAt ? [known] : await sync(session, name);
  if (status?.problem && status.syncedAt === null) throw new ProblemError(status.problem);
  return name;
}

async function compliance(session: Session, options: Options & { tag?: string }): Promise<void> {
  const cluster = await readCluster(session, options);
  printReport(session.out, await session.call('reports.compliance', { cluster, tag: options.tag }), options);
}

async function coverage(session: Session, options: Options & { team?: string }): Promise<void> {
  const cluster = await readCluster(session, options);
  printReport(session.out, await session.call('reports.coverage', { cluster, team: options.team }), options);
}

async function chargeback(session: Session, options: Options & PriceOptions & PeriodOptions): Promise<void> {
  // Usage is kept by UTC day, so a bare date is that day's start.
  const [from, to] = [options.from, options.to].map(
    (typed) => typed && instantOf(typed.replace(/^\d{4}-\d\d-\d\d$/, '$&T00:00Z')),
  );
  const { by, month, days } = options;
  const cluster = await readCluster(session, options);
  const report = await session.call('reports.chargeback', {
    cluster,
    by,
    month,
    days,
    from,
    to,
    prices: pricesOf(options),
  });
  printReport(session.out, report, options);
  if (report.caveats.some(({ code }) => code === 'no-prices'))
    session.out.note(
      'To set prices: headwater report prices --currency CODE --storage-price N --in-price N --out-price N',
    );
}

async function prices(session: Session, options: PriceOptions): Promise<number | undefined> {
  const cluster = await readCluster(session, {});
  if (Object.keys(options).length > 0)
    return reportEdit(
      session,
      await session.call('prices.set', { cluster, prices: pricesOf(options) }),
      'Set the prices.',
    );
  const current = await session.call('prices.get', { cluster });
  const shown = (value: string | number | null) => String(value ?? 'not set');
  session.out.result(current, [
    ['Currency', shown(current.currency)],
    ['Storage, a GiB for 30 days', shown(current.storagePerGibMonth)],
    ['Traffic in, a GiB', shown(current.inPerGib)],
    ['Traffic out, a GiB', shown(current.outPerGib)],
  ]);
}

async function subject(
  session: Session,
  typed: string,
  options: Options & { purpose: string; tag?: string; allTopics?: boolean },
): Promise<number | undefined> {
  const { engine, out } = session;
  await session.confirm(
    'Search masked fields for this id? The activity log records the purpose, and not the id.',
  );
  const id = typed === '-' ? String(await readPiped('id')) : typed;
  const cluster = await readCluster(session, options);
  const query = { cluster, id, purpose: options.purpose, tag: options.tag, everywhere: options.allTopics };
  const last = await untilInterrupted(out, async (signal) => {
    let latest: SubjectUpdate | undefined;
    for await (latest of engine.stream('reports.subject', query, signal))
      out.progress(describeProgress(latest.progress));
    return latest;
  });
  if (last) printReport(out, last.report, options);
  return last?.done ? undefined : EXIT_INTERRUPTED;
}

const withOutput = (command: Command, tables: string) =>
  command
    .addOption(new Option('--format <format>', 'by default a table').choices(['table', ...REPORT_FORMATS]))
    .option('--table <name>', `the table for CSV and --json: ${tables}`)
    .option('--cached', 'do not sync first');

const withPrices = (command: Command) =>
  command
    .option('--currency <code>', 'such as EUR')
    .option('--storage-price <amount>', 'for a GiB kept 30 days, replicas counted; or none', parsePrice)
    .option('--in-price <amount>', 'for a GiB written; or none', parsePrice)
    .option('--out-price <amount>', 'for a GiB read; or none', parsePrice);

export function addReportCommands(program: Command): void {
  const report = program.command('report').description('print a report as a table, CSV, JSON or HTML');
  withOutput(report.command('compliance'), 'datasets, leaks or rulings')
    .description(
      'list each sensitive dataset with its fields, owner, retention, readers and downstream stores',
    )
    .option('--tag <tag>', 'only what has this tag, such as PHI')
    .addHelpText(
      'after',
      examples('report compliance --format html > gdpr.html', 'report compliance --tag PHI --format csv'),
    )
    .action(withSession(compliance));
  withPrices(withOutput(report.command('chargeback'), 'charges, topics or readers'))
    .description("share out storage and traffic, at the team's prices or those given")
    .addOption(new Option('--by <what>', 'who pays').choices(CHARGED_BY).default('team'))
    .addOption(
      new Option('--month <month>', 'a UTC month, such as 2026-03').conflicts(['from', 'to', 'days']),
    )
    .addOption(
      new Option('--days <count>', 'the last so many (default: 30)').argParser(parseNumber).conflicts('from'),
    )
    .option('--from <time>', 'a UTC date, a time, or how long ago')
    .option('--to <time>', 'the end, which is not included (default: now)')
    .addHelpText(
      'after',
      examples(
        'report chargeback --month 2026-03 --format csv',
        'report chargeback --by tag --currency USD --storage-price 0.08',
      ),
    )
    .action(withSession(chargeback));
  withPrices(report.command('prices'))
    .description("show or set the team's prices")
    .addHelpText(
      'after',
      examples('report prices --currency EUR --storage-price 0.10 --in-price 0.02 --out-price 0.05'),
    )
    .action(withSession(prices));
  withOutput(report.command('coverage'), 'datasets, teams or adoption')
    .description('list what lacks an owner, a description or a schema, and what other teams read')
    .option('--team <name>', 'only what this team owns or reads')
    .addHelpText('after', examples('report coverage', 'report coverage --table adoption --format csv'))
    .action(withSession(coverage));
  withOutput(report.command('subject <id>'), 'occurrences, topics or downstream')
    .description(
      "find where one person's id occurs, also in masked fields; - reads the id from standard input",
    )
    .requiredOption('--purpose <text>', 'why, for the activity log')
    .option('--tag <tag>', 'the topics with this tag (default: the sensitive ones)')
    .addOption(new Option('--all-topics', 'tagged or not').conflicts('tag'))
    .addHelpText(
      'after',
      examples(
        "report subject ana@example.com --purpose 'Access request 118' --yes --format html > 118.html",
      ),
    )
    .action(withSession(subject));
}

import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Input } from '../../../shared/contract/index.ts';
import { type ReadStart, type ReadStatus, type ReadUpdate } from '../../../shared/contract/messages.ts';
import { FORMAT_CHOICES } from '../../../shared/contract/payload.ts';
import { plural } from '../../../shared/format.ts';
import { parseTime } from '../../../shared/parse-time.ts';
import { fail, problem, type Problem } from '../../../shared/problem.ts';
import { isTopicPattern } from '../../../shared/topic-pattern.ts';
import type { Output } from '../output.ts';
import { collect, examples, Exit, withSession, type Session } from '../session.ts';
import { addDecodingOptions, decodingOf, type DecodingOptions } from './decoding.ts';
import { addExportOptions, printExport, wantsExport, type ExportOptions } from './message-export.ts';
import { jsonLine, MessageTable } from './message-lines.ts';
import {
  describeProgress,
  EXIT_INTERRUPTED,
  untilInterrupted,
  warnOfUnsearched,
  writeLines,
} from './message-output.ts';
import { printSearch } from './message-search.ts';

interface Options extends DecodingOptions, ExportOptions {
  last?: number;
  from?: string;
  follow?: boolean;
  contains?: string;
  anywhere?: boolean;
  where?: string;
  tag?: string[];
  reveal?: boolean;
  count?: boolean;
  partition?: number[];
  limit?: number;
  aborted?: boolean;
}

const DEFAULT_LAST = 20;
const EPOCH_MS_DIGITS = 13;

const wholeNumber = (least: number) => (text: string) => {
  if (/^\d{1,15}$/.test(text.trim()) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
};

function chooseStart(options: Options): ReadStart {
  const { last, from, follow, count, contains, where } = options;
  if (last !== undefined) return { kind: 'last', count: last };
  if (from === undefined) {
    if (follow) return { kind: 'last', count: 0 };
    return count || contains || where || wantsExport(options)
      ? { kind: 'earliest' }
      : { kind: 'last', count: DEFAULT_LAST };
  }
  if (/^earliest$/i.test(from)) return { kind: 'earliest' };
  if (/^\d+$/.test(from)) return { kind: 'offset', offset: from };
  return { kind: 'time', timeMs: parseTime(from, Date.now()) };
}

/** Says each lasting condition once, when it begins. */
function conditionReporter(out: Output) {
  let told = new Set<string>();
  return ({ gaps, settled, status }: ReadUpdate) => {
    const conditions = new Map<string, Problem>();
    for (const { partition, problem: cause } of status.unavailable) {
      const message =
        cause.code === 'no-leader'
          ? cause.message
          : `Partition ${partition} cannot be read. ${cause.message}`;
      conditions.set(`unavailable ${partition}`, { ...cause, message });
    }
    if (status.waiting && status.unavailable.length === 0) conditions.set('waiting', status.waiting);
    for (const { partition, offset } of status.heldBack) {
      const message = `An open transaction holds back partition ${partition} from offset ${offset} on.`;
      conditions.set(
        `held ${partition} ${offset}`,
        problem('open-transaction', message, 'Add --aborted to read past it.'),
      );
    }
    for (const gap of gaps) out.problem(gap, 'warning');
    for (const [id, condition] of conditions) if (!told.has(id)) out.problem(condition, 'warning');
    told = new Set(conditions.keys());
    for (const { partition, offset, outcome } of settled)
      out.note(`An open transaction in partition ${partition} was ${outcome} at offset ${offset}.`);
  };
}

function describeNothing(start: ReadStart, { scannedRecords }: ReadStatus): string {
  if (scannedRecords > 0) return `No match in ${plural(scannedRecords, 'record')}.`;
  if (start.kind === 'time') return `No records since ${new Date(start.timeMs).toISOString()}.`;
  if (start.kind !== 'offset') return 'No records.';
  const hint = start.offset.length === EPOCH_MS_DIGITS ? ` For a time, write --from @${start.offset}.` : '';
  return `No records from offset ${start.offset} on.${hint}`;
}

function searchQuery(
  cluster: string | undefined,
  patterns: string,
  options: Options,
): Input<'messages.search'> {
  const { last, from, follow, partition, aborted, tag: tags, count: countOnly, ...rest } = options;
  const start = chooseStart({ from: from ?? 'earliest' });
  if (last !== undefined || follow || partition || aborted || start.kind === 'offset') {
    fail(
      'usage',
      '--last, --follow, --partition, --aborted and --from OFFSET work on one topic only.',
      'Name one topic, or narrow the search with --from TIME and --limit.',
    );
  }
  const topics = patterns
    .split(',')
    .map((each) => each.trim())
    .filter(Boolean);
  return {
    ...rest,
    cluster,
    topics,
    tags,
    decoding: decodingOf(options),
    countOnly,
    sinceMs: start.kind === 'time' ? start.timeMs : undefined,
  };
}

function readQuery(cluster: string | undefined, topic: string, options: Options) {
  const { last, from, tag, partition: partitions, count: countOnly, ...rest } = options;
  return {
    ...rest,
    cluster,
    topic,
    start: chooseStart(options),
    partitions,
    countOnly,
    decoding: decodingOf(options),
  };
}

async function printTopic({ engine, out }: Session, query: Input<'messages.read'>): Promise<number> {
  const table = new MessageTable();
  const reportConditions = conditionReporter(out);
  let hadGaps = false;
  const status = await untilInterrupted(out, async (signal) => {
    let latest: ReadStatus | undefined;
    for await (const update of engine.stream('messages.read', query, signal)) {
      if (signal.aborted) break;
      latest = update.status;
      hadGaps ||= update.gaps.length > 0;
      out.progress(null);
      await writeLines(out.json ? update.messages.map(jsonLine) : table.lines(update.messages), signal);
      for (const note of table.notes(update.messages)) out.note(note);
      reportConditions(update);
      // Another program's output may be on the same terminal.
      if (latest.phase === 'reading' && (process.stdout.isTTY || query.countOnly))
        out.progress(describeProgress(latest));
    }
    if (latest?.phase === 'done' && query.countOnly) await writeLines([String(latest.matched)], signal);
    return latest;
  });
  // Ctrl+C is how --follow ends. Any other read that it cuts short has no result.
  if (status?.phase !== 'done') return query.follow ? Exit.DONE : EXIT_INTERRUPTED;
  if (status.matched === 0 && !query.countOnly) out.note(describeNothing(query.start, status));
  if (query.contains || query.where) warnOfUnsearched(out, status);
  return hadGaps || status.unavailable.length > 0 ? Exit.FAILED : Exit.DONE;
}

function printMessages(session: Session, named: string | undefined, options: Options): Promise<number> {
  if (named === undefined && !options.tag)
    fail('usage', "missing required argument 'topic'", 'Name a topic or a pattern, or give --tag.');
  const topic = named ?? '*';
  const many = options.tag || topic.includes(',') || isTopicPattern(topic);
  if (wantsExport(options)) {
    const source = many
      ? ({ kind: 'search', query: searchQuery(session.cluster, topic, options) } as const)
      : ({ kind: 'messages', query: readQuery(session.cluster, topic, options) } as const);
    return printExport(session, source, options);
  }
  return many
    ? printSearch(session, searchQuery(session.cluster, topic, options))
    : printTopic(session, readQuery(session.cluster, topic, options));
}

export function addMessageCommands(program: Command): void {
  const format = (side: string) =>
    new Option(`--${side}-format <format>`, `how to decode ${side}s (default: as saved, else auto)`).choices(
      FORMAT_CHOICES,
    );

  const command = program
    .command('messages [topic]')
    .description("read a topic's records, or search all topics that match a pattern")
    .addOption(
      new Option('--last <n>', `the newest N records over all partitions (default: ${DEFAULT_LAST})`)
        .argParser(wholeNumber(0))
        .conflicts('from'),
    )
    .option('--from <where>', 'earliest, an offset, a time (2026-03-01T09:30Z) or how long ago (15m)')
    .option('-f, --follow', 'keep printing new records until Ctrl+C')
    .option(
      '--contains <text>',
      'only records whose decoded value holds the text; alone, searches the whole topic',
    )
    .option('--anywhere', '--contains also looks in the key and the headers')
    .option('--where <sql>', 'only records that meet the condition; alone, searches the whole topic')
    .option('--tag <tag>', 'search the topics that have this tag (repeatable)', collect)
    .option('--reveal', 'show and search masked fields, which the activity log records')
    .addOption(
      new Option('--count', 'print only how many; alone, counts the whole topic').conflicts('follow'),
    )
    .option(
      '-p, --partition <list>',
      'only these partitions, separated by commas',
      (list, earlier: number[] = []) => [...earlier, ...list.split(',').map(wholeNumber(0))],
    )
    .option('--limit <n>', 'stop after N records', wholeNumber(1))
    .option('--aborted', 'also records of aborted and open transactions, marked as such')
    .addOption(format('key'))
    .addOption(format('value'));
  addExportOptions(command);
  addDecodingOptions(command)
    .addHelpText(
      'after',
      examples(
        'messages orders --last 5',
        'messages orders --from 15m --follow',
        'messages orders --contains ord-10442 --json',
        `messages orders --where "value.customer.id = 'c-1' AND partition = 3"`,
        "messages '*' --contains ord-10442 --anywhere --from 2h",
        'messages orders --partition 3 --from 81200 --limit 1',
        'messages orders --from 2026-03-01 --count',
        'messages orders --from 1h --columns key,value.customer.id --output orders.csv',
      ),
    )
    .action(withSession(printMessages));
}

import { InvalidArgumentError, Option, type Command } from 'commander';
import { once } from 'node:events';
import { type ReadStart, type ReadStatus, type ReadUpdate } from '../../../shared/contract/messages.ts';
import { FORMAT_CHOICES, type FormatChoice } from '../../../shared/contract/payload.ts';
import { formatBytes, plural } from '../../../shared/format.ts';
import { parseTime } from '../../../shared/parse-time.ts';
import { problem, type Problem } from '../../../shared/problem.ts';
import type { Output } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { jsonLine, MessageTable } from './message-lines.ts';

interface Options {
  last?: number;
  from?: string;
  follow?: boolean;
  contains?: string;
  count?: boolean;
  partition?: number[];
  limit?: number;
  aborted?: boolean;
  keyFormat?: FormatChoice;
  valueFormat?: FormatChoice;
}

const DEFAULT_LAST = 20;
const EPOCH_MS_DIGITS = 13;
/** What a shell reports for a program that Ctrl+C ended. */
const EXIT_INTERRUPTED = 130;

const wholeNumber = (least: number) => (text: string) => {
  if (/^\d{1,15}$/.test(text.trim()) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
};

function chooseStart({ last, from, follow, count, contains }: Options): ReadStart {
  if (last !== undefined) return { kind: 'last', count: last };
  if (from === undefined) {
    if (follow) return { kind: 'last', count: 0 };
    return count || contains ? { kind: 'earliest' } : { kind: 'last', count: DEFAULT_LAST };
  }
  if (/^earliest$/i.test(from)) return { kind: 'earliest' };
  if (/^\d+$/.test(from)) return { kind: 'offset', offset: from };
  return { kind: 'time', timeMs: parseTime(from, Date.now()) };
}

/** Waiting here is what stops the engine from reading ahead of a slow pipe. */
async function write(lines: string[], signal: AbortSignal): Promise<void> {
  if (lines.length === 0 || process.stdout.write(`${lines.join('\n')}\n`)) return;
  await once(process.stdout, 'drain', { signal }).catch(() => {});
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

const describeProgress = ({ fraction, scannedRecords, scannedBytes }: ReadStatus) =>
  `${Math.floor(fraction * 100)}%: read ${plural(scannedRecords, 'record')}, ${formatBytes(scannedBytes)}`;

function describeNothing(start: ReadStart, { scannedRecords }: ReadStatus): string {
  if (scannedRecords > 0) return `No match in ${plural(scannedRecords, 'record')}.`;
  if (start.kind === 'time') return `No records since ${new Date(start.timeMs).toISOString()}.`;
  if (start.kind !== 'offset') return 'No records.';
  const hint = start.offset.length === EPOCH_MS_DIGITS ? ` For a time, write --from @${start.offset}.` : '';
  return `No records from offset ${start.offset} on.${hint}`;
}

async function printMessages({ engine, out, cluster }: Session, topic: string, options: Options) {
  const { last, from, partition: partitions, count: countOnly, ...rest } = options;
  const query = { ...rest, cluster, topic, start: chooseStart(options), partitions, countOnly };
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  const table = new MessageTable();
  const reportConditions = conditionReporter(out);
  let status: ReadStatus | undefined;
  let hadGaps = false;
  try {
    for await (const update of engine.stream('messages.read', query, stopping.signal)) {
      if (stopping.signal.aborted) break;
      status = update.status;
      hadGaps ||= update.gaps.length > 0;
      out.progress(null);
      await write(out.json ? update.messages.map(jsonLine) : table.lines(update.messages), stopping.signal);
      reportConditions(update);
      // Another program's output may be on the same terminal.
      if (status.phase === 'reading' && (process.stdout.isTTY || countOnly))
        out.progress(describeProgress(status));
    }
  } finally {
    out.progress(null);
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
  // Ctrl+C is how --follow ends. Any other read that it cuts short has no result.
  if (status?.phase !== 'done') return options.follow ? Exit.DONE : EXIT_INTERRUPTED;
  if (countOnly) await write([String(status.matched)], stopping.signal);
  else if (status.matched === 0) out.note(describeNothing(query.start, status));
  return hadGaps || status.unavailable.length > 0 ? Exit.FAILED : Exit.DONE;
}

export function addMessageCommands(program: Command): void {
  const format = (side: string) =>
    new Option(`--${side}-format <format>`, `how to decode ${side}s (default: auto, per record)`).choices(
      FORMAT_CHOICES,
    );

  program
    .command('messages <topic>')
    .description("read a topic's records, without joining a group")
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
    .addOption(format('value'))
    .addHelpText(
      'after',
      examples(
        'messages orders --last 5',
        'messages orders --from 15m --follow',
        'messages orders --contains ord-10442 --json',
        'messages orders --partition 3 --from 81200 --limit 1',
        'messages orders --from 2026-03-01 --count',
      ),
    )
    .action(withSession(printMessages));
}

// Offsets overstate a topic's records, so they are counted, as far as a budget allows.
import type { Outcome } from '../../../shared/contract/quality.ts';
import { formatCount, formatDuration, plural } from '../../../shared/format.ts';
import type { Context } from '../context.ts';
import { readTopicConfigs } from '../kafka/configs.ts';
import { scanTopic } from '../messages/scanner.ts';
import { CLOCK_SLACK_MS, lossOf, outcome, type CheckedTopic } from './outcome.ts';
import { lastStamps, MOST_PARTITIONS_ONE_BY_ONE, offsetFinder, undecoded, type Tail } from './tail.ts';

export interface Volume {
  windowMs: number;
  /** Committed records whose timestamp is in the window. */
  counted: number;
  examined: number;
  /** The share of the offsets that the budget covered. */
  fraction: number;
  /** From the first record in the window, or the gap that compaction left before it, to the end. */
  offsets: number;
  /** Also if that is not known. */
  compacted: boolean;
  /** Why there may have been more than the offsets show. */
  doubt: string | null;
}

const BUDGET = { records: 100_000, bytes: 32 * 2 ** 20 };
/** An estimate decides only if it is this far from each limit. */
const MARGIN = 0.1;
/** How many offsets before the window are searched for an older record. */
const LOOK_BACK = 200;

async function countSince(
  context: Context,
  topic: CheckedTopic,
  fromMs: number,
  toMs: number,
  signal: AbortSignal,
) {
  const query = {
    ...undecoded(topic),
    start: { kind: 'time', timeMs: fromMs } as const,
    where: `timestamp_ms >= ${fromMs} AND timestamp_ms <= ${toMs + CLOCK_SLACK_MS}`,
    countOnly: true,
  };
  let [counted, examined] = [0, 0];
  let loss: string | null = null;
  for await (const update of scanTopic(context, query, { threads: 1 }, signal)) {
    const { matched, scannedRecords, scannedBytes, fraction } = update.status;
    [counted, examined] = [matched, scannedRecords];
    loss ??= lossOf(update);
    const isSpent = scannedRecords > BUDGET.records || scannedBytes > BUDGET.bytes;
    if (isSpent && fraction > 0 && fraction < 1) return { counted, examined, fraction, loss };
  }
  signal.throwIfAborted();
  return { counted, examined, fraction: 1, loss };
}

/** The brokers are asked, since a check needs no sync. */
async function cleanupOf({ connections }: Context, { connection, name }: CheckedTopic) {
  const [answer] = await readTopicConfigs(connections.client(connection), [name]);
  const entries = answer?.reply.ok ? answer.reply.value : [];
  const setting = (wanted: string) => entries.find((each) => each.name === wanted)?.value;
  return {
    compacted: setting('cleanup.policy')?.includes('compact') ?? true,
    retentionMs: Number(setting('retention.ms') ?? -1),
    isSizeLimited: setting('retention.bytes') !== '-1',
  };
}

interface Span {
  partition: number;
  start: bigint;
  /** The window's first record that is still there, or else the end. */
  first: bigint;
  end: bigint;
}

/** What compaction removed just before the window's first record may have been in the window too. */
async function gapStart(context: Context, topic: CheckedTopic, span: Span, signal: AbortSignal) {
  const { partition, start, first } = span;
  if (first <= start) return first;
  const from = first - start > LOOK_BACK ? first - BigInt(LOOK_BACK) : start;
  const query = {
    ...undecoded(topic),
    start: { kind: 'offset', offset: String(from) } as const,
    partitions: [partition],
    limit: LOOK_BACK,
    aborted: true,
  };
  let afterOlder = start;
  for await (const { records } of scanTopic(context, query, { product: 'records' }, signal))
    for (const { offset } of records) if (offset < first) afterOlder = offset + 1n;
  signal.throwIfAborted();
  return afterOlder;
}

export async function measureVolume(
  context: Context,
  topic: CheckedTopic,
  windowMs: number,
  tail: Tail,
  signal: AbortSignal,
): Promise<Volume> {
  const nowMs = Date.parse(context.now());
  const fromMs = Math.max(0, nowMs - windowMs);
  const { loss, ...count } = await countSince(context, topic, fromMs, nowMs, signal);
  if (loss)
    return {
      ...count,
      windowMs,
      offsets: count.counted,
      compacted: false,
      doubt: `Not all of the topic could be read. ${loss}`,
    };

  const find = await offsetFinder(context, topic);
  const [starts, firsts] = [await find('start'), await find({ timeMs: fromMs })];
  const spans = [...(await find('committed-end'))].map(([partition, end]): Span => {
    const [start = 0n, found = -1n] = [starts.get(partition), firsts.get(partition)];
    return { partition, start, first: found < 0n || found > end ? end : found, end };
  });
  const { compacted, retentionMs, isSizeLimited } = await cleanupOf(context, topic);
  let offsets = 0;
  for (const span of spans) {
    const mayProbe = spans.length <= MOST_PARTITIONS_ONE_BY_ONE;
    const from = !compacted
      ? span.first
      : mayProbe
        ? await gapStart(context, topic, span, signal)
        : span.start;
    offsets += Number(span.end - from);
  }
  // A quiet partition that retention has emptied also begins inside the window, and has lost nothing of it.
  const mayBeCut = spans.some(
    ({ start, first, end }) =>
      start > 0n && first <= start && (retentionMs < windowMs || (isSizeLimited && first < end)),
  );
  const isUndatable = lastStamps(tail).some(({ timeMs }) => timeMs === null);
  return {
    ...count,
    windowMs,
    offsets,
    compacted,
    doubt: isUndatable
      ? 'Records with no timestamp, or one in the future, cannot be placed in the window.'
      : mayBeCut
        ? 'Records of the window may have been deleted already. Choose a window within its retention.'
        : null,
  };
}

export function judgeVolume(
  { min = 0, max = Infinity }: { min?: number; max?: number },
  volume: Volume,
): Outcome {
  const { windowMs, counted, examined, fraction, offsets, compacted, doubt } = volume;
  const isWhole = fraction >= 1;
  const figure = isWhole ? counted : Math.max(counted, Math.min(offsets, Math.round(counted / fraction)));
  const mayLack = compacted && offsets > figure;
  const least = isWhole ? counted : Math.max(counted, figure * (1 - MARGIN));
  const most = doubt
    ? Infinity
    : mayLack
      ? offsets
      : isWhole
        ? counted
        : Math.max(counted, Math.min(offsets, figure * (1 + MARGIN)));
  const state = least > max || most < min ? 'breach' : least >= min && most <= max ? 'ok' : 'unknown';
  const reason = [
    `${isWhole ? '' : 'About '}${plural(figure, 'committed record')} in the last ${formatDuration(windowMs)}.`,
    !isWhole && `That is estimated from the first ${formatCount(examined)} in ${plural(offsets, 'offset')}.`,
    mayLack && `Compaction may have removed more: the window has up to ${plural(offsets, 'offset')}.`,
    doubt,
    state === 'unknown' &&
      !doubt &&
      !mayLack &&
      'It is too near a limit to tell. A shorter window is counted exactly.',
  ];
  return outcome(state, reason.filter(Boolean).join(' '), { figure, examined });
}

// Offsets overstate a topic's records, so they are counted, as far as a budget allows.
import type { Outcome } from '../../../shared/contract/quality.ts';
import { formatCount, formatDuration, plural } from '../../../shared/format.ts';
import type { Context } from '../context.ts';
import { scanTopic } from '../messages/scanner.ts';
import { CLOCK_SLACK_MS, lossOf, outcome, type CheckedTopic } from './outcome.ts';
import { lastStamps, offsetFinder, undecoded, type Tail } from './tail.ts';

export interface Volume {
  windowMs: number;
  /** Committed records whose timestamp is in the window. */
  counted: number;
  examined: number;
  /** The share of the offsets that the budget covered. */
  fraction: number;
  /** From the first record in the window to the end. */
  offsets: number;
  compacted: boolean;
  /** Why there may have been more than the offsets show. */
  doubt: string | null;
}

const BUDGET = { records: 100_000, bytes: 32 * 2 ** 20 };
/** An estimate decides only if it is this far from each limit. */
const MARGIN = 0.1;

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
  const spans = [...(await find('committed-end'))].map(([partition, end]) => {
    const [start = 0n, found = -1n] = [starts.get(partition), firsts.get(partition)];
    const first = found < 0n || found > end ? end : found;
    return { offsets: Number(end - first), beginsInside: start > 0n && first <= start };
  });
  const { policy = null, retentionMs = null } =
    context.store.get<{ policy: string | null; retentionMs: number | null }>(
      `SELECT cleanup_policy AS policy, retention_ms AS retentionMs FROM cache_topics t
       JOIN cache_entities e ON e.id = t.entity WHERE e.connection = @key AND e.kind = 'topic' AND e.name = @name`,
      { key: topic.connection.key, name: topic.name },
    ) ?? {};
  // A quiet partition that retention has emptied also begins inside the window, and has lost nothing of it.
  const mayBeCut =
    spans.some(({ beginsInside }) => beginsInside) && !(retentionMs !== null && retentionMs >= windowMs);
  const isUndatable = lastStamps(tail).some(({ timeMs }) => timeMs === null);
  return {
    ...count,
    windowMs,
    offsets: spans.reduce((sum, { offsets }) => sum + offsets, 0),
    compacted: policy?.includes('compact') ?? false,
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
    mayLack && `Compaction may have removed more: the window has ${plural(offsets, 'offset')}.`,
    doubt,
    state === 'unknown' &&
      !doubt &&
      !mayLack &&
      'It is too near a limit to tell. A shorter window is counted exactly.',
  ];
  return outcome(state, reason.filter(Boolean).join(' '), { figure, examined });
}

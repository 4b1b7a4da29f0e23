import type { Writing } from '../../../shared/contract/producers.ts';
import { sumOf } from '../../../shared/lists.ts';
import type { ProducerState } from '../kafka/producers.ts';
import { At, type Batch } from '../kafka/records/batches.ts';
import type { RecentBatches } from './recent-batches.ts';

/** A batch of records, in plain numbers. */
export interface Write {
  batch: Batch;
  partition: number;
  records: number;
  bytes: number;
  /** Null if it has no timestamp. */
  timeMs: number | null;
}

export interface Window {
  fromMs: number;
  toMs: number;
}

const CODECS = ['none', 'gzip', 'snappy', 'lz4', 'zstd'];
export const LONGEST_WINDOW_MS = 15 * 60_000;
const SHORTEST_WINDOW_MS = 100;
const SHORTEST_RUN_MS = 20_000;
const LATEST_DATE_MS = 8.64e15;

const toMs = (timestamp: bigint) => (timestamp < 0n || timestamp > LATEST_DATE_MS ? null : Number(timestamp));
const toTime = (ms: number | null | undefined) => (ms == null ? null : new Date(ms).toISOString());
const total = (writes: Write[], what: 'records' | 'bytes') => sumOf(writes, (each) => each[what]);
const ascending = (numbers: (number | null)[]) =>
  numbers.filter((each) => each !== null).sort((a, b) => a - b);

export const writesIn = ({ partition, batches }: RecentBatches): Write[] =>
  batches
    .filter(({ control }) => !control)
    .map((batch) => ({
      batch,
      partition,
      // The old formats keep their count inside the compressed bytes.
      records:
        batch.magic === 2 && batch.bytes.length >= At.RECORDS ? batch.bytes.readInt32BE(At.RECORD_COUNT) : 1,
      bytes: batch.bytes.length,
      timeMs: toMs(batch.maxTimestampMs),
    }))
    .filter(({ records }) => records > 0);

/** Steady writing that began within the window is measured from its start, or it would look slower than it is. */
function startOfRun(writes: Write[], window: Window): number {
  const times = within(writes, window)
    .flatMap(({ timeMs }) => timeMs ?? [])
    .sort((a, b) => a - b);
  const [firstMs = window.toMs] = times;
  const longestPause = times.reduce((most, ms, at) => Math.max(most, (times[at + 1] ?? window.toMs) - ms), 0);
  const isSteady = window.toMs - firstMs > Math.max(SHORTEST_RUN_MS, 3 * longestPause);
  return isSteady && firstMs - window.fromMs > 3 * longestPause ? firstMs : window.fromMs;
}

/** The time before `nowMs` that every partition's batches cover. Null if the timestamps cannot tell. */
export function windowOf(read: RecentBatches[], nowMs: number): Window | null {
  let fromMs = nowMs - LONGEST_WINDOW_MS;
  for (const each of read) {
    const times = writesIn(each).map(({ timeMs }) => timeMs);
    if (times.includes(null)) return null;
    if (!each.complete) fromMs = Math.max(fromMs, times[0] ?? fromMs);
  }
  fromMs = startOfRun(read.flatMap(writesIn), { fromMs, toMs: nowMs });
  return nowMs - fromMs < SHORTEST_WINDOW_MS ? null : { fromMs, toMs: nowMs };
}

/** The first batch of a partition only marks where the window starts: its records were made before. */
export const within = (writes: Write[], { fromMs }: Window): Write[] =>
  writes.filter(({ timeMs }) => timeMs !== null && timeMs > fromMs);

/** The broker replaces a batch's last time with its own, and leaves the first as the producer wrote it. */
function delayOf({ batch: { logAppendTime, magic, baseTimestampMs }, timeMs }: Write): number | null {
  const madeMs = logAppendTime && magic === 2 ? toMs(baseTimestampMs) : null;
  return madeMs === null || timeMs === null || timeMs < madeMs ? null : timeMs - madeMs;
}

export function figuresOf(
  writes: Write[],
  states: ProducerState[],
  topic: { window: Window | null; windowBytes: number },
): Omit<Writing, 'producerId' | 'transactionalId'> {
  const { window, windowBytes } = topic;
  const recent = window ? within(writes, window) : [];
  const perSecond = (what: 'records' | 'bytes') =>
    window && (total(recent, what) * 1000) / (window.toMs - window.fromMs);
  const perBatch = (what: 'records' | 'bytes') =>
    writes.length > 0 ? total(writes, what) / writes.length : null;
  const times = ascending(writes.map(({ timeMs }) => timeMs));
  const delays = ascending(writes.map(delayOf));
  const open = states.filter(({ currentTxnStartOffset }) => currentTxnStartOffset >= 0n);
  const transactional = open.length > 0 || writes.some(({ batch }) => batch.transaction !== null);
  return {
    transactional: transactional || (writes.length > 0 ? false : null),
    records: total(writes, 'records'),
    bytes: total(writes, 'bytes'),
    recordsPerSecond: perSecond('records'),
    bytesPerSecond: perSecond('bytes'),
    share: windowBytes > 0 ? total(recent, 'bytes') / windowBytes : null,
    partitions: [...Map.groupBy(writes, ({ partition }) => partition)]
      .map(([partition, own]) => ({ partition, records: total(own, 'records'), bytes: total(own, 'bytes') }))
      .sort((a, b) => a.partition - b.partition),
    recordsPerBatch: perBatch('records'),
    bytesPerBatch: perBatch('bytes'),
    codecs: [...new Set(writes.map(({ batch }) => CODECS[batch.codecId] ?? 'unknown'))],
    firstWrite: toTime(times[0]),
    lastWrite: toTime(
      times.at(-1) ?? ascending(states.map(({ lastTimestamp }) => toMs(lastTimestamp))).at(-1),
    ),
    delayMs: delays[delays.length >> 1] ?? null,
    openTransactions: open.map((state) => ({
      partition: state.partition,
      startOffset: String(state.currentTxnStartOffset),
      epoch: state.producerEpoch,
      coordinatorEpoch: state.coordinatorEpoch,
      lastWrite: toTime(toMs(state.lastTimestamp)),
    })),
  };
}

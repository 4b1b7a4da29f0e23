import { sumOf } from '../../../shared/lists.ts';
import { Cursor } from '../kafka/records/cursor.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { Lane, release } from './merge.ts';
import type { Range } from './ranges.ts';
import { DECODED_BYTES, type Reading, type Released } from './reading.ts';
import { RECORD_OVERHEAD_BYTES, timeOf } from './scan.ts';
import { RecordView } from './view.ts';

/** Where a matching record is. The record itself is kept only while all of them fit in memory. */
interface Found {
  partition: number;
  offset: bigint;
  timeMs: number | null;
  record: RecordView | undefined;
}

/** The matches that all partitions' windows together may hold. */
const MAX_FOUND = 400_000;
const MIN_WINDOW = 8;

const sizeOf = ({ raw, size }: RecordView) => size + RECORD_OVERHEAD_BYTES * (1 + raw.headers.length);

/** Its own bytes, so that it does not keep a whole batch alive. */
const detach = (record: RawRecord): RawRecord => ({
  ...record,
  key: record.key && Buffer.from(record.key),
  value: record.value && Buffer.from(record.value),
  headers: record.headers.map(({ key, value }) => ({
    key: Buffer.from(key),
    value: value && Buffer.from(value),
  })),
});

/** Kafka reads only forwards, so a partition is walked back in windows of offsets, each wider than the last. */
class BackwardLane extends Lane<Found> {
  readonly range: Range;
  /** Everything from here to the end has been searched. */
  floor: bigint;
  width: number;
  window: { cursor: Cursor; from: bigint; found: Found[]; firstTimeMs: number | null } | null = null;

  constructor(range: Range, width: number) {
    super();
    this.range = range;
    this.floor = range.end;
    this.width = width;
  }

  get exhausted(): boolean {
    return this.floor <= this.range.from;
  }

  openWindow(): void {
    const lowest = this.floor - BigInt(this.width);
    const from = lowest > this.range.from ? lowest : this.range.from;
    this.window = {
      cursor: new Cursor(this.range.partition, from, this.floor),
      from,
      found: [],
      firstTimeMs: null,
    };
  }

  closeWindow(maxWidth: number): void {
    if (!this.window) return;
    const { cursor, from, found, firstTimeMs } = this.window;
    for (const each of found.reverse()) this.push(each.timeMs === null ? null : -each.timeMs, each);
    this.pass(firstTimeMs === null ? null : -firstTimeMs);
    this.floor = cursor.abandoned ? this.range.from : from;
    // A compacted log may have billions of offsets between two records.
    this.width =
      firstTimeMs === null && found.length === 0 ? this.width * 4 : Math.min(this.width * 4, maxWidth);
    this.window = null;
  }
}

/**
 * Finds the `count` newest matches. It yields only to let progress be reported. It returns them oldest first,
 * or, when they are too large to hold, the ranges that a forward read will find them in.
 */
export async function* findLast(
  reading: Reading,
  ranges: Range[],
  count: number,
): AsyncGenerator<Released, { records: RecordView[] } | { ranges: Range[] }> {
  const maxWidth = Math.max(MIN_WINDOW, Math.floor(MAX_FOUND / ranges.length));
  const width = Math.min(maxWidth, Math.max(MIN_WINDOW, Math.ceil(count / ranges.length) + 1));
  const lanes = ranges.map((range) => new BackwardLane(range, width));
  const offsetsAbove = (low: (lane: BackwardLane) => bigint) =>
    sumOf(lanes, (lane) => Math.max(0, Number(lane.range.end - low(lane))));
  const total = offsetsAbove(({ range }) => range.from);
  const starts = new Map<number, bigint>();
  let newestFirst: RecordView[] | null = [];
  let keptBytes = 0;
  let wanted = count;

  function keep(record: RecordView): RecordView | undefined {
    keptBytes += sizeOf(record);
    return keptBytes <= DECODED_BYTES ? new RecordView(detach(record.raw), reading.lens) : undefined;
  }

  while (wanted > 0 && lanes.some((lane) => !lane.exhausted || lane.queue.length > 0)) {
    reading.signal.throwIfAborted();
    for (const lane of lanes)
      if (!lane.window && !lane.exhausted && lane.queue.length === 0) lane.openWindow();
    const windows = lanes.flatMap(({ window }) => window ?? []);
    reading.cursors = windows.map(({ cursor }) => cursor);
    if (windows.length > 0) await reading.reader.fill(reading.cursors, 0);

    for (const window of windows) {
      const { matches, firstTimeMs } = reading.scan(window.cursor);
      window.firstTimeMs ??= firstTimeMs;
      // Only a window's newest matches can be among the last.
      const newest = matches.slice(-wanted);
      for (const { record } of window.found.splice(0, window.found.length + newest.length - wanted))
        keptBytes -= record ? sizeOf(record) : 0;
      for (const record of newest) {
        const { partition, offset } = record.raw;
        window.found.push({ partition, offset, timeMs: timeOf(record.raw), record: keep(record) });
      }
    }
    reading.noteLost();
    for (const lane of lanes) if (lane.window?.cursor.done) lane.closeWindow(maxWidth);

    const awaited = lanes.filter(({ exhausted }) => !exhausted);
    for (const { partition, offset, record } of release(lanes, awaited).slice(0, wanted)) {
      wanted--;
      starts.set(partition, offset);
      if (record && newestFirst) {
        newestFirst.push(record);
        if (reading.query.early) reading.early.push(record);
      } else newestFirst = null;
    }
    reading.fraction = reading.filtered ? offsetsAbove(({ floor }) => floor) / total : 1 - wanted / count;
    yield { records: [], mark: -Infinity };
  }
  reading.cursors = [];
  reading.early.length = 0;
  if (newestFirst) return { records: newestFirst.reverse() };
  const readable = ranges.filter(({ partition }) => !reading.lost.has(partition));
  return { ranges: readable.map((range) => ({ ...range, from: starts.get(range.partition) ?? range.end })) };
}

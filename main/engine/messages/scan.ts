import type { Batch } from '../kafka/records/batches.ts';
import { ByteReader } from '../kafka/records/bytes.ts';
import type { Cursor } from '../kafka/records/cursor.ts';
import { expandInScratch } from '../kafka/records/expand-in-scratch.ts';
import { Layout, Slot } from '../kafka/records/layout.ts';
import { decodeBatch, parseRecord, type RawRecord, type Unreadable } from '../kafka/records/records.ts';
import type { Filter } from './filter.ts';
import { namesSchema } from './shortcut.ts';
import { RecordView, type Lens } from './view.ts';

export interface ScanOptions {
  lens: Lens;
  filter: Filter | null;
  /** Keep the records of aborted and open transactions. */
  aborted: boolean;
  /** Nobody will look at the matches, so where there is no filter they are only counted. */
  countOnly: boolean;
}

export interface Scanned {
  /** They own their bytes: the batches that they came from may be overwritten. */
  matches: RecordView[];
  /** Matches that are not in `matches`. */
  counted: number;
  unreadable: Unreadable[];
  /** The control batches passed. */
  markers: Batch[];
  records: number;
  undecoded: number;
  /** What the batches expanded to. */
  bytes: number;
  /** The timestamps of the first and the last record looked at, matching or not. */
  firstTimeMs: number | null;
  lastTimeMs: number | null;
}

/** What a parsed record costs beside its bytes. */
export const RECORD_OVERHEAD_BYTES = 400;
/** Few enough that what decoding them leaves behind dies young. */
const SELECTED_AT_ONCE = 256;

export const timeOf = ({ timestampMs }: RawRecord): number | null =>
  timestampMs < 0n ? null : Number(timestampMs);

const layout = new Layout(namesSchema);

/** One step of one cursor. */
class Step {
  readonly found: Scanned = {
    matches: [],
    counted: 0,
    unreadable: [],
    markers: [],
    records: 0,
    undecoded: 0,
    bytes: 0,
    firstTimeMs: null,
    lastTimeMs: null,
  };
  readonly #cursor: Cursor;
  readonly #options: ScanOptions;
  #waiting: RecordView[] = [];

  constructor(cursor: Cursor, options: ScanOptions) {
    this.#cursor = cursor;
    this.#options = options;
  }

  read(batch: Batch, from: bigint): void {
    const body = expandInScratch(batch);
    if (body && layout.read(batch, body)) this.#readLaidOut(batch, body, from);
    else this.#readPlainly({ ...batch, bytes: Buffer.from(batch.bytes) }, from);
  }

  /** Decides on the records that were let through. */
  select(): void {
    const { found } = this;
    const records = this.#waiting;
    this.#waiting = [];
    for (const match of this.#options.filter?.select(records) ?? records) found.matches.push(match);
    for (const { failed } of records) if (failed) found.undecoded++;
  }

  #readPlainly(batch: Batch, from: bigint): void {
    const { partition, end } = this.#cursor;
    const decoded = decodeBatch(batch, partition);
    if ('unreadable' in decoded) return void this.found.unreadable.push(decoded.unreadable);
    this.found.bytes += decoded.bytes;
    for (const record of decoded.records) {
      if (record.offset < from || (end !== null && record.offset >= end)) continue;
      this.found.records++;
      this.#noteTime(record);
      this.#consider(record);
    }
  }

  #readLaidOut(batch: Batch, body: Buffer, from: bigint): void {
    const { partition, end: endOffset } = this.#cursor;
    const { filter, countOnly } = this.#options;
    const indexOf = (offset: bigint) =>
      layout.firstAbove(Slot.OFFSET_DELTA, Number(offset - batch.firstOffset) - 1);
    const first = indexOf(from);
    const end = endOffset === null ? layout.count : indexOf(endOffset);
    this.found.bytes += body.length;
    if (end <= first) return;
    this.found.records += end - first;
    for (const record of [first, end - 1])
      this.#noteTime(parseRecord(new ByteReader(body, layout.get(record, Slot.START)), batch, partition));

    const consider = (firstRecord: number, lastRecord: number) => {
      const bytes = body.subarray(layout.get(firstRecord, Slot.START), layout.get(lastRecord, Slot.END));
      const reader = new ByteReader(Buffer.from(bytes));
      while (reader.remaining > 0) this.#consider(parseRecord(reader, batch, partition));
    };
    if (!filter && countOnly) this.found.counted += end - first;
    else if (!filter?.shortcut) consider(first, end - 1);
    else {
      const candidates = filter.shortcut.candidates(body, layout, first, end);
      if (candidates.length === end - first) consider(first, end - 1);
      else for (const record of candidates) consider(record, record);
    }
  }

  #noteTime(record: RawRecord): void {
    this.found.lastTimeMs = timeOf(record) ?? this.found.lastTimeMs;
    this.found.firstTimeMs ??= this.found.lastTimeMs;
  }

  #consider(record: RawRecord): void {
    if (this.#waiting.push(new RecordView(record, this.#options.lens)) >= SELECTED_AT_ONCE) this.select();
  }
}

/** Filters a cursor's pending batches: at least one, and then until `maxBytes` have been gone through. No I/O. */
export function scan(cursor: Cursor, options: ScanOptions, maxBytes: number): Scanned {
  const step = new Step(cursor, options);
  const { found } = step;
  while (found.bytes + found.matches.length * RECORD_OVERHEAD_BYTES < maxBytes) {
    const taken = cursor.take();
    if (!taken) break;
    const { batch, from } = taken;
    if (batch.control) found.markers.push(batch);
    else if (batch.transaction !== 'aborted' || options.aborted) step.read(batch, from);
  }
  step.select();
  return found;
}

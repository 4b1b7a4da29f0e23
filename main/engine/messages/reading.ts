import type { ReadQuery, ReadStatus, ReadUpdate } from '../../../shared/contract/messages.ts';
import { problem, type Problem } from '../../../shared/problem.ts';
import type { Cursor } from '../kafka/records/cursor.ts';
import type { Unreadable } from '../kafka/records/records.ts';
import { TopicReader } from '../kafka/records/topic-reader.ts';
import type { Topic } from '../kafka/records/topic.ts';
import { markerOf } from '../kafka/records/transactions.ts';
import type { Filter } from './filter.ts';
import type { Job, Report } from './job.ts';
import type { Ranges } from './ranges.ts';
import { scan, type Scanned, type ScanOptions } from './scan.ts';
import type { Lens, RecordView } from './view.ts';

/** Leader moves and most transactions are over sooner than this, and not worth a word. */
export const WORTH_TELLING_MS = 2000;
/** What all partitions together may hold decoded, beyond one batch each. */
export const DECODED_BYTES = 32 * 1024 * 1024;
const MAX_STEP_BYTES = 2 * 1024 * 1024;

const unreadableProblem = (partition: number, { firstOffset, lastOffset, reason }: Unreadable): Problem =>
  problem(
    'unreadable-batch',
    `${firstOffset === lastOffset ? `Offset ${firstOffset}` : `Offsets ${firstOffset} to ${lastOffset}`} of partition ${partition} cannot be read: ${reason}.`,
    "That batch was skipped. Kafka's kafka-dump-log tool can inspect it on the broker.",
  );

/** Matches in their final order. None that is yet to come has a time before `mark`. */
export interface Released {
  records: RecordView[];
  mark: number;
}

/** One read in progress: what its phases share, and what they have to report. */
export class Reading {
  readonly job: Job;
  readonly query: ReadQuery;
  readonly lens: Lens;
  readonly filtered: boolean;
  readonly reader: TopicReader;
  readonly signal: AbortSignal;
  phase: ReadStatus['phase'] = 'reading';
  fraction = 0;
  matched = 0;
  undecoded = 0;
  limited = false;
  /** The records that are being read have been counted already. */
  rereading = false;
  /** The cursors that the current phase moves. */
  cursors: Cursor[] = [];
  /** Found by the search for the last records since the last update. */
  readonly early: RecordView[] = [];
  /** Partitions that were given up. */
  readonly lost: Map<number, Problem>;

  readonly #scanOptions: ScanOptions;
  readonly #ends = new Map<number, { highWatermark: bigint; stableEnd: bigint; stableSinceMs: number }>();
  /** Partitions and producers with records that were found open. */
  readonly #open = new Set<string>();
  /** The search for the last records may pass a batch twice. */
  readonly #toldGaps = new Set<string>();
  #gaps: Problem[] = [];
  #settled: ReadUpdate['settled'] = [];
  #scannedRecords = 0;
  #scannedBytes = 0;

  constructor(
    topic: Topic,
    job: Job,
    { lens, filter }: { lens: Lens; filter: Filter | null },
    { ranges, unavailable }: Ranges,
    signal: AbortSignal,
  ) {
    const { query } = job;
    this.job = job;
    this.query = query;
    this.lens = lens;
    this.filtered = filter !== null;
    this.signal = signal;
    this.lost = new Map(unavailable);
    const countOnly = job.product === 'count' && query.start.kind !== 'last' && !query.follow && !query.limit;
    this.#scanOptions = { lens, filter, aborted: query.aborted, countOnly };
    for (const { partition, highWatermark, end } of ranges)
      this.#ends.set(partition, { highWatermark, stableEnd: end, stableSinceMs: -Infinity });
    this.reader = new TopicReader(topic, {
      committed: !query.aborted,
      onGap: (gap) => this.#addGap(gap),
      onEnds: (partition, { highWatermark, stableEnd }) => {
        if (!query.follow) return;
        const before = this.#ends.get(partition);
        const unmoved = before?.stableEnd === stableEnd && before.highWatermark > stableEnd;
        const stableSinceMs = unmoved ? before.stableSinceMs : performance.now();
        this.#ends.set(partition, { highWatermark, stableEnd, stableSinceMs });
      },
    });
  }

  /** Scans a step's worth of a cursor's batches, and notes what the caller need not care about. */
  scan(cursor: Cursor): Scanned {
    const { partition } = cursor;
    const stepBytes = Math.min(MAX_STEP_BYTES, DECODED_BYTES / this.cursors.length);
    const found = scan(cursor, this.#scanOptions, stepBytes);
    this.matched += found.counted;
    if (!this.rereading) {
      this.undecoded += found.undecoded;
      this.#scannedRecords += found.records;
      this.#scannedBytes += found.bytes;
    }
    for (const each of found.unreadable) this.#addGap(unreadableProblem(partition, each));
    if (this.query.aborted && this.query.follow) {
      for (const marker of cursor.end === null ? found.markers : []) {
        const outcome = markerOf(marker);
        const producerId = String(marker.producerId);
        if (outcome && this.#open.delete(`${partition}/${producerId}`))
          this.#settled.push({ partition, offset: String(marker.firstOffset), producerId, outcome });
      }
      for (const { raw } of found.matches)
        if (raw.transaction === 'open') this.#open.add(`${partition}/${raw.producerId}`);
    }
    return found;
  }

  /** Moves given-up cursors into `lost`. */
  noteLost(): void {
    for (const { partition, abandoned, trouble } of this.cursors)
      if (abandoned && trouble) this.lost.set(partition, trouble.problem);
  }

  /** Everything that has not been reported yet. */
  report(): Report {
    const early = this.early.splice(0).map((record) => record.toMessage(this.query.previewBytes));
    const update = { early, gaps: this.#gaps, settled: this.#settled, status: this.#status() };
    this.#gaps = [];
    this.#settled = [];
    return update;
  }

  #addGap(gap: Problem): void {
    if (this.#toldGaps.has(gap.message)) return;
    if (this.phase === 'reading' && this.query.start.kind === 'last') this.#toldGaps.add(gap.message);
    this.#gaps.push(gap);
  }

  #status(): Report['status'] {
    const longAgoMs = performance.now() - WORTH_TELLING_MS;
    const unavailable = new Map(this.lost);
    for (const { partition, trouble } of this.cursors)
      if (trouble && (trouble.sinceMs < longAgoMs || trouble.problem.code === 'timeout'))
        unavailable.set(partition, trouble.problem);

    const following = this.cursors.filter(({ end, seek }) => end === null && seek === null);
    let behind = 0;
    for (const { partition, position } of following) {
      const ends = this.#ends.get(partition);
      const end = (this.query.aborted ? ends?.highWatermark : ends?.stableEnd) ?? position;
      if (end > position) behind += Number(end - position);
    }
    const held = [...this.#ends].filter(
      ([, ends]) =>
        !this.query.aborted && ends.stableEnd < ends.highWatermark && ends.stableSinceMs < longAgoMs,
    );
    return {
      phase: this.phase,
      undecoded: this.undecoded,
      partitionCount: this.reader.topic.partitions.length,
      scannedRecords: this.#scannedRecords,
      scannedBytes: this.#scannedBytes,
      matched: this.matched,
      fraction: this.fraction,
      behind: following.length > 0 ? behind : null,
      positions: following.map(({ partition, position }) => ({ partition, offset: String(position) })),
      heldBack: held.map(([partition, { stableEnd, highWatermark }]) => ({
        partition,
        offset: String(stableEnd),
        offsets: Number(highWatermark - stableEnd),
      })),
      unavailable: [...unavailable]
        .sort(([a], [b]) => a - b)
        .map(([partition, problem]) => ({ partition, problem })),
      waiting: this.phase === 'done' ? null : this.reader.silence(this.cursors),
      limited: this.limited,
    };
  }
}

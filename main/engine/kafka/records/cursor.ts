import type { Problem } from '../../../../shared/problem.ts';
import type { OffsetQuery } from '../offsets.ts';
import type { Batch } from './batches.ts';
import { PARTITION_BYTES } from './fetch.ts';

/** A reader's place in one partition. `TopicReader` fills `pending`, and whoever decodes takes from it. */
export class Cursor {
  readonly partition: number;
  /** The next offset to deliver. */
  position: bigint;
  /** Where to stop, or null to follow. */
  readonly end: bigint | null;
  /** Set while `position` is still to be looked up. */
  seek: OffsetQuery | null = null;
  pending: Batch[] = [];
  /** Why it cannot be read just now. */
  trouble: { problem: Problem; sinceMs: number } | null = null;
  abandoned = false;

  // The reader's own bookkeeping.
  askedLeader: number | null = null;
  retryAtMs = 0;
  servedAtMs = 0;
  emptyAnswers = 0;
  /** Grows with each answer, so that a short read fetches little and a long one wastes little on cut batches. */
  fetchBytes = PARTITION_BYTES;
  /** The last answer had batches, so the next may be asked for before they are taken. */
  flowing = false;
  lastAskedOffset = 0n;

  constructor(partition: number, start: bigint | OffsetQuery, end: bigint | null) {
    this.partition = partition;
    this.position = typeof start === 'bigint' ? start : 0n;
    if (typeof start !== 'bigint') this.seek = start;
    this.end = end;
  }

  get done(): boolean {
    return this.abandoned || (this.end !== null && this.position >= this.end);
  }

  /** The first offset that is not fetched yet. */
  get unfetched(): bigint {
    const last = this.pending.at(-1);
    return last ? last.lastOffset + 1n : this.position;
  }

  /** A cursor with an end fetches one answer ahead, so that the broker sends while batches are scanned. */
  get hungry(): boolean {
    if (this.done) return false;
    if (this.pending.length === 0) return true;
    if (!this.flowing || this.end === null || this.unfetched >= this.end) return false;
    return this.position >= this.lastAskedOffset;
  }

  /** The next batch and the first offset of it that is new, moving past it. */
  take(): { batch: Batch; from: bigint } | undefined {
    const batch = this.pending.shift();
    if (!batch) return undefined;
    const from = this.position;
    if (batch.lastOffset >= from) this.position = batch.lastOffset + 1n;
    if (this.done) this.pending = [];
    return { batch, from };
  }
}

import type { Problem } from '../../../../shared/problem.ts';
import type { OffsetQuery } from '../offsets.ts';
import type { Batch } from './batches.ts';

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

  constructor(partition: number, start: bigint | OffsetQuery, end: bigint | null) {
    this.partition = partition;
    this.position = typeof start === 'bigint' ? start : 0n;
    if (typeof start !== 'bigint') this.seek = start;
    this.end = end;
  }

  get done(): boolean {
    return this.abandoned || (this.end !== null && this.position >= this.end);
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

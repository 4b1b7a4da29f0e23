import { sumOf } from '../../../shared/lists.ts';
import { Cursor } from '../kafka/records/cursor.ts';
import { frontierOf, Lane, release } from './merge.ts';
import type { Range } from './ranges.ts';
import { DECODED_BYTES, WORTH_TELLING_MS, type Reading, type Released } from './reading.ts';
import { timeOf } from './scan.ts';
import type { RecordView } from './view.ts';

const LIVE_WAIT_MS = 500;
/** While any partition is behind, a long poll of the others would hold up their shared socket. */
const BUSY_WAIT_MS = 20;

class ForwardLane extends Lane<RecordView> {
  readonly cursor: Cursor;
  /** The offsets that were there when the read began. */
  readonly backlog: { from: bigint; end: bigint };
  heldBytes = 0;

  constructor(cursor: Cursor, backlog = { from: 0n, end: 0n }) {
    super();
    this.cursor = cursor;
    this.backlog = backlog;
  }

  get remaining(): number {
    const { done, position } = this.cursor;
    return done || position >= this.backlog.end ? 0 : Number(this.backlog.end - position);
  }

  /** The other lanes wait for this one, unless it is at its end or out of reach. */
  get awaited(): boolean {
    const { trouble } = this.cursor;
    return this.remaining > 0 && !(trouble && performance.now() - trouble.sinceMs > WORTH_TELLING_MS);
  }
}

function openLane(range: Range, follow: boolean): ForwardLane {
  // An offset that is yet to be written cannot be fetched: wait at the end, and leave out what comes before it.
  const end = range.end > range.highWatermark ? range.end : range.highWatermark;
  const start = range.from > end ? end : range.from;
  return new ForwardLane(new Cursor(range.partition, start, follow ? null : range.end), range);
}

/**
 * The records of the ranges, merged by time, and with `late` those that follow for ever. It yields often, also
 * with nothing, so that its caller can report progress. `late` are cursors that are still without a position.
 */
export async function* readForward(
  reading: Reading,
  ranges: Range[],
  late: Cursor[] | null,
): AsyncGenerator<Released> {
  const { reader, query, signal } = reading;
  const lanes = [
    ...ranges.map((range) => openLane(range, late !== null)),
    ...(late ?? []).map((cursor) => new ForwardLane(cursor)),
  ];
  const total = sumOf(lanes, (lane) => lane.remaining);
  const known = new Set([...lanes.map(({ cursor }) => cursor.partition), ...reading.lost.keys()]);

  for (;;) {
    signal.throwIfAborted();
    for (const partition of late && !query.partitions ? reader.topic.partitions : []) {
      if (!known.has(partition)) lanes.push(new ForwardLane(new Cursor(partition, 'start', null)));
      known.add(partition);
    }
    reading.cursors = lanes.map(({ cursor }) => cursor);

    let heldBytes = sumOf(lanes, (lane) => (lane.queue.length > 0 ? lane.heldBytes : 0));
    for (const lane of lanes) {
      if (lane.queue.length > 0 || lane.cursor.pending.length === 0 || heldBytes > 2 * DECODED_BYTES)
        continue;
      const { matches, bytes, lastTimeMs } = reading.scan(lane.cursor);
      for (const record of matches)
        if (record.raw.offset >= lane.backlog.from) lane.push(timeOf(record.raw), record);
      lane.pass(lastTimeMs);
      heldBytes += lane.heldBytes = bytes;
    }
    // Memory comes before order: with huge batches in many partitions, the merge lets go.
    const ordered = reading.job.ordered && heldBytes <= 2 * DECODED_BYTES;
    const awaited = ordered ? lanes.filter((lane) => lane.awaited) : [];
    const records = release(lanes, awaited);

    const remaining = sumOf(lanes, (lane) => lane.remaining);
    if (total > 0) reading.fraction = 1 - remaining / total;
    if (late && !lanes.some((lane) => lane.awaited)) reading.phase = 'live';
    reading.noteLost();
    yield { records, mark: frontierOf(awaited) };

    const hungry = lanes.filter(({ queue }) => queue.length === 0).map(({ cursor }) => cursor);
    if (!late && hungry.length === lanes.length && hungry.every(({ done }) => done)) return;
    const waitMs = reading.phase === 'live' ? LIVE_WAIT_MS : BUSY_WAIT_MS;
    await reader.fill(late ? hungry : reading.cursors, waitMs, hungry);
  }
}

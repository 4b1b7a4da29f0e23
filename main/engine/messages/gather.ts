import { sumOf } from '../../../shared/lists.ts';
import { Arrivals } from './arrivals.ts';
import type { Item, Job, Portion, Report } from './job.ts';
import { Lane, release } from './merge.ts';
import { offsetsIn, type Range } from './ranges.ts';

/** A thread that is ahead of the others goes on until this many of its portions wait for them. */
const MAX_WAITING_PORTIONS = 16;

class Share extends Lane<Item> {
  readonly portions: AsyncGenerator<Portion>;
  offsets: number;
  status: Report['status'] | null = null;
  pulling = false;
  waitingPortions = 0;

  constructor(portions: AsyncGenerator<Portion>, offsets: number) {
    super();
    this.portions = portions;
    this.offsets = offsets;
  }

  get done(): boolean {
    return this.status?.phase === 'done';
  }
}

function combine(shares: Share[], latest: Report['status']): Report['status'] {
  const statuses = shares.flatMap(({ status }) => status ?? []);
  const sum = (field: 'scannedRecords' | 'scannedBytes' | 'matched' | 'undecoded') =>
    sumOf(statuses, (status) => status[field]);
  const weigh = (weight: (share: Share) => number) => sumOf(shares, (share) => share.offsets * weight(share));
  const byPartition = (a: { partition: number }, b: { partition: number }) => a.partition - b.partition;
  return {
    ...latest,
    phase: shares.every(({ done }) => done) ? 'done' : 'reading',
    scannedRecords: sum('scannedRecords'),
    scannedBytes: sum('scannedBytes'),
    matched: sum('matched'),
    undecoded: sum('undecoded'),
    fraction: weigh(({ status }) => status?.fraction ?? 0) / weigh(() => 1),
    waiting: statuses.find(({ waiting }) => waiting)?.waiting ?? null,
    heldBack: statuses.flatMap(({ heldBack }) => heldBack).sort(byPartition),
    unavailable: statuses.flatMap(({ unavailable }) => unavailable).sort(byPartition),
  };
}

/** Runs a job, on more threads if the first finds that worth it, and merges what they send by time. */
export async function* gather(
  job: Job,
  run: (job: Job, signal: AbortSignal) => AsyncGenerator<Portion>,
  callerSignal: AbortSignal,
): AsyncGenerator<Report & { items: Item[] }> {
  const ending = new AbortController();
  const signal = AbortSignal.any([callerSignal, ending.signal]);
  const first = new Share(run(job, signal), 0);
  const shares = [first];
  const open = (ranges: Range[]) => new Share(run({ ...job, ranges }, signal), offsetsIn(ranges));
  try {
    for (let next = await first.portions.next(); !next.done; next = await first.portions.next()) {
      const { sharing, times, mark, ...report } = next.value;
      if (!sharing) yield report;
      else {
        first.offsets = sharing.kept;
        shares.push(...sharing.left.map(open));
        return yield* merge(job, shares);
      }
    }
  } finally {
    ending.abort();
  }
}

async function* merge(
  { query, product, ordered }: Job,
  shares: Share[],
): AsyncGenerator<Report & { items: Item[] }> {
  const limit = query.limit ?? Infinity;
  const arrivals = new Arrivals<Share, Portion>();
  let sent = 0;
  for (;;) {
    for (const share of shares) {
      if (share.queue.length === 0) share.waitingPortions = 0;
      if (share.pulling || share.done || share.waitingPortions >= MAX_WAITING_PORTIONS) continue;
      share.pulling = true;
      arrivals.pull(share, share.portions);
    }
    const { source: share, next } = await arrivals.take();
    const { items: arrived, times, mark, ...report } = (await next).value as Portion;
    Object.assign(share, { pulling: false, status: report.status });
    if (arrived.length > 0) share.waitingPortions++;
    for (const [index, item] of arrived.entries()) share.push(times[index] ?? null, item);
    // A thread whose partitions are all out of reach waits for none, but may yet send more.
    if (mark < Infinity) share.pass(mark);

    const awaited = ordered ? shares.filter(({ done }) => !done) : [];
    const items = release(shares, awaited).slice(0, limit - sent);
    const status = combine(shares, report.status);
    status.matched = product === 'count' ? Math.min(status.matched, limit) : (sent += items.length);
    status.limited = status.matched >= limit;
    if (status.limited) status.phase = 'done';
    yield { ...report, items, status };
    if (status.phase === 'done') return;
  }
}

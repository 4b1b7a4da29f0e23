import { setTimeout as sleep } from 'node:timers/promises';
import type { ReadQuery } from '../../../shared/contract/messages.ts';
import { sumOf, greatest } from '../../../shared/lists.ts';
import { fail, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { OffsetQuery } from '../kafka/offsets.ts';
import type { Pushdown } from '../sql/selection.ts';
import type { Topic } from '../kafka/records/topic.ts';

/** The offsets of one partition that a read covers, as they were when it began. */
export interface Range {
  partition: number;
  from: bigint;
  end: bigint;
  highWatermark: bigint;
}

export interface Ranges {
  ranges: Range[];
  unavailable: Map<number, Problem>;
}

type Bounds = Omit<Pushdown, 'literals'>;

/** Enough for a leader that is just moving, or a topic that was just made. */
const RETRY_DELAYS_MS = [200, 500, 1000];

export const offsetsIn = (ranges: Range[]): number =>
  sumOf(ranges, ({ from, end }) => Math.max(0, Number(end - from)));

/** Deals the ranges out so that the shares are about even. */
export function deal(ranges: Range[], count: number): Range[][] {
  const shares = Array.from({ length: count }, () => ({ ranges: [] as Range[], offsets: 0 }));
  for (const range of ranges.toSorted((a, b) => offsetsIn([b]) - offsetsIn([a]))) {
    const least = shares.reduce((a, b) => (b.offsets < a.offsets ? b : a));
    least.ranges.push(range);
    least.offsets += offsetsIn([range]);
  }
  return shares
    .map((share) => share.ranges.sort((a, b) => a.partition - b.partition))
    .filter(({ length }) => length > 0);
}

function choosePartitions(topic: Topic, chosen: number[] | undefined): number[] {
  const all = topic.partitions;
  const missing = chosen?.find((partition) => !all.includes(partition));
  if (missing !== undefined) {
    fail(
      'unknown-partition',
      `${topic.name} has no partition ${missing}.`,
      all.length === 1 ? 'Its only partition is 0.' : `Choose from 0 to ${all.length - 1}.`,
    );
  }
  return chosen ? all.filter((partition) => chosen.includes(partition)) : all;
}

async function lookUp(
  topic: Topic,
  partitions: number[],
  { start, aborted }: ReadQuery,
  bounds: Bounds,
): Promise<Ranges> {
  const unavailable = new Map<number, Problem>();
  async function ask(query: OffsetQuery) {
    const offsets = new Map<number, bigint>();
    const asked = partitions.filter((partition) => !unavailable.has(partition));
    for (const [partition, answer] of await topic.offsets(asked, query)) {
      if (answer.ok) offsets.set(partition, answer.value);
      else unavailable.set(partition, answer.problem);
    }
    return (partition: number) => offsets.get(partition) ?? -1n;
  }
  // In this order, a stable end below the high watermark means an open transaction and not a new record.
  const highWatermark = await ask('end');
  const end = aborted ? highWatermark : await ask('committed-end');
  const first = await ask(start.kind === 'time' ? { timeMs: start.timeMs } : 'start');
  const { minOffset = 0n, maxOffset, minTimeMs } = bounds;
  const firstInTime =
    minTimeMs === undefined || minTimeMs <= 0 ? first : await ask({ timeMs: Math.floor(minTimeMs) });

  const toRange = (partition: number): Range => {
    const starts = [first, firstInTime].map((found) =>
      found(partition) < 0n ? highWatermark(partition) : found(partition),
    );
    const from = greatest([minOffset, start.kind === 'offset' ? BigInt(start.offset) : 0n, ...starts]);
    // An open transaction that lies past the last offset wanted holds nothing back.
    const bound = (offset: bigint) =>
      maxOffset !== undefined && maxOffset < offset ? greatest([maxOffset + 1n, 0n]) : offset;
    return { partition, from, end: bound(end(partition)), highWatermark: bound(highWatermark(partition)) };
  };
  return { ranges: partitions.filter((partition) => !unavailable.has(partition)).map(toRange), unavailable };
}

/** Where a read starts and ends in each partition. One that does not answer costs only itself. */
export async function findRanges(
  topic: Topic,
  query: ReadQuery,
  pushdown: Bounds | undefined,
  signal: AbortSignal,
): Promise<Ranges> {
  // A read that follows goes on from the ends, so they must be the real ones.
  const bounds = (!query.follow && pushdown) || {};
  const partitions = choosePartitions(topic, query.partitions).filter(
    (each) => bounds.partitions?.includes(each) ?? true,
  );
  let { ranges, unavailable } = await lookUp(topic, partitions, query, bounds);
  for (const delayMs of RETRY_DELAYS_MS) {
    // A time-out has had its wait already.
    if (![...unavailable.values()].some(({ retriable, code }) => retriable && code !== 'timeout')) break;
    await sleep(delayMs, undefined, { signal });
    await topic.refresh();
    const again = await lookUp(topic, [...unavailable.keys()], query, bounds);
    ranges = [...ranges, ...again.ranges];
    unavailable = again.unavailable;
  }
  const [failure] = unavailable.values();
  if (failure && ranges.length === 0 && !(query.follow && failure.retriable)) throw new ProblemError(failure);
  return { ranges: ranges.sort((a, b) => a.partition - b.partition), unavailable };
}

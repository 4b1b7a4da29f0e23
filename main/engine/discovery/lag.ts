import type { GroupOffset, Lag, LagUnknown } from '../../../shared/contract/catalog.ts';
import { sumOf } from '../../../shared/lists.ts';
import type { DiscoveredGroup } from '../kafka/groups.ts';
import { commitKey, partitionKey, type Counted, type Counts } from '../lag/count.ts';
import { openTransactionAt, type Tally } from '../lag/tally.ts';
import type { Bounds } from './bounds.ts';

type Figures = Pick<GroupOffset, 'lag' | 'lagUnknown' | 'offsetLag' | 'uncounted' | 'lagMs'>;

interface Measured extends Figures {
  /** The offsets after the commit that the log still has. */
  backlog: number;
  lost: number;
  openTransactionAt: bigint | null;
  tally: Tally | null;
}

export interface PartitionLag extends Measured {
  topic: string;
  partition: number;
  committed: bigint | null;
  endOffset: bigint | null;
  clientId: string | null;
}

const NOTHING_WAITS: Measured = {
  lag: 0,
  lagUnknown: null,
  offsetLag: 0,
  uncounted: null,
  lagMs: 0,
  backlog: 0,
  lost: 0,
  openTransactionAt: null,
  tally: null,
};

const unknown = (lagUnknown: LagUnknown): Measured => ({
  ...NOTHING_WAITS,
  lag: null,
  offsetLag: null,
  lagMs: null,
  lagUnknown,
});

/** A record may be newer than the refresh's start, and clocks differ a little. */
const AHEAD_TOLERATED_MS = 60_000;

/** A timestamp that lies further in the future tells no age. */
const ageOf = (timeMs: number | null, nowMs: number) =>
  timeMs === null || timeMs - nowMs > AHEAD_TOLERATED_MS ? null : Math.max(0, nowMs - timeMs);

function measure(
  committed: bigint | null,
  { start, end }: ReturnType<Bounds>,
  counted: Counted | undefined,
  nowMs: number,
): Measured {
  if (end === null) return unknown('no-end-offset');
  // With no commit, only an empty partition is known to have nothing waiting.
  if (committed === null) return start === end ? NOTHING_WAITS : unknown('no-commit');
  // Commits are read before end offsets, so this is no race: the log was truncated or made anew.
  if (committed > end) return unknown('commit-past-end');
  if (committed === end) return NOTHING_WAITS;

  const from = start !== null && start > committed ? start : committed;
  const backlog = Number(end - from);
  const { tally = null, uncounted = 'not-yet' } = counted ?? {};
  const lag = tally && !uncounted ? tally.records : backlog;
  return {
    lag,
    lagUnknown: null,
    offsetLag: Number(end - committed),
    uncounted: lag === 0 ? null : uncounted,
    lagMs: lag === 0 ? 0 : ageOf(tally?.first?.timeMs ?? null, nowMs),
    backlog,
    lost: Number((tally?.from ?? from) - committed),
    openTransactionAt: tally && openTransactionAt(tally),
    tally,
  };
}

/** One row for each partition that the group has committed on or is assigned. */
export function partitionLags(
  { commits, members }: Pick<DiscoveredGroup, 'commits' | 'members'>,
  { bounds, counts, nowMs }: { bounds: Bounds; counts: Counts; nowMs: number },
): PartitionLag[] {
  const rows = new Map<string, Pick<PartitionLag, 'topic' | 'partition' | 'committed' | 'clientId'>>();
  const row = (topic: string, partition: number) => {
    const key = partitionKey({ topic, partition });
    const found = rows.get(key) ?? { topic, partition, committed: null, clientId: null };
    rows.set(key, found);
    return found;
  };
  for (const { topic, partition, offset } of commits ?? []) row(topic, partition).committed = offset;
  for (const { clientId, assignment } of members ?? []) {
    for (const { topic, partitions } of assignment)
      for (const partition of partitions) row(topic, partition).clientId = clientId;
  }
  return [...rows.values()].map((each) => {
    const range = bounds(each.topic, each.partition);
    const counted = each.committed === null ? undefined : counts.get(commitKey(each, each.committed));
    const figures = commits === null ? unknown('not-read') : measure(each.committed, range, counted, nowMs);
    return { ...each, endOffset: range.end, ...figures };
  });
}

/** A total with any unknown part is unknown, and so is the total of nothing. */
export function totalLag(rows: Figures[], whenEmpty: LagUnknown = 'no-commit'): Lag {
  const sum = (key: 'lag' | 'offsetLag') => sumOf(rows, (row) => row[key] ?? 0);
  const lagUnknown =
    rows.length === 0 ? whenEmpty : (rows.find(({ lag }) => lag === null)?.lagUnknown ?? null);
  const uncounted = rows.find((row) => row.uncounted)?.uncounted ?? null;
  const lagMsAtLeast = rows.reduce((most, { lagMs }) => Math.max(most, lagMs ?? 0), 0);
  return {
    lag: lagUnknown ? null : sum('lag'),
    lagAtLeast: sum('lag'),
    lagUnknown,
    lagUnit: uncounted ? 'offsets' : 'records',
    uncounted,
    offsetLag: lagUnknown ? null : sum('offsetLag'),
    lagMs: lagUnknown || rows.some(({ lagMs }) => lagMs === null) ? null : lagMsAtLeast,
    lagMsAtLeast,
  };
}

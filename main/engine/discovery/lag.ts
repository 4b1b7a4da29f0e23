import type { Lag, LagUnknown } from '../../../shared/contract/catalog.ts';
import type { DiscoveredGroup } from '../kafka/groups.ts';

export interface PartitionLag {
  topic: string;
  partition: number;
  committed: bigint | null;
  endOffset: bigint | null;
  lag: number | null;
  lagUnknown: LagUnknown | null;
  clientId: string | null;
}

export type Bounds = (topic: string, partition: number) => { start: bigint | null; end: bigint | null };

function lagOf(committed: bigint | null, { start, end }: ReturnType<Bounds>): number | LagUnknown {
  if (end === null) return 'no-end-offset';
  // With no commit, only an empty partition is known to have nothing waiting.
  if (committed === null) return start === end ? 0 : 'no-commit';
  // Commits are read before end offsets, so this is no race: the log was truncated or made anew.
  return committed > end ? 'commit-past-end' : Number(end - committed);
}

/** One row for each partition that the group has committed on or is assigned. */
export function partitionLags(
  { commits, members }: Pick<DiscoveredGroup, 'commits' | 'members'>,
  bounds: Bounds,
): PartitionLag[] {
  const rows = new Map<string, Pick<PartitionLag, 'topic' | 'partition' | 'committed' | 'clientId'>>();
  const row = (topic: string, partition: number) => {
    const key = `${partition} ${topic}`;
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
    const lag = commits === null ? 'not-read' : lagOf(each.committed, range);
    const known = typeof lag === 'number';
    return { ...each, endOffset: range.end, lag: known ? lag : null, lagUnknown: known ? null : lag };
  });
}

/** A total with any unknown part is unknown, and so is the total of nothing. */
export function totalLag(
  rows: Pick<PartitionLag, 'lag' | 'lagUnknown'>[],
  whenEmpty: LagUnknown = 'no-commit',
): Lag {
  const lagAtLeast = rows.reduce((sum, { lag }) => sum + (lag ?? 0), 0);
  const lagUnknown =
    rows.length === 0 ? whenEmpty : (rows.find(({ lag }) => lag === null)?.lagUnknown ?? null);
  return { lag: lagUnknown ? null : lagAtLeast, lagAtLeast, lagUnknown };
}

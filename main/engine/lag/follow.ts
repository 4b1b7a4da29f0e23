// Sets one refresh of a group beside the one before.
import { sumOf } from '../../../shared/lists.ts';
import type { PartitionLag } from '../discovery/lag.ts';
import { fromJson, type Store } from '../store/store.ts';
import { commitKey, FEW_OFFSETS, partitionKey } from './count.ts';
import { addSample, type Movement, type Trend } from './trend.ts';
import type { Scene } from './verdict.ts';

interface EarlierRow {
  topic: string;
  partition: number;
  committed: string;
  endOffset: string;
  waitingSinceMs: number | null;
}

export interface Earlier {
  trend: Trend | null;
  rows: EarlierRow[];
}

const REBALANCING = new Set(['PreparingRebalance', 'CompletingRebalance', 'Assigning', 'Reconciling']);

export const rememberedTallies = (store: Store, connection: number): Map<string, string> =>
  new Map(
    store
      .all<{ topic: string; partition: number; committed: string; tally: string }>(
        `SELECT topic, partition, CAST(committed AS TEXT) AS committed, tally FROM cache_entities e
         JOIN cache_group_offsets ON consumer_group = e.id WHERE connection = @connection AND kind = 'group' AND tally NOT NULL`,
        { connection },
      )
      .map((row) => [commitKey(row, row.committed), row.tally]),
  );

export const readEarlier = (store: Store, entity: number | null): Earlier => ({
  trend: fromJson<Trend>(
    store.get<{ trend: string | null }>('SELECT trend FROM cache_groups WHERE entity = @entity', { entity })
      ?.trend ?? null,
  ),
  rows: store.all<EarlierRow>(
    `SELECT topic, partition, CAST(committed AS TEXT) AS committed, CAST(end_offset AS TEXT) AS endOffset,
       waiting_since_ms AS waitingSinceMs FROM cache_group_offsets
     WHERE consumer_group = @entity AND committed NOT NULL AND lag NOT NULL`,
    { entity },
  ),
});

function movementOf(rows: PartitionLag[], before: Map<string, EarlierRow>): Movement {
  const known = rows.filter(({ committed, lag }) => committed !== null && lag !== null);
  if (known.length === 0 || known.length !== before.size) return null;
  const moved = { read: 0, written: 0 };
  for (const row of known) {
    const earlier = before.get(partitionKey(row));
    if (!earlier || row.committed === null || row.endOffset === null) return null;
    const read = Number(row.committed - BigInt(earlier.committed));
    const written = Number(row.endOffset - BigInt(earlier.endOffset));
    if (read < 0 || written < 0) return null;
    moved.read += read;
    moved.written += written;
  }
  return moved;
}

/** A few offsets that could not be read may be markers, which no consumer need ever commit. */
const isWaiting = ({ lag, tally, backlog }: PartitionLag) =>
  Boolean(lag) && (Boolean(tally?.first) || backlog > FEW_OFFSETS);

export function follow(
  earlier: Earlier,
  { state, rows, nowMs }: { state: string; rows: PartitionLag[]; nowMs: number },
): Pick<Scene, 'rows' | 'trend'> {
  const before = new Map(earlier.rows.map((row) => [partitionKey(row), row]));
  const waitingSince = (row: PartitionLag) => {
    const was = before.get(partitionKey(row));
    return was?.committed === String(row.committed) ? (was.waitingSinceMs ?? nowMs) : nowMs;
  };
  // What retention took stays in the sum, or losing data would look like catching up.
  const behind = sumOf(rows, ({ offsetLag }) => offsetLag ?? 0);
  const samples = addSample(earlier.trend?.samples ?? [], nowMs, behind, movementOf(rows, before));
  return {
    rows: rows.map((row) => ({ ...row, waitingSinceMs: isWaiting(row) ? waitingSince(row) : null })),
    trend: {
      samples,
      rebalancingSinceMs: REBALANCING.has(state) ? (earlier.trend?.rebalancingSinceMs ?? nowMs) : null,
    },
  };
}

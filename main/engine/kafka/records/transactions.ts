import type { Batch } from './batches.ts';
import { decodeBatch } from './records.ts';

export interface AbortedTransaction {
  producerId: bigint;
  firstOffset: bigint;
}

const MARKERS = ['aborted', 'committed'] as const;

/** How a control batch ends its producer's transaction. Undefined for any other batch. */
export function markerOf(batch: Batch): 'aborted' | 'committed' | undefined {
  if (!batch.control) return undefined;
  const decoded = decodeBatch(batch, 0);
  const key = 'records' in decoded ? decoded.records[0]?.key : null;
  return key && key.length >= 4 ? MARKERS[key.readInt16BE(2)] : undefined;
}

/**
 * Gives each batch of a read-committed Fetch its outcome. Such an answer holds no open transaction, and lists
 * where each aborted one starts; it runs to its producer's abort marker.
 */
export function settleCommitted(batches: Batch[], aborted: AbortedTransaction[]): void {
  const upcoming = aborted.toSorted((a, b) => Number(b.firstOffset - a.firstOffset));
  const aborting = new Set<bigint>();
  for (const batch of batches) {
    if (batch.transaction === null) continue;
    for (let next = upcoming.at(-1); next && next.firstOffset <= batch.lastOffset; next = upcoming.at(-1)) {
      aborting.add(next.producerId);
      upcoming.pop();
    }
    batch.transaction = aborting.has(batch.producerId) ? 'aborted' : 'committed';
    if (batch.transaction === 'aborted' && markerOf(batch) === 'aborted') aborting.delete(batch.producerId);
  }
}

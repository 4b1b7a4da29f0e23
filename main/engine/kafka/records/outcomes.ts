import type { Batch, Outcome } from './batches.ts';
import type { FetchedPartition } from './fetch.ts';
import { markerOf } from './transactions.ts';

/** From `from` up to `to`, a producer wrote no marker. Unless the outcome is `open`, one lies at `to`. */
interface Stretch {
  from: bigint;
  to: bigint;
  outcome: Outcome;
}

/**
 * Finds how transactions ended for a read-uncommitted reader of one partition, whom the broker does not tell.
 * A producer's next marker decides, so this reads ahead to it, and remembers how far it has looked.
 */
export class Outcomes {
  #known = new Map<bigint, Stretch>();

  async settle(
    { batches, stableEnd, highWatermark: end }: FetchedPartition,
    readFrom: (offset: bigint) => Promise<Batch[]>,
  ): Promise<void> {
    const markers = new Map<bigint, Outcome>();
    const unsettled: Batch[] = [];
    for (const batch of batches.toReversed()) {
      if (batch.transaction === null) continue;
      const outcome = markerOf(batch) ?? markers.get(batch.producerId);
      if (outcome) markers.set(batch.producerId, (batch.transaction = outcome));
      else unsettled.push(batch);
    }
    const last = batches.at(-1);
    if (!last || unsettled.length === 0) return;

    const from = last.lastOffset + 1n;
    // The transaction at the stable end is open. If it hangs, a search for its marker would read the whole log.
    const oldestOpen = unsettled.find(({ firstOffset }) => firstOffset === stableEnd)?.producerId;
    const stretches = new Map<bigint, Stretch>(
      unsettled.map(({ producerId }) => [
        producerId,
        { from, to: producerId === oldestOpen ? end : from, outcome: 'open' },
      ]),
    );
    for (let at = this.#nextUnknown(stretches, end); at < end; at = this.#nextUnknown(stretches, end)) {
      const ahead = await readFrom(at);
      for (const batch of ahead) {
        const stretch = stretches.get(batch.producerId);
        const outcome = stretch?.outcome === 'open' && markerOf(batch);
        if (outcome) Object.assign(stretch, { to: batch.firstOffset, outcome });
      }
      const reached = (ahead.at(-1)?.lastOffset ?? -1n) + 1n;
      if (reached <= at) break;
      for (const stretch of stretches.values())
        if (stretch.outcome === 'open' && stretch.to < reached) stretch.to = reached;
    }
    for (const batch of unsettled) batch.transaction = stretches.get(batch.producerId)?.outcome ?? 'open';
    this.#known = stretches;
  }

  /** Extends each stretch by what was learnt before, and returns the first offset that must still be read. */
  #nextUnknown(stretches: Map<bigint, Stretch>, end: bigint): bigint {
    let first = end;
    for (const [producerId, stretch] of stretches) {
      const known = this.#known.get(producerId);
      if (stretch.outcome === 'open' && known && known.from <= stretch.to && stretch.to <= known.to)
        Object.assign(stretch, { to: known.to, outcome: known.outcome });
      if (stretch.outcome === 'open' && stretch.to < first) first = stretch.to;
    }
    return first;
  }
}

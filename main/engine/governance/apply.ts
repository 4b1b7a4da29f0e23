import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Context } from '../context.ts';
import type { FetchedRecords } from '../kafka/records/read-partition.ts';
import { parseEvent } from './events.ts';
import { writeLedger, type Ledger } from './ledger.ts';
import { savedOffset } from './position.ts';
import type { Channel } from './topic.ts';

type Slice = Omit<FetchedRecords, 'endOffset'>;

const SLICE_RECORDS = { least: 500, most: 4000 };

/**
 * A slice rewrites pages all over the indexes, and the larger they are, the fewer of its records share a page. So slices
 * grow with the topic. A service has requests waiting, and keeps them short.
 */
function sliceSize({ serving }: Context, endOffset: bigint, records: number): number {
  const { least, most } = SLICE_RECORDS;
  const limit = serving ? least : Math.max(least, Math.min(most, Number(endOffset / 20n)));
  // Equal ones, since a short last slice costs nearly as many pages as a whole one.
  return Math.ceil(records / Math.ceil(records / limit)) || least;
}

function applyRecords(
  { store, now }: Context,
  { workspace, host }: Channel,
  ledger: Ledger,
  partition: number,
  slice: Slice,
): void {
  const setAside = (offset: bigint, reason: string) =>
    store.run('INSERT OR REPLACE INTO set_aside VALUES (@workspace, @partition, @offset, @reason, @time)', {
      workspace,
      partition,
      offset,
      reason,
      time: now(),
    });
  for (const { firstOffset, reason } of slice.unreadable) setAside(firstOffset, reason);
  for (const { key, value, offset } of slice.records) {
    const event = value && parseEvent(value);
    if (event?.kind === 'bad') setAside(offset, event.reason);
    else if (event) ledger.receive(event, key, host.mode === 'read-only' ? null : host.key);
    else if (key) ledger.retract(key);
  }
  store.run('INSERT OR REPLACE INTO workspace_offsets VALUES (@workspace, @partition, @next)', {
    workspace,
    partition,
    next: slice.nextOffset,
  });
}

/** Applies what was fetched from the offset `saved` on, in slices between which other work gets its turn. */
export async function applyFetched(
  context: Context,
  channel: Channel,
  { partition, saved }: { partition: number; saved: bigint | null },
  { records, unreadable, nextOffset, endOffset }: FetchedRecords,
): Promise<{ erased: boolean }> {
  const { store, serving } = context;
  const { workspace } = channel;
  const size = sliceSize(context, endOffset, records.length);
  let erased = false;
  for (let from = 0, expected = saved; from === 0 || from < records.length; from += size) {
    if (from > 0) await yieldTurn();
    await context.rush.giveWay();
    const to = from + size;
    const slice = {
      records: records.slice(from, to),
      unreadable: from === 0 ? unreadable : [],
      nextOffset: records[to]?.offset ?? nextOffset,
    };
    // The topic has all of this, so what a power cut takes is only read again.
    const applied = store.unsynced(
      () =>
        writeLedger(store, workspace, (ledger) => {
          // Another reader of this data folder may have applied the same records meanwhile.
          if (savedOffset(store, workspace, partition) !== expected) return false;
          applyRecords(context, channel, ledger, partition, slice);
          erased ||= ledger.hasErased;
          return true;
        }),
      slice.nextOffset + BigInt(size) < endOffset,
    );
    if (!applied) break;
    expected = slice.nextOffset;
    if (serving) measureLag(context, channel, slice, endOffset);
  }
  return { erased };
}

function measureLag(
  { serving, connections }: Context,
  { workspace }: Channel,
  slice: Slice,
  endOffset: bigint,
): void {
  const labels = { workspace: connections.list().find((each) => each.workspace === workspace)?.name ?? '' };
  serving?.measure('governance_lag_records', labels, Math.max(0, Number(endOffset - slice.nextOffset)));
  for (const { timestampMs } of slice.records) {
    // What was written before this process began was not on its way all that time.
    if (timestampMs >= performance.timeOrigin)
      serving?.measure('propagation_seconds', labels, Math.max(0, Date.now() - Number(timestampMs)) / 1000);
  }
}

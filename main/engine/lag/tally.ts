// Counts the real records after a commit: not markers, not aborted records, not what compaction removed.
import { At, type Batch } from '../kafka/records/batches.ts';
import { decodeBatch } from '../kafka/records/records.ts';
import { markerOf } from '../kafka/records/transactions.ts';

interface Place {
  offset: bigint;
  /** Null for a record that has no timestamp. */
  timeMs: number | null;
}

interface Count {
  records: number;
  first: Place | null;
}

/** What lies in one partition from `from` up to `to`. */
export interface Tally extends Count {
  uuid: string | null;
  startedMs: number;
  /** The commit, or the log's start if records after the commit may have been deleted. */
  from: bigint;
  to: bigint;
  /** The size of the batches seen, from which that of the rest is guessed. */
  bytes: number;
  /** The transactions whose marker has not been seen. */
  open: (Count & { producerId: bigint })[];
}

export interface Log {
  uuid: string | null;
  start: bigint | null;
  end: bigint;
  compacted: boolean;
}

/** Compaction removes records that were counted, and tells nobody. */
const RECOUNT_COMPACTED_MS = 600_000;

const BIGINT_KEYS = new Set(['from', 'to', 'offset', 'producerId']);

export const tallyToJson = (tally: Tally): string =>
  JSON.stringify(tally, (_key, value: unknown) => (typeof value === 'bigint' ? String(value) : value));

export const tallyFromJson = (json: string): Tally =>
  JSON.parse(json, (key, value: string) => (BIGINT_KEYS.has(key) ? BigInt(value) : value)) as Tally;

const earlier = (a: Place | null, b: Place | null) => (!a || (b && b.offset < a.offset) ? b : a);

/** Where the oldest transaction that is still open starts, if no real record comes before it. */
export function openTransactionAt({ first, open }: Tally): bigint | null {
  const oldest = open.reduce((least, each) => earlier(least, each.first), first);
  return oldest && oldest !== first ? oldest.offset : null;
}

/** The remembered tally if it still holds, or else an empty one. */
export function resumeTally(known: Tally | undefined, committed: bigint, log: Log, nowMs: number): Tally {
  const start = log.start ?? 0n;
  const holds =
    known?.uuid === log.uuid &&
    known.to <= log.end &&
    (openTransactionAt(known) ?? known.first?.offset ?? known.to) >= start &&
    !(log.compacted && known.records > 0 && nowMs - known.startedMs > RECOUNT_COMPACTED_MS);
  if (holds) return known;
  const from = committed > start ? committed : start;
  return { uuid: log.uuid, startedMs: nowMs, from, to: from, bytes: 0, records: 0, first: null, open: [] };
}

const timeOf = (timestampMs: bigint) => (timestampMs < 0n ? null : Number(timestampMs));

// Many groups may stand in one batch.
const parsed = new WeakMap<Batch, Place[] | null>();

function placesIn(batch: Batch): Place[] | null {
  if (!parsed.has(batch)) {
    const decoded = decodeBatch(batch, 0);
    const records = 'records' in decoded ? decoded.records : null;
    parsed.set(
      batch,
      records?.map(({ offset, timestampMs }) => ({ offset, timeMs: timeOf(timestampMs) })) ?? null,
    );
  }
  return parsed.get(batch) ?? null;
}

/** Most batches are counted by their header. One is parsed if it is cut, or holds the first record. */
function add(count: Count, batch: Batch, from: bigint, to: bigint): void {
  if (count.first && batch.magic === 2 && from <= batch.firstOffset && batch.lastOffset < to) {
    count.records += batch.bytes.readInt32BE(At.RECORD_COUNT);
    return;
  }
  const places = placesIn(batch)?.filter(({ offset }) => from <= offset && offset < to);
  // A damaged batch still waits for its reader.
  const offset = from > batch.firstOffset ? from : batch.firstOffset;
  count.records += places?.length ?? Number(to - offset);
  count.first ??= places ? (places[0] ?? null) : { offset, timeMs: timeOf(batch.maxTimestampMs) };
}

function countFor(tally: Tally, { transaction, producerId }: Batch): Count {
  if (transaction !== 'open') return tally;
  const known = tally.open.find((each) => each.producerId === producerId);
  if (known) return known;
  const begun = { producerId, records: 0, first: null };
  tally.open.push(begun);
  return begun;
}

function endTransaction(tally: Tally, marker: Batch): void {
  const ended = tally.open.find(({ producerId }) => producerId === marker.producerId);
  const outcome = ended && markerOf(marker);
  if (!ended || !outcome) return;
  tally.open = tally.open.filter((each) => each !== ended);
  if (outcome === 'aborted') return;
  tally.records += ended.records;
  tally.first = earlier(tally.first, ended.first);
}

/** Takes in the batches of a Fetch that began at or before `tally.to`, as far as `end`. */
export function extendTally(tally: Tally, batches: Batch[], end: bigint): void {
  for (const batch of batches) {
    if (batch.lastOffset < tally.to) continue;
    const to = batch.lastOffset < end ? batch.lastOffset + 1n : end;
    if (batch.magic === 2 && batch.firstOffset >= end) tally.to = end;
    if (tally.to >= end) return;
    if (batch.control) endTransaction(tally, batch);
    else if (batch.transaction !== 'aborted') add(countFor(tally, batch), batch, tally.to, to);
    const share = Number(to - tally.to) / Number(batch.lastOffset - batch.firstOffset + 1n);
    tally.bytes += Math.round(batch.bytes.length * Math.min(share, 1));
    tally.to = to;
  }
}

import type { Batch } from '../kafka/records/batches.ts';
import type { Cursor } from '../kafka/records/cursor.ts';
import { decodeBatch, type RawRecord, type Unreadable } from '../kafka/records/records.ts';
import type { Filter } from './filter.ts';

export interface ScanOptions {
  filter: Filter | null;
  /** Keep the records of aborted and open transactions. */
  aborted: boolean;
}

export interface Scanned {
  matches: RawRecord[];
  unreadable: Unreadable[];
  /** The control batches passed. */
  markers: Batch[];
  records: number;
  /** What the batches expanded to. */
  bytes: number;
  /** The timestamps of the first and the last record looked at, matching or not. */
  firstTimeMs: number | null;
  lastTimeMs: number | null;
}

/** What a parsed record costs beside its bytes. */
export const RECORD_OVERHEAD_BYTES = 400;

export const timeOf = ({ timestampMs }: RawRecord): number | null =>
  timestampMs < 0n ? null : Number(timestampMs);

/** Decodes and filters a cursor's pending batches: at least one, and then until `maxBytes` are held. No I/O. */
export function scan(cursor: Cursor, { filter, aborted }: ScanOptions, maxBytes: number): Scanned {
  const found: Scanned = {
    matches: [],
    unreadable: [],
    markers: [],
    records: 0,
    bytes: 0,
    firstTimeMs: null,
    lastTimeMs: null,
  };
  while (found.bytes + found.matches.length * RECORD_OVERHEAD_BYTES < maxBytes) {
    const taken = cursor.take();
    if (!taken) break;
    const { batch, from } = taken;
    if (batch.control) found.markers.push(batch);
    if (batch.control || (batch.transaction === 'aborted' && !aborted)) continue;
    const decoded = decodeBatch(batch, cursor.partition);
    if ('unreadable' in decoded) {
      found.unreadable.push(decoded.unreadable);
      continue;
    }
    found.bytes += decoded.bytes;
    for (const record of decoded.records) {
      if (record.offset < from || (cursor.end !== null && record.offset >= cursor.end)) continue;
      found.records++;
      found.lastTimeMs = timeOf(record) ?? found.lastTimeMs;
      found.firstTimeMs ??= found.lastTimeMs;
      if (!filter || filter.matches(record)) found.matches.push(record);
    }
  }
  return found;
}

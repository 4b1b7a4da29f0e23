// Usage is kept by UTC day, and a month after a month has ended by month, so that its size is bounded.
import type { Store } from '../../store/store.ts';
import { DAY_MS } from '../../../../shared/time.ts';

const MONTHS_KEPT = 24;

export function monthStart(timeMs: number, later = 0): number {
  const time = new Date(timeMs);
  return Date.UTC(time.getUTCFullYear(), time.getUTCMonth() + later);
}

export const dailySince = (nowMs: number): number => monthStart(nowMs - 31 * DAY_MS);
export const keptSince = (nowMs: number): number => monthStart(nowMs, -MONTHS_KEPT);

export interface Slice {
  startMs: number;
  fromMs: number;
  untilMs: number;
  /** Of the whole span. */
  share: number;
}

/** The buckets that a span which ends now falls into. */
export function slicesOf(spanFromMs: number, nowMs: number): Slice[] {
  const slices: Slice[] = [];
  let fromMs = Math.max(spanFromMs, keptSince(nowMs));
  do {
    const isDaily = fromMs >= dailySince(nowMs);
    const startMs = isDaily ? fromMs - (fromMs % DAY_MS) : monthStart(fromMs);
    const untilMs = Math.min(nowMs, isDaily ? startMs + DAY_MS : monthStart(fromMs, 1));
    slices.push({ startMs, fromMs, untilMs, share: (untilMs - fromMs) / (nowMs - spanFromMs) || 1 });
    fromMs = untilMs;
  } while (fromMs < nowMs);
  return slices;
}

export const extendBucket = (store: Store, meter: number, slice: Omit<Slice, 'share'>, bridgedMs: number) =>
  store.count(
    `INSERT INTO usage_buckets (meter, start_ms, from_ms, until_ms, bridged_ms)
     VALUES (@meter, @startMs, @fromMs, @untilMs, @bridgedMs)
     ON CONFLICT DO UPDATE SET from_ms = min(from_ms, @fromMs), until_ms = max(until_ms, @untilMs),
       bridged_ms = bridged_ms + @bridgedMs RETURNING id`,
    { ...slice, meter, bridgedMs },
  );

export const ADD_TO_POINT = `ON CONFLICT DO UPDATE SET byte_ms = byte_ms + excluded.byte_ms, bytes = bytes + excluded.bytes,
  records = records + excluded.records, doubts = doubts | excluded.doubts`;

/** Merges old days into their month, and forgets what is older still. */
export function coarsen(store: Store, meter: number, nowMs: number): void {
  const dropped = store.run('DELETE FROM usage_buckets WHERE meter = @meter AND start_ms < @since', {
    meter,
    since: keptSince(nowMs),
  });
  const days = store
    .all<Omit<Slice, 'share'> & { id: number; bridgedMs: number }>(
      `SELECT id, start_ms AS startMs, from_ms AS fromMs, until_ms AS untilMs, bridged_ms AS bridgedMs
       FROM usage_buckets WHERE meter = @meter AND start_ms < @since`,
      { meter, since: dailySince(nowMs) },
    )
    .filter(({ startMs }) => startMs !== monthStart(startMs));
  for (const { id, bridgedMs, ...day } of days) {
    const month = extendBucket(store, meter, { ...day, startMs: monthStart(day.startMs) }, bridgedMs);
    store.run(
      `INSERT INTO usage_points SELECT @month, series, byte_ms, bytes, records, doubts FROM usage_points
       WHERE bucket = @id ${ADD_TO_POINT}`,
      { month, id },
    );
    store.run('DELETE FROM usage_buckets WHERE id = @id', { id });
  }
  if (dropped + days.length === 0) return;
  store.run(
    `DELETE FROM usage_series WHERE meter = @meter AND (mark IS NULL OR mark ->> 'gone')
       AND id NOT IN (SELECT series FROM usage_points)`,
    { meter },
  );
}

import type { CacheTarget } from '../../discovery/entities.ts';
import type { Survey } from '../../discovery/survey.ts';
import { fromJson, type Store } from '../../store/store.ts';
import { advance, type Mark, type Traffic } from './advance.ts';
import { ADD_TO_POINT, coarsen, extendBucket, slicesOf } from './buckets.ts';
import { readingsOf } from './reading.ts';

/** Readings further apart than this leave the time between them unobserved. */
export const WATCHED_MS = 15 * 60_000;

export interface Meter {
  id: number;
  firstMs: number;
  lastMs: number;
}

export interface Series {
  id: number;
  topic: string;
  reader: string | null;
  firstBytes: number | null;
  mark: string | null;
}

export const meterOf = (store: Store, connection: number, clusterId: string) =>
  store.get<Meter>(
    `SELECT id, first_ms AS firstMs, last_ms AS lastMs FROM usage_meters
     WHERE connection = @connection AND cluster_id = @clusterId`,
    { connection, clusterId },
  );

export const seriesOf = (store: Store, meter: number) =>
  store.all<Series>(
    'SELECT id, topic, reader, first_bytes AS firstBytes, mark FROM usage_series WHERE meter = @meter',
    { meter },
  );

const addSeries = (store: Store, meter: number, series: Pick<Series, 'topic'> & Partial<Series>) =>
  store.count(
    `INSERT INTO usage_series (meter, topic, reader, first_bytes, mark)
     VALUES (@meter, @topic, @reader, @firstBytes, @mark) RETURNING id`,
    { meter, reader: null, firstBytes: 0, mark: null, ...series },
  );

/** Adds what was stored, written and read since the last refresh to the usage history. */
export function recordUsage({ store, connection, clusterId, time }: CacheTarget, survey: Survey): void {
  const nowMs = Date.parse(time);
  const last = meterOf(store, connection, clusterId);
  // Another process has saved a later reading. Further back than that, it is the clock that was wrong.
  if (last && nowMs < last.lastMs && last.lastMs - nowMs < WATCHED_MS) return;
  const meter = store.count(
    `INSERT INTO usage_meters (connection, cluster_id, first_ms, last_ms) VALUES (@connection, @clusterId, @nowMs, @nowMs)
     ON CONFLICT DO UPDATE SET first_ms = min(first_ms, @nowMs), last_ms = @nowMs RETURNING id`,
    { connection, clusterId, nowMs },
  );
  const readings = readingsOf(survey);
  if (!last) {
    for (const [topic, reading] of readings)
      addSeries(store, meter, { topic, firstBytes: reading.stored, mark: JSON.stringify(reading) });
    return;
  }
  if (nowMs < last.lastMs)
    store.run('DELETE FROM usage_buckets WHERE meter = @meter AND from_ms > @nowMs', { meter, nowMs });
  coarsen(store, meter, nowMs);

  const isBridged = nowMs - last.lastMs > WATCHED_MS;
  const slices = slicesOf(Math.min(last.lastMs, nowMs), nowMs).map(({ share, ...slice }) => {
    const spanMs = slice.untilMs - slice.fromMs;
    return { share, spanMs, bucket: extendBucket(store, meter, slice, isBridged ? spanMs : 0) };
  });
  function add(series: number, stored: number, { bytes, records, doubts }: Traffic): void {
    if (stored + bytes + records + doubts === 0) return;
    for (const { bucket, share, spanMs } of slices)
      store.run(
        `INSERT INTO usage_points VALUES (@bucket, @series, @byteMs, @bytes, @records, @doubts) ${ADD_TO_POINT}`,
        { bucket, series, byteMs: stored * spanMs, bytes: bytes * share, records: records * share, doubts },
      );
  }

  const known = Map.groupBy(seriesOf(store, meter), ({ topic }) => topic);
  const allGroups = survey.groups.problems.length === 0;
  for (const topic of new Set([...known.keys(), ...readings.keys()])) {
    const byReader = new Map(known.get(topic)?.map((series) => [series.reader, series]));
    const idOf = (reader: string | null) =>
      byReader.get(reader)?.id ?? addSeries(store, meter, { topic, reader });
    const before = byReader.get(null)?.mark ?? null;
    const { mark, stored, written, read } = advance(
      fromJson<Mark>(before) ?? undefined,
      readings.get(topic),
      allGroups,
    );
    const [id, after] = [idOf(null), JSON.stringify(mark)];
    if (after !== before) store.run('UPDATE usage_series SET mark = @after WHERE id = @id', { id, after });
    add(id, stored, written);
    for (const [reader, traffic] of read) add(idOf(reader), 0, traffic);
  }
}

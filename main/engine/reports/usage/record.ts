import type { CacheTarget, Planning } from '../../discovery/entities.ts';
import type { Survey } from '../../discovery/survey.ts';
import { mapSliced, type Sliced } from '../../timing/slices.ts';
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

const SELECT_SERIES =
  'SELECT id, topic, reader, first_bytes AS firstBytes, mark FROM usage_series WHERE meter = @meter';

export const seriesOf = (store: Store, meter: number) => store.all<Series>(SELECT_SERIES, { meter });

const addSeries = (store: Store, meter: number, series: Pick<Series, 'topic'> & Partial<Series>) => {
  // RETURNING would make each of these a transaction within the transaction.
  store.run(
    `INSERT INTO usage_series (meter, topic, reader, first_bytes, mark) VALUES (@meter, @topic, @reader, @firstBytes, @mark)`,
    { meter, reader: null, firstBytes: 0, mark: null, ...series },
  );
  return store.count('SELECT last_insert_rowid()');
};

const SERIES_PER_PAGE = 2000;

function* seriesByTopic(store: Store, meter: number): Sliced<Map<string, Map<string | null, Series>>> {
  const topics = new Map<string, Map<string | null, Series>>();
  for (let after: number | undefined = 0; after !== undefined; yield) {
    const page: Series[] = store.all(
      `${SELECT_SERIES} AND id > @after ORDER BY id LIMIT ${SERIES_PER_PAGE}`,
      { meter, after },
    );
    for (const series of page)
      topics.set(
        series.topic,
        (topics.get(series.topic) ?? new Map<string | null, Series>()).set(series.reader, series),
      );
    after = page.at(-1)?.id;
  }
  return topics;
}

/** Adds what was stored, written and read since the last refresh to the usage history. */
export function* planUsage({ store, connection, clusterId, time }: CacheTarget, survey: Survey): Planning {
  const nowMs = Date.parse(time);
  const last = meterOf(store, connection, clusterId);
  // Another process has saved a later reading. Further back than that, it is the clock that was wrong.
  if (last && nowMs < last.lastMs && last.lastMs - nowMs < WATCHED_MS) return () => {};
  const saveMeter = () =>
    store.count(
      `INSERT INTO usage_meters (connection, cluster_id, first_ms, last_ms) VALUES (@connection, @clusterId, @nowMs, @nowMs)
       ON CONFLICT DO UPDATE SET first_ms = min(first_ms, @nowMs), last_ms = @nowMs RETURNING id`,
      { connection, clusterId, nowMs },
    );
  const readings = yield* readingsOf(survey);
  if (!last) {
    const first = yield* mapSliced(readings, ([topic, reading]) => ({
      topic,
      firstBytes: reading.stored,
      mark: JSON.stringify(reading),
    }));
    return () => {
      const meter = saveMeter();
      for (const series of first) addSeries(store, meter, series);
    };
  }

  const known = yield* seriesByTopic(store, last.id);
  const allGroups = survey.groups.problems.length === 0;
  const advances = yield* mapSliced(new Set([...known.keys(), ...readings.keys()]), (topic) => {
    const before = known.get(topic)?.get(null)?.mark ?? null;
    const { mark, ...used } = advance(fromJson<Mark>(before) ?? undefined, readings.get(topic), allGroups);
    const after = JSON.stringify(mark);
    return { topic, newMark: after === before ? null : after, ...used };
  });

  return () => {
    const meter = saveMeter();
    if (nowMs < last.lastMs)
      store.run('DELETE FROM usage_buckets WHERE meter = @meter AND from_ms > @nowMs', { meter, nowMs });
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
    for (const { topic, newMark, stored, written, read } of advances) {
      const idOf = (reader: string | null) =>
        known.get(topic)?.get(reader)?.id ?? addSeries(store, meter, { topic, reader });
      const id = idOf(null);
      if (newMark) store.run('UPDATE usage_series SET mark = @newMark WHERE id = @id', { id, newMark });
      add(id, stored, written);
      for (const [reader, traffic] of read) add(idOf(reader), 0, traffic);
    }
    // Last, since it may delete series that the plan refers to.
    coarsen(store, meter, nowMs);
  };
}

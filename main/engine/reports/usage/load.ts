import type { Subject } from '../../audit/subject.ts';
import { fromJson, type Store } from '../../store/store.ts';
import { Doubt, type Mark } from './advance.ts';
import { meterOf, seriesOf, WATCHED_MS, type Meter } from './record.ts';

export interface Period {
  fromMs: number;
  toMs: number;
}

/** A topic's use over a period, or with a reader that group's. */
export interface Use {
  topic: string;
  reader: string | null;
  /** At the last reading, with replicas. */
  stored: number | null;
  storedGuessed: boolean;
  meanStored: number;
  bytes: number;
  records: number;
  doubts: number;
}

export interface Usage {
  uses: Use[];
  /** The part of the period that lies between two readings. */
  metered: Period | null;
  /** When this laptop first read the cluster's sizes. */
  firstMs: number | null;
  /** Of `metered`, the time when readings were far apart. */
  bridgedMs: number;
  /** The period cuts through a bucket, which counts in proportion. */
  prorated: boolean;
  buckets: (Period & { inBytes: number; outBytes: number })[];
}

/** Before the first refresh that meters, and for a recording: the leaders' sizes stand for the other replicas. */
const fromCache = (store: Store, { key }: Subject): Use[] =>
  store
    .all<{ topic: string; stored: number | null; replicas: number }>(
      `SELECT e.name AS topic, t.size_bytes * t.replication_factor AS stored, t.replication_factor AS replicas
       FROM cache_entities e JOIN cache_topics t ON t.entity = e.id WHERE e.connection = @key`,
      { key },
    )
    .map(({ topic, stored, replicas }) => ({
      topic,
      reader: null,
      stored,
      storedGuessed: replicas > 1,
      meanStored: stored ?? 0,
      bytes: 0,
      records: 0,
      doubts: stored === null ? Doubt.STORAGE_UNKNOWN : Doubt.STORAGE_GUESSED,
    }));

const IN_PERIOD = `SELECT id, bridged_ms, max(from_ms, @fromMs) AS fromMs, min(until_ms, @toMs) AS toMs,
    coalesce((min(until_ms, @toMs) - max(from_ms, @fromMs)) * 1.0 / (until_ms - from_ms), 1) AS share
  FROM usage_buckets WHERE meter = @meter AND until_ms > @fromMs AND from_ms < @toMs`;

const ANY_DOUBT = Object.values(Doubt)
  .map((bit) => `max(doubts & ${bit})`)
  .join(' + ');

function fromMeter(store: Store, meter: Meter, { fromMs, toMs }: Period): Usage {
  const params = { meter: meter.id, fromMs, toMs };
  const sums = store.all<{ series: number; byteMs: number; bytes: number; records: number; doubts: number }>(
    `SELECT series, total(byte_ms * share) AS byteMs, total(bytes * share) AS bytes, total(records * share) AS records,
       ${ANY_DOUBT} AS doubts
     FROM (${IN_PERIOD}) b CROSS JOIN usage_points p ON p.bucket = b.id GROUP BY series`,
    params,
  );
  const buckets = store.all<Usage['buckets'][number] & { share: number; bridgedMs: number }>(
    `SELECT fromMs, toMs, share, bridged_ms * share AS bridgedMs,
       total(bytes * share) FILTER (WHERE reader IS NULL) AS inBytes,
       total(bytes * share) FILTER (WHERE reader NOT NULL) AS outBytes
     FROM (${IN_PERIOD}) b LEFT JOIN usage_points p ON p.bucket = b.id AND bytes > 0
     LEFT JOIN usage_series s ON s.id = p.series GROUP BY b.id ORDER BY fromMs`,
    params,
  );
  const bridgedMs = buckets.reduce((sum, each) => sum + each.bridgedMs, 0);
  const prorated = buckets.some(({ share }) => share < 1);
  const beforeMs = Math.max(0, Math.min(toMs, meter.firstMs) - fromMs);
  const afterMs = Math.max(0, toMs - Math.max(fromMs, meter.lastMs));
  const isUnwatched = beforeMs + bridgedMs > 0 || afterMs > WATCHED_MS || prorated;
  const sumOf = new Map(sums.map((sum) => [sum.series, sum]));

  const uses = seriesOf(store, meter.id).flatMap(({ id, topic, reader, firstBytes, mark }): Use | [] => {
    const { byteMs = 0, bytes = 0, records = 0, doubts: recorded = 0 } = sumOf.get(id) ?? {};
    const { stored = 0, storedGuessed = false, gone = reader !== null } = fromJson<Mark>(mark) ?? {};
    // The nearest reading stands for the time before the first and after the last.
    const outside = [
      [beforeMs, firstBytes],
      [afterMs, stored],
    ] as const;
    const meanStored = outside.reduce((sum, [ms, size]) => sum + ms * (size ?? 0), byteMs) / (toMs - fromMs);
    const doubts =
      recorded |
      (outside.some(([ms, size]) => ms > 0 && size === null) ? Doubt.STORAGE_UNKNOWN : 0) |
      (isUnwatched && meanStored > 0 ? Doubt.STORAGE_GUESSED : 0) |
      (prorated && bytes > 0 ? Doubt.BYTES_GUESSED : 0);
    if (gone && meanStored + bytes + records + doubts === 0) return [];
    return { topic, reader, stored, storedGuessed, meanStored, bytes, records, doubts };
  });
  const [first, last] = [buckets[0], buckets.at(-1)];
  const metered = first && last ? { fromMs: first.fromMs, toMs: last.toMs } : null;
  return { uses, metered, firstMs: meter.firstMs, bridgedMs, prorated, buckets };
}

export function loadUsage(store: Store, connection: Subject, period: Period): Usage {
  const meter = meterOf(store, connection.key, connection.clusterId);
  if (!meter)
    return {
      uses: fromCache(store, connection),
      metered: null,
      firstMs: null,
      bridgedMs: 0,
      prorated: false,
      buckets: [],
    };
  return fromMeter(store, meter, period);
}

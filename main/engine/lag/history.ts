// Lag over time, on this laptop. Old rounds are merged, keeping each group's peak.
import type { Lag } from '../../../shared/contract/catalog.ts';
import type { LagPoint } from '../../../shared/contract/lag.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../shared/time.ts';
import type { CacheTarget } from '../discovery/entities.ts';
import type { Store } from '../store/store.ts';

/** About 700 rounds in all. */
const TIERS = [
  { upToAgeMs: HOUR_MS, stepMs: 30_000 },
  { upToAgeMs: DAY_MS, stepMs: 5 * MINUTE_MS },
  { upToAgeMs: 7 * DAY_MS, stepMs: HOUR_MS },
  { upToAgeMs: 30 * DAY_MS, stepMs: 6 * HOUR_MS },
];
/** With more groups than this the steps widen in proportion, so that the number of points has a bound. */
const GROUPS_AT_FULL_DETAIL = 1000;

interface Round {
  id: number;
  fromMs: number;
  untilMs: number;
}

function merge(store: Store, kept: Round, merged: Round): void {
  store.run(
    `INSERT INTO lag_points SELECT @kept, series, lag, lag_ms, in_offsets, partial FROM lag_points WHERE round = @merged
     ON CONFLICT DO UPDATE SET lag = max(lag, excluded.lag),
       lag_ms = coalesce(max(lag_ms, excluded.lag_ms), nullif(lag_ms, 0), nullif(excluded.lag_ms, 0)),
       in_offsets = iif(excluded.lag > lag, excluded.in_offsets, in_offsets), partial = partial OR excluded.partial`,
    { kept: kept.id, merged: merged.id },
  );
  store.run('UPDATE lag_rounds SET until_ms = max(until_ms, @untilMs) WHERE id = @id', {
    id: kept.id,
    untilMs: merged.untilMs,
  });
  store.run('DELETE FROM lag_rounds WHERE id = @id', { id: merged.id });
}

function thin({ store, connection }: CacheTarget, nowMs: number, groups: number): void {
  const widening = 2 ** Math.max(0, Math.ceil(Math.log2(groups / GROUPS_AT_FULL_DETAIL)));
  const bucketOf = ({ fromMs }: Round) => {
    const tier = TIERS.find(({ upToAgeMs }) => nowMs - fromMs <= upToAgeMs);
    return tier && `${tier.stepMs} ${Math.floor(fromMs / (tier.stepMs * widening))}`;
  };
  const rounds = store.all<Round>(
    'SELECT id, from_ms AS fromMs, until_ms AS untilMs FROM lag_rounds WHERE connection = @connection ORDER BY from_ms, id',
    { connection },
  );
  // The latest stays as it is, so that a chart ends at the figure shown beside it.
  const buckets = Map.groupBy(rounds.slice(0, -1), bucketOf);
  const expired = buckets.get(undefined) ?? [];
  buckets.delete(undefined);
  for (const [kept, ...others] of buckets.values())
    if (kept) for (const other of others) merge(store, kept, other);
  for (const { id } of expired) store.run('DELETE FROM lag_rounds WHERE id = @id', { id });
  if (expired.length > 0)
    store.run(
      'DELETE FROM lag_series WHERE connection = @connection AND id NOT IN (SELECT series FROM lag_points)',
      { connection },
    );
}

/** Adds one refresh, with each group's lag by its id. A lag that is unknown leaves a gap. */
export function recordHistory(target: CacheTarget, lags: Map<string, Lag>): void {
  const { store, connection } = target;
  const nowMs = Date.parse(target.time);
  const known = new Map(
    store
      .all<{ id: number; subject: string }>(
        'SELECT id, subject FROM lag_series WHERE connection = @connection',
        {
          connection,
        },
      )
      .map(({ id, subject }) => [subject, id]),
  );
  const round = store.count(
    'INSERT INTO lag_rounds VALUES (NULL, @connection, @nowMs, @nowMs) RETURNING id',
    {
      connection,
      nowMs,
    },
  );
  for (const [subject, { lag, lagAtLeast, lagMs, uncounted }] of lags) {
    if (lag === null && lagAtLeast === 0) continue;
    const series =
      known.get(subject) ??
      store.count('INSERT INTO lag_series VALUES (NULL, @connection, @subject) RETURNING id', {
        connection,
        subject,
      });
    store.run('INSERT INTO lag_points VALUES (@round, @series, @lagAtLeast, @lagMs, @inOffsets, @partial)', {
      round,
      series,
      lagAtLeast,
      lagMs,
      inOffsets: Number(uncounted !== null),
      partial: Number(lag === null),
    });
  }
  thin(target, nowMs, lags.size);
}

export function readHistory(store: Store, connection: number, subject: string, fromMs: number): LagPoint[] {
  return store
    .all<{
      fromMs: number;
      untilMs: number;
      lag: number;
      lagMs: number | null;
      inOffsets: 0 | 1;
      partial: 0 | 1;
    }>(
      `SELECT from_ms AS fromMs, until_ms AS untilMs, lag, lag_ms AS lagMs, in_offsets AS inOffsets, partial
       FROM lag_series s CROSS JOIN lag_rounds r CROSS JOIN lag_points p ON p.round = r.id AND p.series = s.id
       WHERE s.connection = @connection AND subject = @subject AND r.connection = @connection AND until_ms >= @fromMs
       ORDER BY from_ms, r.id`,
      { connection, subject, fromMs },
    )
    .map(({ fromMs, untilMs, lag, lagMs, inOffsets, partial }) => ({
      time: new Date(fromMs).toISOString(),
      until: new Date(untilMs).toISOString(),
      lag,
      lagUnit: inOffsets ? 'offsets' : 'records',
      lagMs,
      partial: partial === 1,
      source: 'local',
    }));
}

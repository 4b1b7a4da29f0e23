// How fast each producer writes now, and how fast it used to.
import type { Points } from '../../../shared/contract/diagnosis.ts';
import type { TopicProducers } from '../../../shared/contract/producers.ts';
import type { Write, Window } from '../producers/figures.ts';
import type { TopicSurvey } from '../producers/survey.ts';
import type { Store } from '../store/store.ts';

export interface Pace {
  bytesPerSecond: number | null;
  recordsPerSecond: number | null;
  recent: Points;
  /** The mean time between its batches, where there are enough to speak of a habit. */
  gapMs: number | null;
  /** Its last offset in each partition. */
  reached: Record<number, string>;
  /** Its latest batch came after this. A producer with a backlog stamps its records long before they arrive. */
  arrivedAfterMs: number | null;
  surveyedMs: number;
}

const CURRENT_MS = 120_000;
const MIN_SPAN_MS = 5000;
const CHART_POINTS = 40;
const MIN_HABIT_BATCHES = 20;
const KEPT_MS = 7 * 86_400_000;
const DETAILED_MS = 3 * 3_600_000;
const MINUTE_MS = 60_000;

type Timed = Write & { timeMs: number };
const total = (writes: Write[], what: 'bytes' | 'records') =>
  writes.reduce((sum, each) => sum + each[what], 0);

function chartOf(writes: Timed[], { fromMs, toMs }: Window, gapMs: number): Points {
  const startMs = Math.max(fromMs, writes[0]?.timeMs ?? fromMs);
  // A step shorter than a few batches would draw their rhythm, and not the rate.
  const count = Math.max(1, Math.min(CHART_POINTS, Math.floor((toMs - startMs) / Math.max(1000, gapMs * 5))));
  const stepMs = (toMs - startMs) / count;
  if (stepMs < 1000) return [];
  const steps = Map.groupBy(writes, ({ timeMs }) => Math.ceil((timeMs - startMs) / stepMs));
  return Array.from({ length: count }, (_, index) => [
    Math.round(startMs + (index + 1) * stepMs),
    Math.round((total(steps.get(index + 1) ?? [], 'bytes') * 1000) / stepMs),
  ]);
}

export function paceOf(
  all: Write[],
  window: Window | null,
  surveyedMs: number,
  before: Pace | undefined,
): Pace {
  const writes = all
    .filter((each): each is Timed => each.timeMs !== null)
    .sort((a, b) => a.timeMs - b.timeMs);
  const reached = { ...before?.reached };
  let hasMoved = false;
  for (const { partition, batch } of all) {
    if (batch.firstOffset <= BigInt(reached[partition] ?? -1)) continue;
    [reached[partition], hasMoved] = [String(batch.firstOffset), true];
  }
  const arrivedAfterMs = before ? (hasMoved ? before.surveyedMs : before.arrivedAfterMs) : null;
  const [firstMs = 0, lastMs = 0] = [writes[0]?.timeMs, writes.at(-1)?.timeMs];
  const gapMs =
    writes.length >= MIN_HABIT_BATCHES ? (lastMs - firstMs) / (writes.length - 1) : (before?.gapMs ?? null);
  const known = { gapMs, reached, arrivedAfterMs, surveyedMs };
  if (!window) return { ...known, bytesPerSecond: null, recordsPerSecond: null, recent: [] };
  // Records that still arrive with old stamps are measured up to the last of those.
  const toMs = hasMoved && before && lastMs < before.surveyedMs ? lastMs : window.toMs;
  const earliestMs = Math.max(toMs === window.toMs ? window.fromMs : 0, toMs - CURRENT_MS);
  // One that has just started is measured from its start.
  const fromMs =
    writes.length >= 3 && toMs - firstMs >= MIN_SPAN_MS ? Math.max(earliestMs, firstMs) : earliestMs;
  const rate = (what: 'bytes' | 'records') =>
    (total(
      writes.filter(({ timeMs }) => timeMs > fromMs),
      what,
    ) *
      1000) /
    (toMs - fromMs);
  return {
    ...known,
    bytesPerSecond: rate('bytes'),
    recordsPerSecond: rate('records'),
    recent: chartOf(writes, window, (lastMs - firstMs) / Math.max(1, writes.length - 1)),
  };
}

export const pacesOf = (store: Store, key: number, topic: string): Map<string, Pace> =>
  new Map(
    store
      .all<{ id: string; pace: string }>(
        'SELECT producer_id AS id, pace FROM cache_paces WHERE connection = @key AND topic = @topic',
        { key, topic },
      )
      .map(({ id, pace }) => [id, JSON.parse(pace) as Pace]),
  );

/** History keeps a point a minute for three hours, and one each quarter of an hour for a week. */
export function recordPaces(
  store: Store,
  key: number,
  survey: TopicSurvey,
  { topic, producers }: TopicProducers,
): void {
  const surveyedMs = Date.parse(survey.surveyedAt);
  const window = survey.window && {
    fromMs: Date.parse(survey.window.from),
    toMs: Date.parse(survey.window.to),
  };
  const here = 'connection = @key AND topic = @topic';
  store.transaction(() => {
    const before = pacesOf(store, key, topic);
    store.run(`DELETE FROM cache_paces WHERE ${here}`, { key, topic });
    for (const { writing, writes } of survey.producers) {
      const id = writing.producerId ?? '';
      const pace = paceOf(writes, window, surveyedMs, before.get(id));
      store.run('INSERT INTO cache_paces VALUES (@key, @topic, @id, @pace)', {
        key,
        topic,
        id,
        pace: JSON.stringify(pace),
      });
      if (pace.bytesPerSecond === null || (pace.bytesPerSecond === 0 && !before.get(id)?.bytesPerSecond))
        continue;
      store.run('INSERT OR REPLACE INTO writer_history VALUES (@key, @topic, @id, @timeMs, @app, @rate)', {
        key,
        topic,
        id,
        timeMs: surveyedMs - (surveyedMs % MINUTE_MS),
        rate: pace.bytesPerSecond,
        app: producers.find(({ producerId }) => producerId === writing.producerId)?.app ?? null,
      });
    }
    store.run(
      `DELETE FROM writer_history WHERE ${here} AND (time_ms < @kept OR time_ms < @detailed AND (producer_id, time_ms) NOT IN (
         SELECT producer_id, min(time_ms) FROM writer_history WHERE ${here} GROUP BY producer_id, time_ms / ${15 * MINUTE_MS}))`,
      { key, topic, kept: surveyedMs - KEPT_MS, detailed: surveyedMs - DETAILED_MS },
    );
  });
}

/** A producer gets a new id at each start, so its application's earlier ids count as its own. */
export const historyOf = (
  store: Store,
  key: number,
  { topic, producerId, app }: { topic: string; producerId: string | null; app: string | null },
): Points =>
  store
    .all<{ ms: number; rate: number }>(
      `SELECT time_ms AS ms, coalesce(max(bytes_per_second) FILTER (WHERE producer_id = @id), max(bytes_per_second)) AS rate
       FROM writer_history WHERE connection = @key AND topic = @topic AND (producer_id = @id OR app = @app AND time_ms < (
         SELECT min(time_ms) FROM writer_history WHERE connection = @key AND topic = @topic AND producer_id = @id))
       GROUP BY time_ms ORDER BY time_ms`,
      { key, topic, id: producerId ?? '', app },
    )
    .map(({ ms, rate }) => [ms, rate]);

const MIN_USUAL_POINTS = 5;

/** The median of the times when it wrote, leaving out those that the current rate covers. */
export function usualOf(history: Points, surveyedMs: number): number | null {
  const rates = history
    .flatMap(([ms, rate]) => (ms < surveyedMs - CURRENT_MS && rate > 0 ? rate : []))
    .sort((a, b) => a - b);
  return rates.length < MIN_USUAL_POINTS ? null : (rates[rates.length >> 1] ?? null);
}

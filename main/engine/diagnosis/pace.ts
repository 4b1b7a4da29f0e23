// How fast each producer writes now, and how fast it used to.
import type { Points } from '../../../shared/contract/diagnosis.ts';
import type { TopicProducers } from '../../../shared/contract/producers.ts';
import { sumOf } from '../../../shared/lists.ts';
import { MINUTE_MS } from '../../../shared/time.ts';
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
  /** What had arrived by each of the latest surveys, counted from the first. */
  tallies: Tally[];
  /** How old its newest record was on arrival, at least. Null unless that shows a backlog. */
  behindMs: number | null;
  surveyedMs: number;
}

interface Tally {
  ms: number;
  bytes: number;
  records: number;
}

const CURRENT_MS = 120_000;
const MIN_SPAN_MS = 5000;
const MAX_TALLY_GAP_MS = 10 * 60_000;
const CHART_POINTS = 40;
const MIN_HABIT_BATCHES = 20;
const KEPT_MS = 7 * 86_400_000;
const DETAILED_MS = 3 * 3_600_000;

type Timed = Write & { timeMs: number };
const total = (writes: Write[], what: 'bytes' | 'records') => sumOf(writes, (each) => each[what]);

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

/** What came after the offsets reached before. A stretch that was not read is taken to be like the one that was. */
function arrivedSince(reached: Pace['reached'], writes: Write[], what: 'bytes' | 'records'): number {
  let sum = 0;
  for (const [partition, own] of Map.groupBy(writes, (each) => each.partition)) {
    const before = Number(reached[partition] ?? -1);
    const [first = 0, last = 0] = [own[0], own.at(-1)].map((each) => Number(each?.batch.firstOffset));
    sum +=
      before >= 0 && first > before && last > first
        ? (total(own.slice(1), what) * (last - before)) / (last - first)
        : total(
            own.filter(({ batch }) => batch.firstOffset > before),
            what,
          );
  }
  return sum;
}

function talliesOf(writes: Write[], ms: number, before: Pace | undefined): Tally[] {
  const last = before?.tallies.at(-1);
  if (!before || !last || ms - last.ms > MAX_TALLY_GAP_MS) return [{ ms, bytes: 0, records: 0 }];
  const count = (what: 'bytes' | 'records') => last[what] + arrivedSince(before.reached, writes, what);
  const all = [...before.tallies, { ms, bytes: count('bytes'), records: count('records') }];
  return all.slice(
    Math.max(
      0,
      all.findLastIndex((each) => each.ms <= ms - CURRENT_MS),
    ),
  );
}

/** By the clock of the surveys. Null until two are far enough apart, with something between them. */
function arrivalRates(tallies: Tally[]) {
  const [first, last] = [tallies[0], tallies.at(-1)];
  if (!first || !last || last.ms - first.ms < MIN_SPAN_MS || last.bytes === first.bytes) return null;
  const rate = (to: Tally, what: 'bytes' | 'records') =>
    ((to[what] - first[what]) * 1000) / (to.ms - first.ms);
  return {
    bytesPerSecond: rate(last, 'bytes'),
    recordsPerSecond: rate(last, 'records'),
    recent: tallies.flatMap((each): Points =>
      each.ms - first.ms < MIN_SPAN_MS ? [] : [[each.ms, Math.round(rate(each, 'bytes'))]],
    ),
  };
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
  const tallies = talliesOf(all, surveyedMs, before);
  const lateMs = writes.length > 0 && arrivedAfterMs !== null ? arrivedAfterMs - lastMs : 0;
  const known = {
    gapMs,
    reached,
    arrivedAfterMs,
    tallies,
    behindMs: lateMs > MIN_SPAN_MS ? lateMs : null,
    surveyedMs,
  };
  // A producer that is held back stamps its records as it makes them, so the stamps say nothing of what gets through.
  const areStampsOld =
    surveyedMs - lastMs > Math.max(MIN_SPAN_MS, 3 * (gapMs ?? Infinity)) || known.behindMs !== null;
  const arriving = (areStampsOld || !window) && arrivalRates(tallies);
  if (arriving) return { ...known, ...arriving };
  if (!window) return { ...known, bytesPerSecond: null, recordsPerSecond: null, recent: [] };
  const { toMs } = window;
  const earliestMs = Math.max(window.fromMs, toMs - CURRENT_MS);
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

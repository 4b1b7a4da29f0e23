import { parseSpan } from '../../../shared/wording/alert.ts';
import type { HistorySpan, Outcome, Period } from '../../../shared/contract/quality.ts';
import { sumOf } from '../../../shared/lists.ts';
import { HOUR_MS, MINUTE_MS } from '../../../shared/time.ts';
import type { Store } from '../store/store.ts';
import type { CheckedTopic } from './outcome.ts';

const FINE = { stepMs: MINUTE_MS, keptMs: 2 * HOUR_MS };
const COARSE = { stepMs: 30 * MINUTE_MS, keptMs: 31 * 24 * HOUR_MS };
const PERIOD_MS: Record<HistorySpan, number> = {
  '1h': FINE.stepMs,
  '24h': COARSE.stepMs,
  '7d': 3 * HOUR_MS,
  '30d': 12 * HOUR_MS,
};
const BY_SEVERITY = ['ok', 'unknown', 'breach'] as const;

const floorTo = (timeMs: number, stepMs: number) => timeMs - (timeMs % stepMs);

/** A bucket keeps the latest figure of its worst state, so that coarsening hides no breach. */
export function addToHistory(
  store: Store,
  topic: CheckedTopic,
  name: string,
  found: Outcome,
  atMs: number,
): void {
  for (const { stepMs, keptMs } of [FINE, COARSE]) {
    store.run(
      `INSERT INTO quality_history VALUES (@key, @id, @stepMs, @fromMs, @name, 1, @breaches, @severity, @figure)
       ON CONFLICT DO UPDATE SET runs = runs + 1, breaches = breaches + @breaches, severity = max(severity, @severity),
         figure = iif(@severity >= severity, coalesce(@figure, figure), figure)`,
      {
        key: topic.connection.key,
        id: topic.id,
        stepMs,
        fromMs: floorTo(atMs, stepMs),
        name,
        breaches: Number(found.state === 'breach'),
        severity: BY_SEVERITY.indexOf(found.state),
        figure: found.figure,
      },
    );
    store.run('DELETE FROM quality_history WHERE step_ms = @stepMs AND from_ms < @oldestMs', {
      stepMs,
      oldestMs: atMs - keptMs,
    });
  }
}

interface Bucket {
  name: string;
  fromMs: number;
  runs: number;
  breaches: number;
  severity: number;
  figure: number | null;
}

function periodOf(fromMs: number, periodMs: number, buckets: Bucket[] = []): Period {
  const worst = buckets.toSorted((a, b) => a.severity - b.severity).at(-1);
  return {
    from: new Date(fromMs).toISOString(),
    to: new Date(fromMs + periodMs).toISOString(),
    state: (worst && BY_SEVERITY[worst.severity]) ?? 'unobserved',
    runs: sumOf(buckets, ({ runs }) => runs),
    breaches: sumOf(buckets, ({ breaches }) => breaches),
    figure: worst?.figure ?? null,
  };
}

export function readHistory(
  store: Store,
  topic: CheckedTopic,
  names: string[],
  span: HistorySpan,
  nowMs: number,
) {
  const periodMs = PERIOD_MS[span];
  const length = parseSpan(span) / periodMs;
  const firstMs = floorTo(nowMs, periodMs) - (length - 1) * periodMs;
  const buckets = Map.groupBy(
    store.all<Bucket>(
      `SELECT name, from_ms AS fromMs, runs, breaches, severity, figure FROM quality_history
       WHERE connection = @key AND subject = @id AND step_ms = @stepMs AND from_ms >= @firstMs ORDER BY from_ms`,
      { key: topic.connection.key, id: topic.id, stepMs: Math.min(periodMs, COARSE.stepMs), firstMs },
    ),
    ({ name, fromMs }) => `${floorTo(fromMs, periodMs)} ${name}`,
  );
  const starts = Array.from({ length }, (_, index) => firstMs + index * periodMs);
  return names.map((name) => ({
    name,
    periods: starts.map((fromMs) => periodOf(fromMs, periodMs, buckets.get(`${fromMs} ${name}`))),
  }));
}

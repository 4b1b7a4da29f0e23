import { DAY_MS } from './time.ts';

export interface Point {
  timeMs: number;
  /** Null is unknown, and is drawn as nothing. */
  value: number | null;
  /** It is not joined to the point before. */
  breaks?: boolean;
}

/** The stretches of a line that may be joined: it breaks at a null, and where a bucket has no row. */
export function stretchesOf(points: Point[], stepMs: number): Point[][] {
  const stretches: Point[][] = [];
  for (const [at, point] of points.entries()) {
    if (point.value === null) continue;
    const before = points[at - 1];
    if (point.breaks || !before || before.value === null || point.timeMs - before.timeMs > 1.5 * stepMs)
      stretches.push([]);
    stretches.at(-1)?.push(point);
  }
  return stretches;
}

/** Round numbers that take in zero and all the values. */
export function ticksFor(values: number[]): number[] {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), 0);
  const rough = high / 4 - low / 4 || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.max(Math.ceil(high / step) - first, 1) + 1 },
    (_, at) => (first + at) * step,
  );
}

const TICK_STEPS_MS = [1, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 10800, 21600, 43200, 86400].map(
  (s) => s * 1000,
);

export const utcText = (timeMs: number) => new Date(timeMs).toISOString().replace('T', ' ');

export function timeTicks(fromMs: number, toMs: number, most: number): { timeMs: number; label: string }[] {
  const rough = (toMs - fromMs) / most;
  const step = TICK_STEPS_MS.find((each) => each >= rough) ?? Math.ceil(rough / DAY_MS) * DAY_MS;
  const ticks = [];
  for (let timeMs = Math.ceil(fromMs / step) * step; timeMs <= toMs; timeMs += step) {
    const label =
      timeMs % DAY_MS === 0
        ? utcText(timeMs).slice(0, 10)
        : utcText(timeMs).slice(11, step < 60_000 ? 19 : 16);
    ticks.push({ timeMs, label });
  }
  return ticks;
}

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

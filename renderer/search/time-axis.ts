const MAX_BREAKS = 3;
const BREAK_SHARE = 0.12;
const LEAST_BREAK_MS = 2000;

export interface TimeAxis {
  /** From 0 to 1. */
  place: (timeMs: number) => number;
  /** The stretches that are drawn to scale. Between two of them lies a wait that was cut out. */
  stretches: { fromMs: number; toMs: number }[];
}

/**
 * An axis for these times, which are in order. One long wait would squeeze every other step into a dot,
 * so a wait that takes most of the axis is cut out of it.
 */
export function timeAxis(times: number[]): TimeAxis {
  const [firstMs = 0] = times;
  const lastMs = times.at(-1) ?? 0;
  const waits = times
    .slice(1)
    .map((toMs, index) => ({ fromMs: times[index] as number, toMs }))
    .sort((a, b) => b.toMs - b.fromMs - (a.toMs - a.fromMs));
  let spanMs = lastMs - firstMs;
  let breaks: typeof waits = [];
  let restMs = spanMs;
  waits.slice(0, MAX_BREAKS).forEach(({ fromMs, toMs }, index) => {
    const waitMs = toMs - fromMs;
    restMs -= waitMs;
    if (waitMs < LEAST_BREAK_MS || restMs === 0 || waitMs < 4 * restMs) return;
    breaks = waits.slice(0, index + 1);
    spanMs = restMs;
  });
  breaks.sort((a, b) => a.fromMs - b.fromMs);

  return {
    stretches: [firstMs, ...breaks.map(({ toMs }) => toMs)].map((fromMs, index) => ({
      fromMs,
      toMs: breaks[index]?.fromMs ?? lastMs,
    })),
    place(timeMs) {
      if (spanMs === 0) return 0;
      const passed = breaks.filter(({ toMs }) => toMs <= timeMs);
      const cutMs = passed.reduce((sum, { fromMs, toMs }) => sum + toMs - fromMs, 0);
      const scaled = (timeMs - firstMs - cutMs) / spanMs;
      return scaled * (1 - breaks.length * BREAK_SHARE) + passed.length * BREAK_SHARE;
    },
  };
}

// How a group has moved over its last few minutes. All figures are offsets, which need no right to read.

/** `read` and `written` are running totals since the trend began. */
type Sample = [timeMs: number, backlog: number, read: number, written: number];

export interface Trend {
  samples: Sample[];
  rebalancingSinceMs: number | null;
}

/** Since the refresh before. Null if the two cannot be compared, as after a reset. */
export type Movement = { read: number; written: number } | null;

export interface Pace {
  spanMs: number;
  /** Offsets a second. */
  readRate: number;
  writeRate: number;
  /** How the backlog changed over the span. */
  growth: number;
  direction: 'rising' | 'falling' | 'level';
}

const WINDOW_MS = 600_000;
/** Refreshes that are rarer than the window, as from cron, still make a trend. A night's sleep does not. */
const MAX_PAUSE_MS = 1_800_000;
const MIN_SPACING_MS = 25_000;
const MIN_SAMPLES = 3;
const MIN_SPAN_MS = 55_000;
/** Commits come in steps, and records come at random. A change within either is noise. */
const NOISE = { commitStepMs: 10_000, deviations: 3 };

export function addSample(samples: Sample[], timeMs: number, backlog: number, moved: Movement): Sample[] {
  const [lastMs = 0, , read = 0, written = 0] = samples.at(-1) ?? [];
  if (!moved || timeMs < lastMs || timeMs - lastMs > MAX_PAUSE_MS) return [[timeMs, backlog, 0, 0]];
  const isCrowded = lastMs - (samples.at(-2)?.[0] ?? -Infinity) < MIN_SPACING_MS;
  const all: Sample[] = [
    ...(isCrowded ? samples.slice(0, -1) : samples),
    [timeMs, backlog, read + moved.read, written + moved.written],
  ];
  return all.filter(([atMs], index) => timeMs - atMs <= WINDOW_MS || index >= all.length - MIN_SAMPLES);
}

/** Whether a commit has moved within the trend. */
export const hasRead = (samples: Sample[]): boolean => samples[0]?.[2] !== samples.at(-1)?.[2];

function paceOver(samples: Sample[], commitStepMs = NOISE.commitStepMs): Pace | null {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || samples.length < MIN_SAMPLES || last[0] - first[0] < MIN_SPAN_MS) return null;
  const spanMs = last[0] - first[0];
  const [growth, read, written] = [last[1] - first[1], last[2] - first[2], last[3] - first[3]];
  // The latest third must lie wholly above or below the earliest, which a sawtooth's does not.
  const backlogs = samples.map(([, backlog]) => backlog);
  const third = Math.round(samples.length / 3);
  const [early, late] = [backlogs.slice(0, third), backlogs.slice(-Math.max(third, 2))];
  const noise = Math.max((read * commitStepMs) / spanMs, NOISE.deviations * Math.sqrt(read + written));
  const rises = growth > noise && Math.min(...late) > Math.max(...early);
  const falls = -growth > noise && Math.max(...late) < Math.min(...early);
  return {
    spanMs,
    growth,
    readRate: (read * 1000) / spanMs,
    writeRate: (written * 1000) / spanMs,
    direction: rises ? 'rising' : falls ? 'falling' : 'level',
  };
}

/** From each sample to the next. */
const stepsOf = (samples: Sample[]) =>
  samples.slice(1).map(([timeMs, , read], index) => {
    const [beforeMs = timeMs, , readBefore] = samples[index] ?? [];
    return { ms: timeMs - beforeMs, hasRead: read !== readBefore };
  });

/** Since the last commit, if that is twice as long ago as any pause before it. A job that commits rarely has such pauses. */
function sinceHalt(samples: Sample[]): Pace | null {
  const pausesMs = [0];
  for (const { ms, hasRead } of stepsOf(samples)) pausesMs.push(hasRead ? 0 : (pausesMs.at(-1) ?? 0) + ms);
  const halt = pausesMs.lastIndexOf(0);
  const isUnusual = (pausesMs.at(-1) ?? 0) > 2 * Math.max(...pausesMs.slice(0, halt + 1));
  return isUnusual ? paceOver(samples.slice(halt)) : null;
}

/** Since the backlog's peak or trough. Every refresh since must have seen a commit, which bounds a commit's step. */
function sinceTurn(samples: Sample[]): Pace | null {
  const backlogs = samples.map(([, backlog]) => backlog);
  const turns = [Math.max(...backlogs), Math.min(...backlogs)].map((extreme) =>
    backlogs.lastIndexOf(extreme),
  );
  for (const turn of turns.sort((a, b) => b - a)) {
    const steps = stepsOf(samples.slice(turn));
    if (!steps.every(({ hasRead }) => hasRead)) continue;
    const pace = paceOver(samples.slice(turn), Math.max(NOISE.commitStepMs, ...steps.map(({ ms }) => ms)));
    if (pace && pace.direction !== 'level') return pace;
  }
  return null;
}

/** What a group did before it stopped, or was cured, says nothing of its pace now. */
export const paceOf = (samples: Sample[]): Pace | null =>
  sinceHalt(samples) ?? sinceTurn(samples) ?? paceOver(samples);

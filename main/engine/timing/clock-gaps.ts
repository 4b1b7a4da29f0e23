// Notices that the computer slept or its clock jumped. Neither is announced to a command, or on every system.

const BEAT_MS = 1000;
/** Longer than other work should ever hold the thread. */
const GAP_MS = 10_000;

/** For something that looks often. Each call tells whether the time since the last one is out of all proportion. */
export function gapDetector(now: () => string, limitMs: number, since = now()): () => boolean {
  let lastMs = Date.parse(since);
  return () => {
    const beforeMs = lastMs;
    lastMs = Date.parse(now());
    return Math.abs(lastMs - beforeMs) > limitMs;
  };
}

/** Does the work again, once, if there was a gap in it: figures from both sides of one do not belong together. */
export async function withoutGap<T>(now: () => string, work: () => Promise<T>): Promise<T> {
  const isGap = gapDetector(now, GAP_MS);
  let hadGap = false;
  const beat = () => (hadGap = isGap() || hadGap);
  const timer = setInterval(beat, BEAT_MS).unref();
  const first = work();
  await Promise.allSettled([first]);
  clearInterval(timer);
  return beat() ? work() : first;
}

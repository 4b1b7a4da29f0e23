export const REFRESH_EVERY_MS = 30_000;
/** On a large cluster the pause grows, so that refreshing takes at most a tenth of the time. */
const PAUSE_FACTOR = 10;
/** For nobody, refreshing may take one part in this many of a core. */
const UNATTENDED_FACTOR = 300;
const MAX_UNATTENDED_MS = 180_000;

/** The pause after a refresh that took so long and used so much of a core: usually, and while nobody waits for news. */
export function pausesAfter({ tookMs, cpuMs }: { tookMs: number; cpuMs: number }) {
  const usualMs = Math.max(REFRESH_EVERY_MS, tookMs * PAUSE_FACTOR);
  return { usualMs, unattendedMs: Math.max(usualMs, Math.min(cpuMs * UNATTENDED_FACTOR, MAX_UNATTENDED_MS)) };
}

import { setTimeout as sleep } from 'node:timers/promises';

const MAX_BACKOFF_MS = 30_000;

/** Ends early, and quietly, when the signal aborts. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});

export const backoffMs = (failures: number, firstMs = 1000): number =>
  Math.min(firstMs * 2 ** failures, MAX_BACKOFF_MS);

/** Waits for work that has been told to stop, but not for ever. */
export async function within(ms: number, work: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work.catch(() => {}), pause(ms, done.signal)]);
  done.abort();
}

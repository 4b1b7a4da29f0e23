import { setTimeout as sleep } from 'node:timers/promises';

const LOOK_EVERY_MS = 1000;

/** A long pause after a failure, which ends early once that is mended, be it by another process. True if it was. */
export async function pauseUntil(
  isMended: () => boolean | Promise<boolean>,
  atMostMs: number,
  signal: AbortSignal,
): Promise<boolean> {
  for (let leftMs = atMostMs; leftMs > 0; leftMs -= LOOK_EVERY_MS) {
    await sleep(Math.min(leftMs, LOOK_EVERY_MS), undefined, { signal });
    if (await isMended()) return true;
  }
  return false;
}

import { setTimeout as sleep } from 'node:timers/promises';

/** How far the topic may run ahead of the cache. It bounds memory, and how stale a read can be. */
export const MAX_BACKLOG = 200_000;

const BULK_EVENTS = 100;
const LULL_MS = 30;
const MAX_DEFERRAL_MS = 5000;

/** Applying an event to the cache costs several times what writing it does, so in a burst the clients go first. */
export class Rush {
  #startedAtMs = 0;
  #bulkAtMs = -Infinity;
  #wroteAtMs = -Infinity;
  #backlog = 0;
  #writing = 0;

  /** Call the result with the records that the cache then lacks. */
  begin(events: number): (backlog: number) => void {
    const isBulk = events >= BULK_EVENTS;
    if (isBulk && !this.#isOn()) this.#startedAtMs = performance.now();
    if (isBulk) this.#writing++;
    return (backlog) => {
      this.#backlog = backlog;
      this.#wroteAtMs = performance.now();
      if (!isBulk) return;
      this.#writing--;
      this.#bulkAtMs = this.#wroteAtMs;
    };
  }

  /** Waits for a burst to end, for a few seconds at most. */
  async giveWay(): Promise<void> {
    while (
      this.#isOn() &&
      performance.now() - this.#startedAtMs < MAX_DEFERRAL_MS &&
      this.#backlog < MAX_BACKLOG * 0.75
    )
      await sleep(LULL_MS);
  }

  /** While single events come in, a short wait lets many share a transaction. */
  async gather(): Promise<void> {
    if (performance.now() - this.#wroteAtMs < LULL_MS) await sleep(LULL_MS);
  }

  #isOn(): boolean {
    return this.#writing > 0 || performance.now() - this.#bulkAtMs < LULL_MS;
  }
}

/**
 * Runs one job at a time for each key. Callers that arrive during a run share the one run that follows it,
 * so each gets a result that started after it asked, and a burst of requests costs two runs at most.
 */
export class Serial<Key> {
  readonly #running = new Map<Key, Promise<void>>();
  readonly #next = new Map<Key, Promise<void>>();

  run(key: Key, job: () => Promise<void>): Promise<void> {
    const waiting = this.#next.get(key);
    if (waiting) return waiting;
    const start = () => {
      this.#next.delete(key);
      const started = job().finally(() => this.#running.delete(key));
      this.#running.set(key, started);
      return started;
    };
    const running = this.#running.get(key);
    if (!running) return start();
    const next = running.then(start, start);
    this.#next.set(key, next);
    return next;
  }
}

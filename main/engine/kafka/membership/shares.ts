import { toProblem } from '../../../../shared/problem.ts';
import { backoffMs, pause, within } from '../../timing/pause.ts';
import { placeKey, type Place } from './protocol.ts';
import { FENCED, type Commit } from './session.ts';

/** One partition, for as long as it is this instance's. */
export interface Share extends Place, Commit {
  /** Aborts when it is revoked, the session is lost or the member stops. */
  signal: AbortSignal;
  /** Throws `fenced` once the partition may be another's. After a revocation it works until the work returns. */
  commit: (next: bigint, note?: string) => Promise<void>;
}

export type Work = (share: Share) => Promise<void>;

interface Keeping {
  work: Work;
  committed: (place: Place) => Promise<Commit>;
  commit: (place: Place, next: bigint, note: string, isHeld: () => boolean) => Promise<void>;
  /** With null once failed work has run for a while again, or has committed. */
  onFailure: (place: Place, error: unknown) => void;
  onReleased: () => void;
  /** How long work may take to stop. */
  graceMs: number;
}

interface Running {
  place: Place;
  stop: AbortController;
  ended: Promise<void>;
}

const STEADY_AFTER_MS = 30_000;

/** Runs the work of each partition that a member holds, and starts it again when it fails. */
export class Shares {
  readonly #keeping: Keeping;
  readonly #held = new Map<string, Running>();
  /** So that two runs of one partition never overlap in this process. */
  readonly #last = new Map<string, Promise<void>>();

  constructor(keeping: Keeping) {
    this.#keeping = keeping;
  }

  /** With those that are still stopping. */
  get owned(): Place[] {
    return [...this.#held.values()].map(({ place }) => place);
  }

  keep(places: Place[]): void {
    const wanted = new Set(places.map(placeKey));
    for (const [key, running] of this.#held) if (!wanted.has(key)) void this.#release(running);
    for (const place of places) if (!this.#held.has(placeKey(place))) this.#start(place);
  }

  /** They may be another's already, so nothing more is committed. */
  lose(): void {
    for (const { stop } of this.#held.values()) stop.abort();
    this.#held.clear();
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.#held.values()].map((running) => this.#release(running)));
    await within(this.#keeping.graceMs, Promise.all(this.#last.values()));
  }

  async #release(running: Running): Promise<void> {
    const key = placeKey(running.place);
    running.stop.abort();
    await within(this.#keeping.graceMs, running.ended);
    if (this.#held.get(key) !== running) return;
    this.#held.delete(key);
    this.#keeping.onReleased();
  }

  #start(place: Place): void {
    const key = placeKey(place);
    const stop = new AbortController();
    const isHeld = () => this.#held.get(key)?.stop === stop;
    const before = within(this.#keeping.graceMs, this.#last.get(key) ?? Promise.resolve());
    const ended = before.then(() => this.#run(place, stop.signal, isHeld));
    this.#held.set(key, { place, stop, ended });
    this.#last.set(key, ended);
  }

  async #run(place: Place, signal: AbortSignal, isHeld: () => boolean): Promise<void> {
    const { work, committed, commit, onFailure } = this.#keeping;
    let failures = 0;
    const recover = () => {
      if (failures > 0) onFailure(place, null);
      failures = 0;
    };
    while (!signal.aborted) {
      const steady = setTimeout(recover, STEADY_AFTER_MS).unref();
      let isRunning = true;
      try {
        const from = await committed(place);
        if (signal.aborted) break;
        await work({
          ...place,
          signal,
          ...from,
          commit: (next, note = '') =>
            commit(place, next, note, isHeld).then(() => void (isRunning && recover())),
        });
        recover();
      } catch (error) {
        if (!signal.aborted && toProblem(error).code !== FENCED) onFailure(place, error);
        failures++;
      } finally {
        isRunning = false;
        clearTimeout(steady);
      }
      await pause(backoffMs(Math.max(failures - 1, 0)), signal);
    }
    recover();
  }
}

import type { Cluster, Mode } from '../../../shared/contract/clusters.ts';

type Keyed = Pick<Cluster, 'mode'> & { key: number };

/** `full` mode, lent for a time. It lives in memory, so that no other process has it and a restart ends it. */
export class Unlocks {
  readonly #untilMs = new Map<number, number>();

  set({ key }: Keyed, untilMs: number): void {
    this.#untilMs.set(key, untilMs);
  }

  /** Null if it is not unlocked now. */
  until({ key, mode }: Keyed, now: string): string | null {
    const untilMs = this.#untilMs.get(key) ?? 0;
    return mode === 'metadata' && untilMs > Date.parse(now) ? new Date(untilMs).toISOString() : null;
  }

  modeOf(connection: Keyed, now: string): Mode {
    return this.until(connection, now) ? 'full' : connection.mode;
  }
}

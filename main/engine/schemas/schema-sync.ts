import { PARTS, type SyncProgress } from '../../../shared/contract/discovery.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { deriveFields } from './derive.ts';
import { BUDGETS, sampleDue, type Budget } from './sampling.ts';
import { forgetOtherRegistries, syncSubjects } from './sync-subjects.ts';

const ROUND_MS = 30_000;
const FIRST_REFRESH_POLL_MS = 500;
const REGISTRY_EVERY_MS = 300_000;
const PROGRESS: SyncProgress = { done: PARTS.length, total: PARTS.length + 1, waitingFor: ['schemas'] };

/** Keeps each connection's subjects, samples and fields current. */
export class SchemaSync {
  readonly #context: Context;
  readonly #runs = new Set<{ key: number; stop: AbortController; shown: boolean }>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Reads the registry while the brokers are read, and samples once the topics are known. */
  async syncAlong(key: number, refreshing: Promise<void>, sample: 'none' | 'some' | 'all'): Promise<void> {
    const { connections, emit, closing } = this.#context;
    const connection = connections.byKey(key);
    if (!connection || connection.recording) return refreshing;
    const run = { key, stop: new AbortController(), shown: false };
    const signal = AbortSignal.any([run.stop.signal, closing]);
    const show = (progress: SyncProgress | null) =>
      emit({ type: 'sync-progress', cluster: connection.name, progress });
    const budget =
      sample === 'all' || (sample === 'some' && connection.sampling !== false) ? BUDGETS[sample] : null;
    this.#runs.add(run);
    try {
      const refreshed = refreshing.then(() => {
        run.shown = !signal.aborted && Boolean(connection.registryUrl || budget);
        if (run.shown) show(PROGRESS);
      });
      await Promise.all([refreshed, this.#readRegistry(connection, signal)]);
      await this.#learnFields(connection, budget, signal);
    } finally {
      run.stop.abort();
      this.#runs.delete(run);
      if (run.shown) show(null);
    }
  }

  /** What was read so far is kept. */
  stop(key: number): void {
    for (const run of this.#runs) if (run.key === key) run.stop.abort();
  }

  progress(key: number): SyncProgress | null {
    return [...this.#runs].some((run) => run.key === key && run.shown) ? PROGRESS : null;
  }

  /** One round of background work at each call, which returns the pause before the next. */
  keeper(key: number, signal: AbortSignal): () => Promise<number> {
    const { store, connections, emit } = this.#context;
    let registryDueMs = 0;
    return async () => {
      const connection = connections.byKey(key);
      if (!connection) return ROUND_MS;
      if (Date.now() >= registryDueMs) {
        await this.#readRegistry(connection, signal);
        // A refused login is not repeated often: that can lock an account.
        const passes = readParts(store, key, ['schemas'])[0]?.problem?.retriable;
        registryDueMs = Date.now() + (passes ? ROUND_MS : REGISTRY_EVERY_MS);
        if (connection.registryUrl) emit({ type: 'changed' });
      }
      if (readParts(store, key)[0]?.state === 'never') return FIRST_REFRESH_POLL_MS;
      const budget = connection.sampling === false ? null : BUDGETS.background;
      if (await this.#learnFields(connection, budget, signal)) emit({ type: 'changed' });
      return ROUND_MS;
    };
  }

  async #readRegistry(connection: Connection, signal: AbortSignal): Promise<void> {
    forgetOtherRegistries(this.#context.store, connection);
    await syncSubjects(this.#context, connection, signal);
  }

  async #learnFields(connection: Connection, budget: Budget | null, signal: AbortSignal): Promise<boolean> {
    const { store, closing } = this.#context;
    const isReachable = readParts(store, connection.key)[0]?.state !== 'failed';
    if (budget && isReachable) await sampleDue(this.#context, connection, budget, signal);
    closing.throwIfAborted();
    const changed = await deriveFields(store, connection.key);
    signal.throwIfAborted();
    return changed;
  }
}

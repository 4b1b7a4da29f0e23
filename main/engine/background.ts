import { setTimeout as sleep } from 'node:timers/promises';
import { listRules } from './alerts/rules.ts';
import type { Upkeep } from './capability.ts';
import type { Connection } from './clusters/connections.ts';
import { watchSecretFiles } from './clusters/login/secret-files.ts';
import type { Context } from './context.ts';
import { isAstray, unreachableBecause } from './discovery/reach.ts';
import type { Refresher } from './discovery/refresher.ts';
import { explain } from './dispatcher.ts';
import { pauseUntil } from './timing/pause-until.ts';
import { pausesAfter, REFRESH_EVERY_MS } from './refresh-pace.ts';
import { pause } from './timing/pause.ts';

type Keeper = NonNullable<Upkeep['keeper']>;

/** What a window tells of its user. */
export interface Audience {
  /** How long background work waits at the start, so that what is cached is shown first. */
  firstScreenMs: number;
  isPresent(): boolean;
}

const ALWAYS_THERE: Audience = { firstScreenMs: 0, isPresent: () => true };

/** A refused login is not repeated often: that can lock an account. */
const REFUSED_PAUSE_MS = 300_000;
const WATCH_DATABASE_MS = 1000;
/** The keepers begin one after another, so that a call can come between any two. */
const STAGGER_MS = 10;

/** The frequent rounds are moved to the nearest second, so that together they wake the process once. */
function onTheSecond(pauseMs: number): number {
  if (pauseMs < 1000 || pauseMs > 5000) return pauseMs;
  const nowMs = performance.now();
  return Math.round((nowMs + pauseMs) / 1000) * 1000 - nowMs;
}

/** Keeps every connection's cache and workspace current, and notices what other processes write. */
export class Background {
  readonly #context: Context;
  readonly #refresher: Refresher;
  readonly #keepers: Keeper[];
  readonly #audience: Audience;
  readonly #running = new Map<string, AbortController>();

  constructor(context: Context, refresher: Refresher, keepers: Keeper[], audience = ALWAYS_THERE) {
    this.#context = context;
    this.#refresher = refresher;
    this.#keepers = keepers;
    this.#audience = audience;

    let version = context.store.foreignVersion;
    void this.#repeat(context.closing, () => {
      const previous = version;
      version = context.store.foreignVersion;
      if (version !== previous) context.emit({ type: 'changed' });
      return WATCH_DATABASE_MS;
    });
    this.reconcile(audience.firstScreenMs);
  }

  /** Starts work for new connections, and starts it afresh for edited ones. */
  reconcile(delayMs = 0): void {
    const live = this.#context.connections.list().filter(({ recording }) => !recording);
    const signature = ({ clusterId, workspace, color, environment, ...settings }: Connection) =>
      JSON.stringify([
        settings,
        live.filter((each) => each.governanceCluster === settings.name).map((each) => each.governanceTopic),
      ]);
    const wanted = new Map(live.map((connection) => [signature(connection), connection]));
    for (const [key, stop] of this.#running) {
      if (wanted.has(key)) continue;
      stop.abort();
      this.#running.delete(key);
    }
    for (const [key, connection] of wanted) {
      if (this.#running.has(key)) continue;
      const stop = new AbortController();
      this.#running.set(key, stop);
      const signal = AbortSignal.any([stop.signal, this.#context.closing]);
      // A cluster that was never reached has no cache to show first.
      const firstMs = connection.clusterId === null ? 0 : delayMs;
      void this.#repeat(signal, () => this.#refresh(connection, signal), firstMs);
      for (const [at, keeper] of this.#keepers.entries())
        void this.#repeat(signal, keeper(connection, signal), firstMs + at * STAGGER_MS);
    }
  }

  restart(): void {
    // After a sleep, a refresh that was under way would wait on dead sockets until they time out.
    for (const { key } of this.#context.connections.list()) this.#refresher.stop(key);
    for (const stop of this.#running.values()) stop.abort();
    this.#running.clear();
    this.reconcile();
  }

  async #refresh(connection: Connection, signal: AbortSignal): Promise<number> {
    const { key } = connection;
    const hasNewSecret = await watchSecretFiles(connection.security, this.#context.connections.vault);
    if (signal.aborted) return 0;
    const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
    await this.#refresher.refresh(key);
    const failure = () => unreachableBecause(this.#context.store, key);
    const problem = failure();
    if (!problem) {
      const { user, system } = process.cpuUsage(cpuBefore);
      const cost = { tookMs: performance.now() - startedAt, cpuMs: (user + system) / 1000 };
      return this.#rest(connection, pausesAfter(cost), signal).then(() => 0);
    }
    if (problem.retriable || isAstray(problem.code)) return REFRESH_EVERY_MS / 3;
    await pauseUntil(() => !failure() || hasNewSecret(), REFUSED_PAUSE_MS, signal);
    return failure() ? 0 : REFRESH_EVERY_MS;
  }

  /** An alert waits for news as much as a person does, so a cluster that has one keeps its pace. */
  async #rest(
    connection: Connection,
    { usualMs, unattendedMs }: ReturnType<typeof pausesAfter>,
    signal: AbortSignal,
  ): Promise<void> {
    const isAwaited = () =>
      this.#audience.isPresent() || listRules(this.#context, connection).some(({ enabled }) => enabled);
    await sleep(usualMs, undefined, { signal });
    if (!isAwaited()) await pauseUntil(isAwaited, unattendedMs - usualMs, signal);
  }

  /** A round returns the pause before the next. No failure ends the loop. */
  async #repeat(signal: AbortSignal, round: () => number | Promise<number>, firstMs = 0): Promise<void> {
    // The first round waits its turn, so that it never runs inside the call that started it.
    for (let pauseMs = firstMs; ;) {
      await pause(pauseMs, signal);
      if (signal.aborted) return;
      try {
        pauseMs = onTheSecond(await round());
      } catch (error) {
        const problem = explain(this.#context, 'background', error);
        // Nothing can be recorded on a full disk, so no screen would say why it is out of date.
        if (problem.code === 'disk-full') this.#context.emit({ type: 'warning', problem });
        pauseMs = REFRESH_EVERY_MS;
      }
    }
  }
}

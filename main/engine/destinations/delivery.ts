import { toProblem, type Problem } from '../../../shared/problem.ts';
import type { DestinationConfig } from '../../../shared/service/destinations.ts';
import { entityOf } from './filter.ts';
import { BUSY, Postponed } from './http.ts';
import { Refused, type Outgoing } from './sender.ts';

type Retry = DestinationConfig['retry'];

/** After so many refusals in a row, the fault more likely lies with the destination than with the events. */
export const REFUSALS_BELIEVED = 10;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** Doubles with each failure. Up to half of it is left out at random, so that instances do not knock in step. */
export function retryDelayMs(retry: Retry, failures: number, error?: unknown, random = Math.random): number {
  const fullMs = 1000 * Math.min(retry.firstSeconds * 2 ** (failures - 1), retry.maxSeconds);
  const askedMs = error instanceof Postponed ? Math.min(error.waitMs, LONGEST_RETRY_AFTER_MS) : 0;
  return Math.max(Math.round(fullMs * (1 - random() / 2)), askedMs);
}

/** The destination said that it takes nothing just now, so no event is to blame. */
export const isBusy = (error: unknown): boolean =>
  error instanceof Postponed || toProblem(error).code === BUSY;

export interface Route<Event> {
  retry: Retry;
  signal: AbortSignal;
  /** Resolves once the events are settled. False if that took no request, which shows nothing of the destination. */
  send(events: Event[]): Promise<boolean>;
  /** Resolves once the dead-letter topic has it. */
  bury(event: Event, reason: Problem, attempts: number): Promise<void>;
  /** All that is not yet settled, in order, as far ahead as can be seen. */
  waiting(): Promise<Event[]>;
  onFailure(error: unknown): void;
  pause(ms: number): Promise<void>;
}

/**
 * Gets events to a destination or into the dead letters, in order for each entity. An event is given up on only
 * if the destination is seen to be well: it refuses this one by name, or fails it and takes another.
 */
export class Delivery<Event extends Pick<Outgoing, 'subject'>> {
  readonly #route: Route<Event>;
  readonly #sent = new WeakSet<Event>();
  #refusals: number;

  /** Without `isRefusing`, each restart would bury another run of events. */
  constructor(route: Route<Event>, isRefusing = false) {
    this.#route = route;
    this.#refusals = isRefusing ? REFUSALS_BELIEVED : 0;
  }

  /** `earlier` counts the failures of the batch that these were part of. */
  async deliver(batch: Event[], earlier = 0): Promise<void> {
    // One may have gone ahead, to test the destination.
    const events = batch.filter((event) => !this.#sent.has(event));
    if (events.length === 0) return;
    const { retry, bury, pause, onFailure } = this.#route;
    for (let failures = earlier + 1; ; failures++) {
      const failed = await this.#attempt(events);
      if (!failed) return;
      const isRefused = failed.error instanceof Refused;
      const isSuspect = isRefused || (failures >= retry.attempts && !isBusy(failed.error));
      const [event] = events;
      if (isSuspect && events.length > 1) {
        const half = Math.ceil(events.length / 2);
        for (const part of [events.slice(0, half), events.slice(half)])
          await this.deliver(part, failures - 1);
        return;
      }
      if (event && isRefused && ++this.#refusals <= REFUSALS_BELIEVED)
        return bury(event, toProblem(failed.error), failures);
      onFailure(failed.error);
      if (event && isSuspect && (await this.#takesAnother(event, failures))) {
        // The destination may have recovered just now.
        const again = await this.#attempt(events);
        if (!again) return;
        if (!isBusy(again.error)) return bury(event, toProblem(again.error), failures + 1);
        failed.error = again.error;
      }
      await pause(retryDelayMs(retry, failures, failed.error));
    }
  }

  async #attempt(events: Event[]): Promise<{ error: unknown } | null> {
    const { send, signal } = this.#route;
    signal.throwIfAborted();
    try {
      if (await send(events)) {
        this.#refusals = 0;
        for (const event of events) this.#sent.add(event);
      }
      return null;
    } catch (error) {
      signal.throwIfAborted();
      return { error };
    }
  }

  /** Tries the first waiting event of another entity: in turn the newest such event, and each of the others. */
  async #takesAnother(stuck: Event, round: number): Promise<boolean> {
    const entity = ({ subject }: Event) => subject && entityOf(subject);
    const firsts = [...Map.groupBy(await this.#route.waiting(), entity)].flatMap(([name, [first]]) =>
      name === entity(stuck) ? [] : (first ?? []),
    );
    const other = firsts.at(round % 2 === 0 ? -1 : Math.floor(round / 2) % firsts.length);
    if (other) await this.#attempt([other]);
    return other !== undefined && this.#sent.has(other);
  }
}

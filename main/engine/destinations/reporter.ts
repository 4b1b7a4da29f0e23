import type { Problem } from '../../../shared/problem.ts';
import { REPORT_EVERY_MS, toReason, type Report } from './reports.ts';

/** A change of health is told soon. A busy destination's progress is told less often. */
const HEALTH_AFTER_MS = 2000;
const PROGRESS_AFTER_MS = 10_000;

export type Activity = 'send' | 'sync' | 'replay' | 'kafka' | 'commit';
type Facts = Pick<Report, 'name' | 'type' | 'instance' | 'position' | 'deadLetters'>;

/** Keeps one destination's health, and says when it is worth a record on the topic. */
export class Reporter {
  readonly #now: () => string;
  readonly #failing = new Map<Activity, Problem>();
  readonly #health: Omit<Report, keyof Facts>;
  #last: { report: Report; atMs: number } | undefined;

  /** `before` is what the instance that ran it last had said. */
  constructor(now: () => string, before: Report | undefined) {
    this.#now = now;
    const { lastDeliveryAt = null, lastSyncAt = null, lastError = null, failingSince = null } = before ?? {};
    this.#health = { lastDeliveryAt, lastSyncAt, lastError, failingSince };
    // A change of instance cures nothing.
    if (failingSince && lastError) this.#failing.set('send', lastError.problem);
  }

  /** Whether events are held up by what no retry is likely to cure. */
  get isRefusing(): boolean {
    return this.#failing.get('send')?.retriable === false;
  }

  /** True if it is news. */
  failed(activity: Activity, problem: Problem): boolean {
    const isNews = this.#failing.get(activity)?.message !== problem.message;
    this.#failing.set(activity, problem);
    this.#health.failingSince ??= this.#now();
    this.noteError(problem);
    return isNews;
  }

  /** One that does not hold the destination up. */
  noteError(problem: Problem): void {
    this.#health.lastError = { at: this.#now(), problem: toReason(problem) };
  }

  /** True if it had been failing. */
  recovered(activity: Activity): boolean {
    const wasFailing = this.#failing.delete(activity);
    if (this.#failing.size === 0) this.#health.failingSince = null;
    return wasFailing;
  }

  stamp(what: 'lastDeliveryAt' | 'lastSyncAt'): void {
    this.#health[what] = this.#now();
  }

  /** A new position alone is no reason: each report moves it. */
  due(facts: Facts, isLastChance = false): Report | null {
    const report = { ...facts, ...this.#health };
    if (!this.#last) return report;
    const { report: told, atMs } = this.#last;
    const differs = (gist: (each: Report) => unknown[]) =>
      JSON.stringify(gist(report)) !== JSON.stringify(gist(told));
    const waitMs = differs((each) => [
      each.failingSince,
      each.lastError?.problem.message,
      each.deadLetters,
      each.position?.topicId,
      each.lastDeliveryAt === null,
    ])
      ? HEALTH_AFTER_MS
      : differs(({ lastDeliveryAt, lastSyncAt }) => [lastDeliveryAt, lastSyncAt])
        ? PROGRESS_AFTER_MS
        : REPORT_EVERY_MS;
    if (isLastChance && waitMs < REPORT_EVERY_MS) return report;
    return Math.abs(Date.parse(this.#now()) - atMs) >= waitMs ? report : null;
  }

  told(report: Report): void {
    this.#last = { report, atMs: Date.parse(this.#now()) };
  }
}

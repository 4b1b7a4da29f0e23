import type { Runner } from '../../../shared/contract/apps.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import type { Context } from '../context.ts';
import { loadRunners } from './health.ts';
import { allowedHosts, hostGuard } from './hosts.ts';
import { probe, type Answer } from './probe.ts';

const MAX_AT_ONCE = 64;
const ROUND_MS = 1000;
/** While no answer changes, screens hear this often that the checks go on. */
const TELL_EVERY_MS = 15_000;

/** Asks the allowed runners for their health, and saves the answers. */
export class Poller {
  readonly #context: Context;
  /** By URL, from the question until the answer is saved. */
  readonly #asking = new Set<string>();
  #answers: (Answer & { url: string; checkedAt: string; isNews: boolean })[] = [];
  #toldAtMs = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Waits for no answer, so that a dead host delays no other. Returns the pause before the next round. */
  round(workspace: number | null, signal: AbortSignal): number {
    this.#save();
    const due = this.#allowed(workspace).filter(
      (runner) => this.#isDue(runner) && !this.#asking.has(runner.url),
    );
    for (const runner of due.slice(0, Math.max(0, MAX_AT_ONCE - this.#asking.size)))
      this.#ask(workspace, runner, signal).catch(
        (error: unknown) => signal.aborted || this.#context.logError('runners', error),
      );
    return ROUND_MS;
  }

  /** Returns once they have answered. */
  async check(
    workspace: number | null,
    signal: AbortSignal,
    which: { app?: string; dueOnly?: boolean } = {},
  ) {
    const waiting = this.#allowed(workspace, which.app).filter(
      (runner) => !which.dueOnly || this.#isDue(runner),
    );
    const work = async () => {
      for (let runner; !signal.aborted && (runner = waiting.shift());)
        await this.#ask(workspace, runner, signal);
    };
    await Promise.all(Array.from({ length: MAX_AT_ONCE }, work));
    if (!this.#context.closing.aborted) this.#save();
  }

  /** Each URL once, with its shortest interval. Those that have waited longest come first. */
  #allowed(workspace: number | null, app?: string): Runner[] {
    if (allowedHosts(this.#context.store, workspace).length === 0) return [];
    const all = [...loadRunners(this.#context, workspace, app).values()]
      .flat()
      .filter(({ state, host }) => host && state !== 'not-allowed')
      .sort((a, b) => b.intervalMs - a.intervalMs);
    const askedAt = ({ checkedAt }: Runner) => (checkedAt ? Date.parse(checkedAt) : 0);
    return uniqueBy(all, (runner) => runner.url).sort((a, b) => askedAt(a) - askedAt(b));
  }

  #isDue({ checkedAt, intervalMs }: Runner): boolean {
    // The clock may have been set back.
    return !checkedAt || Math.abs(Date.parse(this.#context.now()) - Date.parse(checkedAt)) >= intervalMs;
  }

  async #ask(workspace: number | null, { url, state }: Runner, signal: AbortSignal): Promise<void> {
    const { store, now } = this.#context;
    const checkedAt = now();
    this.#asking.add(url);
    const answer = await probe(url, hostGuard(store, workspace), signal);
    if (signal.aborted) this.#asking.delete(url);
    else this.#answers.push({ ...answer, url, checkedAt, isNews: answer.state !== state });
  }

  #save(): void {
    const { store, emit, now } = this.#context;
    const answers = this.#answers.splice(0);
    if (answers.length === 0) return;
    for (const { url } of answers) this.#asking.delete(url);
    store.transaction(() => {
      for (const { isNews, ...answer } of answers)
        store.run('INSERT OR REPLACE INTO runner_checks VALUES (@url, @state, @reason, @checkedAt)', answer);
    });
    const nowMs = Date.parse(now());
    if (!answers.some(({ isNews }) => isNews) && nowMs - this.#toldAtMs < TELL_EVERY_MS) return;
    this.#toldAtMs = nowMs;
    emit({ type: 'changed' });
  }
}

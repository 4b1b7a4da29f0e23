import { ProblemError, type Problem } from '../../../../shared/problem.ts';
import type { Job, Portion } from '../job.ts';
import type { Cluster, Questions } from './protocol.ts';
import { ScanThread, spareThreads } from './thread.ts';

const IDLE_MS = 20_000;
/** A thread that has not stopped by then is stuck in one record, and is ended. */
const STOP_MS = 2000;

/** The scanner threads of one engine. They start when needed, and end when idle for a while. */
export class ScanPool {
  readonly #idle: ScanThread[] = [];
  readonly #busy = new Set<ScanThread>();

  constructor(closing: AbortSignal) {
    for (const thread of spareThreads.splice(0)) this.#park(thread);
    closing.addEventListener('abort', () =>
      [...this.#idle, ...this.#busy].forEach((thread) => thread.terminate()),
    );
  }

  /** Starts threads now, so that they load while a read is being planned. */
  warm(count: number): void {
    const ready = this.#idle.filter(({ alive }) => alive).length;
    for (let missing = count - ready; missing > 0; missing--) this.#park(new ScanThread());
  }

  /** Has each read under way drop its sockets, and go on over new ones. */
  redial(): void {
    for (const thread of this.#busy) thread.send({ type: 'redial' });
  }

  async *run(job: Job, cluster: Cluster, questions: Questions, signal: AbortSignal): AsyncGenerator<Portion> {
    signal.throwIfAborted();
    const thread = this.#take();
    const portions: Portion[] = [];
    const state: { ended: boolean; problem: Problem | null; wake?: () => void } = {
      ended: false,
      problem: null,
    };
    thread.listener = {
      questions,
      onPortion(portion) {
        portions.push(portion);
        state.wake?.();
      },
      onEnd: (problem) => {
        Object.assign(state, { ended: true, problem }).wake?.();
        this.#busy.delete(thread);
        this.#park(thread);
      },
    };
    let stopped = false;
    function stop() {
      state.wake?.();
      if (state.ended || stopped) return;
      stopped = true;
      thread.send({ type: 'stop' });
      thread.terminateAfter(STOP_MS);
    }
    signal.addEventListener('abort', stop);
    thread.send({ type: 'run', job, cluster });
    try {
      for (;;) {
        signal.throwIfAborted();
        // The last portion waits for the thread to be free, so that the caller's next read can have it.
        const portion = portions[0]?.status.phase !== 'done' || state.ended ? portions.shift() : undefined;
        if (portion) {
          yield portion;
          if (!state.ended) thread.send({ type: 'more' });
        } else if (state.problem) throw new ProblemError(state.problem);
        else if (state.ended) return;
        else await new Promise<void>((resolve) => (state.wake = resolve));
      }
    } finally {
      signal.removeEventListener('abort', stop);
      stop();
    }
  }

  #take(): ScanThread {
    let thread = this.#idle.shift();
    while (thread && !thread.alive) thread = this.#idle.shift();
    thread ??= new ScanThread();
    clearTimeout(thread.timer);
    thread.worker.ref();
    this.#busy.add(thread);
    return thread;
  }

  #park(thread: ScanThread): void {
    if (!thread.alive) return;
    thread.worker.unref();
    thread.terminateAfter(IDLE_MS);
    this.#idle.unshift(thread);
  }
}

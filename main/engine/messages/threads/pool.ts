import { availableParallelism } from 'node:os';
import { MessageChannel, type Worker } from 'node:worker_threads';
import {
  attempt,
  problem,
  ProblemError,
  STOPPED,
  toProblem,
  type Problem,
} from '../../../../shared/problem.ts';
import { startThread } from '../../threads.ts';
import type { Job, Portion } from '../job.ts';
import type { Cluster, FromThread, Questions, ThreadData, ToThread } from './protocol.ts';

/** More would add little speed, and each costs memory. */
export const MAX_THREADS = 4;
export const THREADS_FOR_A_SCAN = Math.min(availableParallelism(), MAX_THREADS);

const IDLE_MS = 20_000;
/** A thread that has not stopped by then is stuck in one record, and is ended. */
const STOP_MS = 2000;
/** Small, so that the garbage of a scan is collected before it adds up. */
const YOUNG_GENERATION_MB = 8;

function threadProblem(error: unknown): Problem {
  if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') return toProblem(error);
  return problem(
    'out-of-memory',
    'A record needs more memory to decode than there is.',
    'Read it with the format hex.',
  );
}

interface Listener {
  questions: Questions;
  onPortion(portion: Portion): void;
  onEnd(problem: Problem | null): void;
}

/** The engine's end of one scanner thread. */
class ScanThread {
  listener: Listener | null = null;
  timer: NodeJS.Timeout | undefined;
  alive = true;
  readonly worker: Worker;

  constructor() {
    const { port1: replies, port2 } = new MessageChannel();
    const replied = new Int32Array(new SharedArrayBuffer(4));
    this.worker = startThread('scan', {
      workerData: { replies: port2, replied } satisfies ThreadData,
      transferList: [port2],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.worker.on('message', (message: FromThread) => {
      if (message.type === 'portion') return this.listener?.onPortion(message.portion);
      if (message.type === 'ended') return this.#end(message.problem);
      void attempt<unknown>(() => this.listener?.questions[message.name](message.argument as never)).then(
        (reply) => {
          replies.postMessage(reply);
          Atomics.store(replied, 0, 1);
          Atomics.notify(replied, 0);
        },
      );
    });
    const die = (cause: Problem) => {
      this.alive = false;
      replies.close();
      this.#end(cause);
    };
    this.worker.on('error', (error) => die(threadProblem(error))).on('exit', () => die(STOPPED));
  }

  send(message: ToThread): void {
    this.worker.postMessage(message);
  }

  terminateAfter(delayMs: number): void {
    this.timer = setTimeout(() => this.terminate(), delayMs).unref();
  }

  terminate(): void {
    this.alive = false;
    void this.worker.terminate();
  }

  #end(problem: Problem | null): void {
    const { listener } = this;
    this.listener = null;
    clearTimeout(this.timer);
    listener?.onEnd(problem);
  }
}

/** The scanner threads of one engine. They start when needed, and end when idle for a while. */
export class ScanPool {
  readonly #idle: ScanThread[] = [];
  readonly #busy = new Set<ScanThread>();

  constructor(closing: AbortSignal) {
    closing.addEventListener('abort', () =>
      [...this.#idle, ...this.#busy].forEach((thread) => thread.terminate()),
    );
  }

  /** Starts threads now, so that they load while a read is being planned. */
  warm(count: number): void {
    const ready = this.#idle.filter(({ alive }) => alive).length;
    for (let missing = count - ready; missing > 0; missing--) this.#park(new ScanThread());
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

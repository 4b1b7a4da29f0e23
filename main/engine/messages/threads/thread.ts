import { getCompileCacheDir } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import { MessageChannel, type Worker } from 'node:worker_threads';
import { attempt, problem, STOPPED, toProblem, type Problem } from '../../../../shared/problem.ts';
import { endThread, startThread } from '../../threads.ts';
import type { Portion } from '../job.ts';
import type { FromThread, Questions, ThreadData, ToThread } from './protocol.ts';

/** More would add little speed, and each costs memory. */
export const MAX_THREADS = 4;
export const THREADS_FOR_A_SCAN = Math.min(availableParallelism(), MAX_THREADS);

/** Small, so that the garbage of a scan is collected before it adds up. */
const YOUNG_GENERATION_MB = 8;
/** With a limit under 2 GiB, V8 lets a heap double between collections. Otherwise it grows fourfold. */
const OLD_GENERATION_MB = 2000;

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
export class ScanThread {
  listener: Listener | null = null;
  timer: NodeJS.Timeout | undefined;
  alive = true;
  readonly worker: Worker;

  constructor() {
    const { port1: replies, port2 } = new MessageChannel();
    const replied = new Int32Array(new SharedArrayBuffer(4));
    // Node keeps each version's cache in a folder of its own, inside the one that it is given.
    const cacheDir = getCompileCacheDir();
    this.worker = startThread('scan', {
      workerData: {
        replies: port2,
        replied,
        compileCache: cacheDir && dirname(cacheDir),
      } satisfies ThreadData,
      transferList: [port2],
      resourceLimits: {
        maxYoungGenerationSizeMb: YOUNG_GENERATION_MB,
        maxOldGenerationSizeMb: OLD_GENERATION_MB,
      },
    });
    this.worker.on('message', (message: FromThread) => {
      if (message.type === 'portion') return this.listener?.onPortion(message.portion);
      if (message.type === 'ended') return this.#end(message.problem);
      const { name, argument, port } = message;
      const { listener } = this;
      const answering = listener
        ? attempt<unknown>(() => listener.questions[name](argument as never))
        : Promise.resolve({ ok: false, problem: STOPPED });
      void answering.then((reply) => {
        if (port) return port.postMessage(reply);
        replies.postMessage(reply);
        Atomics.store(replied, 0, 1);
        Atomics.notify(replied, 0);
      });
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
    endThread(this.worker);
  }

  #end(problem: Problem | null): void {
    const { listener } = this;
    this.listener = null;
    clearTimeout(this.timer);
    listener?.onEnd(problem);
  }
}

/** Threads that no engine has taken yet. */
export const spareThreads: ScanThread[] = [];

/** For a host that knows of a read before its engine has loaded: the threads load meanwhile. */
export function startSpareThreads(count = THREADS_FOR_A_SCAN): void {
  while (spareThreads.length < count) spareThreads.push(new ScanThread());
  for (const { worker } of spareThreads) worker.unref();
}

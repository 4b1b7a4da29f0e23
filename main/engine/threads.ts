// Ending a thread while it loads SQLite's module aborts the whole process. So a thread says when it does, and
// whatever ends it, the process's exit too, waits those few milliseconds.
import { getEnvironmentData, setEnvironmentData, Worker, type WorkerOptions } from 'node:worker_threads';
import { ProblemError, STOPPED } from '../../shared/problem.ts';

/** A thread runs the built bundle, also when tests run the engine from its source. */
const BUILT = import.meta.url.endsWith('.ts') ? '../../dist/main/' : '../main/';

type Flags = Int32Array<SharedArrayBuffer>;
const [ENDING, LOADING] = [0, 1];
const FLAGS = 'headwater-thread-flags';
/** A thread that died meanwhile never says that it has done. */
const MAX_LOAD_MS = 10_000;

const own = getEnvironmentData(FLAGS) as Flags | undefined;
const running = new Map<Worker, Flags>();

function prepareToEnd(flags: Flags): void {
  Atomics.store(flags, ENDING, 1);
  Atomics.wait(flags, LOADING, 1, MAX_LOAD_MS);
}

const prepareAllToEnd = () => running.forEach(prepareToEnd);

/** Starts the entry `NAME-thread` of vite.config.ts. End it with `endThread`. */
export function startThread(name: string, options?: WorkerOptions): Worker {
  const flags = new Int32Array(new SharedArrayBuffer(8));
  // A new thread takes what is set now.
  setEnvironmentData(FLAGS, flags);
  const entry = new URL(`${BUILT}${name}-thread.js`, import.meta.url);
  const worker = new Worker(entry, { execArgv: [], name, ...options });
  if (running.size === 0) process.on('exit', prepareAllToEnd);
  running.set(worker, flags);
  return worker.once('exit', () => {
    running.delete(worker);
    if (running.size === 0) process.off('exit', prepareAllToEnd);
  });
}

export function endThread(worker: Worker): void {
  const flags = running.get(worker);
  if (flags) prepareToEnd(flags);
  void worker.terminate();
}

export function loadUndisturbed<Result>(load: () => Result): Result {
  if (!own) return load();
  Atomics.store(own, LOADING, 1);
  try {
    if (Atomics.load(own, ENDING) === 1) throw new ProblemError(STOPPED);
    return load();
  } finally {
    Atomics.store(own, LOADING, 0);
    Atomics.notify(own, LOADING);
  }
}

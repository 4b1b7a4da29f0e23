import type { Worker } from 'node:worker_threads';
import { STOPPED, toProblem, unwrap, type Problem, type Reply } from '../../../shared/problem.ts';
import { endThread, startThread } from '../threads.ts';
import type { SqlValue } from './values.ts';
import type { Computation } from './workbench.ts';

/** A thread that has not stopped by then is inside one slow call, and is ended. */
const STOP_MS = 2000;

export interface ThreadData {
  computation: Computation;
  /** Shared memory, since a thread inside SQLite reads no message. */
  stop: Int32Array;
}

export type Request =
  { type: 'add'; table: number; rows: SqlValue[][] } | { type: 'next' } | { type: 'close' };

/** The engine's end of the thread that holds one query's `Workbench`. One call at a time. */
export class QueryThread {
  readonly #stop = new Int32Array(new SharedArrayBuffer(4));
  readonly #worker: Worker;
  #answer: ((reply: Reply<unknown>) => void) | undefined;
  #ended: Problem | undefined;

  constructor(computation: Computation) {
    this.#worker = startThread('sql', { workerData: { computation, stop: this.#stop } satisfies ThreadData });
    this.#worker
      .on('message', (reply: Reply<unknown>) => this.#answer?.(reply))
      .on('error', (error) => this.#end(toProblem(error)))
      .on('exit', () => this.#end(STOPPED));
  }

  add(table: number, rows: SqlValue[][]): Promise<boolean> {
    return this.#ask({ type: 'add', table, rows });
  }

  next(): Promise<string[][]> {
    return this.#ask({ type: 'next' });
  }

  close(): void {
    this.#end(STOPPED);
    if (Atomics.exchange(this.#stop, 0, 1) === 1) return;
    this.#worker.postMessage({ type: 'close' } satisfies Request);
    this.#worker.unref();
    setTimeout(() => endThread(this.#worker), STOP_MS).unref();
  }

  async #ask<Value>(request: Request): Promise<Value> {
    const reply = await new Promise<Reply<unknown>>((resolve) => {
      if (this.#ended) return resolve({ ok: false, problem: this.#ended });
      this.#answer = resolve;
      this.#worker.postMessage(request);
    });
    return unwrap(reply) as Value;
  }

  #end(problem: Problem): void {
    this.#ended ??= problem;
    this.#answer?.({ ok: false, problem: this.#ended });
  }
}

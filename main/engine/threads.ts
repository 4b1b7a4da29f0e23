import { Worker, type WorkerOptions } from 'node:worker_threads';

/** A thread runs the built bundle, also when tests run the engine from its source. */
const BUILT = import.meta.url.endsWith('.ts') ? '../../dist/main/' : '../main/';

/** Starts the entry `NAME-thread` of vite.config.ts. */
export const startThread = (name: string, options?: WorkerOptions): Worker =>
  new Worker(new URL(`${BUILT}${name}-thread.js`, import.meta.url), { execArgv: [], name, ...options });

import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const TELL_OF_LOADING = `
  import { workerData } from 'node:worker_threads';
  const { dlopen } = process;
  process.dlopen = (...args) => {
    Atomics.store(workerData.loading, 0, 1);
    Atomics.notify(workerData.loading, 0);
    return dlopen(...args);
  };`;

/** In a process of its own, since the fault is an abort. `loading()` gives a thread that is loading SQLite. */
function exitOf(body: string) {
  const script = `
    import { endThread, startThread } from ${JSON.stringify(new URL('threads.ts', import.meta.url))};
    function loading() {
      const [stop, loading] = [0, 0].map(() => new Int32Array(new SharedArrayBuffer(4)));
      const worker = startThread('sql', {
        execArgv: ['--import', ${JSON.stringify(`data:text/javascript,${encodeURIComponent(TELL_OF_LOADING)}`)}],
        workerData: { computation: { tables: [], sql: 'SELECT 1' }, stop, loading },
      });
      Atomics.wait(loading, 0, 0);
      return worker;
    }
    ${body}`;
  const { status, signal } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    timeout: 30_000,
  });
  return status ?? signal;
}

test.each([
  ['is ended', 'endThread(loading());', 0],
  ['is left behind', 'loading().unref();', 0],
  ['is cut off by an exit', 'loading(); process.exit(7);', 7],
])('a thread that %s while it loads SQLite does not abort the process', (_, body, code) => {
  expect(Array.from({ length: 5 }, () => exitOf(body))).toEqual(Array(5).fill(code));
});

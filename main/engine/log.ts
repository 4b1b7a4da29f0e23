import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Serving } from './serving.ts';

export const LOG_FILE = 'headwater.log';

const MAX_LOG_BYTES = 1024 * 1024;

/** Where an error came from, but not its message, which may quote a secret or a payload. */
export function traceOf(error: unknown) {
  const { name, code, stack }: NodeJS.ErrnoException = error instanceof Error ? error : new Error();
  const frames = stack?.split('\n').filter((line) => /^ {4}at /.test(line)) ?? [];
  return { name, code, frames: frames.map((line) => line.trim()) };
}

/** Writes to the data folder's log, and to the service's if there is one. */
export function logError(dataDir: string, during: string, error: unknown, log?: Serving['log']): void {
  const path = join(dataDir, LOG_FILE);
  const trace = traceOf(error);
  const entry = { time: new Date().toISOString(), during, ...trace };
  log?.error({ during, error: trace }, 'Unexpected error');
  try {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    appendFileSync(path, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  } catch {
    // A full disk must not hide the error that was being logged.
  }
}

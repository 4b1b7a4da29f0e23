import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';

const MAX_LOG_BYTES = 1024 * 1024;

/** Logs where an error came from, but not its message, which may quote a secret or a payload. */
export function logError(dataDir: string, during: string, error: unknown): void {
  const path = join(dataDir, 'headwater.log');
  const { name, code, stack }: NodeJS.ErrnoException = error instanceof Error ? error : new Error();
  const frames = stack?.split('\n').filter((line) => /^ {4}at /.test(line)) ?? [];
  const entry = {
    time: new Date().toISOString(),
    during,
    name,
    code,
    frames: frames.map((line) => line.trim()),
  };
  try {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    appendFileSync(path, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  } catch {
    // A full disk must not hide the error that was being logged.
  }
}

// Whether the process that began a run still lives. The system drops a file lock however a process ends,
// while a process id may be reused, or belong to another container.
import Database from 'better-sqlite3';
import { rmSync } from 'node:fs';
import { join } from 'node:path';

const fileOf = (dataDir: string, run: string) => join(dataDir, `request-log-${run}.lock`);

export const clearPresence = (dataDir: string, run: string): void => {
  try {
    rmSync(fileOf(dataDir, run), { force: true });
  } catch {
    // Windows keeps a file that is open. Its holder removes it.
  }
};

/** Returns how to leave. */
export function markPresent(dataDir: string, run: string): () => void {
  const lock = new Database(fileOf(dataDir, run));
  lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  return () => {
    lock.close();
    clearPresence(dataDir, run);
  };
}

export function isPresent(dataDir: string, run: string): boolean {
  let lock: Database.Database | undefined;
  try {
    lock = new Database(fileOf(dataDir, run), { fileMustExist: true, timeout: 0 });
    lock.pragma('schema_version');
    return false;
  } catch (error) {
    return error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY';
  } finally {
    lock?.close();
  }
}

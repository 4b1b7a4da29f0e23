import Database from 'better-sqlite3';
import { existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { Repair } from '../../../shared/repair.ts';
import { DAMAGED, storageProblem } from '../../../shared/storage-problems.ts';
import { DATABASE_FILE, Store } from '../store/store.ts';
import { copyDatabase, openDamaged, readRows } from './damaged-file.ts';
import { rescue } from './rescue.ts';

export const SOUND: Repair = {
  repaired: false,
  keptIn: null,
  connections: null,
  edits: null,
  unpublished: null,
  incomplete: [],
};

/** Reads every page. A database from a newer version is refused. */
export function isDamaged(dataDir: string): boolean {
  if (!existsSync(join(dataDir, DATABASE_FILE))) return false;
  let store;
  try {
    store = new Store(dataDir);
    return store.count("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check <> 'ok'") > 0;
  } catch (error) {
    const problem = error instanceof ProblemError ? error.problem : storageProblem(error);
    if (problem === DAMAGED) return true;
    throw problem ? new ProblemError(problem) : error;
  } finally {
    store?.close();
  }
}

/** A process that has the old file open would go on saving edits to it. */
function assertUnused(dataDir: string): void {
  const database = new Database(join(dataDir, DATABASE_FILE), { timeout: 1000 });
  try {
    database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
  } catch (error) {
    if (storageProblem(error)?.code === 'database-busy')
      fail(
        'database-busy',
        'Another Headwater process has the database open.',
        'Close every other window, command and service that uses this data folder, and repair again.',
      );
  } finally {
    database.close();
  }
}

function rebuild(dataDir: string, scratch: string) {
  const damaged = openDamaged(dataDir, scratch);
  const store = new Store(scratch);
  try {
    const incomplete = rescue(store, (table, take) => readRows(damaged, table, take));
    return {
      connections: store.count('SELECT count(*) FROM connections'),
      edits: store.count('SELECT count(*) FROM decisions'),
      unpublished: store.count('SELECT count(*) FROM decisions WHERE NOT on_topic'),
      incomplete,
    };
  } finally {
    store.close();
    damaged?.close();
  }
}

/** Puts a new database with all that can be read in the damaged one's place. Until the last step nothing is changed. */
export function replaceDamaged(dataDir: string): Repair {
  let scratch;
  try {
    assertUnused(dataDir);
    scratch = mkdtempSync(join(dataDir, 'repair-'));
    const rescued = rebuild(dataDir, scratch);
    assertUnused(dataDir);
    const keptIn = join(dataDir, `damaged-${new Date().toISOString().replaceAll(/[-:.]/g, '')}`);
    copyDatabase(dataDir, keptIn);
    for (const ending of ['-wal', '-shm']) rmSync(join(dataDir, DATABASE_FILE + ending), { force: true });
    renameSync(join(scratch, DATABASE_FILE), join(dataDir, DATABASE_FILE));
    return { repaired: true, keptIn, ...rescued };
  } catch (error) {
    const problem = storageProblem(error);
    throw problem ? new ProblemError(problem) : error;
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}

export const repairDataFolder = (dataDir: string): Repair =>
  isDamaged(dataDir) ? replaceDamaged(dataDir) : SOUND;

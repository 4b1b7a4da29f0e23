import Database from 'better-sqlite3';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ProblemError, toProblem } from '../../../shared/problem.ts';
import { DAMAGED, storageProblem } from '../../../shared/storage-problems.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { WriteLog, writesOf, type Definition } from './write-log.ts';

export type SqlParams = Record<string, string | number | bigint | Buffer | null>;

export const DATABASE_FILE = 'headwater.db';

const BUSY_TIMEOUT_MS = 15_000;
/** A wait holds up the whole thread, so a lock that has outlasted one is not waited for at length again. */
const BUSY_AGAIN_TIMEOUT_MS = 100;
/** The length at which SQLite, by default, copies its write-ahead log into the file. */
const LOG_PAGES = 1000;
const MAX_CACHED_STATEMENTS = 300;

function configure(db: Database.Database): void {
  // An acknowledged edit must survive a power cut, and an erased value must leave the file.
  db.exec('PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON');
  // On macOS a plain fsync leaves the data in the drive's own cache.
  db.exec('PRAGMA fullfsync = ON');
  // A trigger's undo log would otherwise spill into a file.
  db.exec('PRAGMA temp_store = MEMORY');
  // SQLite's own lower() knows only ASCII.
  db.function('fold', { deterministic: true }, (text: string | null) => text?.toLowerCase() ?? null);
}

/** A moment in a store's life, to ask later what was written since. */
export interface Mark {
  epoch: string;
  writes: number;
}

/** It is told each statement that runs while it watches. */
export type Watcher = { saw(sql: string): void };

interface StoreOptions {
  migrations?: string[];
  /** Lets the database be opened on a full disk. Temporary tables then do not last. */
  readsWhenFull?: boolean;
}

/** The data folder's database. The window and the CLI may have it open at once. */
export class Store {
  readonly #dataDir: string;
  readonly #options: Required<StoreOptions>;
  readonly #statements = new Map<string, { statement: Database.Statement; writes: string[] }>();
  readonly #writes = new WriteLog(() =>
    this.#db
      .prepare<[], Definition>(
        `SELECT type, tbl_name AS "table", sql FROM (SELECT * FROM sqlite_schema UNION ALL SELECT * FROM sqlite_temp_schema)
         WHERE type <> 'index' AND sql NOT NULL`,
      )
      .all(),
  );

  #connection: Database.Database | null = null;
  /** Counts the times when any table may have changed unseen: a rollback, or a new connection. */
  #epoch = 0;
  #isClosed = false;
  #isLockedOut = false;
  #watcher: Watcher | undefined;
  #transact: Database.Transaction<(work: () => unknown) => unknown> | undefined;

  constructor(dataDir: string, { migrations = MIGRATIONS, readsWhenFull = false }: StoreOptions = {}) {
    this.#dataDir = dataDir;
    this.#options = { migrations, readsWhenFull };
    this.#connect();
  }

  all<Row>(sql: string, params: SqlParams = {}): Row[] {
    const { statement, writes } = this.#prepared(sql);
    const rows = statement.all(params) as Row[];
    if (rows.length > 0) this.#writes.note(writes);
    return rows;
  }

  get<Row>(sql: string, params: SqlParams = {}): Row | undefined {
    const { statement, writes } = this.#prepared(sql);
    this.#writes.note(writes);
    return statement.get(params) as Row | undefined;
  }

  /** The one number that a query such as `SELECT count(*)` gives. */
  count(sql: string, params: SqlParams = {}): number {
    return Object.values(this.get<Record<string, number>>(sql, params) ?? {})[0] ?? 0;
  }

  /** Returns how many rows changed. */
  run(sql: string, params: SqlParams = {}): number {
    return this.#write(() => {
      const { statement, writes } = this.#prepared(sql);
      const { changes } = statement.run(params);
      if (changes > 0) this.#writes.note(writes);
      return changes;
    });
  }

  /** Takes the write lock at the start, where SQLite can wait for it, not midway, where it cannot. */
  transaction<T>(work: () => T): T {
    const transact = (this.#transact ??= this.#db.transaction((run: () => unknown) => run()));
    return this.#write(() => transact.immediate(work) as T);
  }

  /**
   * For transactions that a power cut may undo, whole. They do not wait for the disk. If many more follow, the log
   * may grow longer, so that a page which they all rewrite is copied into the file once.
   */
  unsynced<T>(work: () => T, manyFollow: boolean): T {
    const logPages = manyFollow ? 10 * LOG_PAGES : LOG_PAGES;
    this.#db.exec(`PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = ${logPages}`);
    try {
      return work();
    } finally {
      this.#db.exec(`PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = ${LOG_PAGES}`);
    }
  }

  /** Changes whenever another process commits. */
  get foreignVersion(): number {
    return this.#db.pragma('data_version', { simple: true }) as number;
  }

  mark(): Mark {
    return { epoch: `${this.foreignVersion} ${this.#epoch}`, writes: this.#writes.count };
  }

  /** The tables that may have changed, also by a trigger or a cascade. Null if any may have. */
  writtenSince({ epoch, writes }: Mark, ignoredTables: string[] = []): Set<string> | null {
    return this.mark().epoch === epoch ? this.#writes.since(writes, ignoredTables) : null;
  }

  get watcher(): Watcher | undefined {
    return this.#watcher;
  }

  /** It takes the place of any other watcher until the work returns. */
  watch<T>(watcher: Watcher, work: () => T): T {
    const outer = this.#watcher;
    this.#watcher = watcher;
    try {
      return work();
    } finally {
      this.#watcher = outer;
    }
  }

  /**
   * Rewrites the file and empties the write-ahead log, so that no old copy of an erased row is left in either.
   * False if another process kept the log in use.
   */
  scrub(): boolean {
    // VACUUM fails on a connection whose temporary tables hide those of the file, as a service's do.
    const plain = new Database(this.#db.name, { timeout: BUSY_TIMEOUT_MS, fileMustExist: true });
    try {
      configure(plain);
      plain.exec('VACUUM');
    } finally {
      plain.close();
    }
    return this.#db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  }

  close(): void {
    this.#isClosed = true;
    this.#disconnect();
  }

  get #db(): Database.Database {
    return this.#connection ?? this.#connect();
  }

  #connect(): Database.Database {
    if (this.#isClosed) throw new Error('The database is closed.');
    try {
      return this.#open('NORMAL');
    } catch (error) {
      if (!this.#options.readsWhenFull || toProblem(error).code !== 'disk-full') throw error;
    }
    // Processes share the database through a file that there is no room for. Until there is, they take turns.
    const alone = this.#open('EXCLUSIVE');
    setImmediate(() => this.#disconnect());
    return alone;
  }

  #open(locking: 'NORMAL' | 'EXCLUSIVE'): Database.Database {
    try {
      mkdirSync(this.#dataDir, { recursive: true, mode: 0o700 });
      this.#connection = new Database(join(this.#dataDir, DATABASE_FILE), { timeout: BUSY_TIMEOUT_MS });
    } catch (error) {
      if (toProblem(error).code === 'disk-full') throw new ProblemError(toProblem(error));
      fail(
        'data-folder',
        `Cannot open the data folder ${this.#dataDir}: ${(error as Error).message}`,
        'Choose a folder that you may write to with --data-dir.',
      );
    }
    try {
      this.#connection.exec(`PRAGMA locking_mode = ${locking}`);
      this.#prepare(this.#options.migrations);
      return this.#connection;
    } catch (error) {
      this.#disconnect();
      const problem = storageProblem(error);
      throw problem ? new ProblemError(problem) : error;
    }
  }

  #disconnect(): void {
    this.#connection?.close();
    this.#connection = null;
    this.#epoch++;
    this.#transact = undefined;
    this.#statements.clear();
  }

  #write<T>(work: () => T): T {
    try {
      const result = work();
      this.#setLockedOut(false);
      return result;
    } catch (error) {
      this.#epoch++;
      if (storageProblem(error)?.code === 'database-busy') this.#setLockedOut(true);
      throw error;
    }
  }

  #setLockedOut(isLockedOut: boolean): void {
    if (isLockedOut === this.#isLockedOut) return;
    this.#isLockedOut = isLockedOut;
    this.#db.exec(`PRAGMA busy_timeout = ${isLockedOut ? BUSY_AGAIN_TIMEOUT_MS : BUSY_TIMEOUT_MS}`);
  }

  #prepare(migrations: string[]): void {
    const version = () => this.#db.pragma('user_version', { simple: true }) as number;
    if (version() > migrations.length) {
      fail(
        'newer-data',
        `The data folder was written by a newer Headwater (format ${version()}; this one reads up to ${migrations.length}).`,
        'Update Headwater, or use another folder with --data-dir. Nothing was changed.',
      );
    }
    // Tables with no version are another program's.
    if (this.count('SELECT count(*) FROM sqlite_schema, pragma_user_version WHERE user_version = 0') > 0)
      throw new ProblemError(DAMAGED);
    this.#enableWal();
    configure(this.#db);
    if (version() === migrations.length) return;
    this.transaction(() => {
      // Read again under the lock: another process may just have migrated.
      for (const sql of migrations.slice(version())) this.#db.exec(sql);
      this.#db.pragma(`user_version = ${migrations.length}`);
    });
  }

  /** The switch ignores the busy timeout, so two processes that create one database must take turns here. */
  #enableWal(): void {
    for (let waitedMs = 0; ; waitedMs += 20) {
      try {
        this.#db.pragma('journal_mode = WAL');
        return;
      } catch (error) {
        if (storageProblem(error)?.code !== 'database-busy' || waitedMs > BUSY_TIMEOUT_MS) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      }
    }
  }

  #prepared(sql: string) {
    this.#watcher?.saw(sql);
    let prepared = this.#statements.get(sql);
    if (!prepared) {
      if (this.#statements.size >= MAX_CACHED_STATEMENTS) this.#statements.clear();
      if (sql.startsWith('CREATE')) this.#writes.forgetSchema();
      const statement = this.#db.prepare(sql);
      prepared = { statement, writes: statement.readonly ? [] : writesOf(sql) };
      this.#statements.set(sql, prepared);
    }
    return prepared;
  }
}

export const toJson = (value: unknown): string | null => (value == null ? null : JSON.stringify(value));

export const fromJson = <T>(json: string | null): T | null =>
  json === null ? null : (JSON.parse(json) as T);

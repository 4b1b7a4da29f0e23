import Database from 'better-sqlite3';
import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { DATABASE_FILE, Store, type SqlParams } from '../store/store.ts';

const PAGE_BYTES = 4096;
const HEADER_BYTES = 100;
/** Where SQLite's header gives the number of pages and the free list. Zeros make it go by the file's size. */
const SIZES = [28, 40] as const;

export type Row = SqlParams;

export function copyDatabase(from: string, to: string): void {
  mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const file of [DATABASE_FILE, `${DATABASE_FILE}-wal`]) {
    if (existsSync(join(from, file))) copyFileSync(join(from, file), join(to, file));
  }
}

/** The first page leads to the schema. It is the same in every database that was made, or scrubbed, by this version. */
function firstPages(scratch: string): Buffer[] {
  return [false, true].map((scrubbed) => {
    const store = new Store(scratch);
    if (scrubbed) store.scrub();
    store.close();
    const page = readFileSync(join(scratch, DATABASE_FILE)).subarray(0, PAGE_BYTES);
    return page.fill(0, ...SIZES);
  });
}

function openPatched(dataDir: string, scratch: string, start: Buffer) {
  copyDatabase(dataDir, scratch);
  const path = join(scratch, DATABASE_FILE);
  truncateSync(path, Math.ceil(statSync(path).size / PAGE_BYTES) * PAGE_BYTES);
  const file = openSync(path, 'r+');
  writeSync(file, start);
  closeSync(file);
  const database = new Database(path).unsafeMode().defaultSafeIntegers();
  try {
    // With this, SQLite passes over the parts of the schema that it cannot read.
    database.pragma('writable_schema = ON');
    database.prepare('SELECT record FROM decisions');
    return database;
  } catch {
    database.close();
    return null;
  }
}

/** Opens a copy, with a new header or else a new first page. Null if no table can be found. */
export function openDamaged(dataDir: string, scratch: string): Database.Database | null {
  const pages = firstPages(join(scratch, 'empty'));
  const headers = pages.slice(0, 1).map((page) => page.subarray(0, HEADER_BYTES));
  for (const [at, start] of [...headers, ...pages].entries()) {
    const database = openPatched(dataDir, join(scratch, `copy-${at}`), start);
    if (database) return database;
    rmSync(join(scratch, `copy-${at}`), { recursive: true });
  }
  return null;
}

/** A run of unreadable row ids that is longer than this ends the search for the far side of the damage. */
const MAX_PROBES = 5000;

function prepared(database: Database.Database | null, sql: string) {
  try {
    return database?.prepare<bigint[], Row>(sql);
  } catch {
    return undefined;
  }
}

/** True if it reached the end. An error of `take` is its own, and not damage. */
function scan(rows: Iterator<Row> | undefined, take: (row: Row) => boolean): boolean {
  for (let next; rows;) {
    try {
      next = rows.next();
    } catch {
      return false;
    }
    if (next.done) return true;
    if (!take(next.value)) break;
  }
  rows?.return?.();
  return false;
}

/** Gives each row that can be reached, once. False if damage was met on the way. */
export function readRows(
  database: Database.Database | null,
  table: string,
  take: (row: Row) => void,
): boolean {
  const keys: string[] = [];
  const columns = prepared(database, `SELECT name FROM pragma_table_info('${table}') WHERE pk ORDER BY pk`);
  scan(columns?.iterate(), ({ name }) => keys.push(`"${String(name)}"`) > 0);
  const hasRowid = prepared(database, `SELECT rowid FROM "${table}"`) !== undefined;
  const order = hasRowid ? ['rowid'] : keys;
  const select = `SELECT ${hasRowid ? 'rowid' : `json_array(${keys.map((key) => `hex(${key})`).join()})`} AS row_key, * FROM "${table}" NOT INDEXED`;

  const seen = new Set<Row[string] | undefined>();
  let next = 1n;
  // A damaged tree may lead back to rows that were read.
  function visit({ row_key: key, ...row }: Row): boolean {
    if (seen.has(key)) return false;
    seen.add(key);
    if (typeof key === 'bigint' && key >= next) next = key + 1n;
    take(row);
    return true;
  }
  if (scan(prepared(database, select)?.iterate(), visit)) return true;

  const onwards = hasRowid ? prepared(database, `${select} WHERE rowid >= ?`) : undefined;
  for (let misses = 0; onwards && misses < MAX_PROBES && next < Number.MAX_SAFE_INTEGER; misses++) {
    const from = next;
    if (scan(onwards.iterate(from), visit)) break;
    if (next > from) misses = 0;
    else next++;
  }
  scan(
    prepared(database, `${select} ORDER BY ${order.map((key) => `${key} DESC`).join()}`)?.iterate(),
    visit,
  );
  return false;
}

// A recording is the rows of a data folder, as SQL. It holds no record of the shop's topics and no login.
import Database from 'better-sqlite3';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../setup/boot/paths.js';

export const RECORDING = join(ROOT, 'resources', 'recording', 'shop.sql');
const MIGRATIONS = join(ROOT, 'main', 'engine', 'store', 'migrations');

const databaseIn = (dataDir: string) => join(dataDir, 'headwater.db');

const migrationFiles = () =>
  readdirSync(MIGRATIONS)
    .filter((name) => name.endsWith('.sql'))
    .sort();

function dumpTable(db: Database.Database, table: string): string[] {
  const columns = db.prepare('SELECT name FROM pragma_table_info(?)').pluck().all(table) as string[];
  const quoted = columns.map((column) => `quote("${column}")`).join(', ');
  const rows = db.prepare(`SELECT concat_ws(', ', ${quoted}) FROM "${table}"`).pluck().all();
  if (rows.length === 0) return [];
  const values = rows.map((row) => `(${row})`).join(',\n');
  return [`INSERT INTO ${table} (${columns.join(', ')}) VALUES\n${values};`];
}

/** Turns the folder's connection into a recording, and dumps the folder. Triggers rebuild the search indexes. */
export function record(dataDir: string): string {
  const db = new Database(databaseIn(dataDir), { fileMustExist: true });
  try {
    db.exec(`UPDATE connections SET name = 'recorded-shop', recording = 1,
      settings = json_set(settings, '$.security', json('{}'), '$.bootstrap', json('["recording.invalid:9092"]'))`);
    // They name files of this machine, and a recording has nothing to decode.
    db.exec('DELETE FROM decodings');
    db.exec("UPDATE cache_disks SET disks = json_set(disks, '$[0].path', 'kafka-data')");
    const tables = db
      .prepare(
        "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name",
      )
      .pluck()
      .all() as string[];
    const statements = [
      '-- Recorded from the sandbox. To make it again: npm run demo:record',
      `-- Tables up to ${migrationFiles().at(-1)}`,
      `PRAGMA user_version = ${db.pragma('user_version', { simple: true })};`,
      ...tables.flatMap((table) => dumpTable(db, table)),
    ];
    return `${statements.join('\n\n')}\n`;
  } finally {
    db.close();
  }
}

/**
 * Fills a new data folder, and leaves a used one as it is. The database has the format of the day of
 * the recording, and the engine migrates it like any other.
 */
export function loadRecording(dataDir: string): void {
  const file = databaseIn(dataDir);
  if (existsSync(file)) return;
  const rows = readFileSync(RECORDING, 'utf8');
  const last = /^-- Tables up to (\S+)$/m.exec(rows)?.[1] ?? '';
  const db = new Database();
  try {
    for (const name of migrationFiles().filter((each) => each <= last))
      db.exec(readFileSync(join(MIGRATIONS, name), 'utf8'));
    db.exec(`BEGIN; PRAGMA defer_foreign_keys = ON;\n${rows}\nCOMMIT;`);
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.new`, db.serialize());
    renameSync(`${file}.new`, file);
  } finally {
    db.close();
  }
}

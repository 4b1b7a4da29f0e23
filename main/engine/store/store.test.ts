import Database from 'better-sqlite3';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { attempt } from '../../../shared/problem.ts';
import { storageProblem } from '../../../shared/storage-problems.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { Store } from './store.ts';

const fileIn = (dir: string) => join(dir, 'headwater.db');
const ADD_WORKSPACE = "INSERT INTO workspaces (cluster_id, topic) VALUES ('c', 't')";
const refusalOf = async (dir: string) => (await attempt(() => new Store(dir))) as { problem?: object };

function open(dir: string, migrations = MIGRATIONS): Store {
  const store = new Store(dir, { migrations });
  onTestFinished(() => store.close());
  return store;
}

test('a later version applies only the new migrations, and keeps the data', () => {
  const dir = join(scratchDir(), 'not', 'there yet');
  open(dir).run(ADD_WORKSPACE);
  const store = open(dir, [...MIGRATIONS, "ALTER TABLE workspaces ADD note TEXT DEFAULT 'new'"]);
  expect(store.all('SELECT topic, note FROM workspaces')).toEqual([{ topic: 't', note: 'new' }]);
  expect(store.count('PRAGMA user_version')).toBe(MIGRATIONS.length + 1);
});

test('a migration that fails changes nothing', () => {
  const dir = scratchDir();
  open(dir).run(ADD_WORKSPACE);
  expect(() => new Store(dir, { migrations: [...MIGRATIONS, 'DELETE FROM workspaces', 'NOT SQL'] })).toThrow(
    'syntax error',
  );
  expect(open(dir).count('SELECT count(*) FROM workspaces')).toBe(1);
});

test.each([
  [
    'a newer format',
    'newer-data',
    (dir: string) => new Store(dir, { migrations: [...MIGRATIONS, ''] }).close(),
  ],
  [
    'another kind of file',
    'database-damaged',
    (dir: string) => writeFileSync(fileIn(dir), 'name,owner\n'.repeat(99)),
  ],
  [
    'a database that was cut short',
    'database-damaged',
    (dir: string) => {
      new Store(dir).close();
      truncateSync(fileIn(dir), 10_000);
    },
  ],
  [
    "another program's database",
    'database-damaged',
    (dir: string) => void new Database(fileIn(dir)).exec('CREATE TABLE recipes (name)').close(),
  ],
])('%s is refused and left as it is', async (_, code, prepare) => {
  const dir = scratchDir();
  prepare(dir);
  const before = readFileSync(fileIn(dir));
  expect((await refusalOf(dir)).problem).toMatchObject({ code });
  expect(readFileSync(fileIn(dir)).equals(before)).toBe(true);
});

test('a data folder that is a file is refused by name', async () => {
  const path = join(scratchDir(), 'file');
  writeFileSync(path, '');
  expect((await refusalOf(path)).problem).toMatchObject({
    code: 'data-folder',
    message: expect.stringContaining(path),
  });
});

test("a second process reads during another's write, is told when it must wait, and notices the commit", () => {
  const dir = scratchDir();
  const [writer, other] = [open(dir), open(dir)];
  other.get('PRAGMA busy_timeout = 0');
  const version = other.foreignVersion;
  writer.transaction(() => {
    writer.run(ADD_WORKSPACE);
    expect(other.count('SELECT count(*) FROM workspaces')).toBe(0);
    expect(() => other.run(ADD_WORKSPACE)).toThrow(
      expect.toSatisfy((error) => storageProblem(error)?.code === 'database-busy'),
    );
  });
  expect(other.foreignVersion).not.toBe(version);
});

test('a commit waits for the disk, also after one that did not', () => {
  const store = open(scratchDir());
  expect(() => store.unsynced(() => store.run('NOT SQL'))).toThrow('syntax error');
  const FULL = 2;
  expect([store.count('PRAGMA synchronous'), store.count('PRAGMA fullfsync')]).toEqual([FULL, 1]);
});

test('a lock that outlasted one wait is not waited for at length again, until a write gets through', () => {
  const dir = scratchDir();
  const [holder, other] = [open(dir), open(dir)];
  const patienceMs = other.count('PRAGMA busy_timeout');
  other.get('PRAGMA busy_timeout = 0');
  holder.transaction(() => expect(() => other.transaction(() => {})).toThrow('locked'));
  expect(other.count('PRAGMA busy_timeout')).toBe(100);
  other.run(ADD_WORKSPACE);
  expect(other.count('PRAGMA busy_timeout')).toBe(patienceMs);
});

test('a database that cannot grow gives its cause and cure wherever the failure is caught', async () => {
  const store = open(scratchDir());
  store.get(`PRAGMA max_page_count = ${store.count('PRAGMA page_count')}`);
  const reply = await attempt(() =>
    store.run("INSERT INTO workspaces (cluster_id, topic) VALUES ('c', hex(zeroblob(999999)))"),
  );
  expect(reply).toMatchObject({ problem: { code: 'disk-full', retriable: true } });
});

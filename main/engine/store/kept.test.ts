import { expect, onTestFinished, test, vi } from 'vitest';
import { fill } from '../../../scripts/bench/scale/fill.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { keptUntilWritten, readInSlices } from './kept.ts';
import { Store } from './store.ts';

function setUp(dataDir = scratchDir()) {
  const [store, other] = [new Store(dataDir), new Store(dataDir)];
  onTestFinished(() => [store, other].forEach((each) => each.close()));
  const kept = keptUntilWritten<{ host: string }[]>();
  return { store, other, hosts: () => kept(store, 1, () => store.all('SELECT host FROM runner_hosts')) };
}

test('a value is kept through writes to other tables, and writes that change nothing', () => {
  const { store, hosts } = setUp();
  const first = hosts();
  store.run("INSERT INTO saved_searches VALUES ('a', 'b')");
  store.run('DELETE FROM runner_hosts');
  expect(hosts()).toBe(first);
});

test('every form of write is noticed', () => {
  const { store, hosts } = setUp();
  const after = (method: 'run' | 'get' | 'all', sql: string) => {
    hosts();
    store[method](sql);
    return hosts().map(({ host }) => host);
  };
  expect(after('run', "INSERT OR REPLACE INTO runner_hosts VALUES ('a')")).toEqual(['a']);
  expect(after('run', "UPDATE OR IGNORE main.runner_hosts SET host = 'b'")).toEqual(['b']);
  expect(after('all', 'DELETE\n FROM runner_hosts RETURNING host')).toEqual([]);
  expect(
    after('get', "WITH one AS (SELECT 'c') INSERT INTO runner_hosts SELECT * FROM one RETURNING host"),
  ).toEqual(['c']);
});

test("another process's write and a rollback are noticed", () => {
  const { store, other, hosts } = setUp();
  hosts();
  other.run("INSERT INTO runner_hosts VALUES ('a')");
  expect(hosts()).toHaveLength(1);
  const undone = () =>
    store.transaction(() => {
      store.run('DELETE FROM runner_hosts');
      throw new Error(`${hosts().length} left`);
    });
  expect(undone).toThrow('0 left');
  expect(hosts()).toHaveLength(1);
});

test.each([
  ['a cascade', 'cache_topics', 'DELETE FROM connections'],
  ['a trigger', "cache_name_search('orders')", 'DELETE FROM cache_entities'],
  ['a trigger that a cascade sets off', "cache_name_search('orders')", 'DELETE FROM connections'],
  ['a view', 'known_rules', "INSERT INTO fields VALUES (1, 'rule://a', 'exists', 'true', 0)"],
])('a change through %s is noticed', async (_, from, write) => {
  const dataDir = scratchDir();
  await fill(dataDir, { topics: 12 });
  const { store } = setUp(dataDir);
  const kept = keptUntilWritten<number>();
  const read = () => store.count(`SELECT count(*) FROM ${from}`);
  const before = kept(store, 1, read);
  store.run(write);
  expect(read()).not.toBe(before);
  expect(kept(store, 1, read)).toBe(read());
});

test('every cascade that SQLite knows of is followed, and an update sets off none', () => {
  const { store } = setUp();
  expect(store.all("SELECT name FROM sqlite_schema WHERE sql LIKE '%ON UPDATE%'")).toEqual([]);
  const keys = store.all<{ parent: string; child: string }>(
    `SELECT k."table" AS parent, t.name AS child FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
     WHERE t.type = 'table' AND on_delete <> 'NO ACTION'`,
  );
  const missed = keys.filter(({ parent, child }) => {
    const mark = store.mark();
    store.get(`DELETE FROM ${parent} RETURNING 1`);
    return !store.writtenSince(mark)?.has(child);
  });
  expect([keys.length > 0, missed]).toEqual([true, []]);
  const mark = store.mark();
  store.get('UPDATE cache_groups SET lag = 0 RETURNING 1');
  expect(store.writtenSince(mark)).toEqual(new Set(['cache_groups']));
});

test('a temporary trigger that is made later is followed', () => {
  const { store, hosts } = setUp();
  hosts();
  store.run("INSERT INTO saved_searches VALUES ('a', 'b')");
  hosts();
  store.run(
    'CREATE TEMP TRIGGER moved AFTER DELETE ON main.saved_searches BEGIN INSERT INTO runner_hosts VALUES (1); END',
  );
  hosts();
  store.run('DELETE FROM saved_searches');
  expect(hosts()).toHaveLength(1);
});

test('a value rests on the tables of a kept value that it uses', () => {
  const { store, hosts } = setUp();
  const kept = keptUntilWritten<number>();
  const count = () => kept(store, 1, () => hosts().length);
  hosts();
  expect(count()).toBe(0);
  store.run("INSERT INTO runner_hosts VALUES ('a')");
  expect(count()).toBe(1);
});

test('a value rests on what its later slices read, and not on what others read between them', async () => {
  const { store } = setUp();
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 1000));
  onTestFinished(() => clock.mockRestore());
  function* work() {
    yield;
    return store.count('SELECT count(*) FROM runner_hosts');
  }
  const kept = keptUntilWritten<Promise<number>>();
  const count = () =>
    kept(store, 1, (reading) => readInSlices(reading, work(), new AbortController().signal));
  const first = count();
  store.all('SELECT * FROM saved_searches');
  expect(await first).toBe(0);
  store.run("INSERT INTO saved_searches VALUES ('a', 'b')");
  expect(count()).toBe(first);
  store.run("INSERT INTO runner_hosts VALUES ('a')");
  expect(await count()).toBe(1);
});

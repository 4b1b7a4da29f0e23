import { expect, onTestFinished, test } from 'vitest';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { keptUntilWritten } from './kept.ts';
import { Store } from './store.ts';

function setUp() {
  const dataDir = scratchDir();
  const [store, other] = [new Store(dataDir), new Store(dataDir)];
  onTestFinished(() => [store, other].forEach((each) => each.close()));
  const kept = keptUntilWritten<{ host: string }[]>(['runner_hosts']);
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

import { expect, onTestFinished, test } from 'vitest';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { currentFields } from '../governance/derive.ts';
import { decisionEvent } from '../governance/events.ts';
import { writeLedger } from '../governance/ledger.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { Store } from './store.ts';

const TIME = '2026-01-01T00:00:00.000000000Z';

const tablesOf = (store: Store) =>
  store
    .all<{ name: string }>(
      "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite_%'",
    )
    .map(({ name }) => name);

test('a data folder of format 5 opens whole, and a decision that was superseded before it arrived stays so', () => {
  const dataDir = scratchDir();
  const old = new Store(dataDir, { migrations: MIGRATIONS.slice(0, 5) });
  for (const row of [
    "workspaces (id, cluster_id, topic) VALUES (1, 'c1', '_headwater-governance')",
    "connections VALUES (1, 'prod', '{}', 'c1', NULL, 1, 0)",
    `decisions VALUES (1, 'newer', 'app://a', 'owner', '"new"', '["older"]', '${TIME}', 'headwater://user/ana', 0, 1, 0, NULL, '{}')`,
    "outbox (workspace, decision, via) VALUES (1, 'newer', 1)",
    `fields VALUES (1, 'app://a', 'owner', '"new"', 0)`,
    "alert_rules VALUES (1, 1, 'lag', 'billing', 100, 0, 0, 1, NULL)",
  ])
    old.run(`INSERT INTO ${row}`);
  const before = tablesOf(old).map((table) => [table, old.all<object>(`SELECT * FROM ${table}`)] as const);
  old.close();

  const store = new Store(dataDir);
  onTestFinished(() => store.close());
  for (const [table, rows] of before) expect(store.all(`SELECT * FROM ${table}`), table).toMatchObject(rows);

  const older = { id: 'older', source: 'test', subject: 'app://a', field: 'owner', value: 'old', time: TIME };
  writeLedger(store, 1, (ledger) =>
    ledger.receive(decisionEvent({ ...older, supersedes: [], redacted: false }), Buffer.from('older'), null),
  );
  expect(currentFields(store, 1, 'app://a')).toEqual([{ field: 'owner', value: 'new', conflict: false }]);
});

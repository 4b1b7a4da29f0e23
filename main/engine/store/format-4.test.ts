import { expect, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { Store } from './store.ts';

const TIME = '2026-01-01T00:00:00.000Z';
const SETTINGS = {
  color: 'red',
  environment: 'production',
  mode: 'read-only',
  bootstrap: ['kafka.invalid:9092'],
  registryUrl: null,
  governanceTopic: '_headwater-governance',
  security: { tls: null, sasl: null },
};
const ORDERS = 'kafka://c1/topic/orders';
const FACTS = [
  [`${ORDERS}#value.email`, 'tag:PII', true],
  [ORDERS, 'edge:feeds:kafka://c1/topic/copies', true],
  ['term://Order', 'description', 'A purchase'],
] as const;

/** Rows as the fourth release wrote them. It let anyone write about a term, though it had no glossary. */
function writeFormat4(dataDir: string): void {
  const store = new Store(dataDir, { migrations: MIGRATIONS.slice(0, 4) });
  for (const row of [
    "workspaces (id, cluster_id, topic) VALUES (1, 'c1', '_headwater-governance')",
    "connections VALUES (1, 'prod', @settings, 'c1', NULL, 1, 0)",
    "cache_parts VALUES (1, 'topics', 'ok', @time, NULL), (1, 'sizes', 'ok', @time, NULL)",
    `cache_entities VALUES (1, 1, 'topic', 'orders', '${ORDERS}'), (2, 1, 'topic', 'copies', 'kafka://c1/topic/copies')`,
    'cache_topics VALUES (1, NULL, 0, 1, 1, 0, 0, 10, 500, NULL, NULL, NULL), (2, NULL, 0, 1, 1, 0, 0, 0, 0, NULL, NULL, NULL)',
    `held_masks VALUES (1, '${ORDERS}#value.phone', 'tag:PII', 'true')`,
    "alert_rules VALUES (1, 1, 'lag', 'billing', 100, 0, 0, 1, NULL)",
    "saved_queries VALUES ('All', 'SELECT 1', @time)",
  ])
    store.run(`INSERT INTO ${row}`, { settings: JSON.stringify(SETTINGS), time: TIME });
  for (const [subject, field, value] of FACTS) {
    const fact = { subject, field, value: JSON.stringify(value) };
    store.run('INSERT INTO fields VALUES (1, @subject, @field, @value, 0)', fact);
    store.run(
      "INSERT INTO decisions VALUES (1, @field, @subject, @field, @value, '[]', '2026-01-01T00:00:00.000000000Z', 'headwater://user/ana', 0, 1, 1, NULL, '{}')",
      fact,
    );
  }
  store.close();
}

test('a data folder of format 4 opens whole, and its tags are followed before its next sync', async () => {
  const dataDir = scratchDir();
  writeFormat4(dataDir);
  const { call } = openLaptop({ dataDir });

  expect(await call('clusters.list', {})).toMatchObject([{ name: 'prod', ...SETTINGS }]);
  expect(await call('alerts.rules', {})).toMatchObject([{ kind: 'lag', target: 'billing', threshold: 100 }]);
  expect(await call('queries.list', {})).toMatchObject([{ name: 'All' }]);
  expect((await call('masks.list', {})).masks).toMatchObject([
    { path: 'value.email' },
    { path: 'value.phone', waiting: true },
  ]);
  expect(await call('terms.list', {})).toMatchObject([{ name: 'Order', description: 'A purchase' }]);
  expect((await call('topology.graph', {})).nodes).toMatchObject([
    { name: 'orders', holds: ['PII'] },
    { name: 'copies', mayHold: ['PII'] },
  ]);
});

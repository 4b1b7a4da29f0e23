import { expect, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { Store } from './store.ts';

const TIME = '2026-01-01T00:00:00.000Z';
const SETTINGS = {
  color: 'red',
  environment: 'production',
  mode: 'full',
  bootstrap: ['kafka:9092'],
  registryUrl: null,
  governanceTopic: '_headwater-governance',
  security: {
    tls: null,
    sasl: { mechanism: 'PLAIN', username: 'ops', password: { from: 'env', variable: 'PASSWORD' } },
  },
};

/** Rows as the third release wrote them. It already kept the activity events of other programs. */
function writeFormat3(dataDir: string): void {
  const store = new Store(dataDir, { migrations: MIGRATIONS.slice(0, 3) });
  const event = {
    specversion: '1.0',
    id: 'e1',
    source: 'https://ci.example',
    time: TIME,
    type: 'headwater.activity.v1',
    data: { action: 'deploy' },
  };
  const params = { settings: JSON.stringify(SETTINGS), time: TIME, event: JSON.stringify(event) };
  for (const row of [
    "workspaces (id, cluster_id, topic) VALUES (1, 'c1', '_headwater-governance')",
    "connections VALUES (1, 'prod', @settings, 'c1', NULL, 1, 0)",
    "cache_parts VALUES (1, 'acls', 'ok', @time, NULL), (1, 'groups', 'ok', @time, NULL), (1, 'topics', 'ok', @time, NULL)",
    "cache_entities VALUES (1, 1, 'topic', 'orders', 'kafka://c1/topic/orders'), (2, 1, 'group', 'billing', 'kafka://c1/group/billing')",
    'cache_topics VALUES (1, NULL, 0, 1, 1, 0, 0, 10, NULL, NULL, NULL, NULL)',
    `cache_groups VALUES (2, 'classic', 'consumer', 'Empty', 1, NULL, '[]', '["orders"]', 4, 4, NULL, NULL)`,
    "cache_group_offsets VALUES (2, 'orders', 0, 6, 10, 4, NULL, NULL)",
    "cache_acls VALUES (1, 'User:temp', 'ALLOW', 'READ', 'TOPIC', 'LITERAL', 'orders', '*')",
    "activity VALUES (1, 'a1', @time, 'ana', 'prod', 'c1', 'produce', 'orders', '[]', 'Wrote 1 record', 'done')",
    "other_events VALUES (1, 'e1', 'headwater.activity.v1', NULL, @event)",
    `endpoints VALUES (1, 1, 'workers', 'connect', '{"url":"http://connect:8083","login":null,"tls":null}', NULL, NULL, NULL, NULL)`,
  ])
    store.run(`INSERT INTO ${row}`, params);
  store.close();
}

test('a data folder of format 3 opens whole, and can be audited before its next sync', async () => {
  const dataDir = scratchDir();
  writeFormat3(dataDir);
  const { call } = openLaptop({ dataDir });

  expect(await call('clusters.list', {})).toMatchObject([{ name: 'prod', ...SETTINGS }]);
  expect(await call('activity.list', {})).toMatchObject([{ id: 'a1', action: 'produce' }]);
  expect(await call('endpoints.list', {})).toMatchObject([{ name: 'workers', url: 'http://connect:8083' }]);
  expect((await call('groups.list', {})).rows).toMatchObject([{ name: 'billing', lag: 4, offsetLag: 4 }]);
  expect(await call('changes.list', {})).toMatchObject([
    { id: 'e1', action: 'deploy', user: 'https://ci.example' },
  ]);
  expect(await call('access.audit', {})).toMatchObject({
    watchedSince: null,
    findings: [{ principal: 'User:temp' }],
  });
});

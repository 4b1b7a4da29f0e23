import { expect, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { Store } from './store.ts';

const APP = 'app://billing';
const TIME = '2026-01-01T00:00:00.000000000Z';
const SETTINGS = {
  color: 'red',
  environment: 'production',
  mode: 'read-only',
  bootstrap: ['kafka:9092'],
  security: { tls: null, sasl: null },
  registryUrl: null,
  governanceTopic: '_headwater-governance',
};

/** Rows as the second release wrote them. It already kept what other programs said of an application. */
function writeFormat2(dataDir: string): void {
  const store = new Store(dataDir, { migrations: MIGRATIONS.slice(0, 2) });
  const event = {
    specversion: '1.0',
    id: 'd1',
    source: 'headwater://user/ana',
    time: TIME,
    type: 'headwater.metadata.set.v1',
    subject: APP,
    data: { field: 'owner', value: 'finance', supersedes: [] },
  };
  const metadata = {
    tags: [],
    owner: 'finance',
    service: null,
    description: null,
    sla: null,
    sensitivity: null,
    conflicts: [],
  };
  const params = {
    settings: JSON.stringify(SETTINGS),
    metadata: JSON.stringify(metadata),
    event: JSON.stringify(event),
    app: APP,
    time: TIME,
  };
  for (const row of [
    "workspaces (id, cluster_id, topic) VALUES (1, 'c1', '_headwater-governance')",
    "connections VALUES (1, 'prod', @settings, 'c1', NULL, 1, 0)",
    `decisions VALUES (1, 'd1', @app, 'owner', '"finance"', '[]', @time, 'headwater://user/ana', 0, 1, 0, NULL, @event)`,
    `fields VALUES (1, @app, 'owner', '"finance"', 0)`,
    "annotations VALUES (1, 1, @app, NULL, 'app', 'billing', @metadata, 'billing finance')",
    `decodings VALUES (1, 'orders', 'key', '{"format":"int64"}')`,
    "saved_queries VALUES ('daily', 'SELECT 1', '2026-01-01T00:00:00.000Z')",
  ])
    store.run(`INSERT INTO ${row}`, params);
  store.close();
}

test('a data folder of format 2 opens whole, and its applications join the catalog', async () => {
  const dataDir = scratchDir();
  writeFormat2(dataDir);
  const { call } = openLaptop({ dataDir });
  expect(await call('clusters.list', {})).toMatchObject([{ name: 'prod', ...SETTINGS }]);
  expect(await call('apps.list', {})).toMatchObject([{ name: 'billing', owner: 'finance' }]);
  expect(await call('decoding.get', { topic: 'orders' })).toMatchObject({ key: { format: 'int64' } });
  expect(await call('queries.list', {})).toMatchObject([{ name: 'daily', query: 'SELECT 1' }]);
  expect(await call('attention.list', {})).toEqual([]);
});

import { expect, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { Store } from './store.ts';

const FIELD = 'kafka://c1/topic/orders#value.email';
const TIME = '2026-01-01T00:00:00.000000000Z';
const settings = {
  color: 'red',
  environment: 'production',
  mode: 'read-only',
  bootstrap: ['kafka:9092'],
  security: {
    tls: null,
    sasl: null,
    registry: { username: 'key', password: { from: 'env', variable: 'SECRET' } },
  },
  registryUrl: 'https://registry:8081',
  governanceTopic: '_headwater-governance',
};

/** Rows as the first release wrote them. */
function writeFormat1(dataDir: string): void {
  const store = new Store(dataDir, { migrations: MIGRATIONS.slice(0, 1) });
  const metadata = {
    tags: ['PII'],
    owner: null,
    service: null,
    description: null,
    sla: null,
    sensitivity: null,
    conflicts: [],
  };
  const data = { field: 'tag:PII', value: true, supersedes: [] };
  const event = {
    specversion: '1.0',
    id: 'd1',
    source: 'headwater://user/ana',
    time: TIME,
    type: 'headwater.metadata.set.v1',
    subject: FIELD,
    data,
  };
  const params = {
    settings: JSON.stringify(settings),
    metadata: JSON.stringify(metadata),
    event: JSON.stringify(event),
    field: FIELD,
    time: TIME,
  };
  for (const row of [
    "workspaces (id, cluster_id, topic) VALUES (1, 'c1', '_headwater-governance')",
    "connections VALUES (1, 'prod', @settings, 'c1', NULL, 1, 0)",
    "decisions VALUES (1, 'd1', @field, 'tag:PII', 'true', '[]', @time, 'headwater://user/ana', 0, 1, 0, NULL, @event)",
    "outbox VALUES (1, 1, 'd1', 1, NULL)",
    "fields VALUES (1, @field, 'tag:PII', 'true', 0)",
    "annotations VALUES (1, 1, @field, 'c1', 'field', 'orders#value.email', @metadata, 'orders#value.email PII')",
    "cache_entities VALUES (1, 1, 'topic', 'orders', 'kafka://c1/topic/orders')",
  ])
    store.run(`INSERT INTO ${row}`, params);
  store.close();
}

test('a data folder of format 1 opens whole, and its connection reads as it did', async () => {
  const dataDir = scratchDir();
  writeFormat1(dataDir);
  const { call } = openLaptop({ dataDir });
  const cluster = {
    name: 'prod',
    ...settings,
    governanceCluster: null,
    clusterId: 'c1',
    recording: false,
    missingSecrets: [],
  };
  expect(await call('clusters.list', {})).toMatchObject([cluster]);
  expect(
    (await call('clusters.update', { cluster: 'prod', changes: { color: 'blue' } })).security,
  ).toStrictEqual(settings.security);
  expect(await call('catalog.search', { query: 'email' })).toMatchObject([
    { id: FIELD, tags: ['PII'], visible: true },
  ]);
  expect(await call('metadata.history', { entity: FIELD })).toMatchObject([
    { id: 'd1', field: 'tag:PII', value: true },
  ]);
  expect(await call('clusters.unpublished', { cluster: 'prod' })).toEqual({ unpublishedEdits: 1 });
  expect((await call('sync.status', {}))[0]?.parts.at(-1)).toMatchObject({ part: 'schemas', state: 'never' });
  expect((await call('fields.list', { topic: 'orders' })).fields).toEqual([]);
});

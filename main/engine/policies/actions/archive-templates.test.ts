import { expect, test } from 'vitest';
import { ArchiveSettings } from '../../../../shared/policies/archive.ts';
import { destinationsOf } from '../../connect/destinations.ts';
import type { Places } from '../../connect/places.ts';
import { standingOf } from './archive-state.ts';
import { archiveConfig } from './archive-templates.ts';

const topic = 'Orders.eu';
const configOf = (settings: object) =>
  archiveConfig('p', ArchiveSettings.parse({ bucket: 'lake', prefix: 'a/b', ...settings }), topic);

test.each([
  [{ template: 'confluent' }, 's3://lake/a/b/Orders.eu'],
  [{ template: 'aiven' }, 's3://lake/a/b/Orders.eu'],
  [{ template: 'iceberg', catalog: { type: 'glue' } }, 's3://lake/a/b/kafka.db/orders_eu'],
])('lineage finds the folder that %j writes to', (settings, dataset) => {
  expect(destinationsOf(configOf(settings), { topic, isChange: false }, {} as Places)).toMatchObject([
    { dataset },
  ]);
});

test("a policy's own settings replace the template's, or take them out", () => {
  const config = configOf({ template: 'confluent', config: { 'flush.size': 5, timezone: '' } });
  expect([config['flush.size'], 'timezone' in config, 'store.url' in config]).toEqual(['5', false, false]);
});

test.each([
  [['FAILED'], ['control'], /^failed .*failed with DataException\. /],
  [[], ['control'], /^working .*starting/],
  [['RUNNING'], [], /^working .*needs the topic control/],
  [['RUNNING'], ['control'], /^ok .*not known yet/],
])('a running connector with the tasks %j, beside the topics %j', (tasks, topics, expected) => {
  const trace = 'org.apache.kafka.connect.errors.DataException: ana@example.com';
  const status = { connector: { state: 'RUNNING' }, tasks: tasks.map((state, id) => ({ id, state, trace })) };
  const info = { config: { 'iceberg.control.topic': 'control' } };
  const { state, detail } = standingOf('c', { info, status }, { topics: new Set(topics), lags: new Map() });
  expect(`${state} ${detail}`).toMatch(expected);
});

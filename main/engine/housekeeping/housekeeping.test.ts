import { expect, test } from 'vitest';
import { shopWith } from '../../../tests/support/lineage.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';

test('a comparison marks what differs, and takes what is unknown for no difference', async () => {
  const laptop = await shopWith([], {
    topics: { orders: { config: { 'retention.ms': '1000', 'cleanup.policy': 'delete' } } },
  });
  await recordCluster(laptop, 'staging', {
    topics: { orders: { config: { 'retention.ms': '5', 'cleanup.policy': 'delete' } } },
  });
  await recordCluster(laptop, 'denied', { topics: { orders: {} } });
  await recordCluster(laptop, 'empty', {});

  const { clusters, rows } = await laptop.call('topics.compare', { topic: 'orders' });
  expect(clusters.map(({ visible }) => visible)).toEqual([true, true, true, false]);
  expect(rows.filter(({ differs }) => differs)).toEqual([
    { name: 'retention.ms', values: ['1000', '5', null, null], differs: true },
  ]);
});

test('pipelines are duplicates when their inputs are the same and their outputs alike', async () => {
  const { call } = await shopWith(['orders', 'clicks', 'facts', 'facts-v2', 'scores', 'errors.dlq']);
  const apps = [
    { name: 'etl', inputs: ['orders'], outputs: ['facts', 'errors.dlq'] },
    { name: 'etl-new', inputs: ['orders'], outputs: ['facts-v2'] },
    { name: 'fraud', inputs: ['orders'], outputs: ['scores', 'errors.dlq'] },
    { name: 'web-etl', inputs: ['clicks'], outputs: ['facts'] },
    { name: 'archive-a', inputs: ['clicks'], outputs: ['s3://lake/clicks'] },
    { name: 'archive-b', inputs: ['clicks'], outputs: ['s3://lake/clicks'] },
  ];
  await call('apps.register', { apps });
  expect(
    (await call('pipelines.duplicates', {}))
      .map(({ pipelines, why }) => [...pipelines.map(({ name }) => name), why])
      .sort(),
  ).toEqual([
    ['archive-a', 'archive-b', 'They have the same inputs, and both write to s3://lake/clicks.'],
    ['etl', 'etl-new', 'They have the same inputs, and facts and facts-v2 are named alike.'],
  ]);
});

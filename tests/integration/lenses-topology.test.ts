import { expect, onTestFinished, test } from 'vitest';
import { startOwnBroker } from '../support/broker.ts';
import { connectedLaptop } from '../support/laptop.ts';
import { edgesOf } from '../support/lineage.ts';

// On a broker of its own, since every laptop that can see this topic reads it.
test('an application that is announced on __topology appears, and a tombstone removes it', async () => {
  const broker = await startOwnBroker();
  onTestFinished(broker.dispose);
  await broker.createTopic('__topology', { config: { 'cleanup.policy': 'compact' } });
  const nodes = [
    { name: 'orders', type: 'TOPIC', parents: [] },
    { name: 'sum', type: 'GROUPBY', parents: ['orders'] },
    { name: 'totals', type: 'TOPIC', parents: ['sum'] },
  ];
  await broker.produce('__topology', [
    { key: 'adder', value: JSON.stringify({ appName: 'adder', appType: 'KafkaStreams', nodes }) },
    { key: 'other', value: 'not json' },
  ]);
  const laptop = await connectedLaptop({ bootstrap: [broker.bootstrap] });
  await laptop.call('sync.run', {});
  expect(await edgesOf(laptop)).toEqual(['adder > totals (declared)', 'orders > adder (declared)']);
  await broker.produce('__topology', [{ key: 'adder', value: null }]);
  await laptop.call('sync.run', {});
  expect(await edgesOf(laptop)).toEqual([]);
}, 300_000);

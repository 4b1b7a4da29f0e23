import { expect, onTestFinished, test } from 'vitest';
import { startOwnBroker } from '../support/broker.ts';
import { connectedLaptop } from '../support/laptop.ts';

test('a header names its application only once the topics that are read show it to be no copy', async () => {
  const broker = await startOwnBroker();
  onTestFinished(() => broker.dispose());
  for (const [topic, name] of Object.entries({
    orders: 'checkout',
    scores: 'checkout',
    invoices: 'billing',
  })) {
    await broker.createTopic(topic);
    await broker.kcat(['-P', '-t', topic, '-H', `x-app-name=${name}`], { stdin: 'one\ntwo' });
  }
  const offsets = { groupId: 'scorer', topic: 'orders', partitions: [{ partition: 0, offset: '2' }] };
  await broker.withAdmin((admin) => admin.setOffsets(offsets));

  async function askedFirst(topic: string) {
    const { call } = await connectedLaptop({ bootstrap: [broker.bootstrap] });
    await call('sync.run', {});
    await call('apps.register', { apps: [{ name: 'checkout' }, { name: 'billing' }] });
    return (await call('producers.refresh', { topic })).producers;
  }
  expect(await askedFirst('scores')).toMatchObject([{ app: null, candidates: [{ app: 'checkout' }] }]);
  expect(await askedFirst('invoices')).toMatchObject([{ app: 'billing', grade: 'declared' }]);
  expect(await askedFirst('orders')).toMatchObject([{ app: 'checkout', grade: 'declared' }]);
}, 180_000);

import { afterAll, beforeAll, expect, test } from 'vitest';
import { startOwnBroker, until, type OwnBroker } from '../support/broker.ts';
import { openLaptop } from '../support/laptop.ts';

const TOPIC = '_headwater-governance';
let prod: OwnBroker;
let tools: OwnBroker;

beforeAll(async () => {
  prod = await startOwnBroker();
  tools = await startOwnBroker();
  await Promise.all([prod, tools].map((kafka) => kafka.createTopic('orders')));
});
afterAll(() => Promise.all([prod, tools].map((kafka) => kafka?.dispose())));

/** Each laptop has its own names for the two clusters. */
async function laptopWith(guest: string, host: string) {
  const laptop = openLaptop();
  await laptop.call('clusters.add', { name: host, bootstrap: tools.addresses });
  await laptop.call('clusters.add', {
    name: guest,
    bootstrap: prod.addresses,
    mode: 'read-only',
    governanceCluster: host,
  });
  await laptop.call('sync.run', { cluster: guest });
  const tag = (name: string) =>
    laptop.call('metadata.edit', {
      targets: [{ cluster: guest, entity: 'orders' }],
      changes: [{ field: `tag:${name}`, value: true }],
    });
  return { ...laptop, tag };
}

test("a read-only cluster's metadata lives on another, and can be edited while either is down", async () => {
  const ana = await laptopWith('prod', 'tools');
  expect(await ana.tag('PII')).toMatchObject({ state: 'published' });
  expect(await ana.call('governance.status', {})).toMatchObject([
    { cluster: 'tools', clusters: ['tools', 'prod'] },
  ]);
  expect(await prod.withAdmin((admin) => admin.listTopics())).toEqual(['orders']);
  const { stdout } = await tools.kcat(['-C', '-t', TOPIC, '-e']);
  expect(JSON.parse(stdout).subject).toBe(`kafka://${prod.clusterId}/topic/orders`);

  const ben = await laptopWith('live', 'shared');
  await ben.call('sync.run', {});
  expect((await ben.call('topics.list', { query: 'orders', sort: 'cluster' })).rows).toMatchObject([
    { cluster: 'live', tags: ['PII'] },
    { cluster: 'shared', tags: [] },
  ]);

  await prod.kill();
  expect(await ana.tag('prod-down')).toMatchObject({ state: 'published' });
  await tools.kill();
  expect(await ana.tag('both-down')).toMatchObject({ state: 'queued' });
  await tools.start();
  await until(
    'the edit to go',
    async () => (await ana.call('governance.exchange', { cluster: 'prod' })).queued === 0,
  );
  await ben.call('sync.run', {});
  expect(await ben.call('entities.get', { cluster: 'live', entity: 'orders' })).toMatchObject({
    tags: ['PII', 'both-down', 'prod-down'],
  });
  expect(await ben.call('governance.status', {})).toMatchObject([{ lost: null, decisions: 3 }]);
});

import { afterAll, beforeAll, expect, test } from 'vitest';
import { startOwnBroker, until, type OwnBroker } from '../support/broker.ts';
import { askKafka, commitOffsets } from '../support/kafka-tools.ts';
import { openLaptop } from '../support/laptop.ts';
import { startWiretap } from '../support/wiretap.ts';

let kafka: OwnBroker;
beforeAll(async () => void (kafka = await startOwnBroker()));
afterAll(() => kafka?.dispose());

const numbered = (name: string, length: number) => Array.from({ length }, (_, index) => `${name}-${index}`);

async function laptopOn(address: string) {
  const laptop = openLaptop();
  await laptop.call('clusters.add', { name: 'own', bootstrap: [address] });
  return { ...laptop, sync: async () => (await laptop.call('sync.run', {}))[0]! };
}

test('with no authorizer, ACLs are off and not counted as none, while quotas are read', async () => {
  await askKafka(
    kafka.bootstrap,
    'configs',
    '--alter --ip 192.0.2.7 --add-config connection_creation_rate=5',
  );
  const laptop = await laptopOn(kafka.bootstrap);
  const { counts, parts } = await laptop.sync();
  expect(counts).toEqual({ brokers: 1, topics: 0, groups: 0, acls: null, quotas: 1 });
  expect(parts.filter(({ state }) => state !== 'ok')).toMatchObject([
    { part: 'acls', problem: { code: 'acls-off' } },
  ]);
  expect((await laptop.call('quotas.list', {})).rows).toMatchObject([
    { user: null, clientId: null, ip: '192.0.2.7', values: { connection_creation_rate: 5 } },
  ]);
});

test('3,000 partitions and 600 groups are read in a few requests', async () => {
  await kafka.createTopic('read');
  await kafka.produce('read', ['a', 'b', 'c']);
  await commitOffsets(kafka.bootstrap, numbered('group', 600), 'read', 1);
  const topics = numbered('topic', 600).map((topic) => ({ topic, numPartitions: 5, replicationFactor: 1 }));
  await kafka.withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false, timeout: 120_000 }));
  const tap = await startWiretap(kafka.bootstrap);
  const laptop = await laptopOn(tap.address);
  await until(
    'every partition to have its log',
    async () => {
      await laptop.sync();
      const { rows } = await laptop.call('topics.list', { query: 'topic-' });
      return (
        rows.filter(({ recordsAtMost, sizeBytes }) => recordsAtMost === 0 && sizeBytes === 0).length === 600
      );
    },
    { timeoutMs: 200_000, intervalMs: 1000 },
  );

  tap.requests.length = 0;
  expect((await laptop.sync()).counts).toMatchObject({ topics: 602, groups: 600 });
  expect(tap.requests.length).toBeLessThan(20);
  const { rows } = await laptop.call('groups.list', {});
  expect(new Set(rows.map(({ lag }) => lag))).toEqual(new Set([2]));
});

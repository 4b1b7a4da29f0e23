import { afterAll, beforeAll, expect, test } from 'vitest';
import { toPlain } from '../../main/engine/reports/formats/data.ts';
import { startOwnBroker, until, type OwnBroker } from '../support/broker.ts';
import { askKafka, commitOffsets } from '../support/kafka-tools.ts';
import { openLaptop } from '../support/laptop.ts';
import { editorOf } from '../support/workspace.ts';

const cluster = 'test';
// By their names' hashes, these fall on each of the three partitions of __consumer_offsets.
const GROUPS = ['a', 'b', 'c'];
let kafka: OwnBroker;

beforeAll(async () => {
  // With one replica, the groups that a dead broker coordinated have nowhere to move to.
  kafka = await startOwnBroker({ nodes: 3, properties: { 'offsets.topic.replication.factor': 1 } });
  await askKafka(kafka.bootstrap, 'topics', '--create --topic spread --replica-assignment 1,2,3');
  await askKafka(kafka.bootstrap, 'topics', '--create --topic safe --replica-assignment 2:3:1');
  await kafka.produce(
    'spread',
    [0, 1, 2].map((partition) => ({ partition, value: 'x' })),
  );
  await kafka.produce('safe', ['x', 'y']);
  await commitOffsets(kafka.bootstrap, GROUPS, 'spread', 0);
});
afterAll(() => kafka?.dispose());

async function connect() {
  const laptop = editorOf(openLaptop(), 'safe');
  await laptop.call('clusters.add', { name: cluster, bootstrap: kafka.addresses });
  const sync = async () => (await laptop.call('sync.run', {}))[0]!;
  await until('a healthy cluster', async () => {
    const { parts } = await sync();
    const { total } = await laptop.call('topics.list', { unhealthy: true });
    return total === 0 && parts.every(({ part, state }) => state === 'ok' || part === 'acls');
  });
  return {
    ...laptop,
    sync,
    topic: async (name: string) => (await laptop.call('topics.get', { cluster, name }))!,
  };
}

/** What must hold whether or not the cluster has noticed that broker 1 is gone. */
async function expectOnlyBrokerOneMissing(laptop: Awaited<ReturnType<typeof connect>>) {
  const { reachable, parts, counts } = await laptop.sync();
  expect(reachable).toBe(true);
  expect(counts).toMatchObject({ brokers: 3, groups: 3 });
  expect(Object.fromEntries(parts.map(({ part, state }) => [part, state]))).toMatchObject({
    topics: 'ok',
    configs: 'ok',
    quotas: 'ok',
    groups: 'partial',
    offsets: 'partial',
  });
  const brokers = await laptop.call('brokers.list', { cluster });
  expect(brokers.filter(({ problem }) => problem)).toMatchObject([{ id: 1, sizeBytes: null }]);

  const { topic, partitions, consumers } = await laptop.topic('spread');
  expect(topic).toMatchObject({ recordsAtMost: null, sizeBytes: null, groups: 3 });
  expect(partitions.map(({ endOffset }) => endOffset)).toEqual([null, '1', '1']);
  expect(consumers.map(({ state, lag, lagAtLeast }) => `${state} ${lag} ${lagAtLeast}`).sort()).toEqual([
    'Empty null 2',
    'Empty null 2',
    'Unknown null 0',
  ]);
  expect((await laptop.topic('safe')).topic).toMatchObject({ recordsAtMost: 2, replicationFactor: 3 });
}

test('chargeback counts every replica, as kafka-log-dirs does', async () => {
  const { call } = await connect();
  const dirs = await askKafka(kafka.bootstrap, 'logDirs', '--describe --topic-list safe');
  const sizes = [...dirs.matchAll(/"size":(\d+)/g)].map(([, size]) => Number(size));
  expect(sizes).toEqual([sizes[0], sizes[0], sizes[0]]);
  const { tables } = toPlain(await call('reports.chargeback', {}));
  expect(tables.topics).toContainEqual(
    expect.objectContaining({ topic: 'safe', storageBytes: 3 * sizes[0]! }),
  );
});

test('a broker that dies or hangs costs only its own partitions and groups, and no edit', async () => {
  const laptop = await connect();
  await laptop.set('owner', 'payments');
  const layout = await askKafka(kafka.bootstrap, 'topics', '--describe --topic _headwater-governance');
  expect(layout).toMatch(/PartitionCount: 1\s+ReplicationFactor: 3/);

  for (const kind of ['offline', 'under-replicated'] as const)
    await laptop.call('alerts.add', { kind, target: 's*', forMs: 0 });
  const node = kafka.nodes[0]!;
  await node.kill();
  await expectOnlyBrokerOneMissing(laptop);
  expect((await laptop.set('sla', 'gold')).state).toMatch(/^(published|queued)$/);
  await until('the cluster to notice', async () => {
    await laptop.sync();
    return (await laptop.topic('spread')).topic.offline === 1;
  });
  await expectOnlyBrokerOneMissing(laptop);
  expect((await laptop.topic('safe')).topic).toMatchObject({ underReplicated: 1, offline: 0 });
  expect((await laptop.call('alerts.incidents', {})).map(({ detail }) => detail).sort()).toEqual([
    'A replica is out of sync for part of safe, spread.',
    'No broker leads part of spread.',
  ]);
  expect(await laptop.status()).toMatchObject({ queued: 0, blocked: 0, lost: null });

  const newcomer = openLaptop();
  await newcomer.call('clusters.add', { name: cluster, bootstrap: kafka.addresses });
  await newcomer.call('sync.run', {});
  expect(await newcomer.call('brokers.list', { cluster })).toMatchObject([
    { id: 1, host: null, problem: { code: 'broker-down' } },
    { id: 2, problem: null },
    { id: 3, problem: null },
  ]);

  let pid = 0;
  await node.start((started) => (pid = started));
  const other = await connect();
  expect(await other.show()).toMatchObject({ owner: 'payments', sla: 'gold' });
  expect((await other.topic('spread')).consumers.map(({ lag }) => lag)).toEqual([3, 3, 3]);

  process.kill(pid, 'SIGSTOP');
  await expectOnlyBrokerOneMissing(other);
});

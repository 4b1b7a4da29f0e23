import kafkajs from 'kafkajs';
import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startOwnBroker, type OwnBroker } from '../support/broker.ts';
import { operator } from '../support/changes.ts';
import { askKafka } from '../support/kafka-tools.ts';

const PATIENCE = { timeout: 90_000, interval: 500 };

let broker: OwnBroker;
beforeAll(async () => {
  const properties = {
    'auto.leader.rebalance.enable': false,
    // Without this check a broker takes a transactional batch that no coordinator knows of, as older ones all do.
    'transaction.partition.verification.enable': false,
  };
  broker = await startOwnBroker({ nodes: 3, properties });
});
afterAll(() => broker?.dispose());

const committed = async (topic: string) =>
  (await broker.kcat(['-C', '-t', topic, '-e', '-q', '-X', 'isolation.level=read_committed'])).stdout
    .split('\n')
    .filter(Boolean);

async function openTransaction(transactionalId: string, topics: string[]) {
  const producer = broker.kafka().producer({
    transactionalId,
    transactionTimeout: 600_000,
    maxInFlightRequests: 1,
    idempotent: true,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  onTestFinished(() => producer.disconnect());
  await producer.connect();
  const transaction = await producer.transaction();
  for (const topic of topics) await transaction.send({ topic, messages: [{ value: 'in the transaction' }] });
  return transaction;
}

async function operatorOn(topic: string) {
  const ana = await operator({ bootstrap: broker.addresses });
  await ana.call('sync.run', { sample: 'none' });
  const { producers } = await ana.call('producers.refresh', { topic });
  return {
    ...ana,
    producerId: producers.find(({ openTransactions }) => openTransactions.length > 0)!.producerId!,
  };
}

test('a transaction that the coordinator knows is aborted whole, and its producer cannot commit it', async () => {
  const topics = [await broker.createTopic('debits'), await broker.createTopic('credits')];
  const transaction = await openTransaction('ledger', topics);
  for (const topic of topics) await broker.produce(topic, ['behind it']);
  const { plan, apply, producerId } = await operatorOn('debits');

  const planned = await plan({ kind: 'transaction-abort', topic: 'debits', producerId });
  expect(planned.warnings.join()).toContain('the coordinator knows it as ledger');
  expect(await apply(planned)).toMatchObject({ outcome: 'done' });

  await expect(transaction.commit()).rejects.toThrow();
  for (const topic of topics) await expect.poll(() => committed(topic), PATIENCE).toEqual(['behind it']);
});

test('a hanging transaction is aborted, and readers of committed records go on', async () => {
  const topic = await broker.createTopic('stuck');
  // Its producer would register the partition with a coordinator first, so this goes below it.
  const internal = (path: string) => createRequire(import.meta.url)(`kafkajs/src/${path}`);
  const [Cluster, { createLogger }] = [internal('cluster'), internal('loggers')];
  const cluster = new Cluster({
    brokers: broker.addresses,
    clientId: 'lost',
    connectionTimeout: 10_000,
    logger: createLogger({ level: 0, logCreator: () => () => {} }),
    socketFactory: internal('network/socketFactory')(),
  });
  onTestFinished(() => cluster.disconnect());
  await cluster.connect();
  await cluster.addTargetTopic(topic);
  const leader = await cluster.findBroker({ nodeId: cluster.findTopicPartitionMetadata(topic)[0].leader });
  const partitions = [{ partition: 0, firstSequence: 0, messages: [{ value: 'never ended' }] }];
  await leader.produce({
    transactionalId: 'lost',
    producerId: '987654',
    producerEpoch: 0,
    acks: -1,
    topicData: [{ topic, partitions }],
  });
  await broker.produce(topic, ['behind it']);
  const open = () =>
    askKafka(broker.bootstrap, 'transactions', `describe-producers --topic ${topic} --partition 0`);
  expect(await open()).toMatch(/^987654\s.*\s0\s*$/m);

  const { plan, apply, producerId } = await operatorOn(topic);
  const planned = await plan({ kind: 'transaction-abort', topic, producerId });
  expect(planned).toMatchObject({ confirm: topic, steps: [{ before: '0', after: null }] });
  expect(planned.warnings.join()).toContain('it hangs');
  expect(await apply(planned)).toMatchObject({ outcome: 'done' });

  expect(await open()).toMatch(/^987654\s.*\sNone\s*$/m);
  expect(await committed(topic)).toEqual(['behind it']);
});

test('a broker that is down shows with its partitions, and its leaders are elected back once it is in sync', async () => {
  const topic = await broker.createTopic('spread', {
    partitions: 3,
    replicas: 3,
    config: { 'min.insync.replicas': 3 },
  });
  await broker.produce(
    topic,
    Array.from({ length: 3 }, () => ({ partition: 1, value: Buffer.alloc(300_000) })),
  );
  await broker.produce(
    topic,
    Array.from({ length: 3 }, () => ({ partition: 1, value: Buffer.alloc(300_000) })),
  );
  const { call, plan, change } = await operator({ bootstrap: broker.addresses });
  async function troubles() {
    await call('sync.run', { sample: 'none' });
    return (await call('clusters.health', {})).partitions
      .filter((each) => each.topic === topic)
      .map(({ trouble }) => trouble);
  }
  expect(await troubles()).toEqual([]);
  const { skewed, disks } = await call('clusters.health', {});
  expect([skewed, disks?.map((disk) => disk.broker)]).toMatchObject([
    [{ topic, partition: 1, factor: 3 }],
    [1, 2, 3],
  ]);

  await broker.nodes[2].stop();
  await expect.poll(troubles, PATIENCE).toEqual(Array(3).fill('below-minimum'));
  expect((await call('attention.list', {})).map(({ title }) => title)).toEqual(
    expect.arrayContaining(['No answer: broker 3', 'Refusing writes: spread']),
  );
  expect(await plan({ kind: 'leaders-elect', topic })).toMatchObject({
    steps: [],
    warnings: [expect.stringContaining('not in sync')],
  });

  await broker.nodes[2].start();
  await expect.poll(troubles, PATIENCE).toEqual(['not-preferred']);
  expect(await change({ kind: 'leaders-elect', topic })).toMatchObject({ steps: [{ after: '3' }] });
  const { stdout } = await broker.kcat(['-L', '-J', '-t', topic]);
  expect(
    JSON.parse(stdout)
      .topics[0].partitions.map(({ leader }: any) => leader)
      .sort(),
  ).toEqual([1, 2, 3]);
});

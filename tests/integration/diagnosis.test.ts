import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { kafkaTool, startOwnBroker, type OwnBroker } from '../support/broker.ts';
import { connectedLaptop, type Laptop } from '../support/laptop.ts';
import { startPrometheus } from '../support/prometheus.ts';

const PATIENCE = { timeout: 120_000, interval: 2000 };

async function diagnose({ call }: Laptop, topic: string) {
  await call('sync.run', {});
  const [producer] = (await call('producers.refresh', { topic })).producers;
  return producer && call('producers.diagnose', { topic, producerId: producer.producerId });
}

/** Kafka's own load generator, until the test ends. */
function load(
  { bootstrap }: OwnBroker,
  topic: string,
  perSecond: number,
  bytes: number,
  ...properties: string[]
) {
  const stopping = new AbortController();
  const args = [
    '--topic',
    topic,
    '--num-records',
    '10000000',
    '--throughput',
    `${perSecond}`,
    '--record-size',
    `${bytes}`,
  ];
  const ended = kafkaTool(
    'org.apache.kafka.tools.ProducerPerformance',
    [...args, '--producer-props', `bootstrap.servers=${bootstrap}`, ...properties],
    { signal: stopping.signal, timeoutMs: 600_000 },
  );
  onTestFinished(() => (stopping.abort(), ended.then(() => {})));
}

test('a throttled producer is an estimate from batches, and a fact once Prometheus says so', async () => {
  const prometheus = await startPrometheus();
  const broker = await startOwnBroker({ javaFlags: [prometheus.javaFlag] });
  onTestFinished(broker.dispose);
  await broker.createTopic('feed');
  await kafkaTool('kafka.admin.ConfigCommand', [
    ...[
      '--bootstrap-server',
      broker.bootstrap,
      '--alter',
      '--entity-type',
      'clients',
      '--entity-name',
      'importer',
    ],
    ...['--add-config', 'producer_byte_rate=20000'],
  ]);
  load(broker, 'feed', 60, 1000, 'client.id=importer', 'batch.size=4000');
  const laptop = await connectedLaptop({ bootstrap: [broker.bootstrap] });
  await laptop.call('sync.run', {});
  await laptop.call('apps.register', {
    apps: [{ name: 'importer', outputs: ['feed'], clientIds: ['importer'], principals: ['User:ANONYMOUS'] }],
  });

  await expect
    .poll(() => diagnose(laptop, 'feed'), PATIENCE)
    .toMatchObject({
      writer: { app: 'importer', findings: [{ kind: 'at-quota', estimate: true }] },
      quota: { value: 20_000, unless: [] },
      metrics: null,
    });

  await laptop.call('endpoints.add', { name: 'metrics', kind: 'prometheus', url: prometheus.url });
  await expect
    .poll(() => diagnose(laptop, 'feed'), PATIENCE)
    .toMatchObject({ writer: { findings: [{ kind: 'at-quota', estimate: false }] } });
  const { metrics, writer } = (await diagnose(laptop, 'feed'))!;
  expect(metrics!.throttleMs).toBeGreaterThan(0);
  expect(metrics!.bytesPerSecond).toBeGreaterThan(5000);
  const charted = async () =>
    (await laptop.call('producers.metrics', { topic: 'feed', producerId: writer.producerId })).throttleMs;
  await expect.poll(charted, PATIENCE).not.toEqual([]);
}, 900_000);

test('tiny batches, a hot partition, a missing replica and an open transaction are each seen', async () => {
  const broker = await startOwnBroker({ nodes: 3 });
  onTestFinished(broker.dispose);
  await broker.withAdmin((admin) =>
    admin.createTopics({
      topics: [
        ...['tiny', 'open'].map((topic) => ({ topic, replicaAssignment: [{ partition: 0, replicas: [1] }] })),
        { topic: 'hot', replicaAssignment: [0, 1, 2].map((partition) => ({ partition, replicas: [1] })) },
        { topic: 'short', replicaAssignment: [{ partition: 0, replicas: [1, 3] }] },
      ],
    }),
  );
  const laptop = await connectedLaptop({ bootstrap: [broker.addresses[0]!] });
  const kinds = (topic: string) => async () =>
    (await diagnose(laptop, topic))?.writer.findings.map(({ kind }) => kind);

  const transactional = broker
    .kafka()
    .producer({ transactionalId: 'forgetful', transactionTimeout: 600_000 });
  await transactional.connect();
  onTestFinished(() => transactional.disconnect());
  const transaction = await transactional.transaction();
  await transaction.send({
    topic: 'open',
    messages: [{ value: 'x', timestamp: String(Date.now() - 120_000) }],
  });
  expect((await diagnose(laptop, 'open'))!.writer).toMatchObject({
    transactionalId: 'forgetful',
    findings: [{ kind: 'hanging-transaction', estimate: false }],
  });
  await transaction.commit();
  await expect.poll(kinds('open'), PATIENCE).toEqual([]);

  load(broker, 'tiny', 100, 20, 'linger.ms=0', 'batch.size=1');
  await expect.poll(kinds('tiny'), PATIENCE).toEqual(['tiny-batches']);

  for (let round = 0; round < 5; round++) {
    await broker.produce(
      'hot',
      Array.from({ length: 40 }, () => ({ key: 'same', value: 'x'.repeat(1000) })),
    );
    await sleep(200);
  }
  await expect.poll(kinds('hot'), PATIENCE).toEqual(['hot-partition']);

  await broker.produce('short', [{ value: 'x' }]);
  await broker.nodes[2]!.stop();
  await expect.poll(kinds('short'), PATIENCE).toEqual(['under-replicated']);
  expect((await laptop.call('attention.list', {})).map(({ title }) => title)).toContain(
    'Short of replicas: short',
  );
}, 900_000);

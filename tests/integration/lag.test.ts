import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startOwnBroker, until, type OwnBroker } from '../support/broker.ts';
import { commit } from '../support/commits.ts';
import { serveHttp } from '../support/http-server.ts';
import { openLaptop } from '../support/laptop.ts';
import { startPrometheus } from '../support/prometheus.ts';
import { startWiretap } from '../support/wiretap.ts';
import { MINUTE_MS } from '../../shared/time.ts';

const PATIENCE = { timeoutMs: 120_000, intervalMs: 500 };

let kafka: OwnBroker;
beforeAll(async () => void (kafka = await startOwnBroker({ properties: { 'log.cleaner.backoff.ms': 200 } })));
afterAll(() => kafka?.dispose());

async function laptopOn(address: string, clock = Date.now) {
  const laptop = openLaptop({ clock });
  await laptop.call('clusters.add', { name: 'own', bootstrap: [address], mode: 'read-only' });
  const group = async (name: string) => (await laptop.call('groups.get', { cluster: 'own', name }))!.group;
  return { ...laptop, group, sync: () => laptop.call('sync.run', { sample: 'none' }) };
}

test('what compaction removed is no lag', async () => {
  const config = { 'cleanup.policy': 'compact', 'segment.ms': 100, 'min.cleanable.dirty.ratio': 0.01 };
  await kafka.createTopic('compacted', { config });
  await kafka.produce(
    'compacted',
    Array.from({ length: 100 }, (_, at) => ({ key: `k${at % 5}`, value: 'v' })),
  );
  await commit(kafka.bootstrap, [['compacted', 'compacted', 10]]);
  const unread = async () =>
    (await kafka.kcat(['-C', '-t', 'compacted', '-o', '10', '-e', '-q', '-f', '%o\n'])).stdout
      .trim()
      .split('\n').length;
  await kafka.produce('compacted', [{ key: 'roll', value: 'v', timestamp: String(Date.now() + 1000) }]);
  await until('compaction', async () => (await unread()) === 6, PATIENCE);
  const laptop = await laptopOn(kafka.bootstrap);
  await laptop.sync();
  expect(await laptop.group('compacted')).toMatchObject({ lag: 6, lagUnit: 'records', offsetLag: 91 });
});

test('of a large backlog in large batches, the age is read and the rest is not', async () => {
  await kafka.createTopic('large');
  const timestamp = Date.now() - 30 * MINUTE_MS;
  const record = { value: randomBytes(90_000), timestamp: String(timestamp) };
  for (let batch = 0; batch < 6; batch++)
    await kafka.produce(
      'large',
      Array.from({ length: 10 }, () => record),
    );
  await commit(kafka.bootstrap, [['large', 'large', 3]]);
  const laptop = await laptopOn(kafka.bootstrap, () => timestamp + 30 * MINUTE_MS);
  await laptop.sync();
  expect(await laptop.group('large')).toMatchObject({
    lag: 57,
    lagUnit: 'offsets',
    uncounted: 'too-far',
    lagMs: 30 * MINUTE_MS,
  });
});

test("the time that the laptop slept is filled from each exporter's series in a real Prometheus", async () => {
  const odd = 'a"} or up{b="\\';
  const exporter = await serveHttp((_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/plain; version=0.0.4' })
      .end(
        [
          'kafka_consumergroup_lag{consumergroup="slept",topic="t",partition="0"} 30',
          'kafka_consumergroup_lag{consumergroup="slept",topic="t",partition="1"} 12',
          'kafka_consumergroup_lag{consumergroup="slept",topic="t",partition="2"} -1',
          `kminion_kafka_consumer_group_topic_lag{group_id=${JSON.stringify(odd)},topic_name="t"} 2`,
          `kminion_kafka_consumer_group_topic_lag{group_id=${JSON.stringify(odd)},topic_name="u"} 3`,
          'kafka_consumergroup_group_lag{cluster_name="own",group="timed",topic="t",partition="0"} 7',
          'kafka_consumergroup_group_lag{cluster_name="other",group="timed",topic="t",partition="0"} 9000',
          'kafka_consumergroup_group_lag_seconds{cluster_name="own",group="timed",topic="t",partition="0"} 1.5',
          'kafka_consumergroup_group_lag{cluster_name="east",group="twice",topic="t",partition="0"} 7',
          'kafka_consumergroup_group_lag{cluster_name="west",group="twice",topic="t",partition="0"} 9000',
          '',
        ].join('\n'),
      ),
  );
  const { url } = await startPrometheus([new URL(exporter.url).host]);
  const scraped = async () =>
    (await (await fetch(`${url}/api/v1/query?query=kafka_consumergroup_lag`)).text()).includes('slept');
  await until('a scrape', scraped, PATIENCE);
  await kafka.createTopic('slept');
  await commit(kafka.bootstrap, [['slept', 'slept', 0]]);
  let nowMs = Date.now() - 20 * MINUTE_MS;
  const laptop = await laptopOn(kafka.bootstrap, () => nowMs);
  await laptop.sync();
  nowMs += 22 * MINUTE_MS;
  await laptop.sync();
  await laptop.call('endpoints.add', { name: 'metrics', kind: 'prometheus', url });
  const history = (name: string) => laptop.call('groups.history', { name, spanMs: 23 * MINUTE_MS });

  const { points, gaps, prometheus } = await history('slept');
  expect(prometheus).toEqual({ endpoint: 'metrics', metric: 'kafka_consumergroup_lag', problem: null });
  expect(points.map(({ source, lag }) => `${source} ${lag}`).join()).toMatch(
    /^local 0(,prometheus 42)+,local 0$/,
  );
  // Prometheus was not running either.
  expect(gaps).toEqual([{ from: points[0]!.until, until: points[1]!.time }]);
  expect((await history('timed')).points[0]).toMatchObject({ lag: 7, lagMs: 1500, lagUnit: 'offsets' });
  expect((await history(odd)).points[0]).toMatchObject({ lag: 5, lagMs: null });
  expect(await history('twice')).toMatchObject({
    points: [],
    prometheus: { problem: { code: 'prometheus-ambiguous' } },
  });
  expect(await history('absent')).toMatchObject({ points: [], prometheus: { metric: null, problem: null } });
});

test('10,000 groups on 200 topics are counted in a few fetches, and then remembered', async () => {
  const topics = Array.from({ length: 200 }, (_, at) => `many-${at}`);
  await kafka.withAdmin((admin) =>
    admin.createTopics({
      topics: topics.map((topic) => ({ topic })),
      waitForLeaders: false,
      timeout: 120_000,
    }),
  );
  const producer = kafka.kafka().producer();
  await producer.connect();
  const messages = Array.from({ length: 50 }, () => ({ value: 'x' }));
  await until(
    'the leaders',
    () => kafka.withAdmin((admin) => admin.fetchTopicOffsets(topics.at(-1)!)),
    PATIENCE,
  );
  await producer.sendBatch({ topicMessages: topics.map((topic) => ({ topic, messages })) });
  await producer.disconnect();
  await commit(
    kafka.bootstrap,
    topics.flatMap((topic) =>
      messages.map((_, offset): [string, string, number] => [`${topic}-${offset}`, topic, offset]),
    ),
  );

  const tap = await startWiretap(kafka.bootstrap);
  const laptop = await laptopOn(tap.address);
  await laptop.sync();
  const { rows } = await laptop.call('groups.list', { query: 'many-' });
  expect(
    rows.filter(({ lagUnit, lag, offsetLag }) => lagUnit === 'records' && lag === offsetLag),
  ).toHaveLength(10_000);
  expect(tap.count('Fetch')).toBeLessThan(20);
  tap.requests.length = 0;
  await laptop.sync();
  expect(tap.count('Fetch')).toBe(0);
});

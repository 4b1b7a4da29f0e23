import { expect, onTestFinished, test } from 'vitest';
import {
  createTopic,
  kafka,
  kafkaTool,
  kcat,
  produce,
  testBroker,
  unique,
} from '../../../tests/support/broker.ts';
import { parseAddress } from '../kafka/address.ts';
import { KafkaClient } from '../kafka/client.ts';
import type { Budget } from './recent-batches.ts';
import { surveyTopic } from './survey.ts';

async function survey(topic: string, budget?: Budget, nowMs?: number) {
  const bootstrap = [parseAddress(testBroker().plaintext)];
  const client = new KafkaClient({ bootstrap, credentials: async () => ({}), readOnly: true });
  onTestFinished(() => client.close());
  const now = () => new Date(nowMs ?? Date.now()).toISOString();
  const result = await surveyTopic(client, topic, { budget, now, signal: new AbortController().signal });
  return { ...result, writings: result.producers.map(({ writing }) => writing) };
}

const lines = (count: number) =>
  Array.from({ length: count }, (_, index) => `the record numbered ${index}`).join('\n');

test("tells plain, idempotent and transactional producers apart, with the ids that Kafka's tool gives", async () => {
  const topic = await createTopic(unique('writers'), { partitions: 2 });
  await kcat(['-P', '-t', topic, '-p', '1'], { stdin: lines(7) });
  await kcat(
    ['-P', '-t', topic, '-p', '0', '-z', 'lz4', '-X', 'enable.idempotence=true', '-X', 'linger.ms=200'],
    {
      stdin: lines(300),
    },
  );
  const transactionalId = unique('billing');
  const producer = kafka().producer({ transactionalId, idempotent: true, createPartitioner: () => () => 0 });
  await producer.connect();
  onTestFinished(() => producer.disconnect());
  const transaction = await producer.transaction();
  await transaction.send({ topic, messages: [{ value: 'a' }, { value: 'b' }] });

  const { writings, problems } = await survey(topic);
  expect(problems).toEqual([]);
  const withRecords = (count: number) => writings.find(({ records }) => records === count);
  expect(withRecords(7)).toMatchObject({ producerId: null, partitions: [{ partition: 1 }], delayMs: null });
  expect(withRecords(300)).toMatchObject({ transactional: false, transactionalId: null, codecs: ['lz4'] });
  expect(withRecords(2)).toMatchObject({
    transactionalId,
    openTransactions: [{ partition: 0, startOffset: '300' }],
  });
  expect(writings.reduce((sum, { share }) => sum + share!, 0)).toBeCloseTo(1);
  const args = `--bootstrap-server ${testBroker().plaintext} describe-producers --topic ${topic} --partition 0`;
  const { stdout } = await kafkaTool('org.apache.kafka.tools.TransactionsCommand', args.split(' '));
  expect(stdout.match(/^\d+/gm)!.sort()).toEqual(
    [withRecords(300)!.producerId, withRecords(2)!.producerId].sort(),
  );
  await transaction.abort();
});

test('a small budget keeps the newest batches, and the rate is over the time that they cover', async () => {
  const topic = await createTopic(unique('steady'));
  const nowMs = Date.now();
  for (let second = 11; second >= 0; second--) {
    const record = { value: 'x'.repeat(100), timestamp: String(nowMs - second * 1000) };
    await produce(topic, Array(10).fill(record));
  }
  for (const budget of [
    { offsets: 40, bytes: 1e6 },
    { offsets: 1e6, bytes: 4000 },
  ]) {
    const [writing] = (await survey(topic, budget, nowMs)).writings;
    expect(writing).toMatchObject({
      recordsPerSecond: 10,
      recordsPerBatch: 10,
      lastWrite: new Date(nowMs).toISOString(),
    });
    expect(writing!.records).toBeLessThanOrEqual(50);
  }
  const [stopped] = (await survey(topic, undefined, nowMs + 3_600_000)).writings;
  expect(stopped).toMatchObject({ records: 120, recordsPerSecond: 0, share: null });
});

test('gives the delay where the broker stamps the time, and nothing for an empty topic', async () => {
  const topic = await createTopic(unique('stamped'), {
    config: { 'message.timestamp.type': 'LogAppendTime' },
  });
  expect((await survey(topic)).writings).toEqual([]);
  const madeMs = Date.now() - 600_000;
  await produce(topic, [{ value: 'late', timestamp: String(madeMs) }]);
  const appendedMs = Number((await kcat(['-C', '-t', topic, '-e', '-f', '%T'])).stdout);
  expect((await survey(topic)).writings).toMatchObject([{ delayMs: appendedMs - madeMs }]);
});

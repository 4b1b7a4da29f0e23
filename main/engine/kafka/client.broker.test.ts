import { expect, onTestFinished, test } from 'vitest';
import {
  createTopic,
  freePorts,
  produce,
  testBroker,
  unique,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { parseAddress } from './address.ts';
import { KafkaClient, type ClientOptions } from './client.ts';
import { ErrorCode } from './codes.ts';
import { listOffsets } from './offsets.ts';
import { CreateTopics } from './requests.ts';

function openClient(options: Partial<ClientOptions> = {}) {
  const client = new KafkaClient({
    bootstrap: [parseAddress(testBroker().plaintext)],
    credentials: async () => ({}),
    readOnly: false,
    ...options,
  });
  onTestFinished(() => client.close());
  return client;
}

test('reads metadata and offsets over SASL', async () => {
  const topic = unique('offsets');
  await createTopic(topic, { partitions: 2 });
  await produce(topic, [
    { partition: 1, value: 'a' },
    { partition: 1, value: 'b' },
  ]);
  const client = openClient({
    bootstrap: [parseAddress(testBroker().saslPlaintext)],
    credentials: async () => ({ sasl: { mechanism: 'scram-sha-512', ...testBroker().admin } }),
  });
  const metadata = await client.metadata([topic]);
  expect(metadata.clusterId).toBe(testBroker().clusterId);
  const { offsets } = await listOffsets(client, metadata.topics, 'end');
  expect(offsets.get(topic)).toEqual(
    new Map([
      [0, 0n],
      [1, 2n],
    ]),
  );
});

test('gets past a dead bootstrap address', async () => {
  const { port } = await freePorts('port');
  const client = openClient({
    bootstrap: [{ host: '127.0.0.1', port }, parseAddress(testBroker().plaintext)],
  });
  expect((await client.metadata([])).brokers).toHaveLength(1);
});

test('a broker that dies at the first request is not taken for one that wants a login', async () => {
  const tap = await startWiretap(testBroker().plaintext);
  let dials = 0;
  async function credentials() {
    tap.hangUpOn = ++dials === 1 ? 'Metadata' : null;
    return {};
  }
  const client = openClient({ bootstrap: [parseAddress(tap.address)], credentials });
  expect((await client.metadata([])).brokers).toHaveLength(1);

  const wantsLogin = openClient({ bootstrap: [parseAddress(testBroker().saslPlaintext)] });
  await expect(wantsLogin.metadata([])).rejects.toMatchObject({ problem: { code: 'login-required' } });
});

test('asking about a topic does not create it, and a read-only client cannot', async () => {
  const name = unique('absent');
  const client = openClient({ readOnly: true });
  expect((await client.metadata([name])).topics[0].errorCode).toBe(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
  const topic = { name, numPartitions: 1, replicationFactor: 1, assignments: [], configs: [] };
  await expect(client.send('any', CreateTopics, [topic], 5000, false)).rejects.toMatchObject({
    problem: { code: 'read-only' },
  });
  expect(await withAdmin((admin) => admin.listTopics())).not.toContain(name);
});

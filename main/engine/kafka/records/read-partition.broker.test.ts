import { expect, onTestFinished, test } from 'vitest';
import { createTopic, kcat, testBroker, unique } from '../../../../tests/support/broker.ts';
import { parseAddress } from '../address.ts';
import { KafkaClient } from '../client.ts';
import { fetchRecords } from './read-partition.ts';

async function reader(topic: string) {
  const bootstrap = [parseAddress(testBroker().plaintext)];
  const client = new KafkaClient({ bootstrap, credentials: async () => ({}), readOnly: true });
  onTestFinished(() => client.close());
  const leader = (await client.metadata([])).brokers[0]!.id;
  return (offset: bigint) => fetchRecords(client, { topic, partition: 0, leader, offset });
}

test.each(['none', 'gzip', 'snappy', 'lz4', 'zstd'])(
  'reads from the middle of a %s batch by kcat',
  async (codec) => {
    const topic = await createTopic(unique(codec));
    const values = Array.from({ length: 2000 }, (_, index) => `record ${index} ${'é'.repeat(index % 90)}`);
    await kcat(['-P', '-t', topic, '-z', codec, '-X', 'linger.ms=200'], { stdin: values.join('\n') });
    const { records, ...rest } = await (await reader(topic))(7n);
    expect(records.map(({ value }) => String(value))).toEqual(values.slice(7));
    expect(rest).toEqual({ unreadable: [], nextOffset: 2000n, endOffset: 2000n });
  },
);

test('names a missing topic and a missing offset', async () => {
  const absent = await reader(unique('absent'));
  await expect(absent(0n)).rejects.toMatchObject({ problem: { code: 'unknown-topic' } });
  const empty = await reader(await createTopic(unique('empty')));
  await expect(empty(5n)).rejects.toMatchObject({ problem: { code: 'offset-out-of-range' } });
});

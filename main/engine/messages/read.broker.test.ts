import { describe, expect, onTestFinished, test } from 'vitest';
import { kafkaId } from '../../../shared/ids.ts';
import {
  createTopic,
  deleteTopic,
  grant,
  kafka,
  kcat,
  produce,
  revoke,
  runJava,
  testBroker,
  testUser,
  unique,
  until,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { javaSource, readAll, readByBoth, startRead, valuesOf } from '../../../tests/support/messages.ts';
import { openTransaction } from '../../../tests/support/transaction.ts';

const last = (count: number) => ({ kind: 'last', count }) as const;
const numbers = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => String(from + index));
const BASE_MS = Date.now() - 3_600_000;

/** The values 0 to 299 in time order, most of them in partition 0, and none in partition 3. */
async function skewedTopic() {
  const topic = await createTopic(unique('skewed'), { partitions: 4 });
  const partitionOf = (index: number) => (index < 40 ? 2 : index % 7 === 0 ? 1 : 0);
  const records = numbers(0, 300).map((value, index) => ({
    value,
    partition: partitionOf(index),
    timestamp: String(BASE_MS + index * 1000),
  }));
  await produce(topic, records);
  return topic;
}

const transaction = (topic: string, values: string[]) => openTransaction(kafka(), topic, values);

test("agrees with Kafka's Java client on every codec, transaction and odd record", async () => {
  const topic = await createTopic(unique('java'));
  await runJava(javaSource('Records'), ['write', testBroker().plaintext, topic]);
  const laptop = await connectedLaptop();
  const { java, ours } = await readByBoth(laptop, testBroker().plaintext, topic);
  expect(ours).toHaveLength(5 * 2 * 202);
  expect(ours).toEqual(java);

  const committed = await readAll(laptop, { topic });
  expect((await readAll(laptop, { topic, start: last(450) })).messages).toEqual(
    committed.messages.slice(-450),
  );
  const all = await readAll(laptop, { topic, aborted: true });
  expect(all.messages).toHaveLength(5 * 3 * 202);
  expect(all.messages.filter((each) => each.transaction === 'committed')).toEqual(committed.messages);
});

describe('where a read starts', () => {
  test('merges partitions by time, from any start', async () => {
    const topic = await skewedTopic();
    const laptop = await connectedLaptop();
    const values = async (query: object) => (await readAll(laptop, { topic, ...query })).values;
    expect(await values({})).toEqual(numbers(0, 300));
    for (const count of [0, 1, 25, 270, 1000])
      expect(await values({ start: last(count) })).toEqual(numbers(Math.max(0, 300 - count), 300));
    expect(await values({ start: last(3), contains: '7' })).toEqual(['279', '287', '297']);
    expect(await values({ start: last(2), partitions: [2, 3] })).toEqual(['38', '39']);
    expect(await values({ start: { kind: 'time', timeMs: BASE_MS + 99_500 }, limit: 20 })).toEqual(
      numbers(100, 120),
    );
    expect(await values({ start: { kind: 'time', timeMs: Date.now() } })).toEqual([]);
    expect(await values({ start: { kind: 'offset', offset: '37' }, partitions: [2] })).toEqual(
      numbers(37, 40),
    );
    expect(await values({ start: { kind: 'offset', offset: '9007199254740993' } })).toEqual([]);
    expect(await values({ topic: kafkaId(testBroker().clusterId, 'topic', topic), limit: 1 })).toEqual(['0']);
  });

  test('gives the newest match while the search for older ones goes on', async () => {
    const topic = await skewedTopic();
    const { engine } = await connectedLaptop();
    const query = { topic, start: last(10), contains: '99', early: true };
    const updates = await Array.fromAsync(
      engine.stream('messages.read', query, new AbortController().signal),
    );
    const first = updates.find(({ early }) => early.length > 0)!;
    expect(valuesOf(first.early)).toEqual(['299']);
    expect(first.status.fraction).toBeLessThan(1);
    expect(valuesOf(updates.flatMap(({ messages }) => messages))).toEqual(['99', '199', '299']);
  });

  test('keeps a partition in offset order when its timestamps are not', async () => {
    const topic = await createTopic(unique('unordered'));
    await produce(
      topic,
      [5, 1, 9, 2].map((at) => ({ value: String(at), timestamp: String(BASE_MS + at) })),
    );
    expect((await readAll(await connectedLaptop(), { topic, start: last(3) })).values).toEqual([
      '1',
      '9',
      '2',
    ]);
  });

  test('shows the time of the broker where the topic asks for that', async () => {
    const topic = await createTopic(unique('append'), {
      config: { 'message.timestamp.type': 'LogAppendTime' },
    });
    await produce(topic, [{ value: 'a', timestamp: '5' }]);
    const { stdout } = await kcat(['-C', '-e', '-t', topic, '-f', '%T']);
    const { messages } = await readAll(await connectedLaptop(), { topic });
    expect(messages).toMatchObject([{ timestampMs: stdout, timestampType: 'log-append' }]);
  });
});

test('reads batches larger than a fetch in every partition, and more last records than it may hold', async () => {
  const topic = await createTopic(unique('large'), {
    partitions: 3,
    config: { 'max.message.bytes': 20_000_000 },
  });
  for (const index of [0, 1, 2, 3, 4])
    await produce(topic, [{ partition: index % 3, value: String(index).repeat(10_000_000) }]);
  const laptop = await connectedLaptop();
  const { values, messages, status } = await readAll(laptop, { topic, start: last(4), previewBytes: 3 });
  expect(status.scannedRecords).toBe(5);
  expect(values).toEqual(['111', '222', '333', '444']);
  expect(messages[0].value).toMatchObject({ bytes: 10_000_000, truncated: true });
  const whole = await laptop.call('messages.get', { topic, partition: 1, offset: '1' });
  expect(whole.value.text === '4'.repeat(10_000_000)).toBe(true);
  expect((await laptop.refusal('messages.get', { topic, partition: 1, offset: '2' })).code).toBe('no-record');
});

test('tells committed, aborted and open records apart, also beyond an open transaction', async () => {
  const topic = await createTopic(unique('transactions'));
  await produce(topic, ['plain']);
  const open = await transaction(topic, ['open']);
  // Larger than one fetch, so that the markers lie in later answers.
  const padding = 'x'.repeat(600_000);
  await (await transaction(topic, [`aborted${padding}`, `aborted${padding}`])).abort();
  await (await transaction(topic, [`committed${padding}`, `committed${padding}`])).commit();
  const end = ['-Q', '-X', 'isolation.level=read_uncommitted', '-t', `${topic}:0:-1`];
  await until('the markers', async () => (await kcat(end)).stdout.includes('offset 8'));

  const laptop = await connectedLaptop();
  const committed = await readAll(laptop, { topic, start: last(10) });
  expect(committed.values).toEqual(['plain']);
  expect(committed.status.heldBack).toEqual([{ partition: 0, offset: '1', offsets: 7 }]);
  const outcomes = [null, 'open', 'aborted', 'aborted', 'committed', 'committed'];
  const all = await readAll(laptop, { topic, aborted: true, previewBytes: 4 });
  expect(all.messages.map((each) => each.transaction)).toEqual(outcomes);

  const { seen } = startRead(laptop, { topic, start: last(10), aborted: true, follow: true });
  await until('the tail to be live', () => seen.status?.phase === 'live');
  expect(seen.messages.map((each) => each.transaction)).toEqual(outcomes);
  await open.abort();
  await until('the outcome', () => seen.settled.length > 0);
  expect(seen.settled).toEqual([
    { partition: 0, offset: '8', producerId: seen.messages[1].producerId, outcome: 'aborted' },
  ]);
  // The log now ends in two markers.
  expect((await readAll(laptop, { topic, start: last(3), previewBytes: 5 })).values).toEqual([
    'plain',
    'commi',
    'commi',
  ]);
});

describe('following', () => {
  test('goes on from the last records, and picks up a new partition', async () => {
    const topic = await createTopic(unique('follow'));
    await produce(topic, numbers(0, 5));
    const { seen } = startRead(await connectedLaptop(), { topic, start: last(2), follow: true });
    await until('the tail to be live', () => seen.status?.phase === 'live');
    await produce(topic, ['5']);
    await withAdmin((admin) => admin.createPartitions({ topicPartitions: [{ topic, count: 2 }] }));
    await until('the new partition', () => kcat(['-P', '-t', topic, '-p', '1'], { stdin: '6' }));
    await until('its record', () => seen.messages.length >= 4);
    expect(valuesOf(seen.messages)).toEqual(numbers(3, 7));
  });

  test('reads nothing ahead while paused, and says what retention took meanwhile', async () => {
    const topic = await createTopic(unique('paused'));
    await produce(topic, ['0']);
    const laptop = await connectedLaptop();
    const query = { topic, start: last(1), follow: true };
    const stream = laptop.engine.stream('messages.read', query, new AbortController().signal);
    const updates = stream[Symbol.asyncIterator]();
    let update;
    do update = (await updates.next()).value;
    while (update.status.phase !== 'live');
    await produce(topic, numbers(1, 100));
    expect(await laptop.call('messages.behind', { topic, positions: update.status.positions })).toBe(99);
    await withAdmin(async (admin) => {
      await admin.fetchTopicOffsets(topic);
      await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '90' }] });
    });
    const gaps = [];
    do gaps.push(...(update = (await updates.next()).value).gaps);
    while (update.messages.length === 0);
    await updates.return?.();
    expect(gaps).toMatchObject([{ code: 'records-removed', message: expect.stringContaining('1 to 89') }]);
    expect(valuesOf(update.messages)).toEqual(numbers(90, 100));
  });

  test('ends when the topic is deleted', async () => {
    const topic = await createTopic(unique('deleted'));
    const { seen, ended } = startRead(await connectedLaptop(), { topic, follow: true });
    await until('the tail to be live', () => seen.status?.phase === 'live');
    await deleteTopic(topic);
    await ended;
    expect(seen.failure?.code).toBe('topic-deleted');
  });

  test('never mixes in a topic of the same name', async () => {
    const topic = await createTopic(unique('recreated'));
    await produce(topic, ['old']);
    const { engine } = await connectedLaptop();
    const values: string[] = [];
    const follow = async () => {
      let recreated = false;
      const query = { topic, start: last(1), follow: true };
      for await (const { messages, status } of engine.stream(
        'messages.read',
        query,
        new AbortController().signal,
      )) {
        values.push(...valuesOf(messages));
        if (status.phase !== 'live' || recreated) continue;
        await deleteTopic(topic);
        await produce(await createTopic(topic), ['new', 'new']);
        recreated = true;
      }
    };
    await expect(follow()).rejects.toMatchObject({ problem: { code: 'topic-recreated' } });
    expect(values).toEqual(['old']);
  });
});

test('needs READ on the topic and no other right, and creates nothing', async () => {
  const topic = await skewedTopic();
  const { username, password } = testUser(11);
  onTestFinished(() => revoke(username));
  const laptop = await connectedLaptop({
    mode: 'read-only',
    bootstrap: [testBroker().saslPlaintext],
    security: { sasl: { mechanism: 'PLAIN', username, password: { from: 'value', value: password } } },
  });
  const failure = async (query: object, reader = laptop) => {
    const { seen, ended } = startRead(reader, { topic, ...query });
    await ended;
    return seen.failure;
  };
  const denied = { code: 'denied', remedy: expect.stringContaining(`READ on topic ${topic}`) };
  expect(await failure({})).toMatchObject(denied);
  await grant(username, { topic, operations: ['DESCRIBE'] });
  expect(await failure({ follow: true })).toMatchObject(denied);
  await grant(username, { topic, operations: ['READ'] });
  expect((await readAll(laptop, { topic, countOnly: true })).status.matched).toBe(300);
  expect(await failure({ partitions: [4] })).toMatchObject({ code: 'unknown-partition' });
  expect(await failure({ topic: kafkaId('another', 'topic', topic) })).toMatchObject({
    code: 'unknown-cluster',
  });

  const absent = unique('absent');
  expect(await failure({ topic: absent }, await connectedLaptop())).toMatchObject({ code: 'unknown-topic' });
  expect(await withAdmin((admin) => admin.listTopics())).not.toContain(absent);
});

import { expect, test } from 'vitest';
import {
  createTopic,
  kcat,
  produce,
  testBroker,
  unique,
  withAdmin,
} from '../../../../tests/support/broker.ts';
import { diffOf, operator } from '../../../../tests/support/changes.ts';
import { askKafka } from '../../../../tests/support/kafka-tools.ts';

const read = async (topic: string) =>
  (await kcat(['-C', '-t', topic, '-e', '-q', '-X', 'fetch.wait.max.ms=10'])).stdout
    .split('\n')
    .filter(Boolean)
    .sort();

test('a topic is created, grown and reconfigured, as Kafka’s own tool then describes it', async () => {
  const topic = unique('orders');
  const ana = await operator();
  const configs = {
    'retention.ms': '86400000',
    'max.message.bytes': '2000',
    'cleanup.policy': 'compact, delete',
  };
  const created = await ana.change({ kind: 'topic-create', topic, partitions: 2, configs });
  expect(await ana.planRefusal({ kind: 'topic-create', topic })).toMatchObject({ code: 'topic-exists' });

  expect(await ana.planRefusal({ kind: 'topic-partitions', topic, partitions: 1 })).toMatchObject({
    code: 'bad-input',
  });
  expect(await ana.change({ kind: 'topic-partitions', topic, partitions: 3 })).toMatchObject({
    noUndo: 'Kafka cannot take partitions away.',
  });
  await ana.change({
    kind: 'topic-config',
    topic,
    configs: { 'min.cleanable.dirty.ratio': '0.250', 'max.message.bytes': null },
  });

  const described = await askKafka(testBroker().plaintext, 'topics', `--describe --topic ${topic}`);
  expect(described).toContain('PartitionCount: 3');
  for (const setting of [
    'retention.ms=86400000',
    'cleanup.policy=compact,delete',
    'min.cleanable.dirty.ratio=0.25',
  ])
    expect(described).toContain(setting);
  expect(described).not.toContain('max.message.bytes');
  expect(await ana.call('topics.settings', { topic })).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        name: 'retention.ms',
        value: '86400000',
        source: 'topic',
        inherited: '604800000',
      }),
      expect.objectContaining({ name: 'cleanup.policy', source: 'topic', inherited: 'delete' }),
      expect.objectContaining({ name: 'max.message.bytes', source: 'default' }),
    ]),
  );

  await ana.undo(created, true);
  expect(await withAdmin((admin) => admin.listTopics())).not.toContain(topic);
});

test('a bad setting is refused in the broker’s words, and only one that drops records asks for the name', async () => {
  const topic = await createTopic(unique('orders'), { config: { 'retention.ms': 5000_000 } });
  const { plan, planRefusal } = await operator();
  const change = (configs: Record<string, string | null>) =>
    ({ kind: 'topic-config', topic, configs }) as const;

  expect((await planRefusal(change({ 'retention.ms': 'soon' }))).message).toMatch(/soon.*retention\.ms/);
  expect((await planRefusal(change({ 'retension.ms': '1' }))).message).toContain('retension.ms');
  expect((await planRefusal(change({ 'retension.ms': null }))).code).toBe('bad-input');
  expect((await plan(change({ 'retention.ms': '5000000' }))).steps).toEqual([]);
  for (const safe of [{ 'retention.ms': '-1' }, { 'retention.ms': null }, { 'segment.ms': '600000' }])
    expect((await plan(change(safe as any))).confirm).toBeNull();
  for (const lossy of [
    { 'retention.ms': '4999999' },
    { 'retention.bytes': '9999999' },
    { 'cleanup.policy': 'compact' },
  ])
    expect((await plan(change(lossy as any))).confirm).toBe(topic);
});

test('records are deleted up to a time, an offset or what the plan saw, and no further', async () => {
  const topic = await createTopic(unique('orders'), { partitions: 2 });
  const startMs = Date.now() - 60_000;
  await produce(
    topic,
    [0, 1].flatMap((partition) =>
      [0, 1, 2, 3].map((at) => ({
        partition,
        value: `${partition}:${at}`,
        timestamp: String(startMs + at * 1000),
      })),
    ),
  );
  const ana = await operator();
  const cut = (before: any, partitions?: number[]) =>
    ({ kind: 'records-delete', topic, before, partitions }) as const;

  await ana.change(cut({ type: 'time', time: new Date(startMs + 1000).toISOString() }));
  await ana.change(cut({ type: 'offset', offset: '3' }, [1]));
  expect(await read(topic)).toEqual(['0:1', '0:2', '0:3', '1:3']);
  expect(await ana.planRefusal(cut({ type: 'offset', offset: '40' }))).toMatchObject({ code: 'bad-input' });

  const all = await ana.plan(cut({ type: 'latest' }));
  expect(diffOf(all)).toEqual([
    [`${topic}, partition 0`, '1', '4'],
    [`${topic}, partition 1`, '3', '4'],
  ]);
  await produce(topic, [{ partition: 0, value: 'late' }]);
  await ana.apply(all);
  expect(await read(topic)).toEqual(['late']);
});

test('the plan names the readers, the writers and what is downstream, and the governance topic is protected', async () => {
  const [orders, invoices] = [await createTopic(unique('orders')), await createTopic(unique('invoices'))];
  const governanceTopic = unique('_headwater');
  const ana = await operator({ governanceTopic });
  await ana.call('sync.run', { sample: 'none' });
  const apps = [
    { name: 'shop', owner: 'web', outputs: [orders] },
    { name: 'billing', owner: 'finance', inputs: [orders], outputs: [invoices] },
    { name: 'ledger', inputs: [invoices] },
  ];
  await ana.call('apps.register', { apps });

  const { affected } = await ana.plan({ kind: 'topic-delete', topic: orders });
  expect(affected.map(({ name, owner, how, harmed }) => [name, owner, how, harmed]).sort()).toEqual([
    ['billing', 'finance', 'reads it', true],
    ['ledger', null, 'may be downstream', false],
    ['shop', 'web', 'writes to it', true],
  ]);
  for (const change of [
    { kind: 'topic-delete' },
    { kind: 'topic-config', configs: { 'cleanup.policy': 'delete' } },
  ] as const)
    expect(await ana.planRefusal({ ...change, topic: governanceTopic })).toMatchObject({
      code: 'protected-topic',
    });
});

import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runJava, startOwnBroker, until, type OwnBroker } from '../support/broker.ts';
import { openLaptop } from '../support/laptop.ts';
import { javaSource, readAll, readByBoth, startRead, valuesOf } from '../support/messages.ts';

const FIRST_SEGMENT = `${'0'.repeat(20)}.log`;

let cluster: OwnBroker;
beforeAll(async () => {
  const properties = { 'log.cleaner.backoff.ms': 200, 'auto.leader.rebalance.enable': false };
  cluster = await startOwnBroker({ nodes: 3, properties });
});
afterAll(() => cluster?.dispose());

const last = (count: number) => ({ kind: 'last', count }) as const;

async function connect() {
  const laptop = openLaptop();
  await laptop.call('clusters.add', { name: 'test', bootstrap: cluster.addresses, mode: 'read-only' });
  return laptop;
}

async function describeTopic(topic: string) {
  const { stdout } = await cluster.kcat(['-L', '-J', '-t', topic]);
  return JSON.parse(stdout).topics[0].partitions as { partition: number; leader: number; isrs: unknown[] }[];
}

async function leaderOf(topic: string, partition = 0) {
  const { leader } = (await describeTopic(topic)).find((each) => each.partition === partition)!;
  return cluster.nodes.find(({ id }) => id === leader)!;
}

/** Each record as `partition/offset value`, as kcat reads them. */
async function readByKcat(topic: string) {
  const { stdout } = await cluster.kcat(['-C', '-e', '-t', topic, '-f', '%p/%o %s\n']);
  return stdout.split('\n').slice(0, -1);
}

test('a tail loses and repeats nothing when a leader shuts down, and when one crashes', async () => {
  const topic = await cluster.createTopic('replicated', { partitions: 3, replicas: 3 });
  const { seen } = startRead(await connect(), { topic, start: last(0), follow: true });
  await until('the tail to be live', () => seen.status?.phase === 'live');

  let written = 0;
  async function write() {
    for (const partition of ['0', '1', '2']) {
      const stdin = Array.from({ length: 100 }, () => written++).join('\n');
      await cluster.kcat(['-P', '-t', topic, '-p', partition, '-X', 'enable.idempotence=true'], { stdin });
    }
    await until('the tail to catch up', () => seen.failure ?? seen.messages.length >= written);
  }

  await write();
  for (const end of ['stop', 'kill'] as const) {
    const leader = await leaderOf(topic);
    await Promise.all([leader[end](), write()]);
    await write();
    expect(await leaderOf(topic)).not.toBe(leader);
    await leader.start();
    await until('the replica to catch up', async () =>
      (await describeTopic(topic)).every(({ isrs }) => isrs.length === 3),
    );
  }

  const byPartition = (a: string, b: string) => parseInt(a) - parseInt(b);
  const ours = seen.messages.map(({ partition, offset, value }) => `${partition}/${offset} ${value.text}`);
  expect(ours.sort(byPartition)).toEqual((await readByKcat(topic)).sort(byPartition));
  expect(ours).toHaveLength(1500);
  expect(seen).toMatchObject({ failure: undefined, gaps: [], status: { unavailable: [] } });
});

test('counts the last records of a compacted topic, not its offsets', async () => {
  const config = { 'cleanup.policy': 'compact', 'min.cleanable.dirty.ratio': 0, 'segment.ms': 1000 };
  const topic = await cluster.createTopic('compacted', { config });
  const stale = Date.now() - 60_000;
  const updates = Array.from({ length: 5000 }, (_, n) => ({
    key: n % 1000 === 0 ? `once-${n}` : 'often',
    value: String(n),
    timestamp: String(stale),
  }));
  await cluster.produce(topic, updates);
  // A later timestamp rolls the segment, which lets the cleaner at it.
  await cluster.produce(topic, [{ key: 'newest', value: 'newest' }]);
  await until('compaction', async () => (await readByKcat(topic)).length === 7);

  const { values } = await readAll(await connect(), { topic, start: last(6) });
  expect(values).toEqual(['1000', '2000', '3000', '4000', '4999', 'newest']);
});

test('names a batch that was damaged on disk, and reads on', async () => {
  const topic = await cluster.createTopic('damaged');
  for (const batch of [['before'], ['rotten', 'beside it'], ['after']]) await cluster.produce(topic, batch);
  const file = join((await leaderOf(topic)).dir, 'data', `${topic}-0`, FIRST_SEGMENT);
  const segment = readFileSync(file);
  segment.write('R', segment.indexOf('rotten'));
  writeFileSync(file, segment, { flag: 'r+' });

  const { values, gaps } = await readAll(await connect(), { topic, start: last(10) });
  expect(values).toEqual(['before', 'after']);
  expect(gaps).toMatchObject([
    { message: 'Offsets 1 to 2 of partition 0 cannot be read: its checksum does not match its bytes.' },
  ]);
});

test('a partition with no leader costs only itself, and old formats are read when it returns', async () => {
  const topic = await cluster.createTopic('unreplicated', { partitions: 2, config: { 'retention.ms': -1 } });
  await cluster.produce(topic, [{ partition: 1, value: 'elsewhere' }]);
  const laptop = await connect();
  const node = await leaderOf(topic);
  await node.stop();

  const partial = await readAll(laptop, { topic, start: last(5) });
  expect(partial.values).toEqual(['elsewhere']);
  expect(partial.status.unavailable).toMatchObject([{ partition: 0, problem: { code: 'no-leader' } }]);
  const { seen } = startRead(laptop, { topic, follow: true });
  await until('the tail to be live', () => seen.status?.phase === 'live');

  // No client can write the old formats to Kafka 4, but a log that was upgraded still holds them.
  const logDir = join(node.dir, 'data', `${topic}-0`);
  for (const name of readdirSync(logDir)) if (/index$/.test(name)) rmSync(join(logDir, name));
  await runJava(javaSource('Segment'), [join(logDir, FIRST_SEGMENT), '0']);
  await node.start();
  await until('the tail to read the partition', () => seen.failure ?? seen.messages.length >= 37);

  const { java, ours } = await readByBoth(laptop, cluster.bootstrap, topic);
  expect(ours).toHaveLength(36);
  expect(ours).toEqual(java);
  const { values } = await readAll(laptop, { topic, partitions: [0], start: last(35) });
  expect(values).toEqual(valuesOf(seen.messages).slice(2));
});

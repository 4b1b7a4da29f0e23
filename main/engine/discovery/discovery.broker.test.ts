import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { ClusterStatus } from '../../../shared/contract/discovery.ts';
import * as broker from '../../../tests/support/broker.ts';
import { askKafka, commitOffsets } from '../../../tests/support/kafka-tools.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { loggedInAs } from '../../../tests/support/workspace.ts';
import { BrokerLink } from '../kafka/link.ts';
import * as requests from '../kafka/requests.ts';

const { grant, revoke, testBroker, testUser, unique, until, withAdmin } = broker;
const cluster = 'test';
const prefix = unique('found');
const [orders, refunds] = [`${prefix}.orders`, `${prefix}.refunds`];
const [classic, modern, idle] = [`${prefix}.classic`, `${prefix}.modern`, `${prefix}.idle`];
// The integration tests run this file on Kafka 3 too, which has no KIP-848 groups.
const modernProtocol = /^3\./.test(testBroker().version) ? 'classic' : 'consumer';
const members = new AbortController();
let running: Promise<unknown>;

const ask = (tool: Parameters<typeof askKafka>[1], args: string) =>
  askKafka(testBroker().plaintext, tool, args);
const states = ({ parts }: ClusterStatus) =>
  Object.fromEntries(
    parts.map(({ part, state, problem }) => [part, problem ? `${state}: ${problem.code}` : state]),
  );

async function syncedLaptop(...args: Parameters<typeof connectedLaptop>) {
  const laptop = await connectedLaptop(...args);
  const sync = async () => (await laptop.call('sync.run', {}))[0]!;
  return {
    ...laptop,
    sync,
    status: await sync(),
    topic: async (name: string) => (await laptop.call('topics.get', { cluster, name }))!,
    group: async (name: string) => (await laptop.call('groups.get', { cluster, name }))!,
  };
}

// Orders holds offsets 0-4, 2-6 and 0-2. Every group has committed 2 on each, and nothing on refunds.
beforeAll(async () => {
  const { plaintext } = testBroker();
  await broker.createTopic(orders, { partitions: 3, config: { 'retention.ms': 86_400_000 } });
  await broker.createTopic(refunds, { config: { 'cleanup.policy': 'compact' } });
  const records = [5, 7, 3].flatMap((count, partition) => Array(count).fill({ partition, value: 'order' }));
  await broker.produce(orders, records);
  await broker.produce(refunds, [{ key: 'k', value: 'refund' }]);
  await withAdmin(async (admin) => {
    await admin.fetchTopicMetadata({ topics: [orders] });
    await admin.deleteTopicRecords({ topic: orders, partitions: [{ partition: 1, offset: '2' }] });
  });
  await commitOffsets(plaintext, [classic, modern, idle], orders, 2);

  const options = { signal: members.signal, timeoutMs: 600_000 };
  const properties = [
    `group.protocol=${modernProtocol}`,
    'enable.auto.commit=false',
    'client.id=java-reader',
  ];
  const settings = ['enable.auto.commit=false', 'enable.auto.offset.store=false', 'client.id=kcat-reader'];
  running = Promise.all([
    askKafka(
      plaintext,
      'consume',
      `--topic ${orders} --group ${modern} --consumer-property ${properties.join(' --consumer-property ')}`,
      options,
    ),
    broker.kcat([...settings.flatMap((setting) => ['-X', setting]), '-G', classic, orders, refunds], options),
  ]);
  await until('both groups to have their partitions', async () => {
    const table = await ask('groups', `--describe --group ${classic} --group ${modern}`);
    return table.match(/(java|kcat)-reader\s*$/gm)?.length === 7;
  });
});

afterAll(async () => {
  members.abort();
  await running;
});

describe("agrees with Kafka's own tools on", () => {
  test('brokers, topics, partitions, offsets and sizes', async () => {
    const laptop = await syncedLaptop();
    expect(laptop.status).toMatchObject({
      clusterId: testBroker().clusterId,
      reachable: true,
      progress: null,
    });
    const [host, port] = testBroker().plaintext.split(':');
    expect(await laptop.call('brokers.list', { cluster })).toMatchObject([
      { id: 1, host, port: Number(port), problem: null },
    ]);

    const layout = await ask('topics', `--describe --topic ${orders}`);
    const dirs = JSON.parse(/^\{.*/m.exec(await ask('logDirs', `--describe --topic-list ${orders}`))![0]);
    const replicas: { partition: string; size: number }[] = dirs.brokers[0].logDirs[0].partitions;
    const offsets = await withAdmin((admin) => admin.fetchTopicOffsets(orders));
    const { topic, uuid, partitions } = await laptop.topic(orders);
    expect(uuid).toBe(/TopicId: (\S+)/.exec(layout)?.[1]);
    expect(partitions).toEqual(
      [...layout.matchAll(/Partition: (\d+)\s+Leader: (\d+)\s+Replicas: (\d+)\s+Isr: (\d+)/g)].map((row) => {
        const [partition, leader, replica, inSync] = row.slice(1).map(Number);
        const { low, high } = offsets.find((each) => each.partition === partition)!;
        const { size } = replicas.find((each) => each.partition === `${orders}-${partition}`)!;
        return {
          partition,
          leader,
          replicas: [replica],
          inSync: [inSync],
          startOffset: low,
          endOffset: high,
          sizeBytes: size,
        };
      }),
    );
    expect(topic).toMatchObject({
      id: `kafka://${testBroker().clusterId}/topic/${orders}`,
      partitions: 3,
      replicationFactor: 1,
      recordsAtMost: 13,
      groups: 3,
      internal: false,
      sizeBytes: replicas.reduce((sum, { size }) => sum + size, 0),
    });
  });

  test('configs', async () => {
    const { topic, configs } = await (await syncedLaptop()).topic(orders);
    const printed = await ask('configs', `--describe --all --topic ${orders}`);
    const expected = [...printed.matchAll(/^ +(\S+=\S*) sensitive=/gm)].map(([, pair]) => pair);
    expect(configs?.map(({ name, value }) => `${name}=${value}`).sort()).toEqual(expected.sort());
    expect(configs?.filter(({ source }) => source === 'topic')).toMatchObject([{ name: 'retention.ms' }]);
    expect(topic).toMatchObject({ retentionMs: 86_400_000, cleanupPolicy: 'delete' });
  });

  test('classic and KIP-848 groups: members, commits and lag', async () => {
    const laptop = await syncedLaptop();
    const details = await Promise.all([classic, modern, idle].map(laptop.group));
    const rows = details.flatMap(({ group, offsets, members }) =>
      offsets.map(({ topic, partition, committed, endOffset, lag, clientId }) => {
        const member = members?.find((each) => each.clientId === clientId);
        const cells = [
          group.name,
          topic,
          partition,
          committed,
          endOffset,
          lag,
          member?.memberId,
          member && `/${member.host}`,
          clientId,
        ];
        return cells.map((cell) => cell ?? '-').join(' ');
      }),
    );
    const table = await ask('groups', `--describe --group ${classic} --group ${modern} --group ${idle}`);
    const printed = table.split('\n').filter((line) => line.startsWith(prefix));
    expect(rows.sort()).toEqual(printed.map((line) => line.trim().replace(/ +/g, ' ')).sort());
    expect(details.map(({ group }) => group)).toMatchObject([
      { type: 'classic', state: 'Stable', members: 1, lag: null, lagAtLeast: 9, lagUnknown: 'no-commit' },
      { type: modernProtocol, state: 'Stable', members: 1, lag: 9, topics: [orders] },
      { type: 'classic', state: 'Empty', members: 0, lag: 9 },
    ]);

    const { edges } = await laptop.call('lineage.graph', { entity: `group:${classic}` });
    expect(edges.map(({ evidence }) => evidence.map(({ source }) => source))).toEqual([
      ['group-assignment', 'group-commit'],
      ['group-assignment'],
    ]);
  });

  test('ACLs', async () => {
    const user = unique('reader');
    onTestFinished(() => revoke(user));
    await grant(
      user,
      { topic: `${prefix}.*`, operations: ['READ', 'DESCRIBE_CONFIGS'] },
      { topic: orders, operations: ['WRITE'], deny: true, host: '192.0.2.7' },
      { group: '*', operations: ['ALL'] },
      { transactionalId: prefix, operations: ['DESCRIBE'] },
      { cluster: true, operations: ['IDEMPOTENT_WRITE', 'ALTER_CONFIGS', 'CLUSTER_ACTION'] },
    );
    const printed = (await ask('acls', `--list --principal User:${user}`))
      .split('Current ACLs')
      .flatMap((block) => {
        const [, resourceType, resourceName, patternType] =
          /resourceType=(\w+), name=(\S+), patternType=(\w+)/.exec(block) ?? [];
        return [...block.matchAll(/principal=(\S+), host=(\S+), operation=(\w+), permissionType=(\w+)/g)].map(
          ([, principal, host, operation, permission]) => ({
            cluster,
            resourceType,
            resourceName,
            patternType,
            principal,
            host,
            operation,
            permission,
          }),
        );
      });
    const { rows } = await (await syncedLaptop()).call('acls.list', { query: user });
    expect(rows).toHaveLength(8);
    expect(new Set(rows)).toEqual(new Set(printed));
  });

  test('quotas', async () => {
    const user = unique('CN=a/b');
    await ask(
      'configs',
      `--alter --user ${user} --client-defaults --add-config producer_byte_rate=2048,request_percentage=12.5`,
    );
    const laptop = await syncedLaptop();
    const quotas = await until('the quota to apply', async () => {
      await laptop.sync();
      const { quotas } = await laptop.call('principals.get', { cluster, name: `User:${user}` });
      return quotas.length > 0 && quotas;
    });
    const values = { producer_byte_rate: 2048, request_percentage: 12.5 };
    expect(quotas).toEqual([
      { cluster, user, clientId: '<default>', ip: null, defaults: ['clientId'], values },
    ]);
  });
});

describe('a call that fails costs only its own part', () => {
  test('when it is denied', async () => {
    const user = testUser(18);
    onTestFinished(() => revoke(user.username));
    await grant(
      user.username,
      { topic: `${prefix}.*`, operations: ['DESCRIBE'] },
      { topic: refunds, operations: ['DESCRIBE_CONFIGS'] },
      { group: idle, operations: ['DESCRIBE'] },
    );
    const laptop = await syncedLaptop(loggedInAs(user));
    expect(states(laptop.status)).toEqual({
      topics: 'ok',
      groups: 'ok',
      offsets: 'ok',
      configs: 'partial: denied',
      sizes: 'failed: denied',
      acls: 'failed: denied',
      quotas: 'failed: denied',
    });
    expect(laptop.status.counts).toEqual({ brokers: 1, topics: 2, groups: 1, acls: null, quotas: null });
    expect(await laptop.topic(orders)).toMatchObject({
      topic: { recordsAtMost: 13, sizeBytes: null, retentionMs: null },
      configs: null,
      consumers: [{ name: idle, lag: 9 }],
    });
    expect((await laptop.topic(refunds)).topic.cleanupPolicy).toBe('compact');
  });

  test('when a group reads a topic that is hidden', async () => {
    const user = testUser(19);
    onTestFinished(() => revoke(user.username));
    await grant(user.username, { group: `${prefix}.*`, operations: ['DESCRIBE'] });
    const { rows } = await (await syncedLaptop(loggedInAs(user))).call('groups.list', {});
    expect(rows.map(({ lag }) => lag)).toEqual([null, null, null]);
    expect(rows.find(({ name }) => name === modern)?.problem?.remedy ?? '').toMatch(
      modernProtocol === 'consumer' ? /every topic/ : /^$/,
    );
  });

  test('when the broker hangs up on it', async () => {
    const tap = await startWiretap(testBroker().plaintext);
    tap.hangUpOn = 'DescribeLogDirs';
    const laptop = await syncedLaptop({ bootstrap: [tap.address] });
    for (const status of [laptop.status, await laptop.sync()])
      expect(Object.entries(states(status)).filter(([, state]) => state !== 'ok')).toEqual([
        ['sizes', 'failed: unsupported'],
      ]);
    tap.hangUpOn = null;
    expect(states(await laptop.sync()).sizes).toBe('ok');
  });

  test('when the broker does not offer it', async () => {
    const { supports } = BrokerLink.prototype;
    const missing = [requests.DescribeClientQuotas, requests.DescribeLogDirs].map(
      ({ codecs }) => codecs[0].key,
    );
    const spy = vi.spyOn(BrokerLink.prototype, 'supports').mockImplementation(function (
      this: BrokerLink,
      key,
      version,
    ) {
      return !missing.includes(key) && supports.call(this, key, version);
    });
    onTestFinished(() => spy.mockRestore());
    const laptop = await syncedLaptop();
    expect(states(laptop.status)).toMatchObject({
      acls: 'ok',
      sizes: 'failed: unsupported',
      quotas: 'failed: unsupported',
    });
    expect((await laptop.topic(orders)).topic).toMatchObject({ recordsAtMost: 13, sizeBytes: null });
  });
});

test.each([1, 2, 3, 4])('requests %d versions older find the same, and can publish', async (age) => {
  const user = unique('old');
  onTestFinished(() => revoke(user));
  await grant(user, { topic: `${orders}*`, operations: ['READ'] });
  const nowMs = Date.now();
  const view = async () => {
    const laptop = await syncedLaptop({}, { clock: () => nowMs });
    const { topic, partitions, configs, acls } = await laptop.topic(orders);
    const groups = [await laptop.group(classic), await laptop.group(idle)];
    const edit = await laptop.call('metadata.edit', {
      targets: [{ entity: orders }],
      changes: [{ field: 'sla', value: 'gold' }],
    });
    return {
      topic,
      partitions,
      configs,
      acls: acls.filter(({ principal }) => principal.endsWith(user)),
      offsets: groups.map(({ offsets }) => offsets),
      members: groups.map(({ members }) => members),
      edit: edit.problem,
      quotas: states(laptop.status).quotas,
    };
  };
  const newest = await view();
  const caps = new Map(
    Object.values(requests).map(({ codecs }) => [codecs[0].key, (codecs[age] ?? codecs.at(-1)!).version]),
  );
  const { supports } = BrokerLink.prototype;
  const spy = vi.spyOn(BrokerLink.prototype, 'supports').mockImplementation(function (
    this: BrokerLink,
    key,
    version,
  ) {
    return version <= (caps.get(key) ?? version) && supports.call(this, key, version);
  });
  onTestFinished(() => spy.mockRestore());
  expect(await view()).toEqual(newest);
});

describe('a refresh', () => {
  test('drops what is gone', async () => {
    const topic = await broker.createTopic(unique('brief'));
    const laptop = await syncedLaptop();
    expect(await laptop.call('catalog.search', { query: topic })).toHaveLength(1);
    await broker.deleteTopic(topic);
    await laptop.sync();
    expect(await laptop.call('catalog.search', { query: topic })).toEqual([]);
  });

  test('that cannot reach the cluster keeps the cache with its age', async () => {
    const tap = await startWiretap(testBroker().plaintext);
    const laptop = await syncedLaptop({ bootstrap: [tap.address] });
    const before = await laptop.topic(orders);
    tap.goOffline();
    const { syncedAt, counts } = laptop.status;
    expect(await laptop.sync()).toMatchObject({
      reachable: false,
      syncedAt,
      counts,
      problem: { retriable: true, message: expect.stringContaining(tap.address) },
    });
    expect(await laptop.topic(orders)).toEqual(before);
    await tap.goOnline();
    expect(await laptop.sync()).toMatchObject({ reachable: true, problem: null });
  });

  test('runs unasked in the background, and reports each part as it ends', async () => {
    const laptop = await connectedLaptop({}, { background: true });
    const done: (number | null)[] = [];
    laptop.engine.subscribe(
      (event) => event.type === 'sync-progress' && done.push(event.progress?.done ?? null),
    );
    await until('the first refresh', () => done.includes(null));
    expect(done).toEqual([0, 1, 2, 3, 4, 5, 6, 7, null]);
    expect(await laptop.call('topics.list', { query: prefix })).toMatchObject({ total: 2 });
  });

  test('that hangs says on what, delays no screen, and stops with the one waiting behind it', async () => {
    const tap = await startWiretap(testBroker().plaintext);
    const laptop = await syncedLaptop({ bootstrap: [tap.address] });
    tap.swallow = { answer: 'DescribeLogDirs' };
    const runs = [laptop.refusal('sync.run', {}), laptop.refusal('sync.run', {})];
    await until('the refresh to hang', () => tap.swallowed > 0);
    expect((await laptop.call('sync.status', {}))[0]?.progress?.waitingFor).toContain('sizes');
    expect(await laptop.topic(orders)).not.toBeNull();

    await laptop.call('sync.stop', {});
    expect(await Promise.all(runs)).toMatchObject([{ code: 'stopped' }, { code: 'stopped' }]);
    expect(await laptop.call('sync.status', {})).toEqual([laptop.status]);
    tap.swallow = null;
    expect(await laptop.sync()).toMatchObject({ reachable: true });
  });
});

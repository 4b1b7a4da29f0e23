import { expect, test } from 'vitest';
import { Change, type ChangeInput } from '../../../shared/contract/changes.ts';
import { methods, streams } from '../../../shared/contract/index.ts';
import { attempt } from '../../../shared/problem.ts';
import { createTopic, produce, testBroker, unique, withAdmin } from '../../../tests/support/broker.ts';
import { acl, operator } from '../../../tests/support/changes.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { approvedPolicy, setTag } from '../../../tests/support/policies.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';

const cluster = 'test';
const READS =
  /^(Metadata|ApiVersions|Fetch|List\w+|Describe\w+|ConsumerGroupDescribe|OffsetFetch|FindCoordinator)$/;

test('every method and stream that writes to a cluster is refused in read-only mode', async () => {
  const inputs: Record<string, object> = {
    'changes.apply': { cluster, plan: 'any' },
    'produce.apply': { cluster, plan: 'any' },
    'requestLog.start': { cluster, topic: 'orders', seconds: 10, brokers: [1] },
    'requestLog.restore': { cluster },
    'ranger.push': { cluster, fingerprint: 'any' },
    'destinations.forget': { cluster, destination: 'any' },
    'deadLetters.replay': { cluster, destination: 'any', letters: 'all' },
    'deadLetters.discard': { cluster, destination: 'any', letters: 'all' },
  };
  const writing = Object.entries({ ...methods, ...streams }).filter(
    ([, { effect }]) => effect === 'cluster-write' || effect === 'metadata-write',
  );
  expect(writing.map(([name]) => name).sort()).toEqual(Object.keys(inputs).sort());

  const { engine, refusal } = await operator({ mode: 'read-only' });
  for (const [name, input] of Object.entries(inputs)) {
    const reply =
      name in streams
        ? await attempt(() =>
            Array.fromAsync(engine.stream(name as any, input as any, new AbortController().signal)),
          )
        : await engine.call(name as any, input as any);
    expect(reply, name).toMatchObject({ problem: { code: 'read-only' } });
  }
  expect(await refusal('clusters.unlock', { cluster, minutes: 5 })).toMatchObject({ code: 'read-only' });
});

test('in read-only mode each kind of change can be planned and none applied, and only reads reach a server', async () => {
  const [topic, group, connector] = [await createTopic(unique('orders')), unique('group'), 'sink'];
  await produce(topic, ['a', 'b']);
  await withAdmin((admin) =>
    admin.setOffsets({ groupId: group, topic, partitions: [{ partition: 0, offset: '1' }] }),
  );
  const asked: string[] = [];
  const connect = await serveHttp((request, response) => {
    asked.push(request.method!);
    const body = {
      '/connectors/sink/config': { 'tasks.max': '1' },
      '/connectors/sink/status': { connector: { state: 'RUNNING' }, tasks: [] },
    }[request.url!];
    response.writeHead(body ? 200 : 404).end(JSON.stringify(body ?? {}));
  });
  const tap = await startWiretap(testBroker().plaintext);
  const ana = await operator({ mode: 'read-only', bootstrap: [tap.address] });
  await ana.call('endpoints.add', { name: 'workers', kind: 'connect', url: connect.url });

  const entity = { user: unique('user') };
  const changes: ChangeInput[] = [
    { kind: 'topic-create', topic: unique('new') },
    { kind: 'topic-delete', topic },
    { kind: 'topic-partitions', topic, partitions: 2 },
    { kind: 'topic-config', topic, configs: { 'retention.ms': '1' } },
    { kind: 'records-delete', topic, before: { type: 'latest' } },
    { kind: 'leaders-elect', topic },
    { kind: 'offsets-reset', group, to: { type: 'earliest' } },
    { kind: 'offsets-restore', group, offsets: [{ topic, uuid: null, partition: 0, offset: '0' }] },
    { kind: 'group-delete', group },
    { kind: 'quota-set', entity, values: { producer_byte_rate: 1024 } },
    { kind: 'quota-delete', entity },
    { kind: 'acls', create: [acl(`ALLOW nobody READ TOPIC ${topic}`)] },
    { kind: 'block', principal: 'nobody', topic },
    { kind: 'connector-state', connector, action: 'pause' },
    { kind: 'connector-create', connector: 'other', config: { 'connector.class': 'Any' } },
    { kind: 'connector-config', connector, config: { 'tasks.max': '2' } },
    { kind: 'connector-delete', connector },
  ];
  // Grants need PostgreSQL, so tests/integration/access-by-tag.test.ts tries them.
  // Likewise flink.test.ts tries the changes to Flink.
  const elsewhere = ['transaction-abort', 'grants', 'flink-submit', 'flink-stop'];
  expect([...changes.map(({ kind }) => kind), ...elsewhere].sort()).toEqual(
    Change.options.map(({ shape }) => shape.kind.value).sort(),
  );
  for (const change of changes)
    expect(await ana.applyRefusal(await ana.plan(change)), change.kind).toMatchObject({ code: 'read-only' });
  expect(await ana.planRefusal({ kind: 'transaction-abort', topic, producerId: '1' })).toMatchObject({
    code: 'not-found',
  });

  await ana.call('sync.run', { sample: 'none' });
  await ana.call('metadata.edit', {
    targets: [{ cluster, entity: topic }],
    changes: [{ field: 'owner', value: 'ana' }],
  });
  await setTag(ana, 'shared', true, topic);
  const everything = { patterns: ['*'], automatic: true };
  const access = await approvedPolicy(
    ana,
    { tag: 'shared', do: 'grant-access', with: { kafka: { principals: ['nobody'] } } },
    everything,
  );
  await access.run();
  expect(await ana.applyRefusal((await access.plan()).plans[0]!)).toMatchObject({ code: 'read-only' });
  await createTopic(`${topic}.copy`);
  process.env.HEADWATER_TEST_KEY = 'k'.repeat(32);
  await ana.call('pseudonyms.setKey', { key: { from: 'env', variable: 'HEADWATER_TEST_KEY' } });
  const copy = await approvedPolicy(
    ana,
    {
      tag: 'shared',
      do: 'pseudonymise',
      with: { target: '{topic}.copy', otherwise: 'drop', fields: { 'value.name': 'drop' } },
    },
    everything,
  );
  await expect(copy.run()).rejects.toMatchObject({ problem: { code: 'read-only' } });
  expect(tap.requests.filter((name) => !READS.test(name))).toEqual([]);
  expect(new Set(asked)).toEqual(new Set(['GET']));
});

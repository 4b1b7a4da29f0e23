import { expect, test } from 'vitest';
import {
  createTopic,
  deleteTopic,
  grant,
  produce,
  testBroker,
  testUser,
  unique,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { acl, diffOf, operator, operatorOf } from '../../../tests/support/changes.ts';
import { connectedCli } from '../../../tests/support/connected-cli.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { connectedLaptop, openLaptop } from '../../../tests/support/laptop.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { loggedInAs, newWorkspace } from '../../../tests/support/workspace.ts';

const retention = (topic: string, ms: number | null) =>
  ({ kind: 'topic-config', topic, configs: { 'retention.ms': ms === null ? null : String(ms) } }) as const;
const YEAR_MS = 365 * 86_400_000;

const retentionOf = (name: string) =>
  withAdmin(async (admin) => {
    const { resources } = await admin.describeConfigs({
      includeSynonyms: false,
      resources: [{ type: 2, name, configNames: ['retention.ms'] }],
    });
    return Number(resources[0].configEntries[0].configValue);
  });

test('a change is read back, logged, told to the team, and undone', async () => {
  const topic = await createTopic(unique('orders'), { config: { 'retention.ms': 1_000_000 } });
  const workspace = newWorkspace();
  const ana = await operator({ governanceTopic: workspace.topic });

  const record = await ana.change(retention(topic, YEAR_MS));

  expect(await retentionOf(topic)).toBe(YEAR_MS);
  expect(record).toMatchObject({ sharing: 'published', noUndo: null, steps: [{ confirmed: true }] });
  expect(await ana.call('activity.list', {})).toMatchObject([
    { id: record.id, action: 'topic-config', topic, outcome: 'done' },
  ]);
  expect((await ana.call('topics.get', { cluster: 'test', name: topic }))?.topic.retentionMs).toBe(YEAR_MS);
  expect(await workspace.records()).toMatchObject([
    {
      key: record.id,
      event: {
        specversion: '1.0',
        id: record.id,
        type: 'headwater.activity.v1',
        source: 'headwater://user/tester',
        subject: `kafka://${testBroker().clusterId}/topic/${topic}`,
        data: {
          action: 'topic-config',
          outcome: 'done',
          steps: [{ what: 'retention.ms', before: '1000000', after: String(YEAR_MS) }],
        },
      },
    },
  ]);

  const bo = await workspace.laptop({ mode: 'full' });
  expect(await bo.call('changes.list', {})).toMatchObject([
    { id: record.id, user: 'tester', detail: record.detail },
  ]);
  expect(await bo.refusal('changes.planUndo', { id: record.id })).toMatchObject({ code: 'no-undo' });

  const undo = await ana.undo(record);
  expect(await retentionOf(topic)).toBe(1_000_000);
  await bo.exchange();
  expect(await bo.call('changes.list', {})).toMatchObject([{ undoes: record.id }, { undoneBy: undo.id }]);
});

test('a plan is refused once its value has changed, and an undo overwrites a later change only when told to', async () => {
  const topic = await createTopic(unique('orders'));
  const [ana, bo] = [await operator(), await operator()];
  const stale = await ana.plan(retention(topic, YEAR_MS));
  const first = await bo.change(retention(topic, 2 * YEAR_MS));

  expect(await ana.applyRefusal(stale)).toMatchObject({
    code: 'changed-since-plan',
    message: expect.stringContaining(`is now ${2 * YEAR_MS}`),
  });
  expect(await retentionOf(topic)).toBe(2 * YEAR_MS);
  expect(await ana.call('changes.list', {})).toEqual([]);

  await ana.change(retention(topic, 3 * YEAR_MS));
  expect(await bo.refusal('changes.planUndo', { id: first.id })).toMatchObject({ code: 'changed-since' });
  expect(diffOf(await bo.undo(first, true))).toEqual([['retention.ms', String(3 * YEAR_MS), null]]);
});

test('the broker’s spelling of a value is no later change, and an undo that is undone leaves the change in force', async () => {
  const topic = await createTopic(unique('orders'));
  const ana = await operator();
  const first = await ana.change({
    kind: 'topic-config',
    topic,
    configs: { 'min.cleanable.dirty.ratio': '0.40' },
  });
  const redo = await ana.undo(await ana.undo(first));
  expect((await ana.call('changes.list', {})).map(({ undoneBy }) => undoneBy)).toEqual([null, redo.id, null]);
});

test('a topic that was planned as empty is not deleted once it holds a record', async () => {
  const topic = await createTopic(unique('orders'));
  const ana = await operator();
  const plan = await ana.plan({ kind: 'topic-delete', topic });
  await produce(topic, ['a']);
  expect(await ana.applyRefusal(plan)).toMatchObject({ code: 'changed-since-plan' });
});

test('undoing a topic’s creation takes no records with it unless told to', async () => {
  const [ana, topic] = [await operator(), unique('orders')];
  const created = await ana.change({ kind: 'topic-create', topic });
  await produce(topic, ['a']);
  expect(await ana.refusal('changes.planUndo', { id: created.id })).toMatchObject({ code: 'changed-since' });
  await ana.undo(created, true);
});

test('a restart that Connect refuses has failed, though the connector runs as it did', async () => {
  const { url } = await serveHttp(({ method, url }, response) => {
    const status = { connector: { state: 'RUNNING' }, tasks: [] };
    response.writeHead(method === 'GET' ? 200 : 403, { 'content-type': 'application/json' });
    response.end(JSON.stringify(url?.endsWith('/status') ? status : {}));
  });
  const ana = await operator();
  await ana.call('endpoints.add', { name: 'workers', kind: 'connect', url });
  const plan = await ana.plan({ kind: 'connector-state', connector: 'sink', action: 'restart' });
  expect(await ana.apply(plan)).toMatchObject({ outcome: 'failed' });
});

test('of two plans for one value that are applied at once, one is refused', async () => {
  const topic = await createTopic(unique('orders'));
  const { plan, engine } = await operator();
  const plans = [await plan(retention(topic, YEAR_MS)), await plan(retention(topic, 2 * YEAR_MS))];
  const replies = await Promise.all(
    plans.map(({ id }) => engine.call('changes.apply', { cluster: 'test', plan: id })),
  );
  expect(replies).toMatchObject([{ ok: true }, { problem: { code: 'changed-since-plan' } }]);
});

test('a deletion needs the name, spares a topic that was made again, and is applied once', async () => {
  const topic = await createTopic(unique('orders'));
  const ana = await operator();
  const old = await ana.plan({ kind: 'topic-delete', topic });
  expect(old).toMatchObject({ confirm: topic, noUndo: expect.stringContaining('cannot bring back') });
  expect(
    await ana.refusal('changes.apply', { cluster: 'test', plan: old.id, typed: 'orders' }),
  ).toMatchObject({ code: 'unconfirmed' });

  await deleteTopic(topic);
  await createTopic(topic);
  expect(await ana.applyRefusal(old)).toMatchObject({ code: 'changed-since-plan' });

  const fresh = await ana.plan({ kind: 'topic-delete', topic });
  expect(await ana.apply(fresh)).toMatchObject({ outcome: 'done' });
  expect(await withAdmin((admin) => admin.listTopics())).not.toContain(topic);
  expect(await ana.applyRefusal(fresh)).toMatchObject({ code: 'no-plan' });
});

test('a plan cannot borrow the mode of another connection, and an unlock ends by itself', async () => {
  const topic = await createTopic(unique('orders'));
  let nowMs = Date.now();
  const ana = operatorOf(await connectedLaptop({}, { clock: () => nowMs }));
  await ana.call('clusters.add', {
    name: 'other',
    mode: 'full',
    bootstrap: [testBroker().plaintext],
    governanceTopic: unique('_headwater'),
  });
  const plan = (ms: number) => ana.call('changes.plan', { cluster: 'test', change: retention(topic, ms) });

  const first = await plan(YEAR_MS);
  expect(await ana.applyRefusal(first)).toMatchObject({ code: 'mode' });
  expect(await ana.refusal('changes.apply', { cluster: 'other', plan: first.id })).toMatchObject({
    code: 'no-plan',
  });

  await ana.call('clusters.unlock', { cluster: 'test', minutes: 15 });
  expect(await openLaptop({ dataDir: ana.dataDir }).call('clusters.unlocked', {})).toEqual([]);
  expect(await ana.apply(first)).toMatchObject({ outcome: 'done' });

  nowMs += 15 * 60_000;
  expect(await ana.applyRefusal(await plan(2 * YEAR_MS))).toMatchObject({ code: 'mode' });
  expect(await retentionOf(topic)).toBe(YEAR_MS);
});

test('a missing right is told in the plan, and the refused change is on record as failed', async () => {
  const [topic, user] = [await createTopic(unique('orders')), testUser(60)];
  await grant(
    user.username,
    { topic, operations: ['DESCRIBE', 'DESCRIBE_CONFIGS'] },
    { cluster: true, operations: ['DESCRIBE'] },
  );
  const ana = await operator(loggedInAs(user));

  for (const [change, right] of [
    [retention(topic, YEAR_MS), 'ALTER_CONFIGS'],
    [{ kind: 'topic-delete', topic }, 'DELETE'],
    [{ kind: 'acls', create: [acl(`ALLOW ${user.username} READ TOPIC ${topic}`)] as any }, 'ALTER'],
  ] as const) {
    const plan = await ana.plan(change);
    expect(plan.warnings.join()).toContain(right);
    expect(await ana.apply(plan)).toMatchObject({
      outcome: 'failed',
      problem: { code: 'denied' },
      noUndo: 'It changed nothing.',
      sharing: 'blocked',
    });
  }
});

test('a change whose answer is lost is judged by what the cluster shows', async () => {
  const topic = await createTopic(unique('orders'));
  const tap = await startWiretap(testBroker().plaintext);
  const ana = await operator({ bootstrap: [tap.address] });
  const plan = await ana.plan(retention(topic, YEAR_MS));

  tap.hangUpOn = 'IncrementalAlterConfigs';
  expect(await ana.apply(plan)).toMatchObject({
    outcome: 'incomplete',
    problem: { message: expect.stringContaining('may have been made') },
    steps: [{ confirmed: false }],
  });

  tap.hangUpOn = null;
  const again = await ana.plan(retention(topic, YEAR_MS));
  tap.swallow = { answer: 'IncrementalAlterConfigs' };
  const applying = ana.apply(again);
  await expect.poll(() => tap.swallowed).toBe(1);
  ana.engine.reconnect();
  expect(await applying).toMatchObject({ outcome: 'done', problem: null });
});

test('records that are produced are told to the team too, without their content', async () => {
  const topic = await createTopic(unique('orders'));
  const workspace = newWorkspace();
  const cli = await connectedCli({ topic: workspace.topic, flags: ['--mode', 'full'] });
  await cli.json('produce', topic, '--value', 'a-private-value', '--yes');
  const records = await workspace.records();
  expect(records).toMatchObject([
    { event: { type: 'headwater.activity.v1', data: { action: 'produce', topic, outcome: 'done' } } },
  ]);
  expect(JSON.stringify(records)).not.toContain('a-private-value');
});

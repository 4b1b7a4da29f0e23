// A password, a topic or a whole cluster is no longer the one that the laptop knew.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { kafkaId } from '../../shared/ids.ts';
import { startOwnBroker, unique, until, type OwnBroker } from '../support/broker.ts';
import { openCli } from '../support/cli.ts';
import { commit } from '../support/commits.ts';
import { typed } from '../support/connection-test.ts';
import { newScene, withRemedy } from '../support/faults.ts';
import { askKafka } from '../support/kafka-tools.ts';
import { readAll, valuesOf } from '../support/messages.ts';
import { approvedPolicy } from '../support/policies.ts';
import { startWiretap } from '../support/wiretap.ts';
import { apply, planFile } from '../support/writing.ts';

const cluster = 'test';
let kafka: OwnBroker;
let other: OwnBroker;

beforeAll(async () => {
  kafka = await startOwnBroker({
    authorizer: true,
    users: {},
    properties: { 'super.users': 'User:ANONYMOUS;User:ana' },
  });
  other = await startOwnBroker({ authorizer: true });
});
afterAll(() => Promise.all([kafka, other].map((each) => each?.dispose())));

test('a password that is changed or deleted is not tried over and over, and what waited goes once it is mended', async () => {
  const mechanism = 'SCRAM-SHA-512';
  const alterUser = (change: string) =>
    askKafka(kafka.bootstrap, 'configs', `--alter --entity-type users --entity-name ana ${change}`);
  const setPassword = (password: string) => alterUser(`--add-config ${mechanism}=[password=${password}]`);
  const loginWith = (password: string) =>
    ({ sasl: { mechanism, username: 'ana', password: typed(password) } }) as const;
  await setPassword('old');
  const [scene, tap] = [await newScene(kafka), await startWiretap(kafka.saslBootstrap)];
  const ana = await scene.laptop(
    { bootstrap: [tap.address], security: loginWith('old') },
    { background: true },
  );
  await until('the login', async () => (await ana.sync()).reachable);
  const first = await ana.set('owner', 'payments');
  const { seen, ended } = await ana.tail();

  await setPassword('new');
  const refused = withRemedy('login-failed', /may have been changed/);
  await until('the old password to fail', async () => (await ana.sync()).reachable === false);
  tap.cut();
  tap.requests.length = 0;
  await ended;
  expect(seen.failure).toMatchObject(refused);
  const blocked = [];
  for (let round = 0; round < 20; round++) {
    blocked.push(await ana.set('description', `Try ${round}`));
    expect(await ana.planRefusal({ kind: 'topic-delete', topic: scene.topic })).toMatchObject(refused);
    expect(
      await ana.refusal('messages.get', { topic: scene.topic, partition: 0, offset: '0' }),
    ).toMatchObject(refused);
  }
  expect(blocked).toMatchObject(Array(20).fill({ state: 'blocked', problem: refused }));
  expect(tap.count('SaslHandshake')).toBeLessThan(8);

  await ana.call('clusters.update', { cluster, changes: { security: loginWith('new') } });
  await expect.poll(ana.status).toMatchObject({ blocked: 0, queued: 0, readProblem: null });
  expect(await scene.published()).toEqual([first, ...blocked].flatMap(({ events }) => events));

  await alterUser(`--delete-config ${mechanism}`);
  await until('the account to be gone', async () => (await ana.sync()).reachable === false);
  tap.cut();
  expect(await ana.set('sla', 'gold')).toMatchObject({ state: 'blocked', problem: refused });
  await setPassword('new');
  await until('a refresh to get through', async () => (await ana.sync()).reachable);
  await (await scene.laptop()).set('tag:PII', true);
  await expect.poll(ana.show).toMatchObject({ sla: 'gold', tags: ['PII'] });
  expect(await ana.status()).toMatchObject({ blocked: 0, queued: 0 });
});

test('a topic that is made again keeps its owner and tags, and nothing that was read from the old one', async () => {
  const [{ topic, laptop }, group] = [await newScene(kafka), unique('billing')];
  await kafka.produce(topic, Array(120).fill('{"old":1}'));
  await commit(kafka.bootstrap, [[group, topic, 100]]);
  const ana = await laptop();
  await ana.edit({ field: 'owner', value: 'payments' }, { field: 'tag:PII', value: true });
  const sampled = async () => {
    await ana.call('sync.run', { sample: 'all' });
    return ana.call('fields.list', { cluster, topic });
  };
  expect(await sampled()).toMatchObject({ fields: [{ path: 'value.old' }] });
  const { seen, ended } = await ana.tail();

  await kafka.deleteTopic(topic);
  const { warnings } = await ana.plan({ kind: 'topic-create', topic });
  expect(warnings).toContain(
    'The new topic takes over what is kept under its name (owner: payments; tags: PII).',
  );
  await kafka.createTopic(topic, { partitions: 2 });
  await kafka.produce(topic, Array(121).fill({ partition: 0, value: '{"new":1}' }));
  await ended;
  expect(seen.failure?.code).toMatch(/^topic-(deleted|recreated)$/);
  expect(seen.messages).toHaveLength(121);

  await ana.sync();
  expect((await ana.call('fields.list', { cluster, topic })).fields).toEqual([]);
  expect(await sampled()).toMatchObject({ fields: [{ path: 'value.new' }], drift: [] });
  expect(await ana.call('topics.get', { cluster, name: topic })).toMatchObject({
    topic: { owner: 'payments', tags: ['PII'], groups: 0 },
    partitions: [{ endOffset: '121' }, { endOffset: '0' }],
  });
  expect((await readAll(ana, { topic })).values).toEqual(Array(121).fill('{"new":1}'));
});

test('laptops that follow a governance topic notice that it was made again, and put back what people wrote', async () => {
  const scene = await newScene(kafka);
  const ana = await scene.laptop({}, { background: true });
  const ben = await scene.tappedLaptop({ background: true });
  const edits = [await ana.set('owner', 'payments'), await ben.set('sla', 'gold')];
  await expect.poll(ana.status).toMatchObject({ decisions: 2 });
  ben.tap.goOffline();
  edits.push(await ben.set('tag:PII', true));

  await kafka.deleteTopic(scene.governanceTopic);
  await kafka.createTopic(scene.governanceTopic, { config: { 'cleanup.policy': 'compact' } });
  await expect.poll(ana.status).toMatchObject({ lost: 'recreated', missing: 2 });
  await ben.tap.goOnline();
  await expect.poll(ben.status).toMatchObject({ lost: 'recreated', missing: 2, queued: 0 });

  await ana.call('governance.republish', { cluster });
  for (const laptop of [ana, ben, await scene.laptop()]) {
    await expect.poll(laptop.status).toMatchObject({ lost: null, decisions: 3 });
    expect(await laptop.show()).toMatchObject({ owner: 'payments', sla: 'gold', tags: ['PII'] });
  }
  expect((await scene.published()).sort()).toEqual(edits.flatMap(({ events }) => events).sort());
});

describe('an address that leads to another cluster', () => {
  const changed = withRemedy('cluster-changed', /port-forward.*headwater cluster adopt test/);
  const GREETINGS = ['ApiVersions', 'Metadata'];

  /** The other cluster has topics of the same names, as staging has. */
  async function twins() {
    const scene = await newScene(kafka);
    await other.createTopic(scene.topic);
    await other.produce(scene.topic, ['foreign', 'foreign']);
    return scene;
  }

  test('is asked nothing but its name, by any path, and all goes on when it leads back', async () => {
    const scene = await twins();
    const { topic } = scene;
    await other.createTopic(scene.governanceTopic, { config: { 'cleanup.policy': 'compact' } });
    const ana = await scene.tappedLaptop({ background: true });
    const edits = [await ana.set('tag:shared', true)];
    const policy = await approvedPolicy(ana, {
      tag: 'shared',
      do: 'grant-access',
      with: { kafka: { principals: ['bob'] } },
    });
    const plan = await ana.plan({ kind: 'topic-delete', topic });
    const write = await planFile(ana, topic, 'ours');
    const { seen, ended } = await ana.tail();

    ana.tap.leadTo(other.bootstrap);
    ana.tap.requests.length = 0;
    await ended;
    expect(seen.failure).toMatchObject(changed);
    expect(valuesOf(seen.messages)).toEqual(['first']);
    edits.push(await ana.set('owner', 'payments'));
    expect(edits[1]).toMatchObject({ state: 'blocked', problem: changed });
    expect(await ana.applyRefusal(plan)).toMatchObject(changed);
    await expect(apply(ana, write)).rejects.toMatchObject({ problem: changed });
    expect(await ana.refusal('requestLog.plan', { topic })).toMatchObject(changed);
    await Promise.allSettled([policy.run(), policy.apply()]);
    expect(await ana.sync()).toMatchObject({
      reachable: false,
      problem: changed,
      clusterId: kafka.clusterId,
    });
    expect(await ana.call('topics.get', { cluster, name: topic })).toMatchObject({
      topic: { recordsAtMost: 1 },
    });
    expect(await ana.status()).toMatchObject({ lost: null, missing: 0 });
    expect(ana.tap.requests.filter((name) => !GREETINGS.includes(name))).toEqual([]);

    ana.tap.leadTo(kafka.bootstrap);
    await until('a refresh that nobody asked for', async () => (await ana.reach()).reachable);
    await expect.poll(ana.status).toMatchObject({ blocked: 0, queued: 0, readProblem: null });
    expect(await scene.published()).toEqual(expect.arrayContaining(edits.flatMap(({ events }) => events)));
  });

  test('gets no record of a write that is under way', async () => {
    const topic = unique('orders');
    for (const each of [kafka, other])
      await each.createTopic(topic, { config: { 'max.message.bytes': 200 } });
    const ana = await (await newScene(kafka)).tappedLaptop();
    const values = Array.from({ length: 200 }, (_, at) => `n${at}`);
    let rounds = 0;
    const status = await apply(ana, await planFile(ana, topic, values.join('\n')), async () => {
      if (++rounds !== 2) return;
      ana.tap.leadTo(other.bootstrap);
      // By then the writer has seen its socket close, so it has no failure to make it look the topic up again.
      await ana.sync();
    });
    expect((await other.kcat(['-C', '-e', '-t', topic])).stdout).toBe('');
    expect(status).toMatchObject({ state: 'failed', unsure: 0, problem: changed });
    expect((await kafka.kcat(['-C', '-e', '-t', topic])).stdout).toBe(
      `${values.slice(0, status.written).join('\n')}\n`,
    );
  });

  test('gets nothing when only the broker’s own address leads to it', async () => {
    const scene = await twins();
    const tap = await startWiretap(kafka.bootstrap);
    // The bootstrap address is right, and the one that it advertises is mapped astray.
    const bootstrap = tap.address.replace('127.0.0.1', 'localhost');
    const addressMap = [{ advertised: tap.address, reachable: other.bootstrap }];
    const ana = await scene.laptop({ bootstrap: [bootstrap], security: { addressMap } });
    expect(await ana.call('brokers.list', { cluster })).toMatchObject([{ problem: changed }]);
    const detail = await ana.call('topics.get', { cluster, name: scene.topic });
    expect(detail).toMatchObject({ topic: { recordsAtMost: null } });
    expect(await ana.set('owner', 'payments')).toMatchObject({ state: 'blocked', problem: changed });
    expect(await other.withAdmin((admin) => admin.listTopics())).not.toContain(scene.governanceTopic);
  });

  test('can be adopted, which carries no plan, edit or figure over, and loses none', async () => {
    const scene = await twins();
    const { topic } = scene;
    const ana = await scene.tappedLaptop();
    const cli = openCli(ana.dataDir);
    await ana.call('clusters.add', { name: 'guest', bootstrap: kafka.addresses, governanceCluster: cluster });
    await ana.call('alerts.add', { cluster, kind: 'offline', target: '*' });
    const change = { kind: 'topic-create', topic: unique('meant-for-the-old') } as const;
    const plan = await ana.call('changes.plan', { cluster, change });
    expect(await cli.run('cluster', 'adopt', cluster, '--yes')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('none to adopt'),
    });

    ana.tap.leadTo(other.bootstrap);
    const edit = await ana.set('owner', 'payments');
    expect((await cli.run('cluster', 'adopt', cluster)).code).not.toBe(0);
    const { code, stderr } = await cli.run('cluster', 'adopt', cluster, '--yes');
    expect({ code, stderr }).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/1 unpublished edit[^]*topic of guest/),
    });
    expect(await ana.call('topics.get', { cluster, name: topic })).toMatchObject({
      topic: { id: kafkaId(other.clusterId, 'topic', topic), recordsAtMost: 2, owner: null },
    });
    expect(await ana.call('alerts.rules', { cluster })).toHaveLength(1);
    expect(await ana.call('clusters.get', { cluster: 'guest' })).toMatchObject({
      governanceCluster: cluster,
    });
    await ana.applyRefusal(plan);
    const names = await other.withAdmin((admin) => admin.listTopics());
    expect(names.filter((name) => [change.topic, scene.governanceTopic].includes(name))).toEqual([]);

    ana.tap.leadTo(kafka.bootstrap);
    await cli.json('cluster', 'adopt', cluster, '--yes');
    expect(await ana.show()).toMatchObject({ owner: 'payments' });
    expect(await scene.published()).toEqual(edit.events);
  });
});

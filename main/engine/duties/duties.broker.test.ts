import { expect, test } from 'vitest';
import {
  createTopic,
  grant,
  produce,
  revoke,
  testBroker,
  testUser,
  unique,
} from '../../../tests/support/broker.ts';
import { commit } from '../../../tests/support/commits.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { openInstance, type InstanceOptions } from '../../../tests/support/instance.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { policyText, setTag } from '../../../tests/support/policies.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';

const PATIENTLY = { timeout: 60_000 };

test('a service on a laptop’s folder runs its config alone, and leaves the laptop’s settings as they are', async () => {
  const asked: string[] = [];
  const listen = (name: string) => serveHttp((_, response) => (asked.push(name), response.end('{}')));
  const [ours, theirs, connect] = [await listen('ours'), await listen('theirs'), await listen('connect')];
  const laptop = await connectedLaptop({ sampling: false });
  await laptop.call('governance.exchange', { cluster: 'test' });
  await laptop.call('apps.register', {
    apps: [{ name: 'billing', runners: [{ url: ours.url }, { url: theirs.url }] }],
  });
  await laptop.call('runners.allow', { hosts: [theirs.url], allowed: true });
  await laptop.call('alerts.add', { kind: 'offline' });

  const onFolder = { dataDir: laptop.dataDir, clusters: [] };
  const duties = [
    {
      health: { hosts: [ours.url] },
      alerts: [{ kind: 'under-replicated' as const, target: 'none' }],
      endpoints: [{ name: 'prod', kind: 'connect' as const, url: connect.url }],
    },
  ];
  const service = await openInstance('one', { ...onFolder, config: { duties } });
  await expect.poll(() => new Set(asked), PATIENTLY).toEqual(new Set(['ours', 'connect']));
  expect(await service.call('alerts.rules', {})).toMatchObject([{ kind: 'under-replicated' }]);
  expect(await laptop.call('alerts.rules', {})).toMatchObject([{ kind: 'offline' }]);
  expect(await laptop.call('runners.hosts', {})).toEqual([new URL(theirs.url).host]);
  await expect
    .poll(() => laptop.call('duties.instances', {}), PATIENTLY)
    .toMatchObject([{ duties: [{ partitions: [0] }] }]);
  await service.engine.close();
  expect(await laptop.call('duties.instances', {})).toMatchObject([{ name: 'one', state: 'stopped' }]);

  asked.length = 0;
  const bare = await openInstance('two', { ...onFolder, config: {} });
  await expect
    .poll(() => laptop.call('duties.instances', {}), PATIENTLY)
    .toMatchObject([{ name: 'two', duties: [] }, {}]);
  expect([await bare.call('endpoints.list', {}), asked]).toEqual([[], []]);
});

test('an instance that may not join its groups tells the laptops which ACL it needs', async () => {
  const [governanceTopic, user] = [unique('_headwater'), testUser(47)];
  await revoke(user.username);
  await grant(user.username, { topic: governanceTopic, operations: ['READ', 'WRITE', 'CREATE'] });
  process.env.DUTIES_TEST_PASSWORD = user.password;
  const password = { from: 'env' as const, variable: 'DUTIES_TEST_PASSWORD' };
  await openInstance('denied', {
    config: { duties: [{ alerts: [{ kind: 'offline' }] }] },
    clusters: [
      {
        name: 'test',
        governanceTopic,
        bootstrap: [testBroker().saslPlaintext],
        security: { sasl: { mechanism: 'PLAIN', username: user.username, password } },
      },
    ],
  });
  const laptop = await connectedLaptop({ governanceTopic });
  const instances = async () => (
    await laptop.call('governance.exchange', { cluster: 'test' }),
    laptop.call('duties.instances', {})
  );
  const remedy = `--allow-principal User:${user.username} --operation Read --group ${governanceTopic}- --resource-pattern-type prefixed`;
  await expect.poll(instances, { ...PATIENTLY, interval: 200 }).toMatchObject([
    {
      duties: [{ failing: true, partitions: [] }],
      problems: [{ current: true, remedy: expect.stringContaining(remedy) }],
    },
  ]);
});

test('a host that is allowed for one tenant is not asked for another, who is told of no duty', async () => {
  const asked = new Set<string | undefined>();
  const { url } = await serveHttp(({ url: path }, response) => (asked.add(path), response.end()));
  const clusters = ['a', 'b'].map((name) => ({
    name,
    bootstrap: [testBroker().plaintext],
    governanceTopic: unique('_headwater'),
    sampling: false,
  }));
  const config = { duties: [{ cluster: 'a', health: { hosts: [url] } }] };
  const { call } = await openInstance('one', { config, clusters });
  for (const cluster of ['b', 'a']) {
    await call('governance.exchange', { cluster });
    await call('apps.register', {
      cluster,
      apps: [{ name: 'billing', runners: [{ url: `${url}/${cluster}` }] }],
    });
  }
  await expect.poll(() => asked.size, PATIENTLY).toBeGreaterThan(0);
  await call('runners.check', { cluster: 'b' });
  expect([...asked]).toEqual(['/a']);
  await expect
    .poll(() => call('duties.instances', {}), PATIENTLY)
    .toMatchObject([
      { cluster: 'a', duties: [{ partitions: [0] }] },
      { cluster: 'b', duties: [] },
    ]);
});

/** A laptop with its window open, and the way to start an instance with an empty cache in its workspace. */
async function team() {
  const cluster = {
    name: 'test',
    bootstrap: [testBroker().plaintext],
    governanceTopic: unique('_headwater'),
    sampling: false,
  };
  const laptop = await connectedLaptop(cluster, { background: true });
  await laptop.call('sync.run', {});
  const start = (
    name: string,
    config: InstanceOptions['config'],
    mode: 'full' | 'metadata',
    bootstrap = cluster.bootstrap,
  ) => openInstance(name, { config, clusters: [{ ...cluster, mode, bootstrap }] });
  const problems = async () =>
    (await laptop.call('duties.instances', {})).flatMap((each) =>
      each.problems.map(({ message }) => message),
    );
  return { laptop, start, problems };
}

test('a withdrawal that would stop a consumer waits, also on an empty cache, and holds up no grant', async () => {
  const [used, later] = [await createTopic(unique('used')), await createTopic(unique('later'))];
  const [user, group] = [unique('user'), unique('group')];
  const { laptop, start } = await team();
  await setTag(laptop, 'shared', true, used);
  const settings = { kafka: { principals: [user], groups: [group] } };
  await laptop.call('policies.save', {
    text: policyText({ name: 'readers', tag: 'shared', do: 'grant-access', with: settings }),
  });
  const { approval } = await laptop.call('duties.approval', {
    name: 'readers',
    patterns: [later],
    automatic: true,
  });
  process.env.DUTIES_TEST_KEY = 'k'.repeat(32);
  const config = { policyKey: { env: 'DUTIES_TEST_KEY' }, duties: [{ policies: [approval] }] };
  const word = async () => (await laptop.call('policies.get', { name: 'readers' })).service;

  const first = await start('first', config, 'full');
  await expect.poll(word, PATIENTLY).toMatchObject({ made: 2, entities: [{ state: 'ok' }] });
  await first.engine.close();
  await setTag(laptop, 'shared', false, used);
  await setTag(laptop, 'shared', true, later);
  await commit(testBroker().plaintext, [[group, used, 0]]);

  const tap = await startWiretap(testBroker().plaintext);
  // The new holder has the duty before it knows of any group.
  tap.swallow = { request: 'ListGroups' };
  await start('second', config, 'full', [tap.address]);
  await expect
    .poll(async () => (await laptop.call('duties.instances', {}))[0]?.duties, PATIENTLY)
    .toContainEqual(expect.objectContaining({ label: 'Policies', partitions: [0] }));
  tap.swallow = null;
  tap.goOffline();
  await tap.goOnline();
  await expect
    .poll(word, PATIENTLY)
    .toMatchObject({ instance: 'second', made: 3, pending: [`Delete ACLs of User:${user}`] });
});

test('a check reads a masked field only as the config approves it, and an approval that can do nothing is a problem', async () => {
  const topic = await createTopic(unique('people'));
  await produce(topic, ['{"pay":5}']);
  const { laptop, start, problems } = await team();
  await setTag(laptop, 'PII', true, `${topic}#value.pay`);
  for (const check of [{ kind: 'not-null' }, { kind: 'range', min: '9' }] as const)
    await laptop.call('quality.save', { topic, check: { ...check, field: 'value.pay' } });
  const checks = () => laptop.call('quality.checks', { topic });
  const unmask = (await checks()).map(({ name, digest }, at) => ({
    topic,
    check: name,
    digest: at === 0 ? 'earlier' : digest,
  }));
  await laptop.call('policies.save', {
    text: policyText({
      name: 'readers',
      tag: 'shared',
      do: 'grant-access',
      with: { kafka: { principals: ['nobody'] } },
    }),
  });
  const { approval } = await laptop.call('duties.approval', { name: 'readers', automatic: true });
  process.env.DUTIES_TEST_KEY = 'k'.repeat(32);
  const duties = [
    { quality: { topics: [topic], unmask }, alerts: [{ kind: 'quality' as const }], policies: [approval] },
  ];

  const service = await start('one', { policyKey: { env: 'DUTIES_TEST_KEY' }, duties }, 'metadata');
  await expect
    .poll(checks, PATIENTLY)
    .toMatchObject([{ state: 'unknown' }, { state: 'breach', result: { failing: null, samples: [] } }]);
  await expect
    .poll(async () => (await problems()).sort(), PATIENTLY)
    .toEqual([
      `The check not-null:value.pay on ${topic} is not the one that the config approves, so it reads no masked field.`,
      'readers makes no change, since test is in metadata mode.',
    ]);
  // A rule on * would run the checks of every topic.
  expect(await service.call('alerts.rules', {})).toMatchObject([{ kind: 'quality', target: topic }]);
});

import { expect, test } from 'vitest';
import { grant, revoke, testBroker, testUser, unique } from '../../../tests/support/broker.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { openInstance } from '../../../tests/support/instance.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';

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

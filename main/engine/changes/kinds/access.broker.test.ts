import { expect, test } from 'vitest';
import {
  bareKcat,
  createTopic,
  grant,
  produce,
  testBroker,
  testUser,
  unique,
  type Login,
} from '../../../../tests/support/broker.ts';
import { acl, diffOf, operator } from '../../../../tests/support/changes.ts';
import { askKafka } from '../../../../tests/support/kafka-tools.ts';
import { loggedInAs } from '../../../../tests/support/workspace.ts';

/** Whether kcat, as this user, gets a record in. */
async function canWrite({ username, password }: Login, topic: string): Promise<boolean> {
  const login = [
    'security.protocol=SASL_PLAINTEXT',
    'sasl.mechanism=PLAIN',
    `sasl.username=${username}`,
    `sasl.password=${password}`,
  ].flatMap((each) => ['-X', each]);
  return bareKcat(['-b', testBroker().saslPlaintext, ...login, '-P', '-t', topic], { stdin: 'x\n' }).then(
    () => true,
    (error) => (/authorization failed/i.test(error.message) ? false : Promise.reject(error)),
  );
}

test('a block stops a real producer, names the application that it hits, and is lifted by an undo', async () => {
  const [topic, user] = [await createTopic(unique('orders')), testUser(61)];
  const ana = await operator();
  await ana.call('sync.run', { sample: 'none' });
  await ana.call('apps.register', {
    apps: [{ name: 'shop', owner: 'web', principals: [user.username], outputs: [topic] }],
  });
  await ana.change({ kind: 'acls', create: (await ana.call('access.generateForApp', { app: 'shop' })).acls });
  expect(await canWrite(user, topic)).toBe(true);

  const plan = await ana.plan({ kind: 'block', principal: user.username, topic });
  expect(plan).toMatchObject({
    confirm: null,
    affected: [{ name: 'shop', owner: 'web', how: `loses WRITE on topic ${topic}` }],
  });
  const blocked = await ana.apply(plan);
  expect(await canWrite(user, topic)).toBe(false);
  expect(
    await ana.call('access.check', { principal: user.username, operation: 'write', resourceName: topic }),
  ).toMatchObject({ allowed: false, acl: { permission: 'DENY' } });

  await ana.undo(blocked);
  expect(await canWrite(user, topic)).toBe(true);
});

test('only the named ACL is deleted, and an undo takes back only what the change did', async () => {
  const [topic, user] = [await createTopic(unique('orders')), unique('user')];
  const [literal, prefixed, fromHost, write] = [
    `READ TOPIC ${topic}`,
    `READ TOPIC ${topic}*`,
    `READ TOPIC ${topic} 10.0.0.7`,
    `WRITE TOPIC ${topic}`,
  ].map((rest) => acl(`ALLOW ${user} ${rest}`));
  const ana = await operator();
  const held = async () =>
    (await ana.call('principals.get', { cluster: 'test', name: `User:${user}` })).acls
      .filter((each) => each.principal !== 'User:*')
      .map(({ cluster, ...rule }) => rule);
  await ana.change({ kind: 'acls', create: [literal, prefixed, fromHost] });

  const record = await ana.change({ kind: 'acls', create: [prefixed, write], remove: [literal] });
  expect(diffOf(record)).toHaveLength(2);
  const listed = await askKafka(testBroker().plaintext, 'acls', `--list --principal User:${user}`);
  expect(listed.match(/host=[^,]+, operation=\w+/g)!.sort()).toEqual([
    'host=*, operation=READ',
    'host=*, operation=WRITE',
    'host=10.0.0.7, operation=READ',
  ]);

  await ana.undo(record);
  expect(new Set(await held())).toEqual(new Set([literal, prefixed, fromHost]));
  for (const never of ['READ TOPIC or*ders', 'WRITE GROUP g', `READ TOPIC ${topic} broker.example`])
    expect(await ana.planRefusal({ kind: 'acls', create: [acl(`ALLOW ${user} ${never}`)] })).toMatchObject({
      code: 'bad-input',
    });
});

test('an undo brings back an ACL that would be refused as a new one, and an address is found as it was typed', async () => {
  const user = unique('user');
  const [odd, v6] = ['app.example', '::1'].map((host) => acl(`ALLOW ${user} READ TOPIC orders ${host}`));
  const ana = await operator();
  await ana.change({ kind: 'acls', create: [odd], verbatim: true });
  await ana.change({ kind: 'acls', create: [v6] });

  const removed = await ana.change({ kind: 'acls', remove: [odd, v6] });
  expect((await ana.undo(removed)).steps.map(({ what }) => what.split(' from ')[1])).toEqual([
    'app.example',
    '0:0:0:0:0:0:0:1',
  ]);
  expect(
    await ana.planRefusal({ kind: 'acls', create: [{ ...v6, principal: `user:${user}` }] }),
  ).toMatchObject({ remedy: `Write User:${user}.` });
});

test('a plan names an application that loses a right which it never declared', async () => {
  const [topic, user] = [await createTopic(unique('orders')), unique('user')];
  await grant(user, { topic, operations: ['WRITE'] });
  const ana = await operator();
  await ana.call('sync.run', { sample: 'none' });
  await ana.call('apps.register', { apps: [{ name: 'shop', principals: [user] }] });
  expect(await ana.plan({ kind: 'acls', remove: [acl(`ALLOW ${user} WRITE TOPIC ${topic}`)] })).toMatchObject(
    {
      affected: [{ name: 'shop', harmed: true, how: expect.stringContaining('may use unseen') }],
    },
  );
});

test('the console is told when it would lock itself out', async () => {
  const [topic, user] = [await createTopic(unique('orders')), testUser(62)];
  await produce(topic, ['a']);
  await grant(user.username, { cluster: true, operations: ['ALTER'] }, { topic, operations: ['READ'] });
  const ana = await operator(loggedInAs(user));
  await ana.call('sync.run', { sample: 'none' });

  expect(
    await ana.plan({ kind: 'acls', remove: [acl(`ALLOW ${user.username} READ TOPIC ${topic}`)] }),
  ).toMatchObject({
    affected: [{ name: 'Headwater (this console)', how: expect.stringContaining(`READ on topic ${topic}`) }],
    confirm: `User:${user.username}`,
    noUndo: null,
  });
  const lockout = await ana.plan({
    kind: 'acls',
    remove: [acl(`ALLOW ${user.username} ALTER CLUSTER kafka-cluster`)],
  });
  expect(lockout.noUndo).toContain('another administrator');
  expect(await ana.apply(lockout)).toMatchObject({
    outcome: 'incomplete',
    problem: { code: 'unconfirmed-change' },
  });
});

test('one limit of a quota changes alone, the default client id is no name, and the plan lists whom it catches', async () => {
  const [topic, user] = [await createTopic(unique('orders')), unique('user')];
  const ana = await operator();
  await ana.call('sync.run', { sample: 'none' });
  const apps = ['shop', 'importer'].map((name) => ({
    name,
    principals: [user],
    clientIds: [name],
    outputs: [topic],
  }));
  await ana.call('apps.register', { apps });
  const effective = async (clientId: string) =>
    (await ana.call('quotas.effective', { user, clientId })).slice(0, 2).map(({ value }) => value);

  await ana.change({
    kind: 'quota-set',
    entity: { user, clientId: 'shop' },
    values: { producer_byte_rate: 9000, consumer_byte_rate: 8000 },
  });
  const plan = await ana.plan({
    kind: 'quota-set',
    entity: { user: `User:${user}`, defaults: ['clientId'] },
    values: { producer_byte_rate: 1024 },
  });
  expect(plan.affected).toMatchObject([{ name: 'importer', how: expect.stringContaining('to 1 KiB/s') }]);
  const forDefault = await ana.apply(plan);
  await ana.change({
    kind: 'quota-set',
    entity: { user, clientId: 'shop' },
    values: { consumer_byte_rate: 7000 },
  });
  expect([await effective('shop'), (await effective('importer'))[0]]).toEqual([[9000, 7000], 1024]);
  expect(
    await askKafka(
      testBroker().plaintext,
      'configs',
      `--describe --entity-type users --entity-name ${user} --entity-type clients`,
    ),
  ).toMatch(/default client-id are producer_byte_rate=1024/);

  await ana.undo(await ana.change({ kind: 'quota-delete', entity: { user, clientId: 'shop' } }));
  expect(await effective('shop')).toEqual([9000, 7000]);
  const warningsFor = async (entity: object) =>
    (await ana.plan({ kind: 'quota-set', entity, values: { producer_byte_rate: 1 } })).warnings.join();
  expect(await warningsFor({ user })).toContain('will limit nobody');
  expect(await warningsFor({ user, clientId: 'shop' })).not.toContain('will limit nobody');
  expect(await warningsFor({ user, clientId: 'sh*' })).toContain('no wildcard');
  await ana.undo(forDefault);
  await ana.change({ kind: 'quota-delete', entity: { user, clientId: 'shop' } });
  expect((await ana.call('quotas.list', { query: user })).rows).toEqual([]);
});

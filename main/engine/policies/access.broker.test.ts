import { expect, test } from 'vitest';
import { attempt } from '../../../shared/problem.ts';
import {
  bareKcat,
  createTopic,
  produce,
  testBroker,
  testUser,
  unique,
  until,
  type Login,
} from '../../../tests/support/broker.ts';
import { acl, diffOf, operator, operatorOf } from '../../../tests/support/changes.ts';
import { connectedCli } from '../../../tests/support/connected-cli.ts';
import { connectedLaptop, openLaptop, type Laptop } from '../../../tests/support/laptop.ts';
import { approvedPolicy, policyOn, policyText, setTag, topicId } from '../../../tests/support/policies.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { newWorkspace } from '../../../tests/support/workspace.ts';

const readFor = (user: string, tag = 'shared') =>
  ({ tag, do: 'grant-access', with: { kafka: { principals: [user] } } }) as const;

/** Whether kcat, as this user, gets a record out. */
function canRead({ username, password }: Login, topic: string): Promise<boolean> {
  const settings = `security.protocol=SASL_PLAINTEXT sasl.mechanism=PLAIN sasl.username=${username} sasl.password=${password}`;
  const login = settings.split(' ').flatMap((each) => ['-X', each]);
  return bareKcat(['-b', testBroker().saslPlaintext, ...login, '-C', '-t', topic, '-c', '1']).then(
    ({ stdout }) => stdout.trim() === 'hello',
    (error) => (/authorization failed/i.test(error.message) ? false : Promise.reject(error)),
  );
}

/** The topics that the brokers hold an ACL on for this user. */
async function topicsOf(laptop: Laptop, user: string): Promise<string[]> {
  await laptop.call('sync.run', { sample: 'none' });
  const { acls } = await laptop.call('principals.get', { cluster: 'test', name: `User:${user}` });
  return acls
    .flatMap(({ principal, resourceName }) => (principal === `User:${user}` ? resourceName : []))
    .sort();
}

test('a tag lets a real client read, its removal stops that, and an ACL from before is left alone', async () => {
  const [user, orders, older] = [
    testUser(77),
    await createTopic(unique('orders')),
    await createTopic(unique('older')),
  ];
  await Promise.all([orders, older].map((topic) => produce(topic, ['hello'])));
  const ana = await operator();
  await ana.change({ kind: 'acls', create: [acl(`ALLOW ${user.username} READ TOPIC ${older}`)] });
  await setTag(ana, 'shared', true, topicId(orders), topicId(older), topicId('*'));
  const policy = await approvedPolicy(ana, readFor(user.username), { patterns: ['*'] });

  await policy.run();
  expect(await policy.get()).toMatchObject({ tagged: 2, pending: [`Create ACLs of User:${user.username}`] });
  expect(await canRead(user, orders)).toBe(false);
  expect((await policy.apply()).map(diffOf)).toEqual([
    [[`ALLOW User:${user.username} READ on topic ${orders}`, null, 'present']],
  ]);
  expect(await canRead(user, orders)).toBe(true);
  expect(await policy.apply()).toEqual([]);

  await setTag(ana, 'shared', false, topicId(orders), topicId(older));
  expect(await policy.apply()).toMatchObject([{ outcome: 'done', sharing: 'published' }]);
  expect([await canRead(user, orders), await canRead(user, older)]).toEqual([false, true]);
  expect(await policy.get()).toMatchObject({ made: 0, entities: [] });
});

test('nothing that a teammate writes makes this laptop grant beyond its approval', async () => {
  const [user, workspace, name] = [unique('user'), newWorkspace(), 'readers'];
  const [ana, bob] = [await workspace.laptop({ mode: 'full' }, { user: 'ana' }), await workspace.laptop()];
  const policy = policyOn(ana, name);
  await setTag(bob, 'shared', true, topicId('a'));
  await bob.call('policies.save', { text: policyText({ name, ...readFor(user) }) });
  await ana.exchange();
  const dryRun = await policy.plan();
  expect(dryRun).toMatchObject({ applicable: false, plans: [{ steps: [{}] }] });
  expect(await operatorOf(ana).applyRefusal(dryRun.plans[0]!)).toMatchObject({ code: 'no-plan' });
  await expect(policy.run()).rejects.toThrow('is not approved on this computer');

  await policy.approve({ automatic: true, patterns: ['eu.*'] });
  await setTag(bob, 'shared', true, topicId('eu.b'), topicId('salaries'));
  await bob.call('policies.save', { text: policyText({ name, ...readFor(`${user}-mallory`) }) });
  await ana.exchange();
  await policy.run();
  expect([await topicsOf(ana, user), await topicsOf(ana, `${user}-mallory`)]).toEqual([['a', 'eu.b'], []]);
  expect(await policy.get()).toMatchObject({ status: 'edited', outside: 1 });
  await bob.exchange();
  expect((await policyOn(bob, name).get()).runners).toEqual([
    { here: false, user: 'ana', host: expect.any(String), lastRun: expect.any(String), current: false },
  ]);

  await bob.call('policies.remove', { name });
  await ana.exchange();
  expect(await ana.call('policies.list', {})).toMatchObject([{ status: 'removed', made: 2 }]);
  await expect(policy.run()).rejects.toThrow('There is no policy');
  await policy.apply();
  expect([await topicsOf(ana, user), await ana.call('policies.list', {})]).toEqual([[], []]);
  await bob.call('policies.save', { text: policyText({ name, ...readFor(user) }) });
  await ana.exchange();
  expect(await policy.get()).toMatchObject({ status: 'unapproved' });
});

test('two policies that want one ACL do not fight, and a plan from before a tag changed is refused', async () => {
  const [user, ana] = [unique('user'), await operator()];
  await Promise.all(['x', 'y'].map((tag) => setTag(ana, tag, true, topicId('a'))));
  const [first, second] = [
    await approvedPolicy(ana, readFor(user, 'x')),
    await approvedPolicy(ana, readFor(user, 'y')),
  ];
  const [late] = (await second.plan()).plans;
  await first.apply();
  expect(await ana.applyRefusal(late!)).toMatchObject({ code: 'changed-since-plan' });

  await setTag(ana, 'x', false, topicId('a'));
  expect([await first.apply(), await second.apply()]).toEqual([[], []]);
  expect([(await first.get()).made, (await second.get()).made]).toEqual([0, 1]);

  await setTag(ana, 'y', false, topicId('a'));
  const [withdrawal] = (await second.plan()).plans;
  await setTag(ana, 'y', true, topicId('a'));
  expect(await ana.applyRefusal(withdrawal!)).toMatchObject({ code: 'changed-since-plan' });
  await ana.call('policies.revoke', { name: second.name });
  await second.apply('withdraw');
  expect(await topicsOf(ana, user)).toEqual([]);
});

test("an ACL whose answer never came is the policy's all the same", async () => {
  const [user, tap] = [unique('user'), await startWiretap(testBroker().plaintext)];
  const ana = await operator({ bootstrap: [tap.address] });
  await setTag(ana, 'shared', true, topicId('a'));
  const policy = await approvedPolicy(ana, readFor(user));
  const createAcls = 'API 30';
  tap.swallow = { answer: createAcls };
  void attempt(() => policy.apply());
  await until('the broker to answer', () => tap.swallowed > 0);
  await ana.engine.close();

  const restarted = openLaptop({ dataDir: ana.dataDir });
  await until('the ACL to show', async () => (await topicsOf(restarted, user)).length === 1);
  await setTag(restarted, 'shared', false, topicId('a'));
  expect(await policyOn(restarted, policy.name).apply()).toMatchObject([{ outcome: 'done' }]);
  expect(await topicsOf(restarted, user)).toEqual([]);
});

test('in the background a change applies by itself in full mode, and not under an unlock', async () => {
  const [user, ana] = [unique('user'), await connectedLaptop({}, { background: true })];
  await ana.call('governance.exchange', { cluster: 'test' });
  await ana.call('clusters.unlock', { cluster: 'test', minutes: 5 });
  await setTag(ana, 'shared', true, topicId('a'));
  const policy = await approvedPolicy(ana, readFor(user), { automatic: true });
  await policy.run();
  expect(await policy.get()).toMatchObject({ made: 0, entities: [{ state: 'pending' }] });
  await ana.call('clusters.update', { cluster: 'test', changes: { mode: 'full' } });
  await until('the policy to grant', async () => (await policy.get()).entities[0]?.state === 'ok');
  expect(await topicsOf(ana, user)).toEqual(['a']);
});

test('on the command line, only --yes approves, applies and withdraws', async () => {
  const [user, cli] = [unique('user'), await connectedCli({ flags: ['--mode', 'full'] })];
  await cli.pipe(policyText({ name: 'p', ...readFor(user) }), 'policy', 'add', '-');
  await cli.json('tag', topicId('a'), 'shared');
  expect(await cli.run('policy', 'approve', 'p')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('+ a\n'),
  });
  await cli.json('policy', 'approve', 'p', '--yes');
  expect(await cli.run('policy', 'run', 'p')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('1 change waits'),
  });
  expect(await cli.json('policy', 'run', 'p', '--yes')).toMatchObject([
    { state: 'done' },
    { made: 1, pending: [] },
  ]);
  expect((await cli.json('policy', 'remove', 'p', '--withdraw', '--yes')).at(-1)).toMatchObject({
    state: 'done',
    steps: [{ after: null }],
  });
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { RangerOptions } from '../../../shared/contract/ranger.ts';
import { shopWith } from '../../../tests/support/lineage.ts';
import { item, policy, rangerEndpoint, shopRanger } from '../../../tests/support/ranger-policies.ts';
import { RANGER_PASSWORD, startRanger } from '../../../tests/support/ranger.ts';

async function guarded(options: Partial<RangerOptions> = {}, user = 'admin', contents = shopRanger()) {
  const ranger = await startRanger(contents);
  onTestFinished(ranger.stop);
  ranger.faults.maxPage = 2;
  ranger.tags.tagsync('replace', { customers: [{ type: 'PII' }] });
  const laptop = await shopWith(['orders', 'customers', 'invoices'], { groups: { billing: { orders: 1 } } });
  await laptop.call('endpoints.add', rangerEndpoint(ranger.url, options, user));
  const status = await laptop.call('ranger.refresh', {});
  const check = (principal: string, operation: string, resourceName: string, more = {}) =>
    laptop.call('access.check', { principal, operation, resourceName, ...more });
  return { ...laptop, ranger, status, check };
}

test('a check names the policy that decides, from every page of them', async () => {
  const { check, status, dataDir } = await guarded({ groupsFrom: 'ranger' });
  expect(status).toMatchObject({
    read: { policies: 5, tagPolicies: 2, tagged: 1, users: 6, roles: 1 },
    gaps: [],
  });
  expect(await check('billing', 'describe', 'ORDERS')).toMatchObject({
    allowed: true,
    text: "Ranger's policy 2 “Orders” allows it.",
    acl: null,
  });
  expect(await check('ana', 'read', 'customers')).toMatchObject({
    allowed: false,
    reason: 'deny',
    policy: { id: 20, kind: 'tag' },
    otherPolicies: [{ id: 3 }],
  });
  expect(await check('dpo', 'read', 'customers')).toMatchObject({ allowed: true, policy: { id: 20 } });
  expect(await check('billing', 'write', 'orders')).toMatchObject({ allowed: false, reason: 'no-match' });
  expect((await check('support', 'read', 'customers')).unseen[0]).toContain('from 10.1.* it may be allowed');
  expect(await check('support', 'read', 'customers', { host: '10.1.4.4' })).toMatchObject({ allowed: true });
  const onDisk = ['headwater.db', 'headwater.db-wal']
    .map((name) => readFileSync(join(dataDir, name), 'latin1'))
    .join();
  expect(onDisk).toContain('Office hosts');
  for (const secret of [RANGER_PASSWORD, 'kafka-login-secret']) expect(onDisk).not.toContain(secret);
});

test('an answer that rests on a group is unknown until someone says which groups the brokers give', async () => {
  const { check, call } = await guarded();
  expect(await check('ana', 'read', 'orders')).toMatchObject({
    allowed: null,
    reason: 'unknown',
    text: expect.stringContaining('it would be allowed, by policy 3'),
    unseen: ['Only the brokers know whether ana is in the group analysts.'],
  });
  expect(await check('ana', 'read', 'orders', { groups: ['analysts'] })).toMatchObject({ allowed: true });
  expect(await check('billing', 'read', 'orders')).toMatchObject({ allowed: true });
  expect(await call('access.holders', { resourceName: 'orders' })).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ principal: 'Group:analysts', allowed: ['READ', 'DESCRIBE'] }),
      expect.objectContaining({ principal: 'User:ana', allowed: [], unknown: ['READ', 'DESCRIBE'] }),
    ]),
  );
});

test('what a login may not read, and what only a broker can work out, is unknown with its reason', async () => {
  const clerk = await guarded({}, 'clerk');
  expect(clerk.status.read).toMatchObject({ policies: 1, users: null, tagged: null });
  expect(await clerk.check('billing', 'read', 'orders')).toMatchObject({
    allowed: null,
    unseen: [expect.stringContaining('only the policies that it administers')],
  });

  const contents = shopRanger();
  contents.policies!.prod_kafka!.push(
    policy(6, 'Script', 'topic invoices', {
      policyItems: [
        item('ana', 'publish', { conditions: [{ type: '_expression', values: ['IS_IN_GROUP("x")'] }] }),
      ],
    }),
    policy(7, 'Nights', 'topic invoices', {
      policyItems: [item('bo', 'publish')],
      validitySchedules: [{ recurrences: [{ schedule: { hour: '22' } }] }],
    }),
  );
  const { check } = await guarded({ groupsFrom: 'ranger' }, 'auditor', contents);
  const doubt = async (...asked: [string, string, string]) => {
    const { allowed, unseen } = await check(...asked);
    return allowed ?? unseen.join();
  };
  expect(await doubt('ana', 'read', 'orders')).toContain("Ranger's tags have not been read");
  expect(await doubt('ana', 'write', 'invoices')).toContain('_expression of policy 6');
  expect(await doubt('bo', 'write', 'invoices')).toContain('recurs');
  expect(await doubt('checkout', 'write', 'orders')).toBe(true);
});

test("a zone's topics are judged by its own policies, which Ranger lists apart", async () => {
  const contents = shopRanger();
  contents.zones = [{ name: 'finance', services: { prod_kafka: { resources: [{ topic: ['inv*'] }] } } }];
  contents.policies!.prod_kafka!.push(
    policy(8, 'Books', 'topic *', { zoneName: 'finance', policyItems: [item('billing', 'publish')] }),
  );
  const { check } = await guarded({}, 'admin', contents);
  expect(await check('billing', 'write', 'invoices')).toMatchObject({
    allowed: true,
    policy: { zone: 'finance' },
  });
  expect(await check('billing', 'write', 'orders')).toMatchObject({ allowed: false });
  expect(await check('kafka', 'write', 'invoices')).toMatchObject({ allowed: false });
});

test("a service's own definition counts before the stock one", async () => {
  const definition = {
    name: 'kafka',
    resources: [{ name: 'topic', matcherOptions: { wildCard: 'true', ignoreCase: 'false' } }],
    accessTypes: [{ name: 'consume' }, { name: 'describe' }],
  };
  const { check } = await guarded({ groupsFrom: 'ranger' }, 'admin', { ...shopRanger(), definition });
  expect(await check('billing', 'read', 'orders')).toMatchObject({ allowed: true });
  expect(await check('billing', 'read', 'ORDERS')).toMatchObject({ allowed: false });
  expect(await check('billing', 'describe', 'orders')).toMatchObject({ allowed: false });
});

test('a {USER} name belongs to that user alone, in lists too', async () => {
  const homes = policy(9, 'Homes', 'topic {USER}s', { policyItems: [item('{USER}', 'consume')] });
  const contents = { policies: { prod_kafka: [homes] }, users: [{ name: 'Order' }, { name: 'invoice' }] };
  const { call } = await guarded({ groupsFrom: 'ranger' }, 'admin', contents);
  const { cells } = await call('access.matrix', {});
  expect(cells.map(({ principal, resourceName }) => `${principal} ${resourceName}`)).toEqual([
    'User:invoice invoices',
    'User:Order orders',
  ]);
});

test('the audit and the leaks go by the policies, and a finding names the one to change', async () => {
  const { call, ranger } = await guarded({ groupsFrom: 'ranger' });
  const app = { principals: ['billing'], groups: ['billing'], inputs: ['orders'], outputs: ['invoices'] };
  await call('apps.register', { apps: [{ name: 'billing', ...app }] });
  await call('metadata.edit', {
    targets: [{ entity: 'customers' }],
    changes: [
      { field: 'tag:PII', value: true },
      { field: 'owner', value: 'crm' },
    ],
  });
  const { findings } = await call('access.audit', {});
  const about = (kind: string, principal: string | null) =>
    findings.find((each) => each.kind === kind && each.principal === principal);
  expect(findings.flatMap(({ fix, acls }) => [...fix.create, ...fix.remove, ...acls])).toEqual([]);
  expect(about('missing', 'User:billing')).toMatchObject({
    severity: 'critical',
    text: expect.stringContaining('WRITE on topic invoices'),
  });
  expect(about('unused', 'User:support')).toMatchObject({
    severity: 'critical',
    policies: [{ id: 5 }],
    fix: { advice: 'In Ranger, take it out of policy 5 “Office hosts”.' },
  });
  expect(about('wildcard', 'User:kafka')).toMatchObject({ policies: [{ id: 1 }] });
  expect(about('sensitive', null)?.text).toContain('by Role:privacy, User:dpo, User:kafka and User:support.');

  const readers = async () => JSON.stringify(await call('leaks.list', {}));
  expect(await readers()).toContain('User:dpo');
  expect(await readers()).not.toContain('User:ana');
  ranger.tags.tagsync('replace', {});
  await call('ranger.refresh', {});
  expect(await readers()).toContain('User:ana');
  expect(await readers()).not.toContain('User:dpo');
});

test("with Ranger's tags unread, the audit does not say for sure who reads what is sensitive", async () => {
  const { call } = await guarded({ groupsFrom: 'ranger' }, 'auditor');
  await call('metadata.edit', {
    targets: [{ entity: 'customers' }],
    changes: [{ field: 'tag:PII', value: true }],
  });
  const { findings } = await call('access.audit', {});
  const about = (principal: string | null) => findings.find((each) => each.principal === principal);
  // In truth, the tag's policy denies it to the analysts. No tag policy could bar support.
  expect(about('Group:analysts')?.text).toContain('That may reach the sensitive customers.');
  expect(about('User:support')?.text).toContain('That reaches the sensitive customers.');
  expect(about(null)?.title).toBe('5 principals can perhaps read the sensitive customers');
});

test('an outage keeps what was read and says so, and without Ranger the ACLs decide again', async () => {
  const { call, check, ranger, refusal } = await guarded();
  ranger.faults.isDown = true;
  expect(await call('ranger.refresh', {})).toMatchObject({
    problem: { retriable: true },
    read: { policies: 5 },
  });
  expect(await check('billing', 'read', 'orders')).toMatchObject({
    allowed: true,
    unseen: [expect.stringContaining('may have changed')],
  });
  ranger.faults.isDown = false;
  await call('endpoints.update', { name: 'prod', changes: { ranger: { service: 'lake' } } });
  await call('ranger.refresh', {});
  expect(await refusal('access.audit', {})).toMatchObject({ remedy: expect.stringContaining('prod_kafka') });
  await call('ranger.remove', {});
  expect(await check('billing', 'read', 'orders')).toMatchObject({ allowed: false, reason: 'no-acl' });
  expect(await call('endpoints.list', {})).toEqual([]);
});

test('groups give teams their members, and people outrank them', async () => {
  const { call, ranger } = await guarded();
  const members = async (name: string) => (await call('teams.members', { name })).map((each) => each.name);
  const set = (entity: string, field: string, value: string | boolean) =>
    call('metadata.edit', { targets: [{ entity }], changes: [{ field, value }] });
  expect(await call('teams.list', {})).toEqual([]);
  await set('orders', 'owner', 'payments');
  await call('ranger.refresh', {});
  expect(await call('teams.members', { name: 'payments' })).toMatchObject([
    { name: 'bo', sources: ['ranger/prod'] },
    { name: 'cy' },
  ]);

  await set('team:payments', 'member:bo', false);
  await set('team:payments', 'member:di', true);
  await call('endpoints.update', { name: 'prod', changes: { ranger: { teams: ['*'] } } });
  ranger.contents.users = ranger.contents.users.filter(({ name }) => name !== 'cy');
  await call('ranger.refresh', {});
  expect((await call('teams.list', {})).map(({ name }) => name)).toEqual(['analysts', 'payments']);
  expect([await members('payments'), await members('analysts')]).toEqual([['di'], ['ana', 'bo']]);
  await call('endpoints.remove', { name: 'prod' });
  expect([await members('payments'), await members('analysts')]).toEqual([['di'], []]);
});

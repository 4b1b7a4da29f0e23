import { expect, test } from 'vitest';
import { acl } from '../../../tests/support/changes.ts';
import { shopWith } from '../../../tests/support/lineage.ts';
import { platformDoubts } from './authorizer.ts';
import { javaAddress } from './hosts.ts';

async function withAcls(...acls: string[]) {
  const laptop = await shopWith(['orders', 'cards'], { acls: acls.map(acl) });
  const check = (operation: string, resourceName: string, host?: string) =>
    laptop.call('access.check', { principal: 'ana', operation, resourceName, host });
  return { ...laptop, check };
}

test('the deciding ACL is shown with those that it beats', async () => {
  const { check } = await withAcls('ALLOW ana READ TOPIC orders', 'DENY * ALL TOPIC ord*');
  expect(await check('Read', 'orders')).toMatchObject({
    allowed: false,
    reason: 'deny',
    acl: acl('DENY * ALL TOPIC ord*'),
    also: [acl('ALLOW ana READ TOPIC orders')],
  });
});

test('an answer says what it rests on that was not given or cannot be seen', async () => {
  const { check } = await withAcls(
    'ALLOW ana READ TOPIC orders',
    'DENY ana READ TOPIC orders 10.0.0.7',
    'ALLOW ana WRITE TOPIC orders 10.1.0.0/16',
  );
  expect(await check('read', 'orders')).toMatchObject({
    allowed: true,
    unseen: ['It depends on the host: from 10.0.0.7 it is denied.'],
  });
  expect(await check('read', 'orders', '10.0.0.8')).toMatchObject({ allowed: true, unseen: [] });
  expect((await check('write', 'orders', '10.1.2.3')).unseen.join()).toMatch(
    /range 10\.1\.0\.0\/16.*super user/,
  );
  expect((await check('read', 'cards')).unseen.join()).toContain('allow.everyone.if.no.acl.found');
});

test.each([
  ['b-1.x.kafka.eu-west-1.amazonaws.com:9096', null, /IAM/],
  ['ec2-1-2-3-4.compute.amazonaws.com:9092', null, /^$/],
  ['pkc-1.eu.aws.confluent.cloud:9092', null, /role bindings/],
  ['kafka:9092', 'org.apache.ranger.authorization.kafka.authorizer.RangerKafkaAuthorizer', /Ranger/],
  ['kafka:9092', 'org.apache.kafka.metadata.authorizer.StandardAuthorizer', /^$/],
])('on %s with %s, what else decides is named', (address, className, doubt) => {
  expect(platformDoubts({ bootstrap: [address], security: {} } as any, { className }).join()).toMatch(doubt);
});

test('a denial of CREATE on a topic may not hold while the cluster has no ACL', async () => {
  const { check } = await withAcls('DENY ana CREATE TOPIC orders');
  expect((await check('create', 'orders')).unseen.join()).toContain('allow.everyone.if.no.acl.found');
});

test('a principal that Kafka would never give to anyone is refused, and not called denied', async () => {
  const { refusal } = await withAcls('ALLOW ana READ TOPIC orders');
  expect(
    await refusal('access.check', { principal: 'user:ana', operation: 'read', resourceName: 'orders' }),
  ).toMatchObject({ remedy: 'Write User:ana.' });
});

test('addresses are spelled as Java does', () => {
  expect(['10.0.0.7', '::1', '[2001:DB8::0a]', '::ffff:10.0.0.7'].map(javaAddress)).toEqual([
    '10.0.0.7',
    '0:0:0:0:0:0:0:1',
    '2001:db8:0:0:0:0:0:a',
    '10.0.0.7',
  ]);
});

test('a principal’s reach, a topic’s holders and the matrix agree', async () => {
  const { call } = await withAcls(
    'ALLOW ana READ TOPIC *',
    'DENY ana READ TOPIC cards',
    'ALLOW bo WRITE TOPIC orders 10.0.0.7',
  );
  const reach = await call('access.reach', { principal: 'ana' });
  expect(reach).toMatchObject([
    { resourceName: 'cards', allowed: ['DESCRIBE'], denied: ['READ'] },
    { resourceName: 'orders', allowed: ['READ', 'DESCRIBE'], denied: [] },
  ]);
  const holders = await call('access.holders', { resourceName: 'orders' });
  expect(holders).toMatchObject([
    reach[1],
    { principal: 'User:bo', allowed: [], fromSomeHosts: ['WRITE', 'DESCRIBE'] },
  ]);
  expect((await call('access.matrix', {})).cells).toEqual([reach[0], ...holders]);
  expect(await call('access.matrix', { principal: 'BO' })).toMatchObject({
    topics: ['orders'],
    principals: ['User:bo'],
  });
});

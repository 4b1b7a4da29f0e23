import { expect, test } from 'vitest';
import { describeAcl } from '../../../../shared/wording/acl.ts';
import type { Registration } from '../../../../shared/contract/apps.ts';
import { acl } from '../../../../tests/support/changes.ts';
import { shopWith } from '../../../../tests/support/lineage.ts';
import { recordCluster } from '../../../../tests/support/recorded-cluster.ts';

const TOPICS = ['orders', 'orders.archive', 'invoices', 'cards'];
/** A recording logs in as ANONYMOUS. */
const CONSOLE = 'ALLOW ANONYMOUS DESCRIBE TOPIC *';
const BILLING: Registration = {
  name: 'billing',
  owner: 'finance',
  principals: ['billing'],
  groups: ['billing'],
  inputs: ['orders'],
  outputs: ['invoices'],
};
const NEEDED = ['READ TOPIC orders', 'READ GROUP billing', 'WRITE TOPIC invoices'].map(
  (right) => `ALLOW billing ${right}`,
);

async function audited(
  acls: string[],
  apps = [BILLING],
  groups: Record<string, Record<string, number>> = { billing: { orders: 1 } },
) {
  const laptop = await shopWith(TOPICS, { groups, acls: acls.map(acl) });
  await laptop.call('apps.register', { apps });
  await laptop.call('metadata.edit', {
    targets: [{ entity: 'cards' }],
    changes: [
      { field: 'tag:PCI', value: true },
      { field: 'owner', value: 'payments' },
    ],
  });
  const findings = async () =>
    (await laptop.call('access.audit', {})).findings.filter(
      ({ principal }) => principal !== 'User:ANONYMOUS',
    );
  const summary = async () =>
    (await findings()).map(({ kind, severity, owner, fix }) => [
      kind,
      severity,
      owner,
      ...fix.create.map((each) => `+${describeAcl(each)}`),
      ...fix.remove.map((each) => `-${describeAcl(each)}`),
    ]);
  const setAcls = (next: string[]) =>
    recordCluster(laptop, 'shop', {
      topics: Object.fromEntries(TOPICS.map((name) => [name, { records: 10 }])),
      groups,
      acls: next.map(acl),
    });
  return { ...laptop, findings, summary, setAcls };
}

test('least privilege gives no finding', async () => {
  expect(await (await audited([CONSOLE, ...NEEDED])).summary()).toEqual([]);
});

test('a missing right comes with its grant, and a denial with none', async () => {
  const { summary, findings } = await audited([CONSOLE, NEEDED[0], NEEDED[2], 'DENY * WRITE TOPIC inv*']);
  expect(await summary()).toEqual([
    ['missing', 'critical', 'finance', '+ALLOW User:billing READ on group billing'],
  ]);
  expect((await findings())[0].text).toContain('barred by: DENY User:* WRITE on topics inv*');
});

test('a right from one host, or under a claimed prefix, is not missing', async () => {
  const app = { ...BILLING, transactionalIds: ['billing-*'] };
  const acls = [
    CONSOLE,
    `${NEEDED[0]} 10.0.0.7`,
    NEEDED[1],
    NEEDED[2],
    'ALLOW billing WRITE TRANSACTIONAL_ID billing-0',
  ];
  expect(await (await audited(acls, [app])).summary()).toEqual([]);
});

test('a wildcard and a wide prefix are narrowed to what the application needs', async () => {
  const { summary } = await audited([
    CONSOLE,
    'ALLOW billing READ TOPIC orders*',
    NEEDED[1],
    'ALLOW billing WRITE TOPIC * 10.0.0.7',
  ]);
  expect(await summary()).toEqual([
    [
      'wildcard',
      'warning',
      'finance',
      '+ALLOW User:billing WRITE on topic invoices from 10.0.0.7',
      '-ALLOW User:billing WRITE on all topics from 10.0.0.7',
    ],
    [
      'undeclared',
      'warning',
      'finance',
      '+ALLOW User:billing READ on topic orders',
      '-ALLOW User:billing READ on topics orders*',
    ],
  ]);
});

test('a stray reader of a sensitive topic is critical, and its owner is that of the topic', async () => {
  const { summary, findings, call } = await audited([CONSOLE, ...NEEDED, 'ALLOW temp READ TOPIC card*']);
  expect(await summary()).toEqual([
    ['unused', 'critical', 'payments', '-ALLOW User:temp READ on topics card*'],
    ['sensitive', 'warning', 'payments'],
  ]);
  expect((await findings())[0].text).toContain('less than a minute of watching');
  expect(await call('attention.list', {})).toMatchObject([
    { owner: 'payments', about: { kind: 'finding', name: (await findings())[0].id } },
  ]);
});

test('a principal that may be the login of an unregistered group is not offered for deletion', async () => {
  const acls = [CONSOLE, ...NEEDED, 'ALLOW etl READ TOPIC orders', 'ALLOW etl READ GROUP nightly'];
  const { summary, findings } = await audited(acls, [BILLING], {
    billing: { orders: 1 },
    nightly: { orders: 1 },
  });
  expect(await summary()).toEqual([['undeclared', 'info', null]]);
  expect((await findings())[0].text).toContain('may be the login of nightly');
});

test('a declared input that no group reads is unused, and an undeclared one that a group reads is reported', async () => {
  const acls = [CONSOLE, ...NEEDED, 'ALLOW billing READ TOPIC orders.archive'];
  expect(await (await audited(acls, [BILLING], { billing: { 'orders.archive': 1 } })).summary()).toEqual([
    ['undeclared', 'warning', 'finance'],
    ['unused', 'info', 'finance', '-ALLOW User:billing READ on topic orders'],
  ]);
});

test.each([
  ['a broker', [CONSOLE, 'ALLOW node CLUSTER_ACTION CLUSTER kafka-cluster'], 'act as a broker'],
  ['a broker with every right', [CONSOLE, 'ALLOW node ALL CLUSTER kafka-cluster'], 'act as a broker'],
  [
    'a writer by wildcard',
    [CONSOLE, 'ALLOW etl WRITE TOPIC *', 'ALLOW etl WRITE TRANSACTIONAL_ID etl'],
    'what writes',
  ],
  ['a user of a hidden topic', ['ALLOW etl WRITE TOPIC secret'], 'may not see topic secret'],
  [
    'an application’s transactions',
    [CONSOLE, 'ALLOW billing WRITE TRANSACTIONAL_ID tx-*'],
    'register its transactional id',
  ],
])('no fix deletes the grants of %s', async (_, acls, why) => {
  const found = await (await audited([...NEEDED, ...acls])).findings();
  expect(found.flatMap(({ fix }) => fix.remove)).toEqual([]);
  expect(JSON.stringify(found)).toContain(why);
});

test('a topic is gone only if the console could see it', async () => {
  const stale = 'ALLOW billing READ TOPIC legacy';
  expect(await (await audited([CONSOLE, ...NEEDED, stale])).summary()).toEqual([
    ['gone', 'info', 'finance', '-ALLOW User:billing READ on topic legacy'],
  ]);
  expect((await (await audited([...NEEDED, stale])).findings()).map(({ kind }) => kind)).not.toContain(
    'gone',
  );
});

test('an accepted finding stays so until its grants change', async () => {
  const acls = [CONSOLE, ...NEEDED, 'ALLOW temp READ TOPIC orders'];
  const { findings, call, setAcls, refusal } = await audited(acls);
  const [{ id }] = await findings();
  expect(await refusal('access.accept', { finding: id, reason: ' ' })).toMatchObject({ code: 'bad-input' });
  await call('access.accept', { finding: id, reason: 'Until March' });
  await setAcls(acls.toReversed());
  expect(await findings()).toMatchObject([{ id, accepted: { reason: 'Until March', by: 'tester' } }]);

  await setAcls([...acls, 'ALLOW temp READ TOPIC invoices']);
  expect(await findings()).toMatchObject([{ accepted: null }]);
});

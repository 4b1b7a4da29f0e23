import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import type { Incident } from '../../shared/contract/alerts.ts';
import { startOwnBroker, unique, type OwnBroker } from '../support/broker.ts';
import { serveHttp } from '../support/http-server.ts';
import { openInstance, type InstanceOptions } from '../support/instance.ts';
import { askKafka } from '../support/kafka-tools.ts';
import { connectedLaptop, type Laptop } from '../support/laptop.ts';
import { policyText, setTag } from '../support/policies.ts';
import { startService } from '../support/service.ts';

const PATIENTLY = { timeout: 90_000, interval: 200 };

let broker: OwnBroker;
beforeAll(async () => {
  broker = await startOwnBroker({ authorizer: true, properties: { 'group.min.session.timeout.ms': 1000 } });
  process.env.DUTIES_POLICY_KEY = randomBytes(32).toString('hex');
  process.env.DUTIES_OTHER_KEY = randomBytes(32).toString('hex');
});
afterAll(() => broker?.dispose());

/** A laptop with its window open, and the way to start instances in its workspace. */
async function team(clock?: () => number) {
  const cluster = {
    name: 'test',
    bootstrap: [broker.bootstrap],
    governanceTopic: unique('_hw'),
    sampling: false,
  };
  const laptop = await connectedLaptop(cluster, { background: true, clock });
  await laptop.call('sync.run', {});
  const start = (name: string, config: InstanceOptions['config']) =>
    openInstance(name, { config, clusters: [{ ...cluster, mode: 'full' }] });
  const published = async () => (await broker.kcat(['-C', '-e', '-q', '-t', cluster.governanceTopic])).stdout;
  return { ...cluster, laptop, start, published };
}

const holders = async ({ call }: Laptop, label: string) =>
  (await call('duties.instances', {})).flatMap(({ name, state, duties }) =>
    state === 'running' && duties.some((each) => each.label.startsWith(label) && each.partitions.length > 0)
      ? name
      : [],
  );

test('two instances share an audit log, and killing one mid-stream loses nothing and counts nothing twice', async () => {
  const { laptop, governanceTopic } = await team();
  const audit = await broker.createTopic(unique('audit'), { partitions: 4 });
  const group = `${governanceTopic}-audit-${audit}`;
  const config = {
    clusters: [{ name: 'prod', bootstrap: broker.bootstrap, governanceTopic, sampling: false }],
    sessionTimeoutMs: 4000,
    duties: [{ audit: [{ topic: audit }] }],
  };
  const start = async (name: string) => {
    const service = await startService({ config, env: { HEADWATER_INSTANCE: name } });
    onTestFinished(() => service.close());
    return service;
  };
  const [a, b] = await Promise.all([start('a'), start('b')]);
  await expect.poll(() => holders(laptop, 'Audit log'), PATIENTLY).toEqual(['a', 'b']);

  const line = (reqUser: string, access: string, result: number) =>
    JSON.stringify({
      repoType: 9,
      repo: 'kafka',
      reqUser,
      access,
      resource: 'orders',
      resType: 'topic',
      result,
      evtTime: Date.now(),
    });
  let sent = 0;
  async function send(): Promise<void> {
    const records = [0, 1, 2, 3].flatMap((partition) => [
      { partition, value: line(`writer-${sent++}`, 'publish', 1) },
      { partition, value: line('nosy', 'consume', 0) },
    ]);
    await broker.produce(audit, records);
    await sleep(100);
  }
  const denied = async () => (await laptop.call('denials.list', {}))[0]?.count ?? 0;
  const writers = async () =>
    (await laptop.call('topology.graph', {})).edges.filter(({ from }) => from.includes('writer-')).length;
  while ((await denied()) === 0) await send();
  for (let more = 0; more < 3; more++) await send();
  await a.kill();
  for (let more = 0; more < 3; more++) await send();

  const committed = async () =>
    (await broker.withAdmin((admin) => admin.fetchOffsets({ groupId: group })))[0]?.partitions.reduce(
      (sum, { offset }) => sum + Number(offset),
      0,
    );
  await expect.poll(committed, PATIENTLY).toBe(2 * sent);
  await expect.poll(async () => [await denied(), await writers()], PATIENTLY).toEqual([sent, sent]);
  await expect.poll(() => holders(laptop, 'Audit log'), PATIENTLY).toEqual(['b']);
  const described = await askKafka(broker.bootstrap, 'groups', `--describe --group ${group}`);
  const rows = described
    .split('\n')
    .filter((row) => row.startsWith(group))
    .map((row) => row.split(/ +/));
  expect(rows.map(([, topic, , , , lag, member]) => [topic, lag, member?.startsWith('headwater-')])).toEqual(
    Array(4).fill([audit, '0', true]),
  );
  const listed = await b.cli('instances');
  expect(listed.find(({ name }) => name === 'b').duties).toMatchObject([{ partitions: [0, 1, 2, 3] }]);

  // As after a crash between the findings and the commit, and with an empty cache.
  expect(await b.stop()).toBe(0);
  await broker.withAdmin((admin) => admin.resetOffsets({ groupId: group, topic: audit, earliest: true }));
  await send();
  await start('c');
  await expect.poll(committed, PATIENTLY).toBe(2 * sent);
  await laptop.call('governance.exchange', { cluster: 'test' });
  expect(await laptop.call('denials.list', {})).toMatchObject([
    { principal: 'User:nosy', count: sent, instance: 'c' },
  ]);
});

test('a laptop that runs nothing sees the findings, is told of an incident once, and knows when the service is silent', async () => {
  let aheadMs = 0;
  const { laptop, start, published } = await team(() => Date.now() + aheadMs);
  const { call } = laptop;
  const told: Incident[] = [];
  laptop.engine.subscribe((event) => event.type === 'incidents' && told.push(...event.incidents));
  let [status, strayCalls] = [503, 0];
  const runner = await serveHttp((_, response) => response.writeHead(status).end());
  const stray = await serveHttp((_, response) => (strayCalls++, response.end()));
  const [orders, other] = [
    await broker.createTopic(unique('orders')),
    await broker.createTopic(unique('other')),
  ];
  const people = Array.from({ length: 30 }, (_, at) =>
    JSON.stringify({ email: `ana.lopez${at}@mailbox.invalid`, total: null }),
  );
  for (const topic of [orders, other]) await broker.produce(topic, people);
  await call('sync.run', {});
  for (const topic of [orders, other])
    await call('quality.save', { topic, check: { kind: 'not-null', field: 'value.total' } });
  await call('apps.register', {
    apps: [
      { name: 'billing', runners: [{ url: runner.url, intervalMs: 1000 }] },
      { name: 'stray', runners: [{ url: stray.url }] },
    ],
  });
  const config: InstanceOptions['config'] = {
    duties: [
      {
        health: { hosts: [runner.url] },
        quality: { topics: ['orders*'] },
        personalData: { topics: ['o*'], except: ['other*'] },
        alerts: [{ kind: 'app-health', target: 'billing', for: '0', clearAfter: '0' }],
      },
    ],
  };
  const seen = async () => ({
    health: (await call('apps.get', { name: 'billing' }))?.health.state,
    quality: (await call('quality.checks', {})).map(({ state }) => state).sort(),
    incidents: (await call('alerts.incidents', { state: 'all' })).map(
      ({ state, service }) => `${state} ${service?.instance}`,
    ),
  });

  const first = await start('first', config);
  await expect
    .poll(seen, PATIENTLY)
    .toEqual({ health: 'degraded', quality: ['breach', 'unchecked'], incidents: ['firing first'] });
  await expect
    .poll(() => call('pii.findings', {}), PATIENTLY)
    .toMatchObject([{ topic: orders, field: 'value.email', inService: true }]);
  await expect.poll(() => told, PATIENTLY).toMatchObject([{ title: 'billing is degraded' }]);
  expect((await call('quality.checks', { topic: orders }))[0]?.result?.by).toBe('the service (first)');

  await first.engine.close();
  await expect
    .poll(seen, PATIENTLY)
    .toEqual({ health: 'unknown', quality: ['stale', 'unchecked'], incidents: ['unknown first'] });
  await start('second', config);
  await expect
    .poll(seen, PATIENTLY)
    .toEqual({ health: 'degraded', quality: ['breach', 'unchecked'], incidents: ['firing second'] });
  status = 200;
  await expect.poll(seen, PATIENTLY).toMatchObject({ health: 'running', incidents: ['closed second'] });
  aheadMs = 600_000;
  expect(await seen()).toMatchObject({ health: 'unknown', quality: ['stale', 'unchecked'] });

  const records = await published();
  const count = (text: string) => records.split(text).length - 1;
  expect([
    count('alert.opened.v1'),
    count('alert.resolved.v1'),
    count('"scan:pii"'),
    count('mailbox'),
  ]).toEqual([1, 1, 1, 0]);
  expect([told.length, strayCalls]).toEqual([1, 0]);
});

test('a policy runs within its approval, and its next holder withdraws what it made and nothing else', async () => {
  const { laptop, start, governanceTopic } = await team();
  const [mine, manual, outside] = ['shared-mine', 'shared-manual', 'secret'];
  for (const topic of [mine, manual, outside]) await broker.createTopic(topic);
  await laptop.call('sync.run', {});
  await broker.grant('analytics', { topic: manual, operations: ['READ'] });
  await setTag(laptop, 'shared', true, mine, manual, outside);
  const save = (principal: string) =>
    laptop.call('policies.save', {
      text: policyText({
        name: 'analysts',
        tag: 'shared',
        do: 'grant-access',
        with: { kafka: { principals: [principal] } },
      }),
    });
  await save('analytics');
  const { yaml } = await laptop.call('duties.approval', {
    name: 'analysts',
    patterns: ['shared-*'],
    automatic: true,
  });
  const config = { ...parse(yaml), policyKey: { env: 'DUTIES_POLICY_KEY' } };
  config.duties[0].policies[0].entities = [];
  const granted = () =>
    broker.withAdmin(async (admin) => {
      const any = { resourceType: 1, resourcePatternType: 1, operation: 1, permissionType: 1 };
      const { resources } = await admin.describeAcls(any);
      return resources
        .flatMap(({ resourceName, acls }) => acls.map(({ principal }) => `${principal} ${resourceName}`))
        .sort();
    });
  const word = async () => (await laptop.call('policies.get', { name: 'analysts' })).service;
  const [byHand, byPolicy] = [`User:analytics ${manual}`, `User:analytics ${mine}`];

  const first = await start('first', config);
  await expect.poll(word, PATIENTLY).toMatchObject({ live: true, made: 1, outside: 1, stopped: null });
  expect(await granted()).toEqual([byHand, byPolicy]);

  await save('intruder');
  await expect
    .poll(word, PATIENTLY)
    .toMatchObject({ current: false, stopped: { message: expect.stringContaining('not the one') } });
  await setTag(laptop, 'shared', false, mine, manual);
  await first.engine.close();
  expect(await granted()).toEqual([byHand, byPolicy]);
  await save('analytics');

  const stranger = await start('stranger', { ...config, policyKey: { env: 'DUTIES_OTHER_KEY' } });
  const problems = async () =>
    (await laptop.call('duties.instances', {}))[0]?.problems.map(({ message }) => message);
  await expect
    .poll(problems, PATIENTLY)
    .toContainEqual(expect.stringContaining('not signed with this policyKey'));
  await stranger.engine.close();

  const lists = (await broker.kcat(['-C', '-e', '-q', '-t', governanceTopic, '-f', '%k\t%s\n'])).stdout
    .split('\n')
    .filter((row) => row.startsWith('service/made/') && row.includes(mine))
    .map((row) => row.split('\t') as [string, string]);
  const second = await start('second', config);
  await expect
    .poll(word, PATIENTLY)
    .toMatchObject({ instance: 'second', live: true, made: 0, stopped: null });
  expect(await granted()).toEqual([byHand]);
  const log = await laptop.call('policies.log', { name: 'analysts' });
  expect(log.filter(({ level, inService }) => level === 'change' && inService)).toHaveLength(2);
  await second.engine.close();

  // The old lists are back on the topic, and someone has since made the same grant by hand.
  await broker.produce(
    governanceTopic,
    lists.map(([key, value]) => ({ key, value })),
  );
  await broker.grant('analytics', { topic: mine, operations: ['READ'] });
  const third = await start('third', config);
  const lastRun = async () => (await third.call('policies.list', {}))[0]?.runners[0]?.lastRun;
  await expect.poll(lastRun, PATIENTLY).toBeTypeOf('string');
  expect([lists.length > 0, await granted()]).toEqual([true, [byHand, byPolicy]]);
});

test('a High SLA policy alerts and a pseudonymised copy is kept, from the config alone', async () => {
  const { laptop, start, published } = await team();
  const topic = await broker.createTopic(unique('customers'));
  await broker.produce(topic, ['{"name":"Ana Lopez","total":null}']);
  await laptop.call('sync.run', {});
  await setTag(laptop, 'vital', true, topic);
  const policies = [];
  for (const [name, action, settings] of [
    ['sla', 'check-quality', { checks: [{ kind: 'not-null', field: 'value.total' }], openAfter: '0' }],
    ['copy', 'pseudonymise', { fields: { 'value.name': 'hash' } }],
  ] as const) {
    await laptop.call('policies.save', {
      text: policyText({ name, tag: 'vital', do: action, with: settings }),
    });
    policies.push((await laptop.call('duties.approval', { name, automatic: true })).approval);
  }
  const keys = { policyKey: { env: 'DUTIES_POLICY_KEY' }, pseudonymKey: { env: 'DUTIES_OTHER_KEY' } };
  const incidents = async () =>
    (await laptop.call('alerts.incidents', { state: 'all' })).map(({ name, state, service }) => [
      name,
      state,
      service?.instance,
    ]);
  const copied = async () =>
    (await broker.kcat(['-C', '-e', '-q', '-t', `${topic}.pseudonymised`])).stdout.trim().split('\n');
  const token = expect.stringMatching(/^\{"name":"[\w-]{16,}"/);

  const first = await start('first', { ...keys, duties: [{ policies }] });
  await expect.poll(incidents, PATIENTLY).toEqual([[topic, 'firing', 'first']]);
  await expect.poll(copied, PATIENTLY).toEqual([token]);
  await first.engine.close();

  await broker.produce(topic, ['{"name":"Bo Chen","total":null}']);
  await start('second', { ...keys, duties: [{ policies }] });
  await expect.poll(incidents, PATIENTLY).toEqual([[topic, 'firing', 'second']]);
  await expect.poll(copied, PATIENTLY).toEqual([token, token]);
  expect(await published()).not.toMatch(/Lopez|Chen/);
});

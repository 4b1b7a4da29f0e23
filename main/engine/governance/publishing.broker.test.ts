import { describe, expect, onTestFinished, test } from 'vitest';
import {
  grant,
  kafkaTool,
  revoke,
  testBroker,
  testUser,
  until,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { connectedLaptop, openLaptop } from '../../../tests/support/laptop.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { editorOf, loggedInAs, newWorkspace } from '../../../tests/support/workspace.ts';

const topicNames = () => withAdmin((admin) => admin.listTopics());

/** Runs the command at the end of a remedy, as an administrator on the listener that needs no login. */
function runRemedy(remedy: string, script: string, className: string) {
  const [, server, , config, , ...rest] = remedy.slice(remedy.indexOf(script)).split(' ');
  expect([server, config]).toEqual(['--bootstrap-server', '--command-config']);
  return kafkaTool(className, ['--bootstrap-server', testBroker().plaintext, ...rest]);
}

describe('the topic', () => {
  test('is not created by reading, and the first edit creates it with the fixed config', async () => {
    const workspace = newWorkspace();
    const ana = await workspace.laptop();
    expect(await ana.status()).toMatchObject({ exists: false, readProblem: null, lost: null });
    expect(await topicNames()).not.toContain(workspace.topic);

    expect(await ana.set('owner', 'payments')).toMatchObject({ state: 'published', problem: null });
    const { stdout } = await kafkaTool('org.apache.kafka.tools.TopicCommand', [
      ...['--bootstrap-server', testBroker().plaintext, '--describe', '--topic', workspace.topic],
    ]);
    expect(stdout).toMatch(/PartitionCount: 1\s+ReplicationFactor: 1/);
    expect(/Configs: (\S+)/.exec(stdout)?.[1]?.split(',')).toEqual(
      expect.arrayContaining([
        'cleanup.policy=compact',
        'max.compaction.lag.ms=604800000',
        'delete.retention.ms=2592000000',
        'message.timestamp.type=LogAppendTime',
      ]),
    );
  });

  test('gets CloudEvents on partition 0, keyed by id, each superseding what its editor saw', async () => {
    const workspace = newWorkspace();
    const time = '2031-05-06T07:08:09.010Z';
    const ana = await workspace.laptop({}, { user: 'ana b', clock: () => Date.parse(time) });
    const [first] = (await ana.set('owner', 'payments')).events;
    const [second] = (await ana.set('owner', null)).events;
    const record = (id: string | undefined, data: object) => ({
      partition: 0,
      key: id,
      headers: ['content-type', 'application/cloudevents+json; charset=UTF-8'],
      event: {
        specversion: '1.0',
        id,
        source: 'headwater://user/ana%20b',
        time,
        type: 'headwater.metadata.set.v1',
        subject: workspace.subject,
        data,
      },
    });
    expect(await workspace.records()).toEqual([
      record(first, { field: 'owner', value: 'payments', supersedes: [] }),
      record(second, { field: 'owner', value: null, supersedes: [first] }),
    ]);
  });

  test.each(['delete', 'compact,delete'])('is refused while its policy is %s', async (policy) => {
    const workspace = newWorkspace();
    await workspace.create({ 'cleanup.policy': policy });
    const ana = await workspace.laptop();
    const { state, problem } = await ana.set('owner', 'payments');
    expect([state, problem?.code]).toEqual(['blocked', 'unsafe-topic']);
    expect(problem?.remedy).toContain(
      `--alter --topic ${workspace.topic} --add-config cleanup.policy=compact`,
    );
    expect(await workspace.records()).toEqual([]);

    const configEntries = [{ name: 'cleanup.policy', value: 'compact' }];
    const resources = [{ type: 2, name: workspace.topic, configEntries }];
    await withAdmin((admin) => admin.alterConfigs({ validateOnly: false, resources }));
    await until('the edit to go', async () => (await ana.exchange()).blocked === 0);
    expect(await workspace.records()).toHaveLength(1);
  });

  test('is created once when two laptops make their first edits together', async () => {
    const workspace = newWorkspace();
    const [ana, ben] = await Promise.all([workspace.laptop(), workspace.laptop()]);
    const results = await Promise.all([ana.set('tag:a', true), ben.set('tag:b', true)]);
    expect(results.map(({ state }) => state)).toEqual(['published', 'published']);
    expect(await ana.exchange()).toMatchObject({ decisions: 2, lost: null });
  });
});

describe('an edit', () => {
  test('needs no sync first', async () => {
    const ana = editorOf(await connectedLaptop(), 'app:billing');
    expect(await ana.set('owner', 'payments')).toMatchObject({ state: 'published' });
  });

  test('made offline is queued, outlives a restart, and is then published in order', async () => {
    const workspace = newWorkspace();
    const tap = await startWiretap(testBroker().plaintext);
    const ana = await workspace.laptop({ bootstrap: [tap.address] });
    tap.goOffline();
    for (const owner of ['first', 'second'])
      expect(await ana.set('owner', owner)).toMatchObject({ state: 'queued', problem: { retriable: true } });
    expect(await ana.set('owner', 'second')).toMatchObject({ state: 'queued', events: [] });
    await ana.engine.close();

    const again = editorOf(openLaptop({ dataDir: ana.dataDir }), workspace.subject);
    expect(await again.show()).toMatchObject({ owner: 'second' });
    expect(await again.status()).toMatchObject({ queued: 2 });
    await tap.goOnline();
    await again.call('sync.run', {});
    expect(await again.status()).toMatchObject({ queued: 0, publishProblem: null, readProblem: null });
    expect((await workspace.records()).map(({ event }) => event.data.value)).toEqual(['first', 'second']);
  });

  test('is blocked with the commands that cure it, and published once they have run', async () => {
    const user = testUser(16);
    onTestFinished(() => revoke(user.username));
    const workspace = newWorkspace();
    const ana = await workspace.laptop(loggedInAs(user));
    const { state, problem } = await ana.set('owner', 'payments');
    expect([state, problem?.code]).toEqual(['blocked', 'denied']);
    expect(problem?.remedy).toContain('--allow-principal User:user16 --operation Read --operation Write');
    expect(await ana.show()).toMatchObject({ owner: 'payments' });

    await runRemedy(problem!.remedy, 'kafka-acls.sh', 'org.apache.kafka.tools.AclCommand');
    const next = await until('the ACL to apply', async () => {
      const { publishProblem } = await ana.exchange();
      return publishProblem?.code === 'cannot-create' && publishProblem;
    });
    await runRemedy(next.remedy, 'kafka-topics.sh', 'org.apache.kafka.tools.TopicCommand');
    await until('the edit to go', async () => (await ana.exchange()).publishProblem === null);
    expect(await workspace.records()).toMatchObject([{ event: { data: { value: 'payments' } } }]);
  });

  test('by someone who may only read stays blocked, also offline, while the rest keeps arriving', async () => {
    const user = testUser(17);
    onTestFinished(() => revoke(user.username));
    const workspace = newWorkspace();
    await workspace.create();
    await grant(user.username, { topic: workspace.topic, operations: ['READ'] });
    const tap = await startWiretap(testBroker().saslPlaintext);
    const ana = await workspace.laptop(loggedInAs(user, tap.address));
    expect(await ana.set('owner', 'payments')).toMatchObject({
      state: 'blocked',
      problem: { code: 'denied' },
    });
    await workspace.write(workspace.event({ field: 'sla', value: 'gold' }));
    expect(await ana.exchange()).toMatchObject({ blocked: 1, decisions: 2, readProblem: null });
    tap.goOffline();
    expect(await ana.exchange()).toMatchObject({ blocked: 1, queued: 0 });
  });

  test('on a read-only connection is local and sends no write, until the mode changes', async () => {
    const workspace = newWorkspace();
    const tap = await startWiretap(testBroker().plaintext);
    const ana = await workspace.laptop({ bootstrap: [tap.address], mode: 'read-only' });
    const result = await ana.set('owner', 'payments');
    expect(result).toMatchObject({ state: 'local', problem: { code: 'read-only' } });
    await (await workspace.laptop()).set('sla', 'gold');
    await ana.call('sync.run', {});
    await ana.call('governance.republish', { cluster: 'test' });
    expect(await ana.show()).toMatchObject({ owner: 'payments', sla: 'gold' });
    const reads = /^(ApiVersions|Metadata|Fetch|OffsetFetch|List\w+|\w*Describe\w*)$/;
    expect(tap.requests.filter((name) => !reads.test(name))).toEqual([]);
    expect(await workspace.records()).toHaveLength(1);

    await ana.call('clusters.update', { cluster: 'test', changes: { mode: 'metadata' } });
    expect(await ana.exchange()).toMatchObject({ local: 0, queued: 0 });
    expect((await workspace.records()).at(-1)?.key).toBe(result.events[0]);
  });

  test('that the topic cannot take holds up no other', async () => {
    const workspace = newWorkspace();
    await workspace.create({ 'max.message.bytes': 2000 });
    const ana = await workspace.laptop();
    const result = await ana.edit(
      { field: 'owner', value: 'payments' },
      { field: 'description', value: 'x'.repeat(5000) },
      { field: 'sla', value: 'gold' },
    );
    expect(result).toMatchObject({ state: 'blocked', problem: { code: 'too-large' } });
    expect((await workspace.records()).map(({ event }) => event.data.field)).toEqual(['owner', 'sla']);
  });

  test('of 1,200 entities takes three writes', async () => {
    const workspace = newWorkspace();
    await workspace.create();
    const tap = await startWiretap(testBroker().plaintext);
    const ana = await workspace.laptop({ bootstrap: [tap.address] });
    const targets = Array.from({ length: 1200 }, (_, index) => ({ entity: `app:a${index}` }));
    const changes = [{ field: 'tag:PII', value: true }];
    expect(await ana.call('metadata.edit', { targets, changes })).toMatchObject({ state: 'published' });
    expect(tap.count('Produce')).toBe(3);
    const ben = await workspace.laptop();
    expect(await ben.call('catalog.search', { query: 'tag:pii' })).toHaveLength(1200);
  });

  test('left behind by a removed connection is sent when the cluster is added again', async () => {
    const workspace = newWorkspace();
    const ana = await workspace.laptop({ mode: 'read-only' });
    await ana.set('owner', 'payments');
    expect(await ana.call('clusters.remove', { cluster: 'test' })).toEqual({ unpublishedEdits: 1 });
    const bootstrap = [testBroker().plaintext];
    await ana.call('clusters.add', { name: 'test', bootstrap, governanceTopic: workspace.topic });
    await ana.exchange();
    expect(await workspace.records()).toHaveLength(1);
  });
});

describe('in the background', () => {
  test("a queued edit goes when the network is back, and others' edits arrive unasked", async () => {
    const workspace = newWorkspace();
    const ben = await workspace.laptop();
    await ben.set('sla', 'gold');
    const tap = await startWiretap(testBroker().plaintext);
    const ana = await workspace.laptop({ bootstrap: [tap.address] }, { background: true });
    await ben.set('tag:PII', true);
    await until("Ben's tag", async () => (await ana.show()).tags.includes('PII'));

    tap.goOffline();
    expect(await ana.set('owner', 'payments')).toMatchObject({ state: 'queued' });
    await tap.goOnline();
    await until('the outbox to empty', async () => (await ana.status()).queued === 0);
    expect(await workspace.records()).toHaveLength(3);
  });

  test('two engines on one data folder send each edit, apply each record once and notice each other', async () => {
    const workspace = newWorkspace();
    const cli = await workspace.laptop();
    const window = editorOf(openLaptop({ dataDir: cli.dataDir, background: true }), workspace.subject);
    const tags = Array.from({ length: 20 }, (_, index) => `t${String(index).padStart(2, '0')}`);
    const results = await Promise.all(
      tags.map((tag, index) => (index % 2 ? cli : window).set(`tag:${tag}`, true)),
    );
    expect(new Set(results.map(({ state }) => state))).toEqual(new Set(['published']));
    for (const each of [cli, window, await workspace.laptop()]) {
      expect(await each.show()).toMatchObject({ tags, conflicts: [] });
      expect(await each.status()).toMatchObject({ decisions: 20, queued: 0, lost: null });
    }

    let changed = false;
    window.engine.subscribe(({ type }) => (changed ||= type === 'changed'));
    await cli.call('clusters.update', { cluster: 'test', changes: { environment: 'prod' } });
    await until('the window to notice', () => changed);
  });
});

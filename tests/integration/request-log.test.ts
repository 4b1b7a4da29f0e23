import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { Right } from '../../scripts/kafka/acl.ts';
import { startOwnBroker, until, type OwnBroker } from '../support/broker.ts';
import { jsonLines, openCli } from '../support/cli.ts';
import { openLaptop } from '../support/laptop.ts';
import { requestLoggerLevel, setRequestLogger } from '../support/request-logger.ts';

const NO_ALTERING: Right = { cluster: true, operations: ['ALTER_CONFIGS'], deny: true };

let broker: OwnBroker;

beforeAll(async () => {
  vi.stubEnv('OPS_PASSWORD', 'ops-password');
  broker = await startOwnBroker({ nodes: 2, authorizer: true, users: { ops: 'ops-password' } });
  await broker.grant('ops', { cluster: true, operations: ['ALL'] }, { topic: '*', operations: ['DESCRIBE'] });
  const ledBy = (topic: string, ...leaders: number[]) => ({
    topic,
    replicaAssignment: leaders.map((leader, partition) => ({ partition, replicas: [leader] })),
  });
  await broker.withAdmin(async (admin) => {
    await admin.createTopics({ topics: [ledBy('narrow', 2), ledBy('wide', 1, 2)], waitForLeaders: false });
    await until('the leaders', () => admin.fetchTopicOffsets('wide'));
  });
  await setRequestLogger(broker.bootstrap, 1, 'ERROR');
});
afterAll(() => broker?.dispose());

const levelOf = (id: number) => requestLoggerLevel(broker.bootstrap, id);
const levels = () => Promise.all([levelOf(1), levelOf(2)]);

async function connected(mode = 'full') {
  const cli = openCli();
  const login = ['--sasl', 'PLAIN', '--username', 'ops', '--password-env', 'OPS_PASSWORD'];
  await cli.json('cluster', 'add', 'prod', '--bootstrap', broker.saslBootstrap, '--mode', mode, ...login);
  return cli;
}

/** A real process that has turned the logger on for ten minutes. */
async function logging(cli: ReturnType<typeof openCli>, topic: string) {
  const child = cli.start('--json', '--yes', 'request-log', 'on', topic, '--seconds', '600');
  onTestFinished(() => void child.kill('SIGKILL'));
  const exited = once(child, 'exit').then(([code]) => code);
  const [line] = await once(child.stdout, 'data');
  expect(JSON.parse(line).state).toBe('on');
  return { exited, end: (signal: NodeJS.Signals) => (child.kill(signal), exited) };
}

async function deny() {
  await broker.grant('ops', NO_ALTERING);
  const allow = () => broker.revoke('ops', NO_ALTERING);
  onTestFinished(allow);
  return allow;
}

test('changes nothing without full mode, a confirmation, a sound time and the right', async () => {
  const [cautious, cli] = await Promise.all([connected('metadata'), connected()]);
  const refusal = async (from: typeof cli, ...args: string[]) =>
    jsonLines((await from.run('--json', 'request-log', 'on', ...args)).stderr).at(-1);
  expect(await cautious.json('request-log', 'on', 'wide', '--dry-run')).toMatchObject([
    { state: 'planned', seconds: 30, brokers: [{ level: 'ERROR' }, { level: 'WARN' }] },
  ]);
  expect((await refusal(cautious, 'wide', '--yes')).code).toBe('mode');
  expect((await refusal(cli, 'wide')).code).toBe('unconfirmed');
  expect((await refusal(cli, 'wide', '--yes', '--seconds', '601')).code).toBe('usage');
  expect((await refusal(cli, 'absent', '--yes')).message).toContain('absent');
  await deny();
  expect((await refusal(cli, 'wide', '--yes')).remedy).toContain('ALTER_CONFIGS on the cluster');
  expect(await cli.json('request-log', 'status')).toEqual([]);
  expect(await levels()).toEqual(['ERROR', 'WARN']);
});

test('logs on the leader alone, without payloads, until Ctrl+C', async () => {
  const cli = await connected();
  const run = await logging(cli, 'narrow');
  await broker.kcat(['-P', '-t', 'narrow', '-X', 'client.id=who-is-this'], { stdin: 'a-private-value\n' });
  // Another command sees that the first still runs, and leaves the logger on.
  expect(await cli.json('request-log', 'status')).toMatchObject([{ state: 'on' }]);
  expect((await cli.run('--yes', 'request-log', 'on', 'wide')).stderr).toContain('is on, until');
  expect((await cli.run('--yes', 'cluster', 'remove', 'prod')).stderr).toContain('Restore it first');
  expect(await levels()).toEqual(['ERROR', 'DEBUG']);

  expect(await run.end('SIGINT')).toBe(130);
  expect(await levelOf(2)).toBe('WARN');
  const log = readFileSync(join(broker.nodes[1]!.dir, 'kafka-request.log'), 'utf8');
  expect(log).toMatch(/"clientId":"who-is-this","requestApiKeyName":"PRODUCE".*"baseOffset":0/);
  expect(log).not.toContain('a-private-value');
  expect(await cli.json('activity')).toMatchObject([
    { detail: 'kafka.request.logger back to WARN on broker 2', outcome: 'done' },
    { detail: 'kafka.request.logger to DEBUG on broker 2 for 10 min', topic: 'narrow', outcome: 'done' },
  ]);
});

test("restores each broker's own level when the time is up", async () => {
  const cli = await connected();
  expect(await cli.json('--yes', 'request-log', 'on', 'wide', '--seconds', '1')).toMatchObject([
    { state: 'on' },
    { state: 'restored', brokers: [{ finalLevel: 'ERROR' }, { finalLevel: 'WARN' }] },
  ]);
  expect(await levels()).toEqual(['ERROR', 'WARN']);
});

test('after a crash every command tries to restore, and warns until it has', async () => {
  const cli = await connected();
  await (await logging(cli, 'wide')).end('SIGKILL');
  const allow = await deny();
  const owed = await cli.run('request-log', 'status');
  expect(owed.code).toBe(3);
  expect(owed.stderr).toMatch(/may still be on for brokers 1, 2 of prod.*\n.*kafka\.request\.logger=ERROR/);
  expect((await cli.run('request-log', 'restore')).code).toBe(1);
  expect(await levels()).toEqual(['DEBUG', 'DEBUG']);

  await cli.json('cluster', 'edit', '--mode', 'metadata');
  await allow();
  const next = await cli.run('cluster', 'list');
  expect(next.stderr).toContain('back at ERROR on broker 1 and back at WARN on broker 2');
  expect(await levels()).toEqual(['ERROR', 'WARN']);
  expect((await cli.run('cluster', 'list')).stderr).toBe('');
  expect(readdirSync(cli.dataDir).filter((name) => name.includes('.lock'))).toEqual([]);
});

test("an open window's engine restores for a command that is killed, and a command for the window", async () => {
  const cli = await connected();
  const window = openLaptop({ dataDir: cli.dataDir, background: true });
  const state = async () => (await window.call('requestLog.status', {}))[0]?.state;
  const run = await logging(cli, 'narrow');
  expect(await state()).toBe('on');
  await run.end('SIGKILL');
  await until('the restore', async () => (await state()) === 'restored');

  const request = { cluster: 'prod', topic: 'narrow', seconds: 600, brokers: [2] };
  const both = await Promise.all([1, 2].map(() => window.engine.call('requestLog.start', request)));
  expect(both.map(({ ok }) => ok).sort()).toEqual([false, true]);
  expect(await cli.json('request-log', 'restore')).toMatchObject([{ state: 'restored' }]);
  expect(await levelOf(2)).toBe('WARN');
});

test('leaves a level that someone else set, before or meanwhile', async () => {
  const cli = await connected();
  await setRequestLogger(broker.bootstrap, 1, 'TRACE');
  const run = await logging(cli, 'wide');
  await setRequestLogger(broker.bootstrap, 2, 'INFO');
  await run.end('SIGHUP');
  expect(await cli.json('request-log', 'status')).toMatchObject([
    { state: 'restored', brokers: [{ broker: 2, earlier: 'WARN', finalLevel: 'INFO' }] },
  ]);
  expect(await levels()).toEqual(['TRACE', 'INFO']);
});

test('a broker that is down stays owed until the user gives up', async () => {
  const cli = await connected();
  const run = await logging(cli, 'narrow');
  await broker.nodes[1]!.kill();
  expect(await run.end('SIGTERM')).toBe(1);
  expect((await cli.run('request-log', 'status')).stdout).toContain('restore owed');
  await cli.json('--yes', 'request-log', 'forget');
  expect(await cli.json('request-log', 'status')).toEqual([]);
  expect((await cli.json('activity'))[0]).toMatchObject({ outcome: 'incomplete' });
});

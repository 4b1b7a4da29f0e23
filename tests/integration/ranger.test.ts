// The CLI and the service on a real broker that lists no ACLs, beside the stand-in for Ranger's admin server.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { kafkaTool, startOwnBroker, unique, type OwnBroker } from '../support/broker.ts';
import { jsonLines, openCli } from '../support/cli.ts';
import { javaSource } from '../support/messages.ts';
import { shopRanger } from '../support/ranger-policies.ts';
import { RANGER_PASSWORD, startRanger } from '../support/ranger.ts';
import { startService } from '../support/service.ts';

const env = { RANGER_PASSWORD, HEADWATER_KEYCHAIN: 'off' };
const SOON = { timeout: 60_000, interval: 200 };
const plugins = mkdtempSync(join(tmpdir(), 'headwater-authorizer-'));
let broker: OwnBroker;

beforeAll(async () => {
  await kafkaTool('com.sun.tools.javac.Main', [
    '-proc:none',
    '-d',
    plugins,
    javaSource('RangerLikeAuthorizer'),
  ]);
  const properties = { 'authorizer.class.name': 'RangerLikeAuthorizer' };
  broker = await startOwnBroker({ authorizer: true, plugins, properties });
  for (const topic of ['orders', 'customers']) await broker.createTopic(topic);
}, 180_000);

afterAll(async () => {
  await broker?.dispose();
  rmSync(plugins, { recursive: true, force: true });
});

async function scene() {
  const ranger = await startRanger(shopRanger());
  onTestFinished(ranger.stop);
  const [cli, topic] = [openCli(undefined, env), unique('_headwater')];
  await cli.json(
    'cluster',
    'add',
    'prod',
    '--bootstrap',
    broker.bootstrap,
    '--governance-topic',
    topic,
    '--mode',
    'full',
  );
  return { ranger, cli, topic };
}

test('a laptop checks, audits and pushes by Ranger, and plans no ACL', async () => {
  const { ranger, cli } = await scene();
  const failure = async (...args: string[]) =>
    jsonLines((await cli.run('--json', ...args)).stderr).at(-1) as unknown;
  const check = ['access', 'check', 'ana', 'read', 'customers', '--groups', 'analysts'];
  expect(await failure(...check)).toMatchObject({ code: 'no-ranger' });
  await cli.json('ranger', 'add', ranger.url, '--user', 'admin', '--password-env', 'RANGER_PASSWORD');
  expect(await cli.json(...check)).toMatchObject([{ allowed: true, policy: { id: 3 }, unseen: [] }]);
  expect(await failure('access', 'block', 'ana', 'customers', '--yes')).toMatchObject({
    code: 'ranger-guards',
  });

  await cli.json('tag', 'customers', 'PII');
  expect(await cli.json('ranger', 'push', '--dry-run')).toMatchObject([
    { state: 'planned', changes: [{ tag: 'PII' }] },
  ]);
  expect(ranger.imports).toEqual([]);
  expect(await cli.json('ranger', 'push', '--yes')).toMatchObject([{ state: 'done' }]);
  expect((await cli.run(...check)).stdout).toMatch(
    /^Denied\.\nRanger's tag policy 20 “Personal data” denies it\./,
  );

  const audit = await cli.run('--json', 'access', 'audit');
  expect(audit).toMatchObject({ code: 3, stderr: '' });
  expect(jsonLines(audit.stdout).find(({ kind }) => kind === 'sensitive')).toMatchObject({
    topic: 'customers',
  });
}, 180_000);

test('the service mirrors tags and shares teams, and a new cache knows what the old one did', async () => {
  const { ranger, cli, topic } = await scene();
  ranger.tags.tagsync('replace', { customers: [{ type: 'Gold' }] });
  const server = {
    name: 'prod',
    url: ranger.url,
    login: { username: 'admin', password: { env: 'RANGER_PASSWORD' } },
  };
  const config = {
    clusters: [{ name: 'prod', bootstrap: broker.bootstrap, governanceTopic: topic }],
    ranger: [{ ...server, teams: ['ana*'], everySeconds: 1 }],
    destinations: [{ ...server, type: 'ranger', everySeconds: 2 }],
  };
  const tagsOnCustomers = () => ranger.tags.typesOn('customers');
  async function analysts() {
    await cli.json('sync');
    return (await cli.json('members', 'analysts')).map(({ name, sources }) => `${name} ${sources}`);
  }
  const first = await startService({ config, env });
  onTestFinished(() => first.close());
  await cli.json('tag', 'customers#value.email', 'PII');
  await expect.poll(tagsOnCustomers, SOON).toEqual(['Gold', 'PII']);
  await expect.poll(analysts, SOON).toEqual(['ana ranger/prod', 'bo ranger/prod']);
  ranger.tags.tagsync('replace', { customers: [{ type: 'Gold' }] });
  await expect.poll(tagsOnCustomers, SOON).toEqual(['Gold', 'PII']);
  expect(ranger.imports).toHaveLength(2);
  expect(first.output()).not.toContain(RANGER_PASSWORD);
  await first.stop();

  await cli.json('untag', 'customers#value.email', 'PII');
  ranger.contents.users = ranger.contents.users.filter(({ name }) => name !== 'bo');
  const second = await startService({ config, env });
  onTestFinished(() => second.close());
  await expect.poll(tagsOnCustomers, SOON).toEqual(['Gold']);
  await expect.poll(analysts, SOON).toEqual(['ana ranger/prod']);
}, 240_000);

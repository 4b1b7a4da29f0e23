import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTopic, freePorts, kcat, testBroker, unique } from '../../../tests/support/broker.ts';
import { jsonLines, openCli } from '../../../tests/support/cli.ts';
import { filesHolding, scratchDir } from '../../../tests/support/scratch.ts';

const broker = testBroker();
const { admin, certificates } = broker;
const newCli = (env = {}, dataDir = scratchDir()) => openCli(dataDir, { HEADWATER_KEYCHAIN: 'off', ...env });

function configFile(password = admin.password, servers = `bootstrap.servers=${broker.saslSsl}`) {
  const path = join(scratchDir(), 'client.properties');
  const lines = [
    servers,
    'security.protocol=SASL_SSL',
    'sasl.mechanism=SCRAM-SHA-512',
    `sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required username="admin" password="${password}";`,
    `ssl.truststore.location=${certificates.ca.jks}`,
    `ssl.truststore.password=${certificates.password}`,
    'linger.ms=5',
  ];
  writeFileSync(path, lines.join('\n'));
  return path;
}

test('a config file is added, read, listed, tested and removed, and its secrets appear nowhere', async () => {
  const cli = newCli();
  const added = await cli.run(
    'cluster',
    'add',
    'prod',
    '--config',
    configFile(),
    '--environment',
    'production',
  );
  expect(added).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Added prod: 1 broker/),
    stderr: 'Ignored settings: linger.ms\n',
  });
  const listed = await cli.json('cluster', 'list');
  expect(listed).toMatchObject([{ name: 'prod', mode: 'metadata', clusterId: broker.clusterId }]);
  expect((await cli.run('cluster', 'list')).stdout).toMatch(
    /prod +production +metadata .* TLS, SCRAM-SHA-512 as admin/,
  );
  const steps = await cli.json('cluster', 'test');
  expect(steps.map(({ step, state }) => `${step} ${state}`)).toEqual(
    ['settings', 'dns', 'tcp', 'tls', 'kafka', 'login', 'brokers', 'rights'].map((step) => `${step} ok`),
  );
  for (const secret of [admin.password, certificates.password]) {
    expect(JSON.stringify([added, listed, steps])).not.toContain(secret);
    expect(filesHolding(cli.dataDir, secret)).toEqual([]);
  }
  expect(await cli.run('cluster', 'remove', 'prod')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await cli.json('cluster', 'remove', '--yes')).toEqual([{ removed: 'prod', unpublishedEdits: 0 }]);
  expect(await cli.json('cluster', 'list')).toEqual([]);
});

test('a connection that does not work is saved with a warning, fails its test, and can be mended', async () => {
  const cli = newCli();
  const added = await cli.run('--json', 'cluster', 'add', 'prod', '--config', configFile('hunter2'));
  expect([added.code, jsonLines(added.stderr)]).toMatchObject([0, [{ code: 'login-failed', warning: true }]]);
  const tested = await cli.run('--json', 'cluster', 'test', 'prod');
  expect([tested.code, jsonLines(tested.stderr)]).toMatchObject([1, [{ code: 'login-failed' }]]);
  expect(jsonLines(tested.stdout).at(-1)).toMatchObject({ step: 'login', state: 'failed' });
  expect(JSON.stringify([added, tested])).not.toContain('hunter2');
  await cli.json('cluster', 'edit', 'prod', '--config', configFile(admin.password, ''), '--name', 'live');
  expect((await cli.run('--cluster', 'live', 'cluster', 'test')).code).toBe(0);
  await cli.json('cluster', 'edit', '--no-sasl', '--no-tls', '--bootstrap', broker.plaintext);
  expect((await cli.run('cluster', 'test')).code).toBe(0);
});

test('an unreachable broker is saved too', async () => {
  const cli = newCli();
  const { closed } = await freePorts('closed');
  const added = await cli.run('cluster', 'add', 'eu; down', '--bootstrap', `127.0.0.1:${closed}`);
  expect(added).toMatchObject({
    code: 0,
    stdout: 'Added eu; down.\n',
    stderr: expect.stringMatching(/nothing listens.*is saved.*cluster test 'eu; down'/s),
  });
  expect(await cli.run('cluster', 'test')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED +TCP connection/),
  });
});

test('an edit that was never published outlives its connection, and is sent by the next', async () => {
  const cli = newCli();
  const topic = await createTopic(unique('orders'));
  const workspace = unique('_headwater');
  const flags = ['--bootstrap', broker.plaintext, '--governance-topic', workspace];
  const { closed } = await freePorts('closed');
  await cli.json('cluster', 'add', 'a', ...flags);
  await cli.json('cluster', 'edit', '--bootstrap', `127.0.0.1:${closed}`);
  await cli.json('tag', topic, 'PII');
  expect(await cli.json('cluster', 'remove', '--yes')).toEqual([{ removed: 'a', unpublishedEdits: 1 }]);
  await cli.json('cluster', 'add', 'b', ...flags);
  expect(JSON.stringify(await kcat(['-C', '-e', '-q', '-t', workspace]))).toContain('tag:PII');
});

test('flags refer to secrets, and an edit leaves them as they are', async () => {
  const cli = newCli({ PASSWORD: admin.password });
  const login = ['--sasl', 'plain', '--username', 'admin', '--password-env', 'PASSWORD'];
  await cli.json(
    'cluster',
    'add',
    'a',
    '--bootstrap',
    broker.saslSsl,
    '--ca',
    certificates.ca.cert,
    ...login,
  );
  const edited = await cli.run('cluster', 'edit', '--mode', 'read-only', '--tls-verify', 'ca-only');
  expect(edited.stderr).toContain('host name is not checked');
  expect((await cli.run('cluster', 'test')).code).toBe(0);
  const unset = await newCli({}, cli.dataDir).run('cluster', 'test');
  expect(unset).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('PASSWORD, which holds the password, is not set'),
  });
});

test('a password in the registry URL is not stored, and the command says so', async () => {
  const cli = newCli();
  const added = await cli.run(
    'cluster',
    'add',
    'a',
    '--bootstrap',
    broker.plaintext,
    '--registry',
    'https://sr:hunter2@registry.invalid',
  );
  expect(added.stderr).toContain('schema registry password is forgotten');
  expect(await cli.json('cluster', 'list')).toMatchObject([{ registryUrl: 'https://registry.invalid' }]);
  expect(filesHolding(cli.dataDir, 'hunter2')).toEqual([]);
});

test.each([
  [[]],
  [['--bootstrap', 'not an address!']],
  [['--bootstrap', broker.plaintext, '--mode', 'god']],
  [['--bootstrap', broker.plaintext, '--username', 'ana']],
  [['--bootstrap', broker.plaintext, '--governance-topic', 'a b']],
])('wrong usage exits 2 and saves nothing: %j', async (flags) => {
  const cli = newCli();
  expect((await cli.run('cluster', 'add', 'a', ...flags)).code).toBe(2);
  expect(await cli.json('cluster', 'list')).toEqual([]);
});

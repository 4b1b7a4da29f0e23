import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { until } from '../../scripts/kafka/until.ts';
import { findOnPath } from '../../scripts/setup/boot/paths.js';
import { ensureSystemPackages } from '../../scripts/setup/system-packages.ts';
import { openCli } from '../support/cli.ts';
import { filesHolding, scratchDir } from '../support/scratch.ts';
import { startSharedBroker, type TestBroker } from '../support/shared-broker.ts';

let broker: TestBroker;
let stopBroker: (() => Promise<void>) | undefined;

beforeAll(async () => {
  await ensureSystemPackages({
    what: 'GNOME Keyring',
    debianPackages: ['gnome-keyring', 'libsecret-tools', 'dbus'],
    isPresent: () =>
      ['gnome-keyring-daemon', 'secret-tool', 'dbus-daemon'].every((name) => findOnPath(name).length > 0),
    remedy: 'This test needs Linux, with gnome-keyring, libsecret-tools and dbus.',
  });
  const started = await startSharedBroker();
  stopBroker = started.stop;
  broker = JSON.parse(readFileSync(started.file, 'utf8'));
});
afterAll(() => stopBroker?.());

/** An unlocked GNOME Keyring on a bus and in a home of its own, so that the user's is never touched. */
async function startKeyring() {
  const home = scratchDir();
  const config = join(home, 'bus.conf');
  const allowAll = '<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>';
  writeFileSync(
    config,
    `<busconfig><listen>unix:path=${home}/bus</listen><policy context="default">${allowAll}</policy></busconfig>`,
  );
  const bus = spawn('dbus-daemon', [`--config-file=${config}`, '--nofork', '--print-address']);
  onTestFinished(() => void bus.kill());
  const [address] = await once(createInterface(bus.stdout), 'line');
  const busEnv = { DBUS_SESSION_BUS_ADDRESS: address, HEADWATER_KEYCHAIN: '' };
  const env = {
    PATH: process.env.PATH,
    LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH,
    HOME: home,
    XDG_RUNTIME_DIR: home,
    ...busEnv,
  };
  const daemon = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env });
  onTestFinished(() => void daemon.kill());
  daemon.stdin.end('login password');
  const secretTool = (args: string[], input = '') =>
    execFileSync('secret-tool', args, { env, input, stdio: 'pipe', encoding: 'utf8' });
  await until(
    'the keyring to take a secret',
    async () => secretTool(['store', '--label=a', 'a', 'b'], 'c') === '',
  );
  return { busEnv, stored: () => secretTool(['search', '--all', 'service', 'Headwater']) };
}

test('piped secrets live in the keychain, serve later runs, and go with the connection', async () => {
  const { busEnv, stored } = await startKeyring();
  const cli = openCli(scratchDir(), busEnv);
  const { ca, client } = broker.certificates;
  const inline = (path: string) => readFileSync(path, 'utf8').replace(/\r?\n/g, '\\n');
  const keyLine = readFileSync(client.key, 'utf8').split(/\r?\n/)[5]!;
  const configs = {
    sasl: `bootstrap.servers=${broker.saslSsl}\nsecurity.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nsasl.username=admin\nsasl.password=${broker.admin.password}`,
    // A private key is longer than one entry.
    mutual: `bootstrap.servers=${broker.mutualTls}\nsecurity.protocol=SSL\nssl.certificate.location=${client.cert}\nssl.key.pem=${inline(client.key)}`,
  };
  for (const [name, config] of Object.entries(configs)) {
    const added = await cli.pipe(
      `${config}\nssl.ca.location=${ca.cert}`,
      'cluster',
      'add',
      name,
      '--config',
      '-',
    );
    expect(added).toMatchObject({ code: 0, stderr: '' });
    expect(await cli.run('cluster', 'test', name)).toMatchObject({ code: 0, stderr: '' });
  }
  for (const secret of [broker.admin.password, keyLine]) {
    expect(stored()).toContain(secret);
    expect(filesHolding(cli.dataDir, secret)).toEqual([]);
  }

  await cli.json('cluster', 'remove', 'mutual', '--yes');
  expect(stored().match(/^secret = .*/gm)).toEqual([`secret = ${broker.admin.password}`]);
  await cli.pipe('rotated\n', 'cluster', 'edit', 'sasl', '--password-stdin');
  expect(stored().match(/^secret = .*/gm)).toEqual(['secret = rotated']);
});

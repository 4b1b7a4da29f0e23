import { execFileSync, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { until } from '../../scripts/kafka/until.ts';
import { isRoot } from '../../scripts/setup/system-packages.ts';
import { ensureMicrosocks, ensureNssWrapper, ensureOpenSsh } from '../../scripts/setup/tunnel-servers.ts';

export const SSH_PASSWORD = 'hunter2';
const NOBODY = 65_534;

async function serve(program: string, args: string[], place: net.NetConnectOpts, options: SpawnOptions = {}) {
  const child = spawn(program, args, { stdio: 'ignore', ...options });
  await until(`${program} to listen`, async () => {
    const socket = net.connect(place);
    await once(socket, 'connect');
    return socket.destroy();
  });
  return () => void child.kill();
}

export async function startSocks(login?: { username: string; password: string }) {
  const { port } = await freePorts('port');
  const args = [
    '-i',
    LOOPBACK,
    '-p',
    String(port),
    ...(login ? ['-u', login.username, '-P', login.password] : []),
  ];
  return {
    address: `${LOOPBACK}:${port}`,
    stop: await serve(await ensureMicrosocks(), args, { host: LOOPBACK, port }),
  };
}

/** OpenSSH's server and agent, with keys, files and an account of their own: nothing of the user's is read. */
export async function startSshd({ permitOpen = 'any' } = {}) {
  const installed = await ensureOpenSsh();
  const dir = mkdtempSync(join(tmpdir(), 'headwater-sshd-'));
  const at = (name: string) => join(dir, name);
  const tool = (name: string, args: string[], env = {}) =>
    execFileSync(join(installed, 'bin', name), args, { env, encoding: 'utf8', stdio: 'pipe' });
  const keys = { host: 'ed25519', hostEcdsa: 'ecdsa', user: 'ed25519', locked: 'rsa', stranger: 'ed25519' };
  for (const [name, type] of Object.entries(keys))
    tool('ssh-keygen', [
      '-q',
      '-t',
      type,
      '-C',
      name,
      '-N',
      name === 'locked' ? 'open sesame' : '',
      '-f',
      at(name),
    ]);
  const publicKey = (name: keyof typeof keys) => readFileSync(at(`${name}.pub`), 'utf8');
  writeFileSync(at('authorized'), publicKey('user') + publicKey('locked'));

  // As root, sshd wants an account of its own. So it runs as nobody, from a copy that nobody can read.
  const home = isRoot() ? at('openssh') : installed;
  if (isRoot()) {
    for (const part of ['bin', 'lib', 'libexec'])
      cpSync(join(installed, part), join(home, part), { recursive: true, verbatimSymlinks: true });
    for (const path of [dir, at('host'), at('hostEcdsa')]) chownSync(path, NOBODY, NOBODY);
  }
  const { uid, gid } = isRoot() ? { uid: NOBODY, gid: NOBODY } : userInfo();
  const hash = execFileSync('openssl', ['passwd', '-6', SSH_PASSWORD], { encoding: 'utf8' }).trim();
  writeFileSync(at('passwd'), `ana:${hash}:${uid}:${gid}::${dir}:/bin/false\n`);
  writeFileSync(at('group'), `ana:x:${gid}:\n`);
  const env = {
    LD_PRELOAD: await ensureNssWrapper(),
    NSS_WRAPPER_PASSWD: at('passwd'),
    NSS_WRAPPER_GROUP: at('group'),
  };
  const { port } = await freePorts('port');
  const settings = [
    `ListenAddress ${LOOPBACK}:${port}`,
    `HostKey ${at('host')}`,
    `HostKey ${at('hostEcdsa')}`,
    `AuthorizedKeysFile ${at('authorized')}`,
    `SshdSessionPath ${join(home, 'libexec', 'sshd-session')}`,
    `SshdAuthPath ${join(home, 'libexec', 'sshd-auth')}`,
    `PermitOpen ${permitOpen}`,
    ...[
      'PidFile none',
      'StrictModes no',
      'KbdInteractiveAuthentication no',
      'PerSourcePenalties no',
      'LogLevel VERBOSE',
    ],
  ];
  writeFileSync(at('config'), settings.join('\n'));
  const stopServer = await serve(
    join(home, 'bin', 'sshd'),
    ['-D', '-f', at('config'), '-E', at('log')],
    { host: LOOPBACK, port },
    { env, uid, gid },
  );
  const agent = at('agent');
  const stopAgent = await serve(join(installed, 'bin', 'ssh-agent'), ['-D', '-a', agent], { path: agent });

  return {
    address: `${LOOPBACK}:${port}`,
    username: 'ana',
    agent,
    at,
    tool,
    publicKey,
    fingerprint: (name: keyof typeof keys) => tool('ssh-keygen', ['-lf', at(`${name}.pub`)]).split(' ')[1]!,
    /** How many keys have been offered, and how many logins accepted. */
    count(what: 'Accepted' | '(Accepted|Failed)'): number {
      const log = existsSync(at('log')) ? readFileSync(at('log'), 'utf8') : '';
      return log.match(new RegExp(`^${what} publickey`, 'gm'))?.length ?? 0;
    },
    stop(): void {
      stopServer();
      stopAgent();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

import { Option, type Command } from 'commander';
import {
  parseAddressMap,
  parseHostList,
  splitDestination,
} from '../../../shared/connections/connection-text.ts';
import {
  routeOf,
  type Security,
  type SocksTunnel,
  type SshTunnel,
  type Tunnel,
} from '../../../shared/contract/clusters.ts';
import { fail } from '../../../shared/problem.ts';
import { env, file } from './sources.ts';

type Text =
  | 'ssh'
  | `ssh${'Key' | 'KeyPasswordEnv' | 'HostKey' | 'KnownHosts'}`
  | 'socks'
  | `${'ssh' | 'socks'}Password${'Env' | 'File'}`
  | 'bypass';

/** `false` comes from a `--no-` flag. */
export type RouteOptions = Partial<Record<Text, string>> & {
  sshAgent?: boolean;
  tunnel?: boolean;
  map?: string[] | false;
};

const SSH_PASSWORDS = ['sshPasswordEnv', 'sshPasswordFile'];

export const addRouteOptions = (command: Command): Command =>
  command
    .optionsGroup('Port-forwards and tunnels:')
    .option(
      '--map <advertised=reachable>',
      'dial this address in place of that one, whose name TLS still checks; repeat it for each broker',
      (entry: string, earlier: string[] | false | undefined) => [...(earlier || []), entry],
    )
    .option('--ssh <user@host[:port]>', 'reach the cluster and the servers beside it through this SSH server')
    .addOption(
      new Option('--ssh-agent', "log in with the agent's keys (the default)").conflicts([
        'sshKey',
        ...SSH_PASSWORDS,
      ]),
    )
    .addOption(new Option('--ssh-key <file>', 'log in with this private key').conflicts(SSH_PASSWORDS))
    .option('--ssh-key-password-env <variable>', "holds the key's passphrase")
    .option('--ssh-password-env <variable>', 'holds the password to log in with')
    .option('--ssh-password-file <file>', 'holds the password to log in with')
    .option('--ssh-host-key <fingerprint>', 'trust only this key of the server, as SHA256:…')
    .addOption(
      new Option('--ssh-known-hosts <file>', 'in place of ~/.ssh/known_hosts').conflicts('sshHostKey'),
    )
    .option('--socks <[user@]host[:port]>', 'reach them through this SOCKS5 proxy')
    .option('--socks-password-env <variable>', "holds the proxy's password")
    .option('--socks-password-file <file>', "holds the proxy's password")
    .option('--bypass <hosts>', 'reach these without the tunnel, such as login.example.com,*.okta.com');

/** What was trusted of one server, or sent to it, must not follow the connection to another. */
function destinationOf<Saved extends Tunnel>(
  written: string | undefined,
  saved: Saved | undefined,
  flag: string,
) {
  const given = written === undefined ? undefined : splitDestination(written);
  const address =
    given?.address ??
    saved?.address ??
    fail('usage', 'There is no tunnel for these settings to apply to.', `Add ${flag}.`);
  const same = address === saved?.address ? saved : undefined;
  return { address, username: given?.username ?? same?.username, same };
}

function sshFrom(options: RouteOptions, saved: SshTunnel | undefined): SshTunnel {
  const { address, username, same } = destinationOf(options.ssh, saved, '--ssh USER@HOST');
  const password = env(options.sshPasswordEnv) ?? file(options.sshPasswordFile);
  const key = file(options.sshKey);
  const login = options.sshAgent ? 'agent' : key ? 'key' : password ? 'password' : (same?.login ?? 'agent');
  const keyPassword = env(options.sshKeyPasswordEnv) ?? (key ? null : same?.keyPassword);
  return {
    type: 'ssh',
    address,
    username:
      username ?? fail('usage', '--ssh needs a user name.', 'Write it as USER@HOST or USER@HOST:PORT.'),
    login,
    key: (login === 'key' && (key ?? same?.key)) || null,
    keyPassword: (login === 'key' && keyPassword) || null,
    password: (login === 'password' && (password ?? same?.password)) || null,
    hostKey: options.sshKnownHosts ? undefined : (options.sshHostKey ?? same?.hostKey) || undefined,
    knownHosts: (options.sshKnownHosts ?? saved?.knownHosts) || undefined,
  };
}

function socksFrom(options: RouteOptions, saved: SocksTunnel | undefined): SocksTunnel {
  const { address, username, same } = destinationOf(options.socks, saved, '--socks HOST:PORT');
  const password = env(options.socksPasswordEnv) ?? file(options.socksPasswordFile) ?? same?.password ?? null;
  return { type: 'socks', address, username, password };
}

function tunnelFrom(options: RouteOptions, saved: Tunnel | null | undefined): Tunnel | undefined {
  if (options.tunnel === false) return undefined;
  const asked = (['ssh', 'socks'] as const).filter((type) =>
    Object.keys(options).some((key) => key.startsWith(type)),
  );
  if (asked.length > 1) fail('usage', 'Both an SSH server and a SOCKS proxy were given.', 'Keep one.');
  const type = asked[0] ?? saved?.type;
  if (!type && options.bypass !== undefined)
    fail('usage', 'There is no tunnel to bypass.', 'Add --ssh or --socks.');
  if (!type) return undefined;
  const tunnel =
    type === 'ssh'
      ? sshFrom(options, saved?.type === type ? saved : undefined)
      : socksFrom(options, saved?.type === type ? saved : undefined);
  return { ...tunnel, bypass: options.bypass === undefined ? saved?.bypass : parseHostList(options.bypass) };
}

/** New entries of the map go before the saved ones, and replace those for the same address. */
export function routeFrom(options: RouteOptions, saved: Partial<Security> = {}) {
  const added = parseAddressMap((options.map || []).join());
  const kept = (options.map !== false && saved.addressMap) || [];
  const isReplaced = (address: string) => added.some(({ advertised }) => advertised === address);
  return routeOf({
    tunnel: tunnelFrom(options, saved.tunnel),
    addressMap: [...added, ...kept.filter(({ advertised }) => !isReplaced(advertised))],
  });
}

import { Duplex } from 'node:stream';
import ssh2, { type Client, type ClientChannel, type ServerHostKeyAlgorithm } from 'ssh2';
import type { SshTunnel } from '../../../../shared/contract/clusters.ts';
import { passingProblem, problem, ProblemError, type Problem } from '../../../../shared/problem.ts';
import { formatAddress, parseWithPort, type Address } from '../../kafka/address.ts';
import { CONNECT_TIMEOUT_MS } from '../../kafka/link.ts';
import { beyondReach, dialServer, type Carrier, type TunnelSecrets } from './carrier.ts';
import { hostCheck } from './host-check.ts';
import { describeKey, SSH_PORT, type HostKey } from './known-hosts.ts';
import { loginMethods } from './ssh-login.ts';

/** Long enough to touch a hardware key, or to approve the agent's prompt. */
const LOGIN_TIMEOUT_MS = 25_000;
const PING_MS = 10_000;
const IDLE_MS = 60_000;
const ADMINISTRATIVELY_PROHIBITED = 1;

const HOST_KEY_ALGORITHMS: ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
];

type SshError = Error & { level?: string; reason?: number };

function sessionProblem(
  { level, message }: SshError,
  server: string,
  { login, username }: SshTunnel,
): Problem {
  if (level === 'agent')
    return problem('tunnel-agent', `The SSH agent failed: ${message}.`, 'Check it with ssh-add -l.');
  if (level === 'client-authentication') {
    const what = { agent: "every key of the agent's", key: 'the key', password: 'the password' }[login];
    return problem(
      'tunnel-login',
      `The SSH server ${server} refused ${what} for ${username}.`,
      `Check the user name${login === 'agent' ? ', and ssh-add -l' : ''}. For a one-time code, Kerberos or an SSH certificate, run ssh -D and use it as a SOCKS proxy.`,
    );
  }
  return passingProblem(
    'tunnel-unreachable',
    `No SSH session with ${server}: ${message.replace(/\p{Cc}/gu, ' ').slice(0, 200)}.`,
    "Check that this is an SSH server's port.",
  );
}

/** A channel whose `destroy` and `close` mean what a socket's do, also when nobody has read from it. */
function asStream(channel: ClientChannel): Duplex {
  const stream = new Duplex({
    allowHalfOpen: false,
    read: () => void channel.resume(),
    write: (chunk: Buffer, _, done) => void channel.write(chunk, done),
    destroy(error, done) {
      channel.resume().close();
      done(error);
    },
  });
  channel.on('data', (chunk: Buffer) => stream.destroyed || stream.push(chunk) || channel.pause());
  channel.on('end', () => stream.push(null)).on('error', (error: Error) => stream.destroy(error));
  return stream;
}

function forward(client: Client, target: Address, server: string): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      reject(beyondReach(target, server, `no answer within ${CONNECT_TIMEOUT_MS / 1000} seconds`));
    }, CONNECT_TIMEOUT_MS);
    const onOpen = (error: SshError | undefined, channel: ClientChannel) => {
      clearTimeout(timer);
      if (!error) return isLate ? void asStream(channel).destroy() : resolve(asStream(channel));
      if (error.reason !== ADMINISTRATIVELY_PROHIBITED)
        return reject(beyondReach(target, server, error.message.replace(/^.*failure: /, '').toLowerCase()));
      const message = `The SSH server ${server} does not allow forwarding to ${formatAddress(target)}.`;
      const remedy = 'Ask its administrator about AllowTcpForwarding and PermitOpen.';
      reject(new ProblemError(problem('forwarding-denied', message, remedy)));
    };
    try {
      client.forwardOut('127.0.0.1', 0, target.host, target.port, onOpen);
    } catch (error) {
      onOpen(error as SshError, undefined as never);
    }
  });
}

/** Checks the server's key, and only then logs in. The session ends when it has carried nothing for a while. */
export async function openSsh(
  tunnel: SshTunnel,
  secrets: TunnelSecrets,
  closing: AbortSignal,
): Promise<Carrier> {
  const address = parseWithPort(tunnel.address, SSH_PORT);
  const server = formatAddress(address);
  const check = hostCheck(tunnel, address);
  const authHandler = loginMethods(tunnel, secrets);
  const isKnown = (algorithm: string) => check.knownTypes.includes(algorithm.replace(/^rsa-.*/, 'ssh-rsa'));
  const sock = await dialServer(address, 'SSH server', closing);
  const client = new ssh2.Client();
  let shown: HostKey | undefined;
  await new Promise<void>((resolve, reject) => {
    const giveUp = (error: SshError) => {
      reject(error instanceof ProblemError ? error : new ProblemError(sessionProblem(error, server, tunnel)));
      sock.destroy();
    };
    let agentError: SshError | undefined;
    client.on('ready', resolve).on('close', () => giveUp(new Error('it hung up')));
    // After an agent's error the next of its keys is still tried.
    client.on('error', (error) =>
      error.level === 'agent' ? (agentError = error) : giveUp(agentError ?? error),
    );
    client.connect({
      sock,
      username: tunnel.username,
      authHandler,
      readyTimeout: LOGIN_TIMEOUT_MS,
      keepaliveInterval: PING_MS,
      algorithms: {
        serverHostKey: HOST_KEY_ALGORITHMS.toSorted((a, b) => Number(isKnown(b)) - Number(isKnown(a))),
      },
      hostVerifier(blob: Buffer) {
        const refusal = check.refusalOf((shown = describeKey(blob)));
        if (refusal) reject(refusal);
        return !refusal;
      },
    });
  });

  const streams = new Set<Duplex>();
  const idle = setTimeout(() => streams.size === 0 && sock.destroy(), IDLE_MS).unref();
  sock.once('close', () => streams.forEach((stream) => stream.destroy()));
  return {
    summary: `Logged in as ${tunnel.username}; ${shown?.keyType} key ${tunnel.hostKey ? 'as confirmed' : 'as in known_hosts'}`,
    isOpen: () => !sock.destroyed,
    async open(target) {
      idle.refresh();
      const stream = await forward(client, target, server);
      streams.add(stream);
      return stream.once('close', () => {
        streams.delete(stream);
        idle.refresh();
      });
    },
  };
}

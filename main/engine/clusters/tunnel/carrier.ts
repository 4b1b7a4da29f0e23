import { once } from 'node:events';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import { passingProblem, ProblemError } from '../../../../shared/problem.ts';
import { formatAddress, type Address } from '../../kafka/address.ts';
import { dialProblem, timeoutProblem } from '../../kafka/link-problems.ts';
import { CONNECT_TIMEOUT_MS } from '../../kafka/link.ts';

export interface TunnelSecrets {
  password?: string;
  key?: string;
  keyPassword?: string;
}

/** What carries streams to the other side: a session with an SSH server, or a SOCKS proxy. */
export interface Carrier {
  /** What was found on the way in, for the connection test. */
  summary: string;
  isOpen(): boolean;
  /** The far end looks the name up. */
  open(target: Address): Promise<Duplex>;
}

const KEEP_ALIVE_MS = 30_000;

/** The socket to the tunnel's own server. It ends when `closing` does. */
export async function dialServer(address: Address, kind: string, closing: AbortSignal): Promise<net.Socket> {
  closing.throwIfAborted();
  const label = `the ${kind} ${formatAddress(address)}`;
  const socket = net.connect(address).setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
  const end = () => socket.destroy();
  closing.addEventListener('abort', end);
  socket.on('error', () => {}).once('close', () => closing.removeEventListener('abort', end));
  const deadline = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
  try {
    await once(socket, 'connect', { signal: AbortSignal.any([closing, deadline]) });
    return socket;
  } catch (error) {
    end();
    closing.throwIfAborted();
    const { message } = deadline.aborted
      ? timeoutProblem({ address: `T${label.slice(1)}`, phase: 'tcp' }, CONNECT_TIMEOUT_MS)
      : dialProblem(error, label);
    throw new ProblemError(
      passingProblem('tunnel-unreachable', message, 'Check its address and port, and the network or VPN.'),
    );
  }
}

export const beyondReach = (target: Address, from: string, why: string): ProblemError =>
  new ProblemError(
    passingProblem(
      'unreachable',
      `Cannot reach ${formatAddress(target)} from ${from}: ${why}.`,
      'Check that the name and port are right as seen from there. If only this computer reaches it, let it bypass the tunnel.',
    ),
  );

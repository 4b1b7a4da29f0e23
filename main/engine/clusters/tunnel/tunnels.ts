import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Security, Tunnel } from '../../../../shared/contract/clusters.ts';
import { attempt, unwrap } from '../../../../shared/problem.ts';
import type { Route } from '../../kafka/route.ts';
import { fitsAddress, mapAddress } from '../address-map.ts';
import { secretReader } from '../secrets/reader.ts';
import type { Vault } from '../secrets/vault.ts';
import { decodeText } from '../user-files.ts';
import type { Carrier, TunnelSecrets } from './carrier.ts';

/** Repeating a refused login gets an address banned, so it stands this long unless the settings change. */
const REFUSAL_STANDS_MS = 5 * 60_000;

interface Session {
  carrier: Promise<Carrier>;
  startedAtMs: number;
}

const byVault = new WeakMap<Vault, { sessions: Map<string, Session>; closing: AbortController }>();

async function readSecrets(tunnel: Tunnel, vault: Vault): Promise<TunnelSecrets> {
  const { text, material } = secretReader(vault);
  const password = tunnel.password ? await text(tunnel.password, 'tunnel.password') : undefined;
  if (tunnel.type === 'socks') return { password };
  const key = await material(tunnel.key, 'tunnel.key');
  return {
    password,
    key: key ? decodeText(key.bytes) : undefined,
    keyPassword: tunnel.keyPassword ? await text(tunnel.keyPassword, 'tunnel.keyPassword') : undefined,
  };
}

const start = async (tunnel: Tunnel, secrets: TunnelSecrets, closing: AbortSignal): Promise<Carrier> =>
  tunnel.type === 'ssh'
    ? (await import('./ssh.ts')).openSsh(tunnel, secrets, closing)
    : (await import('./socks.ts')).openSocks(tunnel, secrets, closing);

/** The open session for these settings, which all of an engine's sockets share. `insist` repeats a refused login. */
export async function carrierOf(tunnel: Tunnel, vault: Vault, { insist = false } = {}): Promise<Carrier> {
  const state = byVault.get(vault) ?? {
    sessions: new Map<string, Session>(),
    closing: new AbortController(),
  };
  byVault.set(vault, state);
  const { sessions, closing } = state;
  setMaxListeners(0, closing.signal);
  const secrets = await readSecrets(tunnel, vault);
  const key = createHash('sha256')
    .update(JSON.stringify([tunnel, secrets]))
    .digest('hex');
  const known = sessions.get(key);
  if (known) {
    const reply = await attempt(() => known.carrier);
    const stands = reply.ok
      ? reply.value.isOpen()
      : !insist &&
        reply.problem.code === 'tunnel-login' &&
        Date.now() - known.startedAtMs < REFUSAL_STANDS_MS;
    if (stands) return unwrap(reply);
  }
  // Another caller may have started one meanwhile.
  let session = sessions.get(key);
  if (!session || session === known) {
    session = { carrier: start(tunnel, secrets, closing.signal), startedAtMs: Date.now() };
    sessions.set(key, session);
  }
  return session.carrier;
}

/** The next dial opens a new session. */
export function closeTunnels(vault: Vault): void {
  byVault.get(vault)?.closing.abort();
  byVault.delete(vault);
}

/** The way to any server beside the cluster. Undefined if it is dialled as it is. */
export function tunnelRoute({ tunnel }: Pick<Security, 'tunnel'>, vault: Vault): Route | undefined {
  if (!tunnel) return undefined;
  return async (address) => {
    if (tunnel.bypass?.some((pattern) => fitsAddress(pattern, address))) return address;
    const { openEntrance } = await import('./entrance.ts');
    return openEntrance(await (await carrierOf(tunnel, vault)).open(address));
  };
}

/** The way to the brokers: the address map first, and then the tunnel. */
export function brokerRoute(security: Security, vault: Vault): Route | undefined {
  const through = tunnelRoute(security, vault);
  if (!security.addressMap?.length) return through;
  return async (address) => {
    const { host, port } = mapAddress(security.addressMap, address);
    return through ? through({ host, port }) : { host, port };
  };
}

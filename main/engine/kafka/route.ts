import net from 'node:net';
import type tls from 'node:tls';
import { nodeTls } from '../node-network.ts';
import type { Address } from './address.ts';

/** Where to dial in place of an address: another address, or a local socket that a tunnel carries to it. */
export type Entrance = Address | { path: string };

/** Asked before each dial. It throws a problem if the tunnel or what lies behind it cannot be reached. */
export type Route = (address: Address) => Promise<Entrance>;

/** Wherever the socket is dialled, the certificate must be for the host that was meant. */
export const identityOf = (host: string): tls.ConnectionOptions => ({
  servername: net.isIP(host) ? undefined : host,
  checkServerIdentity: (_, certificate) => nodeTls().checkServerIdentity(host, certificate),
});

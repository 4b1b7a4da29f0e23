import {
  formatAddressMap,
  parseAddressMap,
  parseHostList,
  splitDestination,
} from '../../shared/connections/connection-text.ts';
import type {
  Security,
  Slot,
  Source,
  SshTunnel,
  Suggestion,
  Tunnel,
} from '../../shared/contract/clusters.ts';
import { given } from './login-draft.ts';

export interface RouteDraft {
  tunnel: Tunnel['type'] | 'none';
  /** `user@host:port`. */
  tunnelServer: string;
  sshLogin: SshTunnel['login'];
  hostKey: string;
  knownHosts: string;
  bypass: string;
  addressMap: string;
}

/** The field that holds each setting. */
export const ROUTE_FIELDS: Record<string, keyof RouteDraft> = {
  'tunnel.address': 'tunnelServer',
  'tunnel.username': 'tunnelServer',
};

export function routeFields({ tunnel, addressMap }: Pick<Security, 'tunnel' | 'addressMap'>): RouteDraft {
  const ssh = tunnel?.type === 'ssh' ? tunnel : undefined;
  return {
    tunnel: tunnel?.type ?? 'none',
    tunnelServer: [tunnel?.username, tunnel?.address].filter(Boolean).join('@'),
    sshLogin: ssh?.login ?? 'agent',
    hostKey: ssh?.hostKey ?? '',
    knownHosts: ssh?.knownHosts ?? '',
    bypass: tunnel?.bypass?.join(', ') ?? '',
    addressMap: formatAddressMap(addressMap ?? []),
  };
}

function tunnelOf(draft: RouteDraft, source: (slot: Slot) => Source | null) {
  const { tunnel: type, sshLogin: login } = draft;
  const { address, username } = splitDestination(draft.tunnelServer);
  const bypass = given(draft.bypass) && parseHostList(draft.bypass);
  if (type === 'socks')
    return { type, address, bypass, username, password: username ? source('tunnel.password') : null };
  return {
    type,
    address,
    bypass,
    login,
    username: username ?? '',
    ...(login === 'password' && { password: source('tunnel.password') }),
    ...(login === 'key' && { key: source('tunnel.key'), keyPassword: source('tunnel.keyPassword') }),
    hostKey: given(draft.hostKey),
    knownHosts: given(draft.knownHosts),
  };
}

/** For the contract to check. */
export const routeLayersOf = (draft: RouteDraft, source: (slot: Slot) => Source | null) => ({
  ...(draft.tunnel !== 'none' && { tunnel: tunnelOf(draft, source) }),
  ...(given(draft.addressMap) && { addressMap: parseAddressMap(draft.addressMap) }),
});

export const accepting = (suggestion: Suggestion, draft: RouteDraft): Partial<RouteDraft> =>
  suggestion.kind === 'host-key'
    ? { hostKey: suggestion.fingerprint }
    : { addressMap: `${formatAddressMap(suggestion.entries)}\n${draft.addressMap}`.trim() };

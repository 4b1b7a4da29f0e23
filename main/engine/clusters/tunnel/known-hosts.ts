import { createHash, createHmac } from 'node:crypto';
import { fitsGlob } from '../../glob.ts';
import type { Address } from '../../kafka/address.ts';

export const SSH_PORT = 22;

export interface HostKey {
  keyType: string;
  fingerprint: string;
}

/** A key in SSH's wire format begins with its type. */
export const describeKey = (blob: Buffer): HostKey => ({
  keyType: /^[\w@.-]+/.exec(blob.toString('latin1', 4, 68))?.[0] ?? 'unknown',
  fingerprint: `SHA256:${createHash('sha256').update(blob).digest('base64').replace(/=+$/, '')}`,
});

/** As known_hosts spells it. */
export const knownName = ({ host, port }: Address): string =>
  (port === SSH_PORT ? host : `[${host}]:${port}`).toLowerCase();

function namesHost(patterns: string, name: string): boolean {
  const [, salt, hash] = /^\|1\|([^|]+)\|(.+)$/.exec(patterns) ?? [];
  if (salt) return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash;
  const fitting = patterns.split(',').filter((pattern) => fitsGlob(pattern.replace(/^!/, ''), name));
  return fitting.length > 0 && !fitting.some((pattern) => pattern.startsWith('!'));
}

/** What OpenSSH's known_hosts says of a server. Lines for a certificate authority say nothing of a plain key. */
export function knownKeys(text: string, address: Address): { trusted: HostKey[]; revoked: HostKey[] } {
  const keys = { trusted: [] as HostKey[], revoked: [] as HostKey[] };
  for (const line of text.split(/\r\n?|\n/)) {
    const [, marker, hosts, key] = /^\s*(?:@(\S+)\s+)?([^#@\s]\S*)\s+\S+\s+(AAAA\S+)/.exec(line) ?? [];
    if (!hosts || !key || !namesHost(hosts, knownName(address))) continue;
    if (!marker || marker === 'revoked')
      keys[marker ? 'revoked' : 'trusted'].push(describeKey(Buffer.from(key, 'base64')));
  }
  return keys;
}

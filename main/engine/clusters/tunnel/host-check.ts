import { existsSync } from 'node:fs';
import type { SshTunnel } from '../../../../shared/contract/clusters.ts';
import { shellWord } from '../../../../shared/format.ts';
import { problem, ProblemError } from '../../../../shared/problem.ts';
import { formatAddress, type Address } from '../../kafka/address.ts';
import { absolutePath, decodeText, readUserFile } from '../user-files.ts';
import { knownKeys, knownName, type HostKey } from './known-hosts.ts';

export class UnknownHostError extends ProblemError {
  readonly key: HostKey;

  constructor(server: string, key: HostKey) {
    super(
      problem(
        'tunnel-host-unknown',
        `The SSH server ${server} is not known yet. Its ${key.keyType} key has the fingerprint ${key.fingerprint}.`,
        "Compare it with the one that the server's administrator gives you, and confirm it in the connection's test or with --ssh-host-key. No login was sent.",
      ),
    );
    this.key = key;
  }
}

interface HostCheck {
  /** The server is asked for these first, or it might show another of its keys. */
  knownTypes: string[];
  /** Null if the key is trusted. */
  refusalOf(key: HostKey): ProblemError | null;
}

export function hostCheck({ hostKey, knownHosts }: SshTunnel, address: Address): HostCheck {
  const server = formatAddress(address);
  const changed = ({ keyType, fingerprint }: HostKey, expected: string, cure: string) =>
    new ProblemError(
      problem(
        'tunnel-host-changed',
        `The SSH server ${server} shows the ${keyType} key ${fingerprint}, not ${expected}. Another server may be posing as it, so no login was sent.`,
        cure,
      ),
    );
  if (hostKey) {
    // A fingerprint does not tell which of a server's keys it is of.
    const cure = ({ keyType }: HostKey) =>
      `A server has a key of each type, and the one confirmed may be of another. Ask its administrator for the fingerprint of the ${keyType} key, and put that in the connection's settings.`;
    return {
      knownTypes: [],
      refusalOf: (key) =>
        key.fingerprint === hostKey ? null : changed(key, 'the one that you confirmed', cure(key)),
    };
  }
  const path = absolutePath(knownHosts ?? '~/.ssh/known_hosts');
  const text = knownHosts || existsSync(path) ? decodeText(readUserFile(path, 'known_hosts file')) : '';
  const { trusted, revoked } = knownKeys(text, address);
  return {
    knownTypes: trusted.map(({ keyType }) => keyType),
    refusalOf(key) {
      const isIn = (keys: HostKey[]) => keys.some(({ fingerprint }) => fingerprint === key.fingerprint);
      if (isIn(revoked)) {
        const message = `The key of the SSH server ${server} is marked as revoked in ${path}.`;
        return new ProblemError(problem('tunnel-host-changed', message, 'Tell its administrator.'));
      }
      if (isIn(trusted)) return null;
      if (trusted.length === 0) return new UnknownHostError(server, key);
      const forget = `ssh-keygen -f ${shellWord(path)} -R ${shellWord(knownName(address))}`;
      return changed(
        key,
        `the one in ${path}`,
        `Ask its administrator whether the key was replaced. Only if it was, forget the old one: ${forget}`,
      );
    },
  };
}

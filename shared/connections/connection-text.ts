// The lists of a connection's settings as people type them. What is malformed is kept, for the contract to refuse.
import type { AddressMap } from '../contract/clusters.ts';

const entriesOf = (text: string, between: RegExp): [string, string][] =>
  text
    .split(between)
    .filter((entry) => entry.trim())
    .map((entry) => {
      const [name = '', ...rest] = entry.split('=');
      return [name.trim(), rest.join('=').trim()];
    });

/** `name=value`, with commas between them. */
export const parseExtensions = (text: string): Record<string, string> =>
  Object.fromEntries(entriesOf(text, /,(?=[^,=]*=)|,\s*$/));

export const formatExtensions = (extensions: Record<string, string> = {}): string =>
  Object.entries(extensions)
    .map((pair) => pair.join('='))
    .join(', ');

/** `advertised=reachable`, on lines of their own or with commas between them. */
export const parseAddressMap = (text: string): AddressMap =>
  entriesOf(text, /[,\n]/).map(([advertised, reachable]) => ({ advertised, reachable }));

export const formatAddressMap = (map: AddressMap): string =>
  map.map(({ advertised, reachable }) => `${advertised} = ${reachable}`).join('\n');

export const parseHostList = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** Takes the user out of `user@host:port`. An `ssh://` or `socks5://` before it is dropped. */
export function splitDestination(text: string): { username: string | undefined; address: string } {
  const bare = text.trim().replace(/^(ssh|socks5?h?):\/\//i, '');
  // With a password in it, all stays in the address, which is then refused without being quoted.
  const [, username, address = bare] = /^([^:]+)@([^@]*)$/.exec(bare) ?? [];
  return { username, address: address.replace(/\/$/, '') };
}

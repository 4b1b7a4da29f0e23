import { BlockList, isIP } from 'node:net';
import { fail } from '../../../shared/problem.ts';

/** Kafka compares an ACL's host, as text, with the client's address as Java prints it: IPv6 with all eight groups. */
export function javaAddress(typed: string): string {
  const address = typed.trim().replace(/^\[(.*)\]$/, '$1');
  if (isIP(address) === 4) return address;
  const short = isIP(address) === 6 ? URL.parse(`http://[${address}]`)?.hostname.slice(1, -1) : undefined;
  if (short === undefined)
    fail(
      'bad-input',
      `${typed} is not an IP address, and Kafka matches a host by nothing else.`,
      "Give the client's address as the brokers see it, such as 10.0.0.7.",
    );
  const [head = [], tail = []] = short.split('::').map((part) => part.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  if (groups.slice(0, 6).join(':') !== '0:0:0:0:0:ffff') return groups.join(':');
  return groups
    .slice(6)
    .flatMap((group) => [parseInt(group, 16) >> 8, parseInt(group, 16) & 255])
    .join('.');
}

/** Whether an ACL's host is a CIDR range that holds the address. */
export function rangeHolds(range: string, address: string): boolean {
  const [, base = '', bits] = /^(.+)\/(\d{1,3})$/.exec(range) ?? [];
  const version = isIP(base);
  if (version === 0 || version !== isIP(address) || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const [list, family] = [new BlockList(), version === 4 ? 'ipv4' : 'ipv6'] as const;
  list.addSubnet(base, Number(bits), family);
  return list.check(address, family);
}

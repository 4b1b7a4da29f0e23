import type { AddressMap } from '../../../shared/contract/clusters.ts';
import { parseWithPort, type Address } from '../kafka/address.ts';

/** Whether a text fits a pattern in which `*` stands for any text and `?` for one character, in any case. */
export function fitsGlob(pattern: string, text: string): boolean {
  const source = pattern
    .replace(/[^\w*?]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
  return new RegExp(`^${source}$`, 'i').test(text);
}

/** A pattern without a port fits every port. */
export function fitsAddress(pattern: string, { host, port }: Address): boolean {
  const [, name = '', written] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(pattern) ?? [];
  return fitsGlob(name, host) && (written === undefined || Number(written) === port);
}

export function mapAddress(map: AddressMap | null | undefined, address: Address): Address {
  const entry = map?.find(({ advertised }) => fitsAddress(advertised, address));
  return entry ? parseWithPort(entry.reachable, address.port) : address;
}

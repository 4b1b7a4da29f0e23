import type { AddressMap } from '../../../shared/contract/clusters.ts';
import { fitsGlob } from '../glob.ts';
import { parseWithPort, type Address } from '../kafka/address.ts';

/** A pattern without a port fits every port. */
export function fitsAddress(pattern: string, { host, port }: Address): boolean {
  const [, name = '', written] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(pattern) ?? [];
  return fitsGlob(name, host) && (written === undefined || Number(written) === port);
}

export function mapAddress(map: AddressMap | null | undefined, address: Address): Address {
  const entry = map?.find(({ advertised }) => fitsAddress(advertised, address));
  return entry ? parseWithPort(entry.reachable, address.port) : address;
}

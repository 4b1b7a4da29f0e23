import { expect, test } from 'vitest';
import { parseAddressMap } from '../../../shared/connections/connection-text.ts';
import { AddressMap } from '../../../shared/contract/clusters.ts';
import { formatAddress, parseAddress } from '../kafka/address.ts';
import { mapAddress } from './address-map.ts';

const map = AddressMap.parse(
  parseAddressMap('kafka-0.svc:9092 = localhost:19100\r\n*.svc=10.0.0.1, [fd00::1]=[::1]:1\n\n'),
);

test.each([
  ['KAFKA-0.svc:9092', 'localhost:19100'],
  ['kafka-0.svc:9093', '10.0.0.1:9093'],
  ['kafka-0xsvc:9092', 'kafka-0xsvc:9092'],
  ['a.svc.example.com:9092', 'a.svc.example.com:9092'],
  ['[fd00::1]:9092', '[::1]:1'],
])('%s is dialled at %s', (advertised, reachable) => {
  expect(formatAddress(mapAddress(map, parseAddress(advertised)))).toBe(reachable);
});

test.each(['a:1', 'a=', 'a=b:0', 'a=b:70000', 'a=*', 'a=b=c', 'a b=c'])('%s is refused', (text) => {
  expect(AddressMap.safeParse(parseAddressMap(text)).success).toBe(false);
});

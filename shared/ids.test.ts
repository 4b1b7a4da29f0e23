import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalId, KAFKA_KINDS, kafkaId, namedId, parseId } from './ids.ts';

test('names keep their case, and all but A-Za-z0-9._~- is percent-encoded', () => {
  expect(kafkaId('a-B_1', 'topic', 'Orders.v1~')).toBe('kafka://a-B_1/topic/Orders.v1~');
  expect(kafkaId('c', 'principal', 'User:CN=é *')).toBe('kafka://c/principal/User%3ACN%3D%C3%A9%20%2A');
  expect(namedId('app', "a/b#(it's)!")).toBe('app://a%2Fb%23%28it%27s%29%21');
});

test('any name comes back from its id, which is already canonical', async () => {
  const name = fc.oneof(fc.string(), fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.property(name.filter(Boolean), fc.constantFrom(...KAFKA_KINDS), name, (clusterId, kind, name) => {
      const id = kafkaId(clusterId, kind, name);
      expect(parseId(id)).toEqual({ clusterId, kind, name });
      expect(canonicalId(id)).toBe(id);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['kafka://c/principal/User:ana', 'kafka://c/principal/User%3Aana'],
  ['kafka://c/group/a/b%2fc%2E', 'kafka://c/group/a%2Fb%2Fc.'],
  ['kafka://c/group/100%', 'kafka://c/group/100%25'],
  ['kafka://c/topic/t#value.items[][].a%2eb c', 'kafka://c/topic/t#value.items[][].a%2Eb%20c'],
  ['postgres://main/shop/order lines', 'postgres://main/shop/order%20lines'],
  ['orders', null],
  ['group:billing', null],
  ['app://', null],
])('%s is spelled %s', (text, canonical) => {
  expect(canonicalId(text)).toBe(canonical);
});

test('a payload field and an entity outside Kafka have kinds of their own', () => {
  expect(parseId('kafka://c/topic/t#key.id')).toEqual({ kind: 'field', name: 't#key.id', clusterId: 'c' });
  expect(parseId('team://a%20b')).toEqual({ kind: 'team', name: 'a b', clusterId: null });
});

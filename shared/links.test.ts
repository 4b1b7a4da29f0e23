import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { kafkaId, namedId } from './ids.ts';
import { linkTo, parseLink } from './links.ts';

test('a link leads back to its entity, whatever the name holds', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), fc.boolean(), (name, isApp) => {
      const entity = isApp ? namedId('app', name) : kafkaId('c-1', 'group', name);
      const target = { entity, clusterId: 'c-1', tab: 'history' };
      expect(parseLink(linkTo(target))).toEqual(target);
    }),
    { seed: 9 },
  );
});

test('the slash that Windows adds does no harm, and a tab that is no word is dropped', () => {
  expect(parseLink('headwater://open/?entity=app://billing&tab=<b>')).toEqual({
    entity: 'app://billing',
    clusterId: null,
    tab: null,
  });
});

test.each([
  'headwater://open',
  'headwater://open?entity=orders',
  'headwater://token/ci',
  'https://open?entity=app://a',
  'headwater://[',
])('%s leads nowhere', (text) => expect(parseLink(text)).toBeNull());

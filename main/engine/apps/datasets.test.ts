import { expect, test } from 'vitest';
import { shopWith } from '../../../tests/support/lineage.ts';

test("what an application's group reads is an input, declared or not", async () => {
  const { call } = await shopWith(['orders', 'refunds', 'rates'], {
    groups: { biller: { orders: 4, refunds: 1 } },
  });
  await call('apps.register', {
    apps: [{ name: 'billing', groups: ['biller'], inputs: ['orders', 'rates'] }],
  });
  const detail = await call('apps.get', { name: 'billing' });
  expect(detail?.app.inputs.map(({ name, grade }) => `${name} ${grade}`)).toEqual([
    'orders observed',
    'rates declared',
    'refunds observed',
  ]);
  expect(await call('apps.list', {})).toMatchObject([{ inputs: ['orders', 'rates', 'refunds'] }]);
});

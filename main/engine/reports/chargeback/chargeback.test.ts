import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Input } from '../../../../shared/contract/index.ts';
import { DAY_MS } from '../../../../shared/time.ts';
import { openLaptop } from '../../../../tests/support/laptop.ts';
import { recordCluster, type Contents } from '../../../../tests/support/recorded-cluster.ts';
import { Store } from '../../store/store.ts';
import { toPlain } from '../formats/data.ts';
import { allocate, COSTS, MEASURES, totalOf, type Cost } from './allocate.ts';

const GIB = 2 ** 30;
const START_MS = Date.parse('2026-03-01T00:00Z');
const PRICES = { currency: 'EUR', storagePerGibMonth: 0.1, inPerGib: 0.02, outPerGib: 0.05 };

const log = (gib: number) => ({
  records: gib * 1000,
  bytes: gib * GIB,
  config: { 'cleanup.policy': 'delete' },
});

function shop() {
  let nowMs = START_MS;
  const laptop = openLaptop({ clock: () => nowMs });
  return {
    ...laptop,
    refresh: (day: number, contents: Contents) =>
      recordCluster(laptop, 'shop', contents, new Date((nowMs = START_MS + day * DAY_MS))),
    set: (entity: string, field: string, value: string | number | boolean) =>
      laptop.call('metadata.edit', { targets: [{ entity }], changes: [{ field, value }] }),
    async report(query: Input<'reports.chargeback'> = {}) {
      const plain = toPlain(await laptop.call('reports.chargeback', query));
      return {
        ...plain,
        rows: plain.tables.charges!,
        total: plain.totals.charges!,
        codes: plain.caveats.map(({ code }) => code),
      };
    },
  };
}

test('every grouping adds up to the same total, and no payer is off by a cent', async () => {
  const bytes = fc.oneof(fc.nat(5000), fc.integer({ min: 0, max: 2 ** 44 }));
  const payers = fc.uniqueArray(fc.constantFrom('a', 'b', 'c', 'd', 'unowned'), { maxLength: 4 });
  const usage = fc.record({
    stored: bytes,
    meanStored: bytes,
    inBytes: bytes,
    outBytes: bytes,
    inRecords: bytes,
    outRecords: bytes,
  });
  const price = fc.nat(100_000).map((each) => each / 997 / GIB);
  const lines = fc.array(fc.record({ usage, payers, others: payers }), { maxLength: 30, size: 'max' });
  const property = fc.property(
    lines,
    fc.record({ storageCost: price, inCost: price, outCost: price }),
    (all, prices) => {
      const accounts = allocate(all, prices);
      const total = totalOf(accounts);
      expect(
        totalOf(
          allocate(
            all.map((line) => ({ ...line, payers: line.others })),
            prices,
          ),
        ),
      ).toEqual(total);
      for (const key of MEASURES)
        expect(total[key]).toBe(all.reduce((sum, line) => sum + line.usage[key], 0));
      expect(accounts.filter(({ payer }) => payer === null)).toHaveLength(1);
      for (const { amounts, shares } of accounts) expect(totalOf(shares)).toEqual(amounts);
      for (const cost of Object.keys(COSTS) as Cost[]) {
        expect(total[cost]).toBe(Math.round(total[COSTS[cost]] * prices[cost]));
        for (const { amounts } of accounts) {
          expect(Number.isInteger(amounts[cost])).toBe(true);
          expect(
            Math.abs(amounts[cost] - (total[cost] * amounts[COSTS[cost]]) / (total[COSTS[cost]] || 1)),
          ).toBeLessThan(1);
        }
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

test('a first run gives storage, invents no price, and takes no unknown for zero', async () => {
  const { refresh, set, report, call, refusal } = shop();
  await refresh(0, { topics: { orders: log(100), hidden: { records: 5 }, scratch: log(10) } });
  await set('orders', 'owner', 'payments');
  await set('hidden', 'owner', 'risk');
  const first = await report();
  expect(first.rows).toMatchObject([
    {
      name: 'payments',
      storageBytes: 100 * GIB,
      inBytes: null,
      outBytes: null,
      cost: null,
      estimated: ['meanStorageBytes'],
    },
    { name: 'risk', storageBytes: null, meanStorageBytes: null },
    { name: 'unowned', unowned: true, storageBytes: 10 * GIB },
  ]);
  expect(first.total.incomplete).toContain('storageBytes');
  expect(first.codes).toEqual(expect.arrayContaining(['traffic-unobserved', 'no-prices', 'sizes-unknown']));

  expect((await refusal('prices.set', { prices: { inPerGib: 1 } })).message).toBe(
    'The prices have no currency.',
  );
  await call('prices.set', { prices: PRICES });
  expect((await report()).rows.map(({ cost }) => cost)).toEqual([10, null, 1]);
  expect((await report({ prices: { currency: 'jpy', storagePerGibMonth: 1.005 } })).total).toMatchObject({
    cost: 111,
    currency: 'JPY',
  });
  await set('prices://default', 'storagePerGibMonth', -3);
  expect((await report()).codes).toEqual(expect.arrayContaining(['price-doubtful', 'price-missing']));
});

test('a cache from before the meter still gives storage', async () => {
  const { refresh, report, dataDir } = shop();
  await refresh(0, { topics: { orders: log(100) } });
  const store = new Store(dataDir);
  store.run('DELETE FROM usage_meters');
  store.close();
  expect((await report({ prices: PRICES })).total).toMatchObject({ storageCost: 10, inBytes: null });
});

test("reading goes to the reader's owner, and tags share a topic", async () => {
  const { refresh, set, report, call } = shop();
  await refresh(0, {
    topics: { orders: log(100) },
    groups: { fraud: { orders: 0 }, stray: { orders: 90_000 } },
  });
  await refresh(30, {
    topics: { orders: log(300) },
    groups: { fraud: { orders: 300_000 }, stray: { orders: 100_000 } },
  });
  await call('apps.register', { apps: [{ name: 'scorer', owner: 'risk', groups: ['fraud'] }] });
  await set('orders', 'owner', 'payments');
  for (const tag of ['a', 'b', 'c']) await set('orders', `tag:${tag}`, true);

  const byTeam = await report({ prices: PRICES });
  expect(byTeam.rows).toMatchObject([
    {
      name: 'payments',
      meanStorageBytes: 200 * GIB,
      inBytes: 200 * GIB,
      storageCost: 20,
      inCost: 4,
      outCost: 0,
      cost: 24,
    },
    {
      name: 'risk',
      outBytes: 300 * GIB,
      cost: 15,
      estimated: expect.arrayContaining(['outBytes']),
      incomplete: [],
    },
    { name: 'unowned', outRecords: 10_000, cost: 0.5 },
  ]);
  expect(byTeam.codes).toContain('time-bridged');
  const byTag = await report({ prices: PRICES, by: 'tag' });
  expect(byTag.rows.map(({ storageCost }) => storageCost)).toEqual([6.67, 6.67, 6.66, 0]);
  expect(byTag.total).toEqual(byTeam.total);
  expect((await report({ by: 'service' })).rows.map(({ name }) => name)).toEqual(['scorer', 'unowned']);
  expect((await report({ days: 60 })).total).toMatchObject({
    inBytes: 200 * GIB,
    incomplete: expect.arrayContaining(['inBytes']),
  });
});

test('old days are merged into months without loss, and the history stays bounded', async () => {
  const { refresh, report, refusal, dataDir } = shop();
  const days = [0, 10, 31, 45, 70, 100, 130];
  for (const day of days)
    await refresh(day, { topics: { orders: log(day), ...(day < 40 && { old: log(62) }) } });
  expect((await report({ month: '2026-03' })).tables.topics).toMatchObject([
    { topic: 'old', storageBytes: 0, meanStorageBytes: 62 * GIB },
    { topic: 'orders', inBytes: 31 * GIB, inRecords: 31_000, incomplete: [] },
  ]);
  expect((await report({ month: '2026-04' })).total.inBytes).toBe(30 * GIB);

  await refresh(900, { topics: { orders: log(900) } });
  const store = new Store(dataDir);
  expect(store.count('SELECT count(*) FROM usage_buckets')).toBeLessThanOrEqual(24 + 62);
  expect(store.all('SELECT topic FROM usage_series')).toEqual([{ topic: 'orders' }]);
  store.close();
  expect((await refusal('reports.chargeback', { month: '2026-03' })).message).toContain('24 months');
});

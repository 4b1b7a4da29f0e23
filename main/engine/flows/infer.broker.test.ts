import { expect, test } from 'vitest';
import { lastOf } from '../../../scripts/demo/engine.ts';
import { createTopic, produce, unique } from '../../../tests/support/broker.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { flowsOf } from '../../../tests/support/lineage.ts';
import { filesHolding } from '../../../tests/support/scratch.ts';

test('samples show which input feeds which output; constants, flags and counters show nothing', async () => {
  const [orders, clicks, invoices, stats] = ['orders', 'clicks', 'invoices', 'stats'].map(unique) as [
    string,
    string,
    string,
    string,
  ];
  const write = async (topic: string, make: (at: number) => object) => {
    await createTopic(topic);
    await produce(
      topic,
      Array.from({ length: 60 }, (_, at) => ({
        value: JSON.stringify({ currency: 'EUR', live: at % 2 === 0, line: at, ...make(at) }),
      })),
    );
  };
  const mail = (at: number) => `buyer-${at * 7919}@example.com`;
  await write(orders, (at) => ({ mail: mail(at) }));
  await write(clicks, (at) => ({ page: `/products/${at * 104_729}` }));
  await write(invoices, (at) => ({ recipient: mail(at) }));
  await write(stats, (at) => ({ bucket: `bucket-${at}` }));
  const laptop = await connectedLaptop();
  await laptop.call('sync.run', {});
  await laptop.call('apps.register', {
    apps: [{ name: 'mixer', inputs: [orders, clicks], outputs: [invoices, stats] }],
  });

  expect(
    await lastOf(laptop.engine.stream('flows.infer', { app: 'mixer' }, new AbortController().signal)),
  ).toMatchObject({ links: 1, problems: [] });
  // The counter counts as a field only among records that the address has already paired.
  expect(await flowsOf(laptop, 'mixer')).toEqual({
    [`${orders} > ${invoices}`]: ['feeds', 'value.line → value.line', 'value.mail → value.recipient'],
    [`${orders} > ${stats}`]: ['possible'],
    [`${clicks} > ${invoices}`]: ['possible'],
    [`${clicks} > ${stats}`]: ['possible'],
  });
  expect(filesHolding(laptop.dataDir, mail(3))).toEqual([]);
});

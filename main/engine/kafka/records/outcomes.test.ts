import { expect, test } from 'vitest';
import type { Batch } from './batches.ts';
import { Outcomes } from './outcomes.ts';

const inTransaction = (offset: bigint) =>
  ({ firstOffset: offset, lastOffset: offset, producerId: 7n, control: false, transaction: 'open' }) as Batch;

test('does not search a long log for the marker of a transaction that hangs', async () => {
  const outcomes = new Outcomes();
  const searched: bigint[] = [];
  for (const offset of [5n, 6n]) {
    const batches = [inTransaction(offset)];
    const answer = { partition: 0, errorCode: 0, batches, stableEnd: 5n, highWatermark: 10n ** 9n };
    await outcomes.settle(answer, async (from) => (searched.push(from), []));
    expect(batches[0].transaction).toBe('open');
  }
  expect(searched).toEqual([]);
});

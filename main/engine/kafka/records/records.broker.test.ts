import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runJava } from '../../../../tests/support/broker.ts';
import { javaSource } from '../../../../tests/support/messages.ts';
import { scratchDir } from '../../../../tests/support/scratch.ts';
import { At, splitBatches } from './batches.ts';
import { decodeBatch } from './records.ts';

test("reads every message format as Kafka's own code writes it, and notices any damage", async () => {
  const file = join(scratchDir(), 'segment.log');
  const first = 2n ** 53n + 1n;
  await runJava(javaSource('Segment'), [file, String(first)]);
  const segment = readFileSync(file);
  const batches = splitBatches(segment);

  const read = batches.flatMap((batch) => {
    const decoded = decodeBatch(batch, 0);
    if ('unreadable' in decoded) throw new Error(decoded.unreadable.reason);
    return decoded.records.map(({ offset, timestampMs, value }) => [offset, timestampMs, String(value)]);
  });
  const written = [0, 1, 2].flatMap((magic) =>
    ['none', 'gzip', 'snappy', 'lz4'].flatMap((codec, index) =>
      [0, 1, 4].map((step) => [
        first + BigInt((magic * 4 + index) * 100_000 + step),
        magic === 0 || step === 1 ? -1n : BigInt(1000 + step),
        `v${magic} ${codec} ${step}`,
      ]),
    ),
  );
  expect(read).toEqual(written);
  expect(splitBatches(segment.subarray(0, -1))).toEqual(batches.slice(0, -1));

  // No checksum covers the offset, the length or the leader's epoch.
  for (const { bytes } of batches) {
    for (let at = At.MAGIC; at < bytes.length; at++) {
      const damaged = Buffer.from(bytes);
      damaged[at] ^= 0x41;
      expect(decodeBatch(splitBatches(damaged)[0], 0)).toHaveProperty('unreadable');
    }
  }
});

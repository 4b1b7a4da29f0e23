import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { until, type OwnBroker } from './broker.ts';
import type { Laptop } from './laptop.ts';
import { startRead, valuesOf } from './messages.ts';

const PAUSE_MS = 150;

/** Tails a new topic, which is written to all through `upset`. Every record must come once, and in order. */
export async function expectUnbrokenTail(
  laptop: Laptop,
  kafka: Pick<OwnBroker, 'createTopic' | 'produce'>,
  topic: string,
  upset: () => Promise<unknown>,
): Promise<void> {
  await kafka.createTopic(topic);
  const sent: string[] = [];
  async function write() {
    sent.push(`record ${sent.length}`);
    await kafka.produce(topic, sent.slice(-1));
  }
  const { seen } = startRead(laptop, { topic, follow: true });
  async function writeAndSee() {
    await write();
    await until('the tail to catch up', async () => seen.failure ?? seen.messages.length >= sent.length);
    expect(seen.failure).toBeUndefined();
  }
  await writeAndSee();
  const over = new AbortController();
  const upsetting = upset().finally(() => over.abort());
  while (!over.signal.aborted) await Promise.all([write(), sleep(PAUSE_MS)]);
  await upsetting;
  await writeAndSee();
  expect(valuesOf(seen.messages)).toEqual(sent);
  expect(seen.gaps).toEqual([]);
}

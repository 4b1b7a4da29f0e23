import { spawn } from 'node:child_process';
import { kafkaClient } from '../../kafka/client.ts';
import { ensureKcat } from '../../setup/kcat.ts';
import '../engine-source.ts';
import { orderChunks, PARTITIONS } from '../orders.ts';
import { groupName, topicName } from '../scale/names.ts';

export const REAL = { topics: 500, groups: 2000 };
export const BUSY_TOPIC = 'busy-orders';
export const RECORDS_PER_SECOND = 5000;
const TICK_MS = 100;

/** Quiet topics, groups that have committed on one each, and the topic that the tail reads. */
export async function fillBroker(bootstrap: string): Promise<void> {
  const quiet = Array.from({ length: REAL.topics - 1 }, (_, index) => topicName(index));
  const admin = kafkaClient({ brokers: [bootstrap], requestTimeout: 120_000 }).admin();
  await admin.connect();
  try {
    const topics = [{ topic: BUSY_TOPIC, numPartitions: PARTITIONS }, ...quiet.map((topic) => ({ topic }))];
    await admin.createTopics({ topics, timeout: 120_000 });
  } finally {
    await admin.disconnect();
  }
  const { commit } = await import('../../../tests/support/commits.ts');
  await commit(
    bootstrap,
    Array.from({ length: REAL.groups }, (_, index) => [groupName(index), topicName(index % quiet.length), 0]),
  );
}

function* orders(): Generator<string, never> {
  for (;;) for (const chunk of orderChunks()) yield* chunk.split(/^/m);
}

/** Writes orders to the busy topic through kcat, at a steady rate. Returns how to stop. */
export async function produceOrders(bootstrap: string): Promise<() => void> {
  const flags = ['-P', '-b', bootstrap, '-t', BUSY_TOPIC, '-z', 'lz4', '-K', '\t', '-X', 'linger.ms=20'];
  const kcat = spawn(await ensureKcat(), flags, { stdio: ['pipe', 'ignore', 'inherit'] });
  const lines = orders();
  const startMs = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    const due = Math.floor(((performance.now() - startMs) / 1000) * RECORDS_PER_SECOND);
    kcat.stdin.write(Array.from({ length: due - sent }, () => lines.next().value).join(''));
    sent = due;
  }, TICK_MS);
  return () => {
    clearInterval(timer);
    kcat.stdin.end();
  };
}

import { ProblemError } from '../../../shared/problem.ts';
import type { KafkaClient } from './client.ts';
import { kafkaProblem } from './codes.ts';

const ALL_REPLICAS = -1;
const ACK_TIMEOUT_MS = 15_000;

/** Writes one batch, and returns once every in-sync replica has it. */
export async function produceBatch(
  client: KafkaClient,
  { topic, partition, leader }: { topic: string; partition: number; leader: number },
  messages: { key: Buffer | string; value: Buffer | string | null; headers?: Record<string, string> }[],
): Promise<void> {
  client.assertWritable();
  const link = await client.link(leader);
  try {
    await link.produce({
      acks: ALL_REPLICAS,
      timeout: ACK_TIMEOUT_MS,
      topicData: [{ topic, partitions: [{ partition, messages }] }],
    });
  } catch (error) {
    const { name, code } = error as { name: string; code: number };
    if (name !== 'KafkaJSProtocolError') throw error;
    throw new ProblemError(
      kafkaProblem(code, { action: `write to ${topic}`, right: `WRITE on topic ${topic}` }),
    );
  }
}

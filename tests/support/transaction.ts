import { onTestFinished } from 'vitest';
import type { Kafka } from 'kafkajs';
import { unique } from './broker.ts';

/** A transaction that has written these values, and is still open. */
export async function openTransaction(kafka: Kafka, topic: string, values: string[]) {
  const producer = kafka.producer({
    transactionalId: unique('tx'),
    maxInFlightRequests: 1,
    idempotent: true,
  });
  await producer.connect();
  onTestFinished(() => producer.disconnect());
  const open = await producer.transaction();
  for (const value of values) await open.send({ topic, messages: [{ value }] });
  return open;
}

import { ProblemError } from '../../../shared/problem.ts';
import type { KafkaClient } from './client.ts';
import { ErrorCode } from './codes.ts';
import { BatchBuilder, sealBatch } from './produce-batch.ts';
import { Produce, writeProblem } from './produce-writer.ts';

export interface Message {
  key: Buffer | string;
  value: Buffer | string | null;
  headers?: Record<string, string>;
}

const toHeaders = (headers: Message['headers'] = {}) =>
  Object.entries(headers).map(([key, value]) => ({ key: Buffer.from(key), value: Buffer.from(value) }));

/** Writes one batch, and gives its first offset once every in-sync replica has it. */
export async function produceBatch(
  client: KafkaClient,
  { topic, partition, leader }: { topic: string; partition: number; leader: number },
  messages: Message[],
  /** For the messages that have none. */
  headers?: Message['headers'],
): Promise<bigint> {
  const [builder, common] = [new BatchBuilder(), toHeaders(headers)];
  for (const { key, value, headers: own } of messages)
    builder.add({ key, value, headers: own ? toHeaders(own) : common }, null, Infinity);
  const bytes = sealBatch(builder.build(Infinity), null, Date.now());
  const { errorCode, baseOffset } = await client.send(leader, Produce, topic, partition, bytes, null);
  if (errorCode !== ErrorCode.NONE) throw new ProblemError(writeProblem(errorCode, topic));
  return baseOffset;
}

import { api as addPartitionsV1 } from '@kafka-codecs/apis/producer/add-partitions-to-txn-v1.js';
import { api as addPartitionsV3 } from '@kafka-codecs/apis/producer/add-partitions-to-txn-v3.js';
import { api as endV1 } from '@kafka-codecs/apis/producer/end-txn-v1.js';
import { api as endV3 } from '@kafka-codecs/apis/producer/end-txn-v3.js';
import { setTimeout as sleep } from 'node:timers/promises';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { coordinatorOf } from './admin/groups.ts';
import { defineRequest } from './bridge.ts';
import type { KafkaClient } from './client.ts';
import { ErrorCode, kafkaProblem } from './codes.ts';
import type { Batch } from './produce-batch.ts';
import { openWriter } from './produce-writer.ts';
import type { Topic } from './records/topic.ts';
import { InitProducerId } from './requests.ts';

/** After a crash, committed readers of the topic wait this long at most. */
const TRANSACTION_TIMEOUT_MS = 60_000;
const GIVE_UP_AFTER_MS = 30_000;
const CONCURRENT_TRANSACTIONS = 51;
/** It is loading, not available, or another broker. */
const COORDINATOR_MOVING = [14, 15, 16];
/** An old epoch, or fenced. */
const OVERTAKEN = [47, 90];

const AddPartitionsToTxn = defineRequest('AddPartitionsToTxn', 'writes', addPartitionsV3, addPartitionsV1);
const EndTxn = defineRequest('EndTxn', 'writes', endV3, endV1);

/**
 * Takes the transactional id over, which ends whatever its last holder left open and shuts that holder out.
 * After any failure, open another: only that settles whether the last transaction counted.
 */
export async function openTransactions(client: KafkaClient, transactionalId: string, stop: AbortSignal) {
  let coordinator = await coordinatorOf(client, 'transactional id', transactionalId);

  async function ask<Answer extends { errorCode: number }>(
    send: () => Promise<Answer>,
    topic?: string,
  ): Promise<Answer> {
    const deadline = performance.now() + GIVE_UP_AFTER_MS;
    for (let tries = 0; ; tries++) {
      const answer = await send();
      const { errorCode } = answer;
      if (errorCode === ErrorCode.NONE) return answer;
      if (OVERTAKEN.includes(errorCode))
        fail(
          'fenced',
          `Another Headwater has taken ${transactionalId} over, or its transaction timed out.`,
          'Nothing was written twice. Run it in one place.',
        );
      const isMoving = COORDINATOR_MOVING.includes(errorCode);
      if (!(isMoving || errorCode === CONCURRENT_TRANSACTIONS) || performance.now() > deadline) {
        const resource =
          errorCode === ErrorCode.TOPIC_AUTHORIZATION_FAILED
            ? `topic ${topic}`
            : `transactional id ${transactionalId}`;
        throw new ProblemError(
          kafkaProblem(errorCode, {
            action: `write in a transaction, to ${resource}`,
            right: `WRITE on ${resource}`,
          }),
        );
      }
      await sleep(Math.min(10 * 2 ** tries, 1000), undefined, { signal: stop });
      if (isMoving) coordinator = await coordinatorOf(client, 'transactional id', transactionalId);
    }
  }

  const { producerId, producerEpoch } = await ask(() =>
    client.send(coordinator, InitProducerId, transactionalId, TRANSACTION_TIMEOUT_MS, -1n, -1),
  );
  const write = await openWriter(client, stop, { transactionalId, producerId, producerEpoch });
  const end = (commit: boolean) =>
    ask(() => client.send(coordinator, EndTxn, transactionalId, producerId, producerEpoch, commit));

  /** Writes all of the batches, by partition, or none. */
  return async function commit(topic: Topic, batches: Map<number, Batch[]>): Promise<void> {
    const topics = [{ name: topic.name, partitions: [...batches.keys()] }];
    await ask(async () => {
      const { resultsByTransaction } = await client.send(coordinator, AddPartitionsToTxn, [
        { transactionalId, producerId, producerEpoch, verifyOnly: false, topics },
      ]);
      const results = resultsByTransaction[0]?.topicResults[0]?.resultsByPartition ?? [];
      return {
        errorCode: results.find((each) => each.partitionErrorCode)?.partitionErrorCode ?? ErrorCode.NONE,
      };
    }, topic.name);
    const failures = await Promise.all(
      [...batches].map(async ([partition, own]) => {
        for (const batch of own) {
          const delivery = await write(topic, partition, batch);
          if (!delivery.written) return [delivery.problem];
        }
        return [];
      }),
    );
    const [failure] = failures.flat();
    if (!failure) return void (await end(true));
    await end(false).catch((error: unknown) => {
      if (error instanceof ProblemError && error.problem.code === 'fenced') throw error;
    });
    throw new ProblemError(failure);
  };
}

import { api as describeProducersV0 } from '@kafka-codecs/apis/admin/describe-producers-v0.js';
import { api as listTransactionsV0 } from '@kafka-codecs/apis/admin/list-transactions-v0.js';
import { attempt, type Problem } from '../../../shared/problem.ts';
import { defineRequest } from './bridge.ts';
import type { KafkaClient } from './client.ts';
import { kafkaProblem } from './codes.ts';
import type { Topic } from './records/topic.ts';

const DescribeProducers = defineRequest('DescribeProducers', 'reads', describeProducersV0);
const ListTransactions = defineRequest('ListTransactions', 'reads', listTransactionsV0);

/** What a leader remembers of a producer with an id, for a day after its last write by default. */
export interface ProducerState {
  partition: number;
  producerId: bigint;
  producerEpoch: number;
  coordinatorEpoch: number;
  /** -1 for none, in both. */
  lastTimestamp: bigint;
  currentTxnStartOffset: bigint;
}

export async function describeProducers(
  topic: Topic,
): Promise<{ states: ProducerState[]; problems: Problem[] }> {
  const { client, name } = topic;
  const states: ProducerState[] = [];
  const problems: Problem[] = [];
  const askLeader = async ([leader, partitionIndexes]: [number | null, number[]]) => {
    if (leader === null) return;
    const reply = await attempt(() => client.send(leader, DescribeProducers, [{ name, partitionIndexes }]));
    if (!reply.ok) return void problems.push(reply.problem);
    for (const { partitionIndex, errorCode, activeProducers } of reply.value.topics.flatMap(
      (each) => each.partitions,
    )) {
      if (errorCode !== 0)
        problems.push(
          kafkaProblem(errorCode, {
            action: `list the producers of ${name}`,
            right: `READ on topic ${name}`,
          }),
        );
      for (const producer of activeProducers) states.push({ partition: partitionIndex, ...producer });
    }
  };
  await Promise.all([...Map.groupBy(topic.partitions, (each) => topic.leaderOf(each))].map(askLeader));
  return { states, problems };
}

/** The transactional ids that hold these producer ids now. Brokers leave out those that may not be described. */
export async function findTransactionalIds(client: KafkaClient, producerIds: bigint[]) {
  const found = new Map<bigint, { transactionalId: string; state: string }>();
  const problems: Problem[] = [];
  // An empty filter would list every transaction.
  if (producerIds.length === 0) return { found, problems };
  const askBroker = async ({ id }: { id: number }) => {
    const reply = await attempt(() => client.send(id, ListTransactions, [], producerIds, -1n, null));
    if (!reply.ok) return void problems.push(reply.problem);
    const { errorCode, transactionStates } = reply.value;
    if (errorCode !== 0)
      problems.push(
        kafkaProblem(errorCode, { action: 'list transactions', right: 'DESCRIBE on transactional ids' }),
      );
    for (const { producerId, transactionalId, transactionState } of transactionStates)
      found.set(producerId, { transactionalId, state: transactionState });
  };
  await Promise.all((await client.metadata([])).brokers.map(askBroker));
  return { found, problems };
}

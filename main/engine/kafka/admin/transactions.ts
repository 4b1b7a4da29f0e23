import { api as describeTransactionsV0 } from '@kafka-codecs/apis/admin/describe-transactions-v0.js';
import { createAPI } from '@kafka-codecs/apis/definitions.js';
import type { Reader } from '@kafka-codecs/protocol/reader.js';
import { Writer } from '@kafka-codecs/protocol/writer.js';
import { defineRequest } from '../bridge.ts';
import type { KafkaClient } from '../client.ts';
import type { ProducerState } from '../producers.ts';
import { InitProducerId } from '../requests.ts';
import { ADMIN_TIMEOUT_MS, assertAccepted } from './answers.ts';
import { coordinatorOf } from './groups.ts';

const CONCURRENT_TRANSACTIONS = 51;
const COMMITS = false;

const encodeMarker = (topic: string, state: ProducerState) =>
  Writer.create()
    .appendArray([state], (writer) =>
      writer
        .appendInt64(state.producerId)
        .appendInt16(state.producerEpoch)
        .appendBoolean(COMMITS)
        .appendArray([topic], () =>
          writer
            .appendString(topic)
            .appendArray([state.partition], () => writer.appendInt32(state.partition), true, false),
        )
        // The leader says -1 for a producer that has ended no transaction there yet.
        .appendInt32(Math.max(0, state.coordinatorEpoch)),
    )
    .appendTaggedFields();

const decodeMarkers = (_correlationId: number, _key: number, _version: number, reader: Reader) =>
  reader
    .readArray(() =>
      reader.skip(8).readArray(() => {
        reader.readString();
        return reader.readArray(() => ({ errorCode: reader.skip(4).readInt16() }));
      }),
    )
    .flat(2);

// The library has no codec for it.
const WriteTxnMarkers = defineRequest(
  'WriteTxnMarkers',
  'writes',
  createAPI<[string, ProducerState], { errorCode: number }[]>(27, 1, encodeMarker, decodeMarkers),
);
const DescribeTransactions = defineRequest('DescribeTransactions', 'reads', describeTransactionsV0);

export async function describeTransaction(client: KafkaClient, id: string) {
  const { transactionStates } = await client.send(
    await coordinatorOf(client, 'transactional id', id),
    DescribeTransactions,
    [id],
  );
  assertAccepted(transactionStates, {
    action: `describe the transaction of ${id}`,
    right: `DESCRIBE on transactional id ${id}`,
  });
  return transactionStates[0] ?? null;
}

/** Ends one partition's part of a transaction that no coordinator will end. */
export async function writeAbortMarker(
  client: KafkaClient,
  leader: number,
  topic: string,
  state: ProducerState,
): Promise<void> {
  assertAccepted(await client.send(leader, WriteTxnMarkers, topic, state), {
    action: `abort the transaction on partition ${state.partition} of ${topic}`,
    right: 'ALTER on the cluster (CLUSTER_ACTION before Kafka 3.9)',
  });
}

/** Takes the id over as a restarted producer would, which makes the coordinator abort the whole of its transaction. */
export async function fenceProducer(client: KafkaClient, id: string): Promise<void> {
  const answer = await client.send(
    await coordinatorOf(client, 'transactional id', id),
    InitProducerId,
    id,
    ADMIN_TIMEOUT_MS,
    -1n,
    -1,
  );
  // That error is the coordinator saying that it has begun to abort.
  assertAccepted(
    [answer],
    { action: `abort the transaction of ${id}`, right: `WRITE on transactional id ${id}` },
    [CONCURRENT_TRANSACTIONS],
  );
}

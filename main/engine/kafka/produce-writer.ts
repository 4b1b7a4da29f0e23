import { createAPI } from '@kafka-codecs/apis/definitions.js';
import { Writer } from '@kafka-codecs/protocol/writer.js';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, ProblemError, unwrap, type Problem } from '../../../shared/problem.ts';
import { defineRequest } from './bridge.ts';
import type { KafkaClient } from './client.ts';
import { ErrorCode, kafkaProblem } from './codes.ts';
import { noLeader } from './offsets.ts';
import { sealBatch, type Batch, type Sequence } from './produce-batch.ts';
import type { Topic } from './records/topic.ts';
import { InitProducerId } from './requests.ts';

const ALL_REPLICAS = -1;
const ACK_TIMEOUT_MS = 15_000;
const GIVE_UP_AFTER_MS = 60_000;
const MAX_PAUSE_MS = 2000;
const DUPLICATE_SEQUENCE = 46;
const INVALID_TIMESTAMP = 32;
/** A broker may answer with these after it has appended the batch: unknown, not leader, timed out, too few replicas, disk. */
const MAYBE_APPENDED = [-1, ErrorCode.NOT_LEADER_OR_FOLLOWER, 7, 20, 56];

type Answer = { errorCode: number; baseOffset: bigint };

/** One batch that is already encoded. Versions 3 to 8 share this request, and the start of the answer. */
const produceCodec = (version: number) =>
  createAPI<[topic: string, partition: number, batch: Buffer, transactionalId: string | null], Answer>(
    0,
    version,
    (topic: string, partition: number, batch: Buffer, transactionalId: string | null) =>
      Writer.create()
        .appendString(transactionalId, false)
        .appendInt16(ALL_REPLICAS)
        .appendInt32(ACK_TIMEOUT_MS)
        .appendInt32(1)
        .appendString(topic, false)
        .appendInt32(1)
        .appendInt32(partition)
        .appendInt32(batch.length)
        .append(batch),
    (_correlationId, _apiKey, _apiVersion, reader) => {
      reader.skip(4).readString(false);
      reader.skip(8);
      return { errorCode: reader.readInt16(), baseOffset: reader.readInt64() };
    },
    false,
    false,
  );

export const Produce = defineRequest('Produce', 'writes', produceCodec(7), produceCodec(3));

export type Delivery =
  /** The offset is null if the broker only said that it has the batch already. */
  | { written: true; firstOffset: bigint | null }
  /** `unsure`: an answer was lost, so the batch may be there. */
  | { written: false; unsure: boolean; problem: Problem };

export function writeProblem(errorCode: number, topic: string): Problem {
  const problem = kafkaProblem(errorCode, { action: `write to ${topic}`, right: `WRITE on topic ${topic}` });
  return errorCode === INVALID_TIMESTAMP
    ? { ...problem, remedy: 'The topic refuses timestamps that far from now. Write with new timestamps.' }
    : problem;
}

const pause = (tries: number, signal: AbortSignal) =>
  sleep(Math.min(50 * 2 ** tries, MAX_PAUSE_MS), undefined, { signal }).catch(() => {});

/** Null where the cluster gives none: before Kafka 2.8 it takes IDEMPOTENT_WRITE. */
async function obtainProducerId(client: KafkaClient, stop: AbortSignal) {
  for (let tries = 0; tries < 8 && !stop.aborted; tries++) {
    const reply = await attempt(() => client.send('any', InitProducerId, null, ACK_TIMEOUT_MS, -1n, -1));
    if (!reply.ok && reply.problem.code === 'unsupported') break;
    const { errorCode, producerId, producerEpoch } = unwrap(reply);
    if (errorCode === ErrorCode.NONE) return { producerId, producerEpoch };
    if (!writeProblem(errorCode, '').retriable) break;
    await pause(tries, stop);
  }
  return null;
}

/** An idempotent producer with acks=all. Give it one batch at a time for each partition. */
export async function openWriter(
  client: KafkaClient,
  stop: AbortSignal,
  transactional?: Omit<Sequence, 'first'>,
) {
  const identity = transactional ?? (await obtainProducerId(client, stop));
  const sequences = new Map<string, number>();

  /** Stopping ends the retries, but waits for the answer to what has been sent. */
  return async function write(topic: Topic, partition: number, batch: Batch): Promise<Delivery> {
    const place = `${topic.name} ${partition}`;
    const first = sequences.get(place) ?? 0;
    const sequence: Sequence | null = identity && { ...identity, first };
    const bytes = sealBatch(batch, sequence, Date.now());
    const deadline = performance.now() + GIVE_UP_AFTER_MS;
    let unsure = false;
    for (let tries = 0; ; tries++) {
      let sent = false as boolean;
      const reply = await attempt(async () => {
        if (tries > 0) await topic.refresh();
        const leader = topic.leaderOf(partition);
        if (leader === null) throw new ProblemError(noLeader(topic.name, partition));
        await client.link(leader);
        sent = true;
        return client.send(
          leader,
          Produce,
          topic.name,
          partition,
          bytes,
          transactional?.transactionalId ?? null,
        );
      });
      if (reply.ok && [ErrorCode.NONE, DUPLICATE_SEQUENCE].includes(reply.value.errorCode)) {
        sequences.set(place, first + batch.count);
        return { written: true, firstOffset: reply.value.baseOffset < 0n ? null : reply.value.baseOffset };
      }
      unsure ||= reply.ok ? MAYBE_APPENDED.includes(reply.value.errorCode) : sent;
      const problem = reply.ok ? writeProblem(reply.value.errorCode, topic.name) : reply.problem;
      // Without a producer id, sending it again could write it twice.
      const again = problem.retriable && (identity !== null || !unsure) && performance.now() < deadline;
      if (again) await pause(tries, stop);
      if (!again || stop.aborted) return { written: false, unsure, problem };
    }
  };
}

// One member of a consumer group, for each of Kafka's two group protocols.
import { Consumer } from '@platformatic/kafka';
import type { EachBatchPayload, KafkaMessage } from 'kafkajs';
import type { Settings } from '../settings.ts';
import type { Reader } from '../shop/types.ts';
import { kafkaAs, platformaticOptions, type Identity } from './clients.ts';
import { behindMs } from './history.ts';
import { react } from './records.ts';
import type { ShopRecord } from './shop-record.ts';
import type { Writer } from './writer.ts';

/** An idle member's fetch waits this long at the broker, and so does its leaving. */
const FETCH_WAIT_MS = 2000;
const LAGGARD_PAUSE_MS = 15_000;
const READ_COMMITTED = 1;

export interface MemberOptions extends Identity {
  settings: Settings;
  reader: Reader;
  writer: Writer;
}

export interface Member {
  /** Rejects when the member fails for good. */
  run(): Promise<void>;
  isAssigned(): boolean;
  close(): Promise<void>;
}

const textHeaders = (entries: Iterable<[unknown, unknown]>) =>
  Object.fromEntries([...entries].map(([name, value]) => [String(name), String(value)]));

const fromMessage = (
  topic: string,
  partition: number,
  { key, value, offset, timestamp, headers = {} }: KafkaMessage,
): ShopRecord => ({
  topic,
  partition,
  offset: BigInt(offset),
  key,
  value,
  timeMs: Number(timestamp),
  headers: textHeaders(Object.entries(headers)),
});

function classicMember({ settings, reader, writer, ...identity }: MemberOptions): Member {
  const consumer = kafkaAs(settings, identity).consumer({
    groupId: reader.group,
    allowAutoTopicCreation: false,
    maxWaitTimeInMs: reader.abandoned ? 100 : FETCH_WAIT_MS,
    maxBytesPerPartition: 32 * 1024,
    sessionTimeout: 15_000,
    heartbeatInterval: FETCH_WAIT_MS - 100,
    retry: { initialRetryTime: 50, retries: 8, restartOnFailure: async () => false },
  });
  let assigned = false;
  consumer.on(consumer.events.GROUP_JOIN, () => (assigned = true));

  async function eachBatch({ batch, resolveOffset, pause }: EachBatchPayload) {
    const { topic, partition, messages } = batch;
    const isTooNew = ({ timestamp }: KafkaMessage) =>
      reader.abandoned || (behindMs(reader) > 0 && Number(timestamp) > Date.now() - behindMs(reader));
    const firstTooNew = messages.findIndex(isTooNew);
    if (firstTooNew >= 0) setTimeout(pause(), LAGGARD_PAUSE_MS).unref();
    const due = firstTooNew >= 0 ? messages.slice(0, firstTooNew) : messages;
    const last = due.at(-1);
    if (!last) return;

    const offset = String(BigInt(last.offset) + 1n);
    await writer.write(
      due.flatMap((message) => react(reader, fromMessage(topic, partition, message), Date.now())),
      { consumerGroupId: reader.group, topics: [{ topic, partitions: [{ partition, offset }] }] },
    );
    resolveOffset(last.offset);
  }

  return {
    async run() {
      const ended = Promise.withResolvers<undefined>();
      consumer.on(consumer.events.CRASH, ({ payload }) => ended.reject(payload.error));
      const start = async () => {
        await consumer.connect();
        await consumer.subscribe({ topics: Object.keys(reader.on), fromBeginning: true });
        await consumer.run({ eachBatch, eachBatchAutoResolve: false });
      };
      await Promise.all([ended.promise, start()]);
    },
    isAssigned: () => assigned,
    close: () => consumer.disconnect(),
  };
}

function kip848Member({ settings, reader, writer, ...identity }: MemberOptions): Member {
  const consumer = new Consumer({
    ...platformaticOptions(settings, identity),
    groupId: reader.group,
    groupProtocol: 'consumer',
    maxWaitTime: FETCH_WAIT_MS,
    isolationLevel: READ_COMMITTED,
  });
  async function read() {
    const topics = Object.keys(reader.on);
    const stream = await consumer.consume({
      topics,
      mode: 'committed',
      fallbackMode: 'earliest',
      autocommit: false,
    });
    for await (const message of stream) {
      const { topic, key = null, value = null } = message;
      const input = {
        topic,
        key,
        value,
        timeMs: Number(message.timestamp),
        headers: textHeaders(message.headers),
      };
      await writer.write(react(reader, input, Date.now()));
      await message.commit();
    }
  }
  return {
    async run() {
      // Once its session has expired, this client never rejoins: it repeats the refused heartbeat for ever,
      // and a commit for minutes. So the member ends at once, whatever the loop is waiting for.
      const failed = Promise.withResolvers<undefined>();
      consumer.on('error', failed.reject);
      consumer.on('consumer:heartbeat:error', ({ error }) => failed.reject(error));
      await Promise.race([failed.promise, read()]);
    },
    isAssigned: () => Boolean(consumer.assignments?.length),
    close: () => consumer.close(true),
  };
}

export const createMember = (options: MemberOptions) =>
  options.reader.protocol === 'consumer' ? kip848Member(options) : classicMember(options);

import kafkajs, {
  type Kafka,
  type Offsets,
  type Producer,
  type ProducerBatch,
  type RecordMetadata,
} from 'kafkajs';
import type { Application } from '../shop/types.ts';
import type { ShopRecord } from './shop-record.ts';

const ABORT_EVERY = 12;

type Consumed = Offsets & { consumerGroupId: string };

function noteOffsets(records: ShopRecord[], written: RecordMetadata[]) {
  for (const { topicName, partition, baseOffset = '0' } of written) {
    const batch = records.filter((record) => record.topic === topicName && record.partition === partition);
    batch.forEach((record, index) => (record.offset = BigInt(baseOffset) + BigInt(index)));
  }
}

/** An application's producer. Writes take turns, as sequence numbers and transactions require. */
export class Writer {
  readonly #kafka: Kafka;
  readonly #app: Application;
  #producer: Producer | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #transactions = 0;
  /** The record that each message was made from. */
  readonly #origins = new WeakMap<object, ShopRecord>();

  constructor(kafka: Kafka, app: Application) {
    this.#kafka = kafka;
    this.#app = app;
  }

  /** A transactional application commits `consumed` together with the records. */
  write(records: ShopRecord[], consumed?: Consumed): Promise<void> {
    if (records.length === 0) return Promise.resolve();
    const written = this.#turn.then(() => this.#send(records, consumed));
    // After a failure the sequence numbers are in doubt, so the next write gets a new producer.
    this.#turn = written.catch(() => this.#close());
    return written;
  }

  async #close() {
    const producer = this.#producer;
    this.#producer = undefined;
    await producer?.disconnect().catch(() => {});
  }

  async #connected(): Promise<Producer> {
    if (this.#producer) return this.#producer;
    const choose = kafkajs.Partitioners.DefaultPartitioner();
    this.#producer = this.#kafka.producer({
      createPartitioner: () => (choice) => {
        const partition = choose(choice);
        const record = this.#origins.get(choice.message);
        if (record) record.partition = partition;
        return partition;
      },
      allowAutoTopicCreation: false,
      idempotent: true,
      transactionalId: this.#app.transactionalId,
    });
    await this.#producer.connect();
    return this.#producer;
  }

  async #send(records: ShopRecord[], consumed?: Consumed) {
    const producer = await this.#connected();
    if (!this.#app.transactionalId)
      return noteOffsets(records, await producer.sendBatch(this.#batch(records)));

    if (this.#transactions++ % ABORT_EVERY === 1) {
      const failed = await producer.transaction();
      await failed.sendBatch(this.#batch(records.slice(0, 3)));
      await failed.abort();
    }
    const transaction = await producer.transaction();
    noteOffsets(records, await transaction.sendBatch(this.#batch(records)));
    if (consumed) await transaction.sendOffsets(consumed);
    await transaction.commit();
  }

  #batch(records: ShopRecord[]): ProducerBatch {
    return {
      compression: kafkajs.CompressionTypes[this.#app.codec ?? 'None'],
      topicMessages: [...Map.groupBy(records, ({ topic }) => topic)].map(([topic, ofTopic]) => ({
        topic,
        messages: ofTopic.map((record) => {
          const { key, value, headers, failureHeaders, timeMs } = record;
          const message = {
            key,
            value,
            headers: { ...headers, ...failureHeaders?.() },
            timestamp: `${timeMs}`,
          };
          this.#origins.set(message, record);
          return message;
        }),
      })),
    };
  }
}

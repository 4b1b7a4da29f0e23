import kafkajs, { type KafkaConfig } from 'kafkajs';
import { createRequire } from 'node:module';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(): void;
}

// kafkajs re-arms this timer with nothing pending, so each idle connection would spin on the CPU.
const queue: RequestQueue = createRequire(import.meta.url)('kafkajs/src/network/requestQueue').prototype;
const schedule = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function (this: RequestQueue) {
  if (this.pending.length > 0) schedule.call(this);
};

/** A quiet kafkajs client, patient enough for a broker on a busy machine. */
export function kafkaClient(config: KafkaConfig) {
  return new kafkajs.Kafka({
    logLevel: kafkajs.logLevel.NOTHING,
    connectionTimeout: 10_000,
    retry: { initialRetryTime: 50, maxRetryTime: 2000, retries: 15 },
    ...config,
  });
}

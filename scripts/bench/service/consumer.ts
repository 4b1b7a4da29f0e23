// The baseline's far end: a bare kafkajs consumer that notes when each event arrives.
import kafkajs from 'kafkajs';
import { nowMs } from './clock.ts';

const [bootstrap = '', topic = ''] = process.argv.slice(2);
const consumer = new kafkajs.Kafka({ brokers: [bootstrap], logLevel: kafkajs.logLevel.NOTHING }).consumer({
  groupId: topic,
});
let arrivals: [string, number][] = [];

await consumer.subscribe({ topic, fromBeginning: true });
await consumer.run({
  // Commits would only slow it down.
  autoCommit: false,
  eachBatch({ batch }) {
    for (const { value } of batch.messages)
      arrivals.push([(JSON.parse(String(value)) as { data: { value: string } }).data.value, nowMs()]);
    return Promise.resolve();
  },
});

process.on('message', () => {
  process.send?.(arrivals);
  arrivals = [];
});
process.on('disconnect', () => process.exit());
process.send?.([]);

import type { Admin, Producer } from 'kafkajs';
import { commit } from '../../../tests/support/commits.ts';
import { kafkaClient } from '../../kafka/client.ts';
import { until } from '../../kafka/until.ts';
import { startBenchBroker } from '../setting.ts';
import { fieldNames, groupName, topicName } from './names.ts';

const PARTITIONS = 3;
const RECORDS = 10;

export interface RealCluster {
  bootstrap: string;
  admin: Admin;
  producer: Producer;
  /** Each reads one of the topics, and most are a little behind. */
  addGroups(from: number, to: number): Promise<void>;
}

function recordsOf(topic: string) {
  const value = JSON.stringify(Object.fromEntries(fieldNames(topic, 10).map((field) => [field, 'text'])));
  return Array.from({ length: PARTITIONS * RECORDS }, (_, index) => ({
    partition: index % PARTITIONS,
    value,
  }));
}

/** Runs work on a broker of its own, whose topics hold a few records. */
export async function withRealCluster<T>(
  dir: string,
  topics: number,
  work: (cluster: RealCluster) => Promise<T>,
): Promise<T> {
  const { bootstrap, kill } = await startBenchBroker(dir, {
    authorizer: { superUsers: ['User:ANONYMOUS'] },
    properties: {},
    heapMb: 1024,
  });
  const kafka = kafkaClient({ brokers: [bootstrap], requestTimeout: 300_000 });
  const [admin, producer] = [
    kafka.admin(),
    kafka.producer({
      createPartitioner:
        () =>
        ({ message }) =>
          message.partition ?? 0,
    }),
  ];
  try {
    await Promise.all([admin.connect(), producer.connect()]);
    const names = Array.from({ length: topics }, (_, index) => topicName(index));
    await admin.createTopics({
      topics: names.map((topic) => ({ topic, numPartitions: PARTITIONS, replicationFactor: 1 })),
      waitForLeaders: false,
      timeout: 300_000,
    });
    for (const topic of names) {
      const hasLogs = () => admin.fetchTopicOffsets(topic).then(Boolean, () => false);
      await until(`the logs of ${topic}`, hasLogs, { timeoutMs: 300_000 });
    }
    await producer.sendBatch({
      topicMessages: names.map((topic) => ({ topic, messages: recordsOf(topic) })),
    });
    const addGroups = (from: number, to: number) =>
      commit(
        bootstrap,
        Array.from({ length: to - from }, (_, at) => from + at).map((group) => [
          groupName(group),
          topicName(group % topics),
          RECORDS - (group % 7),
        ]),
        PARTITIONS,
      );
    return await work({ bootstrap, admin, producer, addGroups });
  } finally {
    await Promise.allSettled([admin.disconnect(), producer.disconnect()]);
    await kill();
  }
}

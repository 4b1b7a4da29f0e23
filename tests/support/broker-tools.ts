import kafkajs, { type Admin, type Message } from 'kafkajs';
import { aclEntries, type Right } from '../../scripts/kafka/acl.ts';
import { kafkaClient } from '../../scripts/kafka/client.ts';
import { run, type RunOptions } from '../../scripts/kafka/java.ts';
import { until } from '../../scripts/kafka/until.ts';
import { ensureKcat } from '../../scripts/setup/kcat.ts';

export interface TopicOptions {
  partitions?: number;
  replicas?: number;
  config?: Record<string, string | number>;
}

/** kcat with no preset: give `-b` or `-F` yourself. */
export async function bareKcat(args: string[], options?: RunOptions) {
  return run(await ensureKcat(), ['-X', 'broker.address.family=v4', ...args], options);
}

/** Helpers for a plaintext listener. None leaves a connection open, and each waits until its change shows. */
export function brokerTools(bootstrap: () => string) {
  /** A plain kafkajs client, for what the helpers do not cover. Disconnect what you connect. */
  const kafka = (clientId = 'test') => kafkaClient({ clientId, brokers: bootstrap().split(',') });

  async function withAdmin<T>(action: (admin: Admin) => Promise<T>): Promise<T> {
    const admin = kafka().admin();
    await admin.connect();
    try {
      return await action(admin);
    } finally {
      await admin.disconnect();
    }
  }

  const kcat = (args: string[], options?: RunOptions) => bareKcat(['-b', bootstrap(), ...args], options);

  /** Gives the name back, for `const topic = await createTopic(unique('orders'))`. */
  const createTopic = (topic: string, { partitions = 1, replicas = 1, config = {} }: TopicOptions = {}) =>
    withAdmin(async (admin) => {
      const configEntries = Object.entries(config).map(([name, value]) => ({ name, value: String(value) }));
      const topics = [{ topic, numPartitions: partitions, replicationFactor: replicas, configEntries }];
      if (!(await admin.createTopics({ topics, waitForLeaders: false, timeout: 30_000 })))
        throw new Error(`The topic ${topic} exists already.`);
      await until(`${topic} to be listed`, async () => (await admin.listTopics()).includes(topic));
      await until(`${topic} to have leaders`, () => admin.fetchTopicOffsets(topic));
      return topic;
    });

  const deleteTopic = (topic: string) =>
    withAdmin(async (admin) => {
      await admin.deleteTopics({ topics: [topic], timeout: 30_000 });
      await until(`${topic} to go`, async () => !(await admin.listTopics()).includes(topic));
    });

  /** One batch for each partition. A string stands for a record with that value and no key. */
  async function produce(topic: string, records: (string | Message)[]) {
    const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;
    const producer = kafka().producer({ createPartitioner, allowAutoTopicCreation: false });
    await producer.connect();
    try {
      const messages = records.map((record) => (typeof record === 'string' ? { value: record } : record));
      return await producer.send({ topic, messages });
    } finally {
      await producer.disconnect();
    }
  }

  /** `grant('user7', { topic: 'orders.*', operations: ['READ'] }, { cluster: true, operations: ['DESCRIBE'] })` */
  const grant = (username: string, ...rights: Right[]) =>
    withAdmin(async (admin) => {
      const acl = aclEntries(username, rights);
      await admin.createAcls({ acl });
      for (const entry of acl)
        await until('the ACL to apply', async () => (await admin.describeAcls(entry)).resources.length > 0);
    });

  /** Takes back what `grant` gave. Without rights, takes back all that the user has. */
  const revoke = (username: string, ...rights: Right[]) =>
    withAdmin(async (admin) => {
      const everything = {
        principal: `User:${username}`,
        resourceType: kafkajs.AclResourceTypes.ANY,
        resourcePatternType: kafkajs.ResourcePatternTypes.ANY,
        operation: kafkajs.AclOperationTypes.ANY,
        permissionType: kafkajs.AclPermissionTypes.ANY,
      };
      const filters = rights.length > 0 ? aclEntries(username, rights) : [everything];
      await admin.deleteAcls({ filters });
      for (const filter of filters)
        await until('the ACL to go', async () => (await admin.describeAcls(filter)).resources.length === 0);
    });

  return { kafka, withAdmin, kcat, createTopic, deleteTopic, produce, grant, revoke };
}

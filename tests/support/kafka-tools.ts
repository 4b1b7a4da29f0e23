import { kafkaTool, type RunOptions } from '../../scripts/kafka/java.ts';

const CLASSES = {
  acls: 'org.apache.kafka.tools.AclCommand',
  configs: 'kafka.admin.ConfigCommand',
  consume: 'org.apache.kafka.tools.consumer.ConsoleConsumer',
  groups: 'org.apache.kafka.tools.consumer.group.ConsumerGroupCommand',
  logDirs: 'org.apache.kafka.tools.LogDirsCommand',
  offsets: 'org.apache.kafka.tools.GetOffsetShell',
  transactions: 'org.apache.kafka.tools.TransactionsCommand',
  topics: 'org.apache.kafka.tools.TopicCommand',
};

/** What one of Kafka's own tools prints. The arguments are split at spaces. */
export async function askKafka(
  bootstrap: string,
  tool: keyof typeof CLASSES,
  args: string,
  options?: RunOptions,
) {
  return (await kafkaTool(CLASSES[tool], ['--bootstrap-server', bootstrap, ...args.split(' ')], options))
    .stdout;
}

/** Makes empty groups that have committed one offset on every partition of a topic. */
export const commitOffsets = (bootstrap: string, groups: string[], topic: string, offset: number) =>
  askKafka(
    bootstrap,
    'groups',
    `--reset-offsets --execute --topic ${topic} --to-offset ${offset} --group ${groups.join(' --group ')}`,
  );

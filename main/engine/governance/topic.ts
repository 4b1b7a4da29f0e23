import { setTimeout as sleep } from 'node:timers/promises';
import { shellWord } from '../../../shared/format.ts';
import { fail, passingProblem, ProblemError, type Problem } from '../../../shared/problem.ts';
import { DAY_MS } from '../../../shared/time.ts';
import type { Connection } from '../clusters/connections.ts';
import { ownPrincipal } from '../clusters/principal.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { ErrorCode, kafkaProblem } from '../kafka/codes.ts';
import { readTopicConfigs } from '../kafka/configs.ts';
import type { TopicMetadata } from '../kafka/metadata.ts';
import { listOffsets } from '../kafka/offsets.ts';
import { CreateTopics } from '../kafka/requests.ts';

/** One workspace's topic, and the connection that reaches it. */
export interface Channel {
  workspace: number;
  topic: string;
  host: Connection;
  client: KafkaClient;
}

const TOPIC_CONFIG = {
  'cleanup.policy': 'compact',
  // An erased value leaves the brokers' disks within this time.
  'max.compaction.lag.ms': String(7 * DAY_MS),
  'delete.retention.ms': String(30 * DAY_MS),
  // Brokers refuse timestamps from the future, and a laptop's clock may be wrong.
  'message.timestamp.type': 'LogAppendTime',
};

function connectFlags({ bootstrap, security }: Connection): string {
  const login = security.sasl || security.tls ? ' --command-config admin.properties' : '';
  return `--bootstrap-server ${shellWord(bootstrap.join(','))}${login}`;
}

/** Only the broker knows how it maps a certificate's or a token's subject to a name. */
const principalOf = (host: Connection) =>
  ownPrincipal(host) ?? `User:YOUR_${host.security.sasl ? 'TOKEN' : 'CERTIFICATE'}_SUBJECT`;

/** Turns a denial on the governance topic into the exact command that cures it. */
export function withAclCommand(
  problem: Problem,
  { host, topic }: Pick<Channel, 'host' | 'topic'>,
  operations: string[],
): Problem {
  if (problem.code !== 'denied') return problem;
  const flags = operations.map((operation) => `--operation ${operation}`).join(' ');
  const principal = shellWord(principalOf(host));
  return {
    ...problem,
    remedy: `Ask a Kafka administrator for ${operations.map((each) => each.toUpperCase()).join(' and ')} on topic ${topic}: kafka-acls.sh ${connectFlags(host)} --add --allow-principal ${principal} ${flags} --topic ${topic}`,
  };
}

/** The same for the service's groups, which are all named after the topic. */
export const groupAclCommand = (host: Connection, topic: string): string =>
  `kafka-acls.sh ${connectFlags(host)} --add --allow-principal ${shellWord(principalOf(host))} --operation Read --group ${topic}- --resource-pattern-type prefixed`;

/** Null if the topic does not exist. Kafka answers "denied", never "unknown", to those who may not see it. */
export async function findTopic({ client, topic }: Channel): Promise<TopicMetadata | null> {
  const [found] = (await client.metadata([topic])).topics;
  if (!found || found.errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) return null;
  if (found.errorCode === ErrorCode.NONE) return found;
  throw new ProblemError(
    kafkaProblem(found.errorCode, {
      action: `use the governance topic ${topic}`,
      right: `DESCRIBE on topic ${topic}`,
    }),
  );
}

export async function createTopic(channel: Channel): Promise<void> {
  const { client, topic, host } = channel;
  const { brokers, controller } = await client.metadata([]);
  const replicationFactor = Math.min(3, brokers.length);
  const configs = Object.entries(TOPIC_CONFIG).map(([name, value]) => ({ name, value }));
  const wanted = { name: topic, numPartitions: 1, replicationFactor, assignments: [], configs };
  const [result] = (await client.send(controller ?? 'any', CreateTopics, [wanted], 15_000, false)).topics;
  if (result && result.errorCode !== ErrorCode.NONE && result.errorCode !== ErrorCode.TOPIC_ALREADY_EXISTS) {
    const problem = kafkaProblem(result.errorCode, {
      action: `create the governance topic ${topic}`,
      right: `CREATE on topic ${topic}`,
    });
    const settings = configs.map(({ name, value }) => `--config ${name}=${value}`).join(' ');
    throw new ProblemError({
      ...problem,
      // Not `denied`: the cure is to create the topic, not only the right to write to it.
      code: 'cannot-create',
      message:
        problem.code === 'denied'
          ? problem.message
          : `${problem.message} ${result.errorMessage ?? ''}`.trim(),
      remedy: `Ask a Kafka administrator for CREATE on topic ${topic}, or to run: kafka-topics.sh ${connectFlags(host)} --create --topic ${topic} --partitions 1 --replication-factor ${replicationFactor} ${settings}`,
    });
  }
  // Each broker hears of a new topic a moment after the controller has made it, and is named its leader before it leads.
  for (let tries = 0; tries < 100; tries++) {
    const found = await findTopic(channel);
    if (found && (await listOffsets(client, [found], 'end')).offsets.get(topic)?.has(0)) return;
    await sleep(100);
  }
  throw new ProblemError(
    passingProblem(
      'no-leader',
      `The new topic ${topic} has no leader yet.`,
      'The edit will be sent again shortly.',
    ),
  );
}

/** Retention would silently drop old decisions. A policy that may not be read is taken on trust. */
export async function assertCompactOnly({ client, topic, host }: Channel): Promise<void> {
  const [result] = await readTopicConfigs(client, [topic]);
  if (result?.reply.ok === false && result.reply.problem.code !== 'denied')
    throw new ProblemError(result.reply.problem);
  const policy = result?.reply.ok
    ? result.reply.value.find(({ name }) => name === 'cleanup.policy')?.value
    : null;
  if (!policy?.includes('delete')) return;
  fail(
    'unsafe-topic',
    `The governance topic ${topic} has cleanup.policy=${policy}, so Kafka would delete old decisions.`,
    `If it holds other data, choose another governance topic. Otherwise ask a Kafka administrator to run: kafka-configs.sh ${connectFlags(host)} --alter --topic ${topic} --add-config cleanup.policy=compact`,
  );
}

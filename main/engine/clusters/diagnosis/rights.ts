import type { Finding, Mode } from '../../../../shared/contract/clusters.ts';
import { formatCount, plural } from '../../../../shared/format.ts';
import { sumOf } from '../../../../shared/lists.ts';
import { ProblemError, toProblem } from '../../../../shared/problem.ts';
import { EVERY_ACL } from '../../kafka/access.ts';
import { allows, clusterOperations, type Operation } from '../../kafka/authorized-operations.ts';
import type { KafkaClient } from '../../kafka/client.ts';
import { ErrorCode, kafkaProblem } from '../../kafka/codes.ts';
import {
  DescribeAcls,
  DescribeClientQuotas,
  DescribeLogDirs,
  ListGroups,
  Metadata,
} from '../../kafka/requests.ts';
import { flawed, found } from './probe.ts';

const lacking = (label: string, message: string, right: string): Finding =>
  flawed(label, 'warning', { message, remedy: `Needs ${right}.` });

const untold = (label: string): Finding => ({
  label,
  state: 'unknown',
  detail: 'This broker does not say',
  remedy: null,
});

/** A request that fails costs only its own line. */
const guarded = (
  label: string,
  check: (label: string) => Promise<Finding | Finding[]>,
): Promise<Finding | Finding[]> =>
  check(label).catch((error: unknown) => flawed(label, 'unknown', toProblem(error)));

function answered(label: string, errorCode: number, right: string): Finding {
  if (errorCode === ErrorCode.NONE) return found(label, 'Allowed');
  if (errorCode === ErrorCode.SECURITY_DISABLED) return found(label, 'ACLs are off on this cluster');
  const problem = kafkaProblem(errorCode, { action: label.toLowerCase(), right });
  if (problem.code !== 'denied') throw new ProblemError(problem);
  return lacking(label, 'Not allowed', right);
}

async function topicRights(client: KafkaClient, label: string): Promise<Finding[]> {
  const all = (await client.send('any', Metadata, null, false, true)).topics;
  const topics = all.filter(({ isInternal }) => !isInternal);
  if (topics.length === 0) {
    return [
      flawed(label, 'unknown', {
        message: 'None visible',
        remedy: 'If there are topics, seeing them needs DESCRIBE on them.',
      }),
    ];
  }
  const share = (label: string, operation: Operation) => {
    const answers = topics.map((topic) => allows(topic.topicAuthorizedOperations, operation));
    if (answers.includes(null)) return untold(label);
    const allowed = answers.filter(Boolean).length;
    const detail = `${formatCount(allowed)} of ${plural(topics.length, 'topic')}`;
    return allowed === topics.length
      ? found(label, detail)
      : lacking(label, detail, `${operation} on the others`);
  };
  return [
    found(label, `${formatCount(topics.length)} visible`),
    share('Read messages', 'READ'),
    share('Read topic configs', 'DESCRIBE_CONFIGS'),
  ];
}

async function groupRights(client: KafkaClient, label: string): Promise<Finding> {
  const { brokers } = await client.metadata([]);
  const answers = await Promise.all(brokers.map(({ id }) => client.send(id, ListGroups, [], [])));
  const refusal = answers.find(({ errorCode }) => errorCode !== ErrorCode.NONE);
  if (refusal) return answered(label, refusal.errorCode, 'DESCRIBE on groups');
  const count = sumOf(answers, ({ groups }) => groups.length);
  if (count > 0 || allows(await clusterOperations(client), 'DESCRIBE'))
    return found(label, `${formatCount(count)} visible`);
  return flawed(label, 'unknown', {
    message: 'None visible',
    remedy: 'If there are groups, seeing them needs DESCRIBE on them.',
  });
}

async function governanceRights({ client, mode }: Host, topic: string): Promise<Finding[]> {
  const [answer] = (await client.send('any', Metadata, [topic], false, true)).topics;
  const hidden = answer?.errorCode === ErrorCode.TOPIC_AUTHORIZATION_FAILED;
  // READ and WRITE imply DESCRIBE, so a hidden topic allows neither.
  const operations = hidden ? 0 : (answer?.topicAuthorizedOperations ?? -1);
  const right = (
    label: string,
    operation: Operation,
    loss: string,
    allowed = allows(operations, operation),
  ) => {
    if (allowed === null) return untold(label);
    return allowed ? found(label, 'Allowed') : lacking(label, loss, `${operation} on topic ${topic}`);
  };
  const findings = [right('Read governance topic', 'READ', "The team's tags and owners will not show")];
  if (mode === 'read-only') return findings;
  findings.push(right('Write governance topic', 'WRITE', 'Your edits will stay on this computer'));
  if (answer?.errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) {
    const allowed = allows(await clusterOperations(client), 'CREATE') || allows(operations, 'CREATE');
    findings.push(right('Create governance topic', 'CREATE', 'It does not exist yet', allowed));
  }
  return findings;
}

interface Host {
  client: KafkaClient;
  mode: Mode;
}

/** What this principal may do, from authorized operations and from reads that ask for next to nothing. */
export async function checkRights(
  client: KafkaClient,
  topic: string,
  governanceHost: () => Host,
): Promise<Finding[]> {
  const aclFilter = { ...EVERY_ACL, resourceName: topic };
  const findings = await Promise.all([
    guarded('List topics', (label) => topicRights(client, label)),
    guarded('List groups', (label) => groupRights(client, label)),
    guarded('List ACLs', async (label) =>
      answered(
        label,
        (await client.send('any', DescribeAcls, aclFilter)).errorCode,
        'DESCRIBE on the cluster',
      ),
    ),
    guarded('List quotas', async (label) => {
      const { errorCode } = await client.send('any', DescribeClientQuotas, [], true);
      return answered(label, errorCode, 'DESCRIBE_CONFIGS on the cluster');
    }),
    guarded('Read topic sizes', async (label) => {
      const { errorCode, results } = await client.send('any', DescribeLogDirs, []);
      // Older versions have no error code, and refuse by listing no folder.
      const silent = results.length === 0 && !allows(await clusterOperations(client), 'DESCRIBE');
      const code = errorCode || (silent ? ErrorCode.CLUSTER_AUTHORIZATION_FAILED : ErrorCode.NONE);
      return answered(label, code, 'DESCRIBE on the cluster');
    }),
    guarded('Governance topic', async () => governanceRights(governanceHost(), topic)),
  ]);
  return findings.flat();
}

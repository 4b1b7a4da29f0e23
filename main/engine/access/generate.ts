// The least that each kind of client needs.
import { aclsByKey, patternOf } from '../../../shared/wording/acl.ts';
import type { LeastPrivilege, Rule, Workload } from '../../../shared/contract/access.ts';
import { fail } from '../../../shared/problem.ts';
import type { Right } from './authorize.ts';

/** A name that ends in `*` is a prefix. */
export const allowing = (
  principal: string,
  host: string,
  { operation, resourceType, resourceName }: Right,
): Rule => ({
  principal,
  permission: 'ALLOW',
  operation,
  resourceType,
  ...patternOf(resourceName),
  host,
});

const on = (operation: string, resourceType: string, names: string[]): Right[] =>
  names.map((resourceName) => ({ operation, resourceType, resourceName }));

export function leastPrivilege(
  principal: string,
  host: string,
  rights: Right[],
  notes: string[],
): LeastPrivilege {
  const acls = [...aclsByKey(rights.map((right) => allowing(principal, host, right))).values()];
  const writes = acls.some(
    ({ operation, resourceType }) => operation === 'WRITE' && resourceType === 'TOPIC',
  );
  return {
    acls,
    notes: [
      ...notes,
      ...(writes
        ? ['On brokers before Kafka 2.8, an idempotent producer also needs IDEMPOTENT_WRITE on the cluster.']
        : []),
    ],
  };
}

/** The dash keeps `orders` from being granted the topics of `orders2`. */
export const streamsRights = (applicationId: string, exactlyOnce: boolean): Right[] => [
  ...on('READ', 'GROUP', [applicationId]),
  ...on('ALL', 'TOPIC', [`${applicationId}-*`]),
  ...on('WRITE', 'TRANSACTIONAL_ID', exactlyOnce ? [`${applicationId}-*`] : []),
];

export const streamsNote = (applicationId: string): string =>
  `Streams manages its internal topics, so it gets all rights on every topic that starts with ${applicationId}-.`;

export function generateFor({
  role,
  principal,
  host,
  reads,
  writes,
  groups,
  transactionalIds,
  name,
  exactlyOnce,
}: Workload): LeastPrivilege {
  function need<Value>(value: Value | undefined, what: string): Value {
    return value ?? fail('bad-input', `The role ${role} needs ${what}.`, 'Give that too.');
  }
  const rights = [
    ...on('READ', 'TOPIC', reads),
    ...on('WRITE', 'TOPIC', writes),
    ...on('WRITE', 'TRANSACTIONAL_ID', transactionalIds),
  ];
  const notes: string[] = [];
  const isReader = ['consumer', 'streams', 'sink-connector'].includes(role);
  need(
    isReader ? reads[0] : writes[0],
    role === 'connect-worker'
      ? 'its config, offset and status topics, as topics to write'
      : `a topic to ${isReader ? 'read' : 'write'}`,
  );

  // A source connector is given the workers' group only to name its transactions.
  if (role !== 'source-connector') rights.push(...on('READ', 'GROUP', groups));
  if (role === 'consumer') need(groups[0], 'its group');
  if (role === 'producer' && exactlyOnce) need(transactionalIds[0], 'its transactional id');
  if (role === 'streams') {
    const id = need(name, 'its application.id as the name');
    rights.push(...streamsRights(id, exactlyOnce));
    notes.push(streamsNote(id));
  }
  if (role === 'sink-connector' && groups.length === 0)
    rights.push(...on('READ', 'GROUP', [`connect-${need(name, "the connector's name")}`]));
  if (role === 'source-connector' && exactlyOnce) {
    rights.push(
      ...on('WRITE', 'TRANSACTIONAL_ID', [
        `${need(groups[0], "the workers' group")}-${need(name, "the connector's name")}-*`,
      ]),
    );
    notes.push(
      "With exactly-once, it also reads and writes the workers' offset topic: list that among both.",
    );
  }
  if (role === 'connect-worker') {
    const group = need(groups[0], "the workers' group");
    rights.push(
      ...on('READ', 'TOPIC', writes),
      ...on('WRITE', 'TRANSACTIONAL_ID', exactlyOnce ? [`connect-cluster-${group}`] : []),
    );
    notes.push('If those topics do not exist yet, create them first, or also grant CREATE on them.');
  }
  return leastPrivilege(principal, host, rights, notes);
}

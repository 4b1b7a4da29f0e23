import kafkajs, { type AclEntry } from 'kafkajs';

const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } = kafkajs;

export type Operation = Exclude<keyof typeof AclOperationTypes, 'UNKNOWN' | 'ANY'>;

/** Operations on one resource. A name that ends in `*` is a prefix; `*` alone is Kafka's wildcard. */
export type Right = (
  { topic: string } | { group: string } | { transactionalId: string } | { cluster: true }
) & {
  operations: Operation[];
  deny?: boolean;
  host?: string;
};

function resourceOf(right: Right): [AclEntry['resourceType'], string] {
  if ('topic' in right) return [AclResourceTypes.TOPIC, right.topic];
  if ('group' in right) return [AclResourceTypes.GROUP, right.group];
  if ('transactionalId' in right) return [AclResourceTypes.TRANSACTIONAL_ID, right.transactionalId];
  return [AclResourceTypes.CLUSTER, 'kafka-cluster'];
}

export function aclEntries(username: string, rights: Right[]): AclEntry[] {
  return rights.flatMap((right) => {
    const [resourceType, name] = resourceOf(right);
    const prefixed = name !== '*' && name.endsWith('*');
    return right.operations.map((operation) => ({
      principal: `User:${username}`,
      host: right.host ?? '*',
      resourceType,
      resourceName: prefixed ? name.slice(0, -1) : name,
      resourcePatternType: prefixed ? ResourcePatternTypes.PREFIXED : ResourcePatternTypes.LITERAL,
      operation: AclOperationTypes[operation],
      permissionType: right.deny ? AclPermissionTypes.DENY : AclPermissionTypes.ALLOW,
    }));
  });
}

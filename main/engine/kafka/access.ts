import type { Acl as WireAcl } from '@kafka-codecs/apis/types.js';
import type { Rule } from '../../../shared/contract/access.ts';
import type { Quota } from '../../../shared/contract/catalog.ts';
import type { QuotaPart } from '../../../shared/contract/changes.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { KafkaClient } from './client.ts';
import { ErrorCode, kafkaProblem } from './codes.ts';
import { DescribeAcls, DescribeClientQuotas } from './requests.ts';

// Kafka's names, at the index of their number on the wire.
const RESOURCE_TYPES = 'UNKNOWN ANY TOPIC GROUP CLUSTER TRANSACTIONAL_ID DELEGATION_TOKEN USER'.split(' ');
const PATTERN_TYPES = 'UNKNOWN ANY MATCH LITERAL PREFIXED'.split(' ');
const PERMISSIONS = 'UNKNOWN ANY DENY ALLOW'.split(' ');
const OPERATIONS = `UNKNOWN ANY ALL READ WRITE CREATE DELETE ALTER DESCRIBE CLUSTER_ACTION DESCRIBE_CONFIGS
  ALTER_CONFIGS IDEMPOTENT_WRITE CREATE_TOKENS DESCRIBE_TOKENS TWO_PHASE_COMMIT`.split(/\s+/);
const ANY = 1;

export const EVERY_ACL = {
  resourceType: ANY,
  resourceName: null,
  resourcePatternType: ANY,
  principal: null,
  host: null,
  operation: ANY,
  permissionType: ANY,
} as const;

const nameOf = (names: string[], code: number) => names[code] ?? `UNKNOWN_${code}`;

export const toWireAcl = (acl: Rule) =>
  ({
    resourceType: RESOURCE_TYPES.indexOf(acl.resourceType),
    resourceName: acl.resourceName,
    resourcePatternType: PATTERN_TYPES.indexOf(acl.patternType),
    principal: acl.principal,
    host: acl.host,
    operation: OPERATIONS.indexOf(acl.operation),
    permissionType: PERMISSIONS.indexOf(acl.permission),
  }) as WireAcl;

export async function readAcls(client: KafkaClient): Promise<Rule[]> {
  const { errorCode, resources } = await client.send('any', DescribeAcls, EVERY_ACL);
  if (errorCode === ErrorCode.SECURITY_DISABLED) {
    fail(
      'acls-off',
      'ACLs are off: this cluster has no authorizer.',
      'Kafka lets anyone who can connect do anything. Set authorizer.class.name on the brokers to change that.',
    );
  }
  if (errorCode !== 0)
    throw new ProblemError(
      kafkaProblem(errorCode, { action: 'list ACLs', right: 'DESCRIBE on the cluster' }),
    );
  return resources.flatMap(({ resourceType, resourcePatternType, resourceName, acls }) =>
    acls.map(({ principal, host, operation, permissionType }) => ({
      principal,
      permission: nameOf(PERMISSIONS, permissionType),
      operation: nameOf(OPERATIONS, operation),
      resourceType: nameOf(RESOURCE_TYPES, resourceType),
      patternType: nameOf(PATTERN_TYPES, resourcePatternType),
      resourceName,
      host,
    })),
  );
}

export const QUOTA_PARTS: Record<string, QuotaPart> = {
  user: 'user',
  'client-id': 'clientId',
  ip: 'ip',
};

export async function readQuotas(client: KafkaClient): Promise<Omit<Quota, 'cluster'>[]> {
  const { errorCode, entries } = await client.send('any', DescribeClientQuotas, [], false);
  if (errorCode !== 0) {
    throw new ProblemError(
      kafkaProblem(errorCode, { action: 'list quotas', right: 'DESCRIBE_CONFIGS on the cluster' }),
    );
  }
  return (entries ?? []).map(({ entity, values }) => {
    const part = (type: string) => {
      const found = entity.find(({ entityType }) => entityType === type);
      return found ? (found.entityName ?? '<default>') : null;
    };
    return {
      user: part('user'),
      clientId: part('client-id'),
      ip: part('ip'),
      defaults: entity
        .filter(({ entityName }) => entityName == null)
        .map(({ entityType }) => QUOTA_PARTS[entityType] ?? entityType)
        .sort(),
      values: Object.fromEntries(values.map(({ key, value }) => [key, value])),
    };
  });
}

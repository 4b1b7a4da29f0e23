import type { Rule } from '../contract/access.ts';

type Resource = Pick<Rule, 'resourceType' | 'resourceName'> & { patternType?: string };

/** As in "topic orders", or for a prefix "topics pay*". */
export function describeResource({ resourceType, resourceName, patternType }: Resource): string {
  const noun = resourceType.toLowerCase().replaceAll('_', ' ');
  if (resourceType === 'CLUSTER') return 'the cluster';
  // Ranger's other patterns come with their own words, as in "topics tagged PII".
  if (patternType === 'MATCH') return `${noun}s ${resourceName}`;
  if (patternType === 'PREFIXED') return `${noun}s ${resourceName}*`;
  return resourceName === '*' ? `all ${noun}s` : `${noun} ${resourceName}`;
}

export const describeRight = (right: Resource & { operation: string }): string =>
  `${right.operation} on ${describeResource(right)}`;

export const describeAcl = (acl: Rule): string =>
  `${acl.permission} ${acl.principal} ${describeRight(acl)}${acl.host === '*' ? '' : ` from ${acl.host}`}`;

export const aclKey = (acl: Rule): string =>
  JSON.stringify([
    acl.principal,
    acl.permission,
    acl.operation,
    acl.resourceType,
    acl.patternType,
    acl.resourceName,
    acl.host,
  ]);

/** A name that ends in `*` is a prefix, and `*` alone is Kafka's wildcard. */
export const patternOf = (typed: string): Pick<Rule, 'patternType' | 'resourceName'> =>
  typed.length > 1 && typed.endsWith('*')
    ? { patternType: 'PREFIXED', resourceName: typed.slice(0, -1) }
    : { patternType: 'LITERAL', resourceName: typed };

export const aclsByKey = (acls: Rule[]): Map<string, Rule> => new Map(acls.map((acl) => [aclKey(acl), acl]));

// Kafka's words in Ranger's, and what a service's definition says of them.
import type { Definition } from '../wire.ts';
import type { MatcherOptions } from './match.ts';

/** The plugin denies whatever is not here. */
export const RESOURCE_KEYS: Record<string, string> = {
  TOPIC: 'topic',
  GROUP: 'consumergroup',
  CLUSTER: 'cluster',
  TRANSACTIONAL_ID: 'transactionalid',
  DELEGATION_TOKEN: 'delegationtoken',
};
export const ACCESS_TYPES: Record<string, string> = {
  READ: 'consume',
  WRITE: 'publish',
  CREATE: 'create',
  DELETE: 'delete',
  ALTER: 'configure',
  DESCRIBE: 'describe',
  DESCRIBE_CONFIGS: 'describe_configs',
  ALTER_CONFIGS: 'alter_configs',
  CLUSTER_ACTION: 'cluster_action',
  IDEMPOTENT_WRITE: 'idempotent_write',
};

const EVERY_ACCESS = Object.values(ACCESS_TYPES);
const STOCK_IMPLIED: Record<string, string[]> = {
  publish: ['describe'],
  consume: ['describe'],
  configure: ['describe'],
  delete: ['describe'],
  alter_configs: ['describe_configs'],
  kafka_admin: EVERY_ACCESS,
};

/** A tag policy's accesses name their kind of service. Null for those of another. */
export const ownAccess = (type: string): string | null =>
  /^(?:kafka:)?([^:]+)$/.exec(type)?.[1]?.toLowerCase() ?? null;

export interface Vocabulary {
  /** The access with all that it implies, which a denial denies too. */
  expand(access: string): string[];
  matcherOf(resource: string): MatcherOptions;
  isAddressCondition(type: string): boolean;
  /** Denials and exceptions can be switched off for a kind of service. */
  hasDenials: boolean;
}

export function vocabularyOf(definition: Definition | null, kind: 'resource' | 'tag'): Vocabulary {
  const declared = [...(definition?.accessTypes ?? []), ...(definition?.markerAccessTypes ?? [])];
  const implied = new Map<string | null, string[]>([
    ['_all', EVERY_ACCESS],
    ...(declared.length === 0 ? Object.entries(STOCK_IMPLIED) : []),
    ...declared.map(
      ({ name, impliedGrants }) =>
        [ownAccess(name), impliedGrants.flatMap((each) => ownAccess(each) ?? [])] as const,
    ),
  ]);
  const isOn = (value: string | undefined, absent: boolean) =>
    value ? value.toLowerCase() === 'true' : absent;
  const matchers = new Map(definition?.resources.map(({ name, matcherOptions }) => [name, matcherOptions]));
  return {
    expand: (access) => [access, ...(implied.get(access) ?? [])],
    matcherOf(resource) {
      const options = matchers.get(resource);
      const absent = options !== undefined || kind === 'resource';
      return { wildCard: isOn(options?.wildCard, absent), ignoreCase: isOn(options?.ignoreCase, absent) };
    },
    isAddressCondition: (type) =>
      definition
        ? definition.policyConditions.some(
            ({ name, evaluator }) => name === type && evaluator.endsWith('.RangerIpMatcher'),
          )
        : kind === 'resource' && type === 'ip-range',
    hasDenials: isOn(definition?.options.enableDenyAndExceptionsInPolicies, true),
  };
}

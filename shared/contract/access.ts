import { z } from 'zod';
import { Acl } from './catalog.ts';
import { AnyCluster, ClusterName, Time, type Method } from './common.ts';
import { Severity } from './diagnosis.ts';
import { EditResult } from './governance.ts';
import { PolicyRef } from './ranger.ts';

const Text = z.string().nullable();

/** What Kafka checks on each type of resource. */
export const OPERATIONS_ON = {
  TOPIC: ['READ', 'WRITE', 'CREATE', 'DELETE', 'ALTER', 'DESCRIBE', 'DESCRIBE_CONFIGS', 'ALTER_CONFIGS'],
  GROUP: ['READ', 'DELETE', 'DESCRIBE', 'DESCRIBE_CONFIGS', 'ALTER_CONFIGS'],
  CLUSTER: [
    'CREATE',
    'ALTER',
    'DESCRIBE',
    'CLUSTER_ACTION',
    'DESCRIBE_CONFIGS',
    'ALTER_CONFIGS',
    'IDEMPOTENT_WRITE',
  ],
  TRANSACTIONAL_ID: ['WRITE', 'DESCRIBE', 'TWO_PHASE_COMMIT'],
  DELEGATION_TOKEN: ['DESCRIBE'],
  USER: ['CREATE_TOKENS', 'DESCRIBE_TOKENS'],
} as const;
export const CLUSTER_RESOURCE = 'kafka-cluster';
export const EVERYONE = 'User:*';

/** Takes Kafka's other spellings too, such as DescribeConfigs and transactional-id. */
function constant(names: readonly string[], what: string) {
  const bare = (name: string) => name.replace(/[-_ ]/g, '').toUpperCase();
  return z
    .string()
    .transform((typed) => names.find((name) => bare(name) === bare(typed)) ?? typed)
    .refine((name) => names.includes(name), `${what} is one of ${names.join(', ')}`);
}

const OPERATIONS = [...new Set(Object.values(OPERATIONS_ON).flat())];
const ResourceType = constant(Object.keys(OPERATIONS_ON), 'The type of resource');
const Name = z.string().min(1, 'The name is empty').max(10_000);

/** A bare name is a user's. */
export const Principal = Name.transform((typed) => (/^\w+:/.test(typed) ? typed : `User:${typed}`)).refine(
  (principal) => !/^\w+:$/.test(principal),
  'The principal has no name',
);

export const AclRule = z.object({
  principal: Principal,
  permission: constant(['ALLOW', 'DENY'], 'The permission').default('ALLOW'),
  operation: constant(['ALL', ...OPERATIONS], 'The operation'),
  resourceType: ResourceType.default('TOPIC'),
  patternType: constant(['LITERAL', 'PREFIXED'], 'The pattern').default('LITERAL'),
  resourceName: Name,
  host: Name.default('*'),
});
/** An ACL apart from its cluster. */
export const Rule = Acl.omit({ cluster: true });
export type Rule = z.infer<typeof Rule>;

export const Verdict = z.object({
  cluster: ClusterName,
  principal: z.string(),
  operation: z.string(),
  resourceType: z.string(),
  resourceName: z.string(),
  host: Text,
  /** Null where Ranger decides by something that cannot be seen from here. `unseen` then says what. */
  allowed: z.boolean().nullable(),
  reason: z.enum(['allow', 'deny', 'no-match', 'no-acl', 'open', 'super-user', 'no-authorizer', 'unknown']),
  /** The reason as a sentence. */
  text: z.string(),
  /** The ACL that decides. */
  acl: Rule.nullable(),
  /** The other ACLs that fit: further allows, or those that the denial beats. */
  also: z.array(Rule),
  /** Where Ranger decides: the policy that does, and the others that speak of it. */
  policy: PolicyRef.nullable().optional(),
  otherPolicies: z.array(PolicyRef).optional(),
  /** What cannot be seen from here, or was not given, and could turn the answer. */
  unseen: z.array(z.string()),
  readAt: Time.nullable(),
});
export type Verdict = z.infer<typeof Verdict>;

/** What one principal may do to one resource. */
export const Rights = z.object({
  principal: z.string(),
  resourceType: z.string(),
  resourceName: z.string(),
  allowed: z.array(z.string()),
  /** Allowed from some hosts alone. */
  fromSomeHosts: z.array(z.string()),
  /** Barred by a DENY. */
  denied: z.array(z.string()),
  /** Where Ranger decides: what it seems to allow, by something that cannot be seen from here. */
  unknown: z.array(z.string()).optional(),
});
export type Rights = z.infer<typeof Rights>;

export const FINDING_KINDS = ['missing', 'unused', 'wildcard', 'gone', 'undeclared', 'sensitive'] as const;

export const AccessFinding = z.object({
  /** It stays the same for as long as the finding is about the same grants. */
  id: z.string(),
  cluster: ClusterName,
  kind: z.enum(FINDING_KINDS),
  severity: Severity,
  title: z.string(),
  text: z.string(),
  principal: Text,
  app: Text,
  topic: Text,
  /** The application's owner, or else the one owner of the topics that it concerns. */
  owner: Text,
  acls: z.array(Rule),
  /** Where Ranger decides: the policies to look at. */
  policies: z.array(PolicyRef).optional(),
  /** With no ACL to create or remove, the advice is all. */
  fix: z.object({ advice: z.string(), create: z.array(Rule), remove: z.array(Rule) }),
  accepted: z.object({ reason: z.string(), by: z.string(), time: Time }).nullable(),
});
export type AccessFinding = z.infer<typeof AccessFinding>;

export const AccessAudit = z.object({
  cluster: ClusterName,
  /** The worst first. */
  findings: z.array(AccessFinding),
  watchedSince: Time.nullable(),
  /** What it could not cover. */
  limits: z.array(z.string()),
});
export type AccessAudit = z.infer<typeof AccessAudit>;

export const ROLES = [
  'producer',
  'consumer',
  'streams',
  'source-connector',
  'sink-connector',
  'connect-worker',
] as const;
const Names = z.array(Name).default([]);

/** A name that ends in `*` is a prefix. */
export const Workload = z.object({
  role: z.enum(ROLES),
  principal: Principal,
  host: Name.default('*'),
  reads: Names,
  writes: Names,
  groups: Names,
  transactionalIds: Names,
  /** A Streams application's `application.id`, or a connector's name. */
  name: Name.optional(),
  exactlyOnce: z.boolean().default(false),
});
export type Workload = z.output<typeof Workload>;

export const LeastPrivilege = z.object({ acls: z.array(Rule), notes: z.array(z.string()) });
export type LeastPrivilege = z.infer<typeof LeastPrivilege>;

export const ACL_FORMATS = ['kafka-acls', 'strimzi', 'terraform'] as const;
export type AclFormat = (typeof ACL_FORMATS)[number];

export const accessMethods = {
  /** Reads ACLs, quotas and the authorizer's settings now. A failure is in the sync's status. */
  'access.refresh': { effect: 'local-write', input: AnyCluster, output: z.null() },
  /** Without a host, it answers for one that no ACL names. */
  'access.check': {
    effect: 'read',
    input: AnyCluster.extend({
      principal: Principal,
      operation: constant(OPERATIONS, 'The operation'),
      resourceType: ResourceType.default('TOPIC'),
      resourceName: Name,
      host: z.string().optional(),
      /** For Ranger: all the groups that the brokers give the user. */
      groups: z.array(Name).optional(),
    }),
    output: Verdict,
  },
  /** The cluster, and each visible topic and group, that the principal's ACLs say anything of. */
  'access.reach': {
    effect: 'read',
    input: AnyCluster.extend({ principal: Principal }),
    output: z.array(Rights),
  },
  /** Each principal that the ACLs on one resource name. */
  'access.holders': {
    effect: 'read',
    input: AnyCluster.extend({ resourceType: ResourceType.default('TOPIC'), resourceName: Name }),
    output: z.array(Rights),
  },
  /** Topics against principals, each narrowed by a text in its name, and cut to a size that can be read. */
  'access.matrix': {
    effect: 'read',
    input: AnyCluster.extend({ topic: z.string().default(''), principal: z.string().default('') }),
    output: z.object({
      topics: z.array(z.string()),
      principals: z.array(z.string()),
      cells: z.array(Rights),
      omitted: z.object({ topics: z.number(), principals: z.number() }),
    }),
  },
  'access.audit': { effect: 'read', input: AnyCluster, output: AccessAudit },
  /** For the whole team. A null reason opens the finding again. */
  'access.accept': {
    effect: 'local-write',
    input: AnyCluster.extend({
      finding: z.string(),
      reason: z.string().trim().min(1, 'Say why it is acceptable').max(2000).nullable(),
      wait: z.boolean().default(true),
    }),
    output: EditResult,
  },
  'access.generate': { effect: 'read', input: Workload, output: LeastPrivilege },
  /** From what the catalog knows of an application. */
  'access.generateForApp': {
    effect: 'read',
    input: AnyCluster.extend({ app: Name, principal: Principal.optional() }),
    output: LeastPrivilege,
  },
  'access.export': {
    effect: 'read',
    input: z.object({ acls: z.array(AclRule).min(1), format: z.enum(ACL_FORMATS) }),
    output: z.string(),
  },
} as const satisfies Record<string, Method>;

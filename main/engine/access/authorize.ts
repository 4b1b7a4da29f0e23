// Kafka's own authorizer, as a pure function of the ACLs.
import {
  CLUSTER_RESOURCE,
  EVERYONE,
  OPERATIONS_ON,
  type Rights,
  type Rule,
  type Verdict,
} from '../../../shared/contract/access.ts';

export interface Resource {
  resourceType: string;
  resourceName: string;
}
export interface Right extends Resource {
  operation: string;
}
export type Decision = Pick<Verdict, 'reason' | 'acl' | 'also'> & { allowed: boolean };

/** An ACL, or what another authorizer grants in the form of one, with its own way to match. */
export interface Grant extends Rule {
  reaches?: (resource: Resource) => boolean;
}

/** What decides beside the ACLs, as far as it is known. */
export interface Exceptions {
  superUsers: string[];
  /** `allow.everyone.if.no.acl.found`. Null if it is hidden. */
  allowsEveryone: boolean | null;
}

export const CLUSTER: Resource = { resourceType: 'CLUSTER', resourceName: CLUSTER_RESOURCE };
export const topicNamed = (resourceName: string): Resource => ({ resourceType: 'TOPIC', resourceName });

/** An ALLOW of any of these also allows the key. A DENY implies nothing. */
const IMPLIED_BY: Record<string, string[]> = {
  DESCRIBE: ['READ', 'WRITE', 'DELETE', 'ALTER'],
  DESCRIBE_CONFIGS: ['ALTER_CONFIGS'],
};

export const speaksOf = (acl: Rule, operation: string): boolean =>
  acl.operation === operation ||
  acl.operation === 'ALL' ||
  (acl.permission === 'ALLOW' && (IMPLIED_BY[operation]?.includes(acl.operation) ?? false));

export const isWildcard = ({ patternType, resourceName }: Rule): boolean =>
  patternType === 'LITERAL' && resourceName === '*';

export const covers = (acl: Grant, { resourceType, resourceName }: Resource): boolean =>
  acl.reaches
    ? acl.reaches({ resourceType, resourceName })
    : acl.resourceType === resourceType &&
      (acl.patternType === 'PREFIXED'
        ? resourceName.startsWith(acl.resourceName)
        : isWildcard(acl) || acl.resourceName === resourceName);

const names = (acl: Rule, principal: string) => acl.principal === principal || acl.principal === EVERYONE;

export class Authorizer {
  readonly acls: Rule[];
  readonly exceptions: Exceptions;
  /** By the type of resource and of pattern, and then by name. */
  readonly #byPattern: Map<string, Map<string, Rule[]>>;
  readonly #prefixLengths: number[];
  readonly #namesByStart = new Map<string, Map<string, string[]>>();

  constructor(acls: Rule[], exceptions: Exceptions) {
    this.acls = acls;
    this.exceptions = exceptions;
    this.#byPattern = new Map(
      [...Map.groupBy(acls, (acl) => `${acl.resourceType} ${acl.patternType}`)].map(([pattern, own]) => [
        pattern,
        Map.groupBy(own, ({ resourceName }) => resourceName),
      ]),
    );
    const prefixes = acls.filter(({ patternType }) => patternType === 'PREFIXED');
    this.#prefixLengths = [...new Set(prefixes.map(({ resourceName }) => resourceName.length))].sort(
      (a, b) => b - a,
    );
  }

  /** Anyone's ACLs on a resource, the closest first. */
  covering({ resourceType, resourceName: name }: Resource): Rule[] {
    const literal = this.#byPattern.get(`${resourceType} LITERAL`);
    const prefixed = this.#byPattern.get(`${resourceType} PREFIXED`);
    const lists = [literal?.get(name)];
    if (prefixed)
      for (const length of this.#prefixLengths)
        if (length <= name.length) lists.push(prefixed.get(name.slice(0, length)));
    if (name !== '*') lists.push(literal?.get('*'));
    return ([] as Rule[]).concat(...lists.filter((list) => list !== undefined));
  }

  /** The same for resources on which everyone has the same rights. */
  coverKey(resource: Resource): string {
    return [...new Set(this.covering(resource).map((acl) => acl.patternType + acl.resourceName))].join(' ');
  }

  /** Those that log in under a principal, which may be a group or a role. */
  membersOf(principal: string): string[] {
    return [principal];
  }

  /** The names in anyone's ACLs that begin with this one. Indexed once for each length asked for. */
  namesUnder({ resourceType, resourceName: start }: Resource): string[] {
    const key = `${resourceType} ${start.length}`;
    let index = this.#namesByStart.get(key);
    if (!index) {
      const all = this.acls.flatMap((acl) => (acl.resourceType === resourceType ? acl.resourceName : []));
      index = Map.groupBy(new Set(all), (name) => name.slice(0, start.length));
      this.#namesByStart.set(key, index);
    }
    return index.get(start) ?? [];
  }

  /** A null host is one that no ACL names. */
  decide(principal: string, right: Right, host: string | null, covering = this.covering(right)): Decision {
    const fitting = covering.filter(
      (acl) =>
        names(acl, principal) && (acl.host === '*' || acl.host === host) && speaksOf(acl, right.operation),
    );
    if (this.exceptions.superUsers.includes(principal))
      return { allowed: true, reason: 'super-user', acl: null, also: fitting };
    const acl = fitting.find(({ permission }) => permission === 'DENY') ?? fitting[0];
    if (acl) {
      const allowed = acl.permission === 'ALLOW';
      return {
        allowed,
        reason: allowed ? 'allow' : 'deny',
        acl,
        also: fitting.filter((each) => each !== acl),
      };
    }
    const reason = covering.length > 0 ? 'no-match' : this.exceptions.allowsEveryone ? 'open' : 'no-acl';
    return { allowed: reason === 'open', reason, acl: null, also: [] };
  }

  /** The hosts that ACLs single out for this. */
  namedHosts(principal: string, right: Right, covering = this.covering(right)): string[] {
    return [
      ...new Set(
        covering.flatMap((acl) =>
          acl.host !== '*' && names(acl, principal) && speaksOf(acl, right.operation) ? acl.host : [],
        ),
      ),
    ];
  }

  /** Whether it is allowed from any host at all. */
  may(principal: string, right: Right, covering = this.covering(right)): boolean {
    return [null, ...this.namedHosts(principal, right, covering)].some(
      (host) => this.decide(principal, right, host, covering).allowed,
    );
  }

  /** Of a right that it `may` have: whether nothing unread could take that away. */
  isSure(_principal: string, _right: Right): boolean {
    return true;
  }

  /** Those that the ACLs on a resource name. */
  principalsOn(resource: Resource): string[] {
    return [...new Set(this.covering(resource).map(({ principal }) => principal))].sort();
  }

  /** Null if no ACL allows or denies it anything there. */
  rights(principal: string, resource: Resource): Rights | null {
    const { resourceType, resourceName } = resource;
    const rights: Rights = {
      principal,
      resourceType,
      resourceName,
      allowed: [],
      fromSomeHosts: [],
      denied: [],
    };
    const covering = this.covering(resource);
    const own = covering.filter((acl) => names(acl, principal));
    if (own.length === 0) return null;
    for (const operation of OPERATIONS_ON[resourceType as keyof typeof OPERATIONS_ON] ?? []) {
      const right = { ...resource, operation };
      const answers = [null, ...this.namedHosts(principal, right, own)].map((host) =>
        this.decide(principal, right, host, own),
      );
      if (answers.every(({ allowed }) => allowed)) rights.allowed.push(operation);
      else if (answers.some(({ allowed }) => allowed)) rights.fromSomeHosts.push(operation);
      else if (answers.some(({ reason }) => reason === 'deny')) rights.denied.push(operation);
    }
    return rights;
  }
}

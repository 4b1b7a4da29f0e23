// Ranger's policies behind the questions that the rest of the engine asks of ACLs.
import { EVERYONE, OPERATIONS_ON, type Rights } from '../../../shared/contract/access.ts';
import { Authorizer, type Resource, type Right } from '../access/authorize.ts';
import { coverFinder, evaluatorsOf, remembered, targetOf, userFinder, type Evaluators } from './coverage.ts';
import { principalsIn, scopesOf, type RangerGrant, type Scope } from './grants.ts';
import { STRANGER, type Caller, type Named } from './policy/caller.ts';
import type { Answer } from './policy/combine.ts';
import { isScheduled, itemsIn, rangesIn, type CompiledPolicy } from './policy/compiled.ts';
import { ACCESS_TYPES, RESOURCE_KEYS } from './policy/vocabulary.ts';
import type { SavedRanger } from './saved.ts';
import type { Snapshot } from './snapshot.ts';
import { gapsOf, trustsGroups } from './status.ts';

const UNSUPPORTED: Answer = { allowed: false, deciding: [], others: [] };

export class RangerAuthorizer extends Authorizer {
  readonly ranger: SavedRanger;
  readonly gaps: string[];
  readonly #evaluators: Evaluators;
  readonly #coverOf: ReturnType<typeof coverFinder>;
  readonly #scopes: Map<CompiledPolicy, Scope[]>;
  readonly #nowMs: number;
  readonly #groupsOf: Map<string, string[]>;
  readonly #usersIn: Map<string, { user: string }[]>;
  readonly #usersWithin: (name: string) => string[];
  readonly #answers = new Map<string, boolean>();
  readonly #rights = new Map<string, Rights | null>();
  readonly #principals = new Map<string, string[]>();

  constructor(ranger: SavedRanger, snapshot: Snapshot, nowMs: number) {
    const pair = evaluatorsOf(snapshot);
    const coverOf = coverFinder(pair.listed, nowMs);
    const scopes = new Map(
      pair.listed.policies.map((policy) => [
        policy,
        scopesOf(policy, (resource) => coverOf(resource).policies.includes(policy)),
      ]),
    );
    const audited = [...scopes].flatMap(([policy, own]) =>
      isScheduled(policy, nowMs) !== false
        ? own.flatMap(({ grants, isPersonal }) => (isPersonal ? [] : grants))
        : [],
    );
    super(audited, { superUsers: snapshot.superUsers.map((name) => `User:${name}`), allowsEveryone: false });
    const users = snapshot.directory?.users ?? [];
    this.ranger = ranger;
    this.gaps = gapsOf(ranger);
    this.#evaluators = pair;
    this.#coverOf = coverOf;
    this.#scopes = scopes;
    this.#nowMs = nowMs;
    this.#groupsOf = new Map(users);
    const named = pair.listed.policies.flatMap(itemsIn).flatMap((item) => item.users);
    this.#usersWithin = userFinder([...new Set([...this.#groupsOf.keys(), ...named])]);
    this.#usersIn = Map.groupBy(
      users.flatMap(([user, groups]) => groups.map((group) => ({ user, group }))),
      ({ group }) => group,
    );
  }

  /** `Group:` and `Role:` stand for a member that no policy names otherwise. */
  #callerOf(principal: string, knowsGroups: boolean): Caller {
    const [, type, name = ''] = /^(\w+):(.*)$/s.exec(principal) ?? [];
    if (type === 'Group') return { user: STRANGER, groups: [name] };
    if (type === 'Role') return { user: STRANGER, groups: [], roles: [name] };
    if (principal === EVERYONE) return { user: STRANGER, groups: [] };
    return { user: name, groups: knowsGroups ? (this.#groupsOf.get(name) ?? []) : null };
  }

  #ask(view: keyof Evaluators, caller: Caller, right: Right, host: string | null): Answer {
    const access = ACCESS_TYPES[right.operation];
    if (!access || !RESOURCE_KEYS[right.resourceType]) return UNSUPPORTED;
    const near = view === 'listed' ? this.#coverOf(right).near : undefined;
    return this.#evaluators[view].decide(targetOf(right), { caller, access, host, nowMs: this.#nowMs }, near);
  }

  /** With every doubt. `groups` are the principal's, if the one who asks knows them. */
  answer(principal: string, right: Right, host: string | null, groups?: string[]): Answer {
    const caller = this.#callerOf(principal, trustsGroups(this.ranger));
    return this.#ask('strict', groups ? { ...caller, groups } : caller, right, host);
  }

  /** By what Ranger has shown, as if that were all. Only a condition or a schedule leaves a doubt. */
  listedAnswer(principal: string, right: Right, host: string | null): Answer {
    return this.#ask('listed', this.#callerOf(principal, true), right, host);
  }

  isSuperUser(principal: string, groups?: string[]): boolean {
    const caller = this.#callerOf(principal, trustsGroups(this.ranger));
    return this.#evaluators.strict.isSuperUser(groups ? { ...caller, groups } : caller) === true;
  }

  policiesOn(resource?: Resource): CompiledPolicy[] {
    return resource ? this.#coverOf(resource).policies : this.#evaluators.listed.policies;
  }

  override covering(resource: Resource): RangerGrant[] {
    return this.policiesOn(resource)
      .flatMap((policy) => this.#scopes.get(policy) ?? [])
      .flatMap(({ fits, grants, isPersonal }) => (!isPersonal && fits(resource) ? grants : []));
  }

  override coverKey(resource: Resource): string {
    return `${this.#coverOf(resource).key} ${this.#ownersOf(resource).length > 0 ? resource.resourceName : ''}`;
  }

  #ownersOf(resource: Resource): string[] {
    return this.#coverOf(resource).isPersonal ? this.#usersWithin(resource.resourceName) : [];
  }

  /** The same for resources on which this principal has the same rights. */
  #keyFor(principal: string, resource: Resource): string {
    const { key, isPersonal } = this.#coverOf(resource);
    const user = principal.replace(/^\w+:/, '').toLowerCase();
    const mayOwn = isPersonal && resource.resourceName.toLowerCase().includes(user);
    return `${key} ${mayOwn ? resource.resourceName : ''} ${principal}`;
  }

  /** A range stands for an address within it. One with a slash matches none. */
  override namedHosts(_principal: string, resource: Resource): string[] {
    return [...new Set(this.policiesOn(resource).flatMap(rangesIn))].filter((range) => !range.includes('/'));
  }

  override may(principal: string, right: Right): boolean {
    return remembered(this.#answers, `${right.operation} ${this.#keyFor(principal, right)}`, () =>
      [null, ...this.namedHosts(principal, right)].some(
        (host) => this.listedAnswer(principal, right, host).allowed !== false,
      ),
    );
  }

  override isSure(principal: string, right: Right): boolean {
    return [null, ...this.namedHosts(principal, right)].some(
      (host) => this.answer(principal, right, host).allowed === true,
    );
  }

  #usersOf({ users, groups, roles }: Named): string[] {
    const within = roles.map((role) => this.#evaluators.listed.memberships.membersOf(role));
    const inGroups = [...groups, ...within.flatMap((role) => role.groups)]
      .flatMap((group) => this.#usersIn.get(group) ?? [])
      .map(({ user }) => user);
    return principalsIn({
      users: [...users, ...within.flatMap((role) => role.users), ...inGroups],
      groups: [],
      roles: [],
    });
  }

  override membersOf(principal: string): string[] {
    const { user, groups, roles = [] } = this.#callerOf(principal, false);
    return user === STRANGER
      ? [...new Set(this.#usersOf({ users: [], groups: groups ?? [], roles }))]
      : [principal];
  }

  /** Those that the policies name, the members of their groups and roles, and the owners of a `{USER}` name. */
  override principalsOn(resource: Resource): string[] {
    return remembered(this.#principals, this.coverKey(resource), () => {
      const policies = this.policiesOn(resource);
      const { superUsers, superGroups } = this.#evaluators.listed.snapshot;
      const owners = this.#ownersOf(resource);
      const named = [
        ...policies.flatMap(itemsIn),
        { users: [...superUsers, ...owners], groups: superGroups, roles: [] },
      ];
      return [...new Set(named.flatMap((each) => [...principalsIn(each), ...this.#usersOf(each)]))].sort();
    });
  }

  override rights(principal: string, resource: Resource): Rights | null {
    const rights = remembered(this.#rights, this.#keyFor(principal, resource), () =>
      this.#weighRights(principal, resource),
    );
    return rights && { ...rights, resourceName: resource.resourceName };
  }

  #weighRights(principal: string, resource: Resource): Rights | null {
    const { resourceType, resourceName } = resource;
    const [allowed, fromSomeHosts, denied, unknown]: [string[], string[], string[], string[]] = [
      [],
      [],
      [],
      [],
    ];
    const hosts = [null, ...this.namedHosts(principal, resource)];
    for (const operation of OPERATIONS_ON[resourceType as keyof typeof OPERATIONS_ON] ?? []) {
      const right = { ...resource, operation };
      const isPossible = this.may(principal, right);
      if (!isPossible && this.listedAnswer(principal, right, null).deciding.length === 0) continue;
      const answers = hosts.map((host) => this.answer(principal, right, host).allowed);
      if (answers.every((answer) => answer === true)) allowed.push(operation);
      else if (answers.includes(true)) fromSomeHosts.push(operation);
      else if (answers.every((answer) => answer === false)) denied.push(operation);
      else if (isPossible) unknown.push(operation);
    }
    return allowed.length + fromSomeHosts.length + denied.length + unknown.length > 0
      ? { principal, resourceType, resourceName, allowed, fromSomeHosts, denied, unknown }
      : null;
  }
}

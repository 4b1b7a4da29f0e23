// A policy's allows in the form of ACLs, so that the audit's rules can be set against them.
import { patternOf } from '../../../shared/wording/acl.ts';
import { EVERYONE, OPERATIONS_ON, type Rule } from '../../../shared/contract/access.ts';
import type { PolicyRef } from '../../../shared/contract/ranger.ts';
import type { Grant, Resource } from '../access/authorize.ts';
import { CURRENT_USER, fitsPattern, isFixed } from './policy/match.ts';
import { namesEveryone, PUBLIC, type Named } from './policy/caller.ts';
import type { CompiledItem, CompiledPolicy } from './policy/compiled.ts';
import { ACCESS_TYPES, RESOURCE_KEYS } from './policy/vocabulary.ts';
import type { Pattern } from './wire.ts';

export interface RangerGrant extends Grant {
  policy: PolicyRef;
}

/** The grants on one of a policy's names. */
export interface Scope {
  fits: (resource: Resource) => boolean;
  /** Each user has a part of its own, as in `{USER}.*`. */
  isPersonal: boolean;
  grants: RangerGrant[];
}

type Place = Pick<Rule, 'resourceType' | 'patternType' | 'resourceName'> & {
  pattern: Pick<Pattern, 'values' | 'isExcludes'> | null;
};

export const principalsIn = (named: Named): string[] => [
  ...(namesEveryone(named) ? [EVERYONE] : []),
  ...named.users.flatMap((name) => (name === CURRENT_USER || name === '{OWNER}' ? [] : `User:${name}`)),
  ...named.groups.flatMap((name) => (name === PUBLIC ? [] : `Group:${name}`)),
  ...named.roles.map((name) => `Role:${name}`),
];

function placesOf({ resources }: CompiledPolicy): Place[] {
  return resources
    .flatMap((each) => Object.entries(each))
    .flatMap(([key, pattern]): Place[] => {
      const matching = (resourceType: string, resourceName: string) => ({
        resourceType,
        resourceName,
        patternType: 'MATCH',
      });
      if (key === 'tag')
        return [{ ...matching('TOPIC', `tagged ${pattern.values.join(' or ')}`), pattern: null }];
      const [type] = Object.entries(RESOURCE_KEYS).find(([, own]) => own === key) ?? [];
      if (!type) return [];
      if (pattern.isExcludes)
        return [{ ...matching(type, `other than ${pattern.values.join(', ')}`), pattern }];
      return pattern.values.map((value) => ({
        ...(/[*?{].|\?/s.test(value)
          ? matching(type, `like ${value}`)
          : { resourceType: type, ...patternOf(value) }),
        pattern: { values: [value], isExcludes: false },
      }));
    });
}

function operationsOf({ written }: CompiledItem, resourceType: string): string[] {
  if (written.includes('kafka_admin') || written.includes('_all')) return ['ALL'];
  const operations: readonly string[] = OPERATIONS_ON[resourceType as keyof typeof OPERATIONS_ON];
  return operations.filter((operation) => written.includes(ACCESS_TYPES[operation] ?? ''));
}

/** `covers` tells whether the policy as a whole is about a resource, by its zone, its tags and its schedule. */
export const scopesOf = (policy: CompiledPolicy, covers: (resource: Resource) => boolean): Scope[] =>
  placesOf(policy).map(({ pattern, ...place }) => {
    const options = policy.vocabulary.matcherOf(RESOURCE_KEYS[place.resourceType] ?? '');
    const fits = ({ resourceType, resourceName }: Resource) =>
      resourceType === place.resourceType &&
      (!pattern || fitsPattern(pattern, resourceName, null, options) !== false);
    const grants = policy.allows.flatMap((item) =>
      principalsIn(item).flatMap((principal) =>
        operationsOf(item, place.resourceType).map((operation) => ({
          ...place,
          principal,
          operation,
          permission: 'ALLOW',
          host: '*',
          policy: policy.ref,
          reaches: (resource: Resource) => fits(resource) && covers(resource),
        })),
      ),
    );
    return { fits, grants, isPersonal: !pattern?.isExcludes && !(pattern?.values.every(isFixed) ?? true) };
  });

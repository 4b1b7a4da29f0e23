// Which policies are about a resource. Most resources share theirs, so lists work each answer out once.
import type { Resource } from '../access/authorize.ts';
import type { CompiledPolicy } from './policy/compiled.ts';
import { Evaluator, type Target } from './policy/evaluator.ts';
import { isFixed } from './policy/match.ts';
import { RESOURCE_KEYS } from './policy/vocabulary.ts';
import type { Snapshot } from './snapshot.ts';

/** `listed` takes what was not read to be empty. Lists go by it, and say so. */
export type Evaluators = Record<'strict' | 'listed', Evaluator>;

interface Cover {
  near: CompiledPolicy[];
  /** Those of them that cover it, or may. */
  policies: CompiledPolicy[];
  /** One of those has a name such as `{USER}.*`. */
  isPersonal: boolean;
  key: string;
}

export const targetOf = ({ resourceType, resourceName }: Resource): Target => ({
  key: RESOURCE_KEYS[resourceType] ?? '',
  name: resourceName,
});

export function remembered<Value>(known: Map<string, Value>, key: string, work: () => Value): Value {
  if (!known.has(key)) known.set(key, work());
  return known.get(key) as Value;
}

const evaluators = new WeakMap<Snapshot, Evaluators>();

export function evaluatorsOf(snapshot: Snapshot): Evaluators {
  const { roles, taggings, zones } = snapshot;
  const pair = evaluators.get(snapshot) ?? {
    strict: new Evaluator(snapshot),
    listed: new Evaluator({
      ...snapshot,
      isCut: false,
      roles: roles ?? [],
      taggings: taggings ?? [],
      zones: zones ?? [],
    }),
  };
  evaluators.set(snapshot, pair);
  return pair;
}

const isPersonal = ({ resources }: CompiledPolicy) =>
  resources.flatMap((each) => Object.values(each)).some(({ values }) => !values.every(isFixed));

export function coverFinder(evaluator: Evaluator, nowMs: number): (resource: Resource) => Cover {
  const known = new Map<string, Cover>();
  return (resource) =>
    remembered(known, `${resource.resourceType} ${resource.resourceName}`, () => {
      const target = targetOf(resource);
      const near = evaluator.near(target);
      const truths = near.map((policy) => evaluator.covers(policy, target, null, nowMs));
      const policies = near.filter((_, at) => truths[at] !== false);
      const key = JSON.stringify([resource.resourceType, near.map(({ ref }) => ref.id), truths]);
      return { near, policies, key, isPersonal: policies.some(isPersonal) };
    });
}

/** Finds the users whose names are within a resource's, in any letter case. */
export function userFinder(users: string[]): (name: string) => string[] {
  const byName = Map.groupBy(users, (user) => user.toLowerCase());
  const lengths = [...new Set([...byName.keys()].map(({ length }) => length))];
  return (name) => {
    const folded = name.toLowerCase();
    const found = new Set<string>();
    for (const length of lengths)
      for (let at = 0; at + length <= folded.length; at++)
        byName.get(folded.slice(at, at + length))?.forEach((user) => found.add(user));
    return [...found];
  };
}

// Ranger's policy engine, as a pure function of what was read. What was not read gives a doubt, never an answer.
import { describePolicy } from '../../../../shared/wording/ranger.ts';
import type { Snapshot, Tagging } from '../snapshot.ts';
import { isInGroup, Memberships, type Caller } from './caller.ts';
import { combine, type Answer } from './combine.ts';
import { compile, isScheduled, ruling, type CompiledPolicy, type Request } from './compiled.ts';
import { fitsPattern, PatternIndex } from './match.ts';
import { isInForce } from './schedule.ts';
import { allOf, anyOf, doubtsOf, type Truth } from './truth.ts';
import { vocabularyOf, type Vocabulary } from './vocabulary.ts';

/** A resource in Ranger's words, such as `topic` and `orders`. */
export interface Target {
  key: string;
  name: string;
}

export const CUT_LIST =
  "Ranger shows this login only the policies that it administers, and another could decide. Use an admin's or an auditor's login.";
export const ZONES_UNREAD = "Ranger's security zones could not be read, and a zone has policies of its own.";

function indexIn<Entry>(indexes: Map<string, PatternIndex<Entry>>, key: string): PatternIndex<Entry> {
  const index = indexes.get(key) ?? new PatternIndex<Entry>();
  indexes.set(key, index);
  return index;
}

export class Evaluator {
  readonly snapshot: Snapshot;
  readonly policies: CompiledPolicy[];
  readonly memberships: Memberships;
  readonly #vocabulary: Vocabulary;
  readonly #tagPolicies: CompiledPolicy[];
  readonly #byResource = new Map<string, PatternIndex<CompiledPolicy>>();
  readonly #taggings = new Map<string, PatternIndex<Tagging>>();

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.memberships = new Memberships(snapshot);
    this.#vocabulary = vocabularyOf(snapshot.definition, 'resource');
    const ofTags = vocabularyOf(snapshot.tagDefinition, 'tag');
    this.#tagPolicies = snapshot.tagPolicies.flatMap((policy) => compile(policy, 'tag', ofTags) ?? []);
    const onResources = snapshot.policies.flatMap(
      (policy) => compile(policy, 'resource', this.#vocabulary) ?? [],
    );
    this.policies = [...this.#tagPolicies, ...onResources];
    for (const policy of onResources)
      for (const [key, pattern] of policy.resources.flatMap((each) => Object.entries(each)))
        indexIn(this.#byResource, key).add(pattern, policy);
    for (const tagging of snapshot.taggings ?? [])
      for (const [key, pattern] of Object.entries(tagging.on))
        indexIn(this.#taggings, key).add({ ...pattern, isRecursive: false }, tagging);
  }

  /** One that two zones claim is in neither. */
  #zoneOf({ key, name }: Target) {
    const [only, other] = (this.snapshot.zones ?? []).filter(({ resources }) =>
      resources.some((resource) => {
        const values = resource[key] ?? [];
        return (
          fitsPattern({ values, isExcludes: false }, name, '{USER}', this.#vocabulary.matcherOf(key)) === true
        );
      }),
    );
    return other ? undefined : only;
  }

  tagsOn({ key, name }: Target): Tagging['tags'] {
    const near = this.#taggings.get(key)?.near(name) ?? [];
    return near.flatMap(({ on, tags }) =>
      fitsPattern(on[key], name, '{USER}', this.#vocabulary.matcherOf(key)) === true ? tags : [],
    );
  }

  /** The policies that Ranger would look at. */
  near(target: Target): CompiledPolicy[] {
    const zone = this.#zoneOf(target);
    const tagZone = zone?.hasTagService ? zone.name : null;
    const mayHaveTags = this.snapshot.taggings === null || this.tagsOn(target).length > 0;
    return [
      ...(mayHaveTags ? this.#tagPolicies.filter(({ ref }) => ref.zone === tagZone) : []),
      ...(this.#byResource.get(target.key)?.near(target.name) ?? []).filter(
        ({ ref }) => ref.zone === (zone?.name ?? null),
      ),
    ];
  }

  /** Of a policy that is `near`. A null user stands for any. */
  covers(policy: CompiledPolicy, target: Target, user: string | null, nowMs: number): Truth {
    const fits = (key: string, name: string) =>
      anyOf(
        policy.resources.map((each) => fitsPattern(each[key], name, user, policy.vocabulary.matcherOf(key))),
      );
    const scheduled = isScheduled(policy, nowMs);
    if (policy.ref.kind === 'resource') return allOf([scheduled, fits(target.key, target.name)]);
    const isTagged =
      this.snapshot.taggings === null
        ? [`Ranger's tags have not been read, so ${describePolicy(policy.ref)} may apply.`]
        : anyOf(
            this.tagsOn(target).map(({ type, periods }) =>
              allOf([fits('tag', type), isInForce(periods, nowMs, `the tag ${type}`)]),
            ),
          );
    return allOf([scheduled, isTagged]);
  }

  isSuperUser(caller: Caller): Truth {
    const { superUsers, superGroups } = this.snapshot;
    return superUsers.includes(caller.user) || anyOf(superGroups.map((group) => isInGroup(caller, group)));
  }

  /** By the policies that were read, as if there were no others. */
  #weigh(target: Target, request: Request, near: CompiledPolicy[]): Answer {
    const isSuperUser = this.isSuperUser(request.caller);
    if (isSuperUser === true) return { allowed: true, deciding: [], others: [] };
    const answer = combine(
      near.map((policy) => {
        const covers = this.covers(policy, target, request.caller.user, request.nowMs);
        if (covers === false) return { policy, covers, allows: false, denies: false };
        const { allows, denies } = ruling(policy, request, this.memberships);
        return { policy, covers, allows: allOf([covers, allows]), denies: allOf([covers, denies]) };
      }),
    );
    return answer.allowed === true || isSuperUser === false ? answer : doubted(answer, isSuperUser);
  }

  decide(target: Target, request: Request, near = this.near(target)): Answer {
    const answer = this.#weigh(target, request, near);
    const gaps = this.snapshot.isCut ? [CUT_LIST] : this.snapshot.zones ? [] : [ZONES_UNREAD];
    return gaps.length === 0 || this.isSuperUser(request.caller) === true ? answer : doubted(answer, gaps);
  }
}

const doubted = ({ allowed, deciding, others }: Answer, doubts: string[]): Answer => ({
  allowed: doubtsOf(doubts, allowed),
  deciding: [],
  others: [...deciding, ...others],
});

// Which tags may be pushed, and how Ranger spells them. Its tag policies mind letter case, and Headwater does not.
import type { PolicyRef } from '../../../../shared/contract/ranger.ts';
import { isSensitiveTag, tagKey } from '../../../../shared/metadata/sensitive.ts';
import { compile } from '../policy/compiled.ts';
import { fitsAny } from '../policy/match.ts';
import { vocabularyOf } from '../policy/vocabulary.ts';
import type { Policy, ServiceTags } from '../wire.ts';

/** The width of Ranger's column. */
const MAX_TAG_LENGTH = 255;

export interface Approval {
  allows: (tag: string) => boolean;
  spell: (tag: string) => string;
  policiesOn: (tag: string) => PolicyRef[];
}

export function approvalOf(
  patterns: string[] | undefined,
  tagPolicies: Policy[],
  current: ServiceTags,
): Approval {
  const vocabulary = vocabularyOf(null, 'tag');
  const named = tagPolicies
    .flatMap((policy) => compile(policy, 'tag', vocabulary) ?? [])
    .flatMap((policy) =>
      policy.resources.flatMap(({ tag }) => tag?.values ?? []).map((tag) => ({ tag, policy })),
    );
  const byKey = Map.groupBy(named, ({ tag }) => tagKey(tag));
  const inUse = new Map(Object.values(current.tags).map(({ type }) => [tagKey(type), type]));
  const policiesOn = (tag: string) => byKey.get(tagKey(tag)) ?? [];
  // Anyone who may write to the governance topic can set a tag, or define one as sensitive.
  const grants = (tag: string) =>
    policiesOn(tag).some(({ policy }) => policy.allows.some(({ written }) => written.length > 0));
  return {
    allows: (tag) =>
      tag.length <= MAX_TAG_LENGTH &&
      (patterns ? fitsAny(patterns, tag) : isSensitiveTag(tag) || !grants(tag)),
    spell(tag) {
      const spellings = policiesOn(tag).map((each) => each.tag);
      return spellings.includes(tag) ? tag : (spellings[0] ?? inUse.get(tagKey(tag)) ?? tag);
    },
    policiesOn: (tag) => policiesOn(tag).flatMap((each) => (each.tag === tag ? each.policy.ref : [])),
  };
}

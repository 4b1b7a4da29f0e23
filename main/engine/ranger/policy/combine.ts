// How the rulings of several policies come to one answer.
import { describePolicy } from '../../../../shared/wording/ranger.ts';
import type { CompiledPolicy } from './compiled.ts';
import { allOf, anyOf, doubtsOf, not, type Truth } from './truth.ts';

export interface Ruling {
  policy: CompiledPolicy;
  /** It is about the resource, and in force. */
  covers: Truth;
  allows: Truth;
  denies: Truth;
}

export interface Answer {
  allowed: Truth;
  /** Ranger's audit log names any one of them. None if no policy speaks, or if that is not known. */
  deciding: CompiledPolicy[];
  /** The others that speak of it, or may. */
  others: CompiledPolicy[];
}

/** The first that applies decides. A tag's denial yields only to an override, and its allow to any denial. */
const RANKS = [
  { overrides: true, kind: 'tag', says: 'denies' },
  { overrides: true, kind: 'resource', says: 'denies' },
  { overrides: true, kind: 'tag', says: 'allows' },
  { overrides: true, kind: 'resource', says: 'allows' },
  { overrides: false, kind: 'tag', says: 'denies' },
  { overrides: false, kind: 'resource', says: 'denies' },
  { overrides: false, kind: 'tag', says: 'allows' },
  { overrides: false, kind: 'resource', says: 'allows' },
] as const;

/**
 * Ranger's engine stops early in ways that its documented order does not foresee, where a tag policy and an
 * override meet. What it then answers depends on its version and its caches.
 */
function orderDoubts(rulings: Ruling[], ranks: Ruling[][]): string[] {
  const [, , overridingTags = [], , tagDenials = [], denials = [], tagAllows = []] = ranks;
  const onResource = rulings.filter(({ policy }) => policy.ref.kind === 'resource');
  const overrides = onResource.filter(({ policy }) => policy.ref.overrides);
  if (overrides.length === 0 || overridingTags.some(({ allows }) => allows === true)) return [];
  const covering = overrides.filter(({ covers }) => covers !== false);
  const allowing = overrides.filter(({ allows }) => allows !== false);
  const isLastWord = onResource.filter(({ covers }) => covers === true).length < 2;
  const contested =
    tagDenials.length > 0 &&
    allowing.length > 0 &&
    (covering.length > 1 && covering.some(({ allows }) => allows !== true)
      ? allowing[0]
      : isLastWord && allowing.find(({ policy }) => policy.hasDeny));
  const shielding =
    tagAllows.length > 0 &&
    denials.length > 0 &&
    !tagDenials.some(({ denies }) => denies === true) &&
    !overrides.some(({ allows, denies }) => allows === true || denies === true) &&
    overrides.find(({ policy }) => !policy.hasDeny);
  const [tag, override] = contested ? [tagDenials[0], contested] : [tagAllows[0], shielding];
  return tag && override
    ? [
        `Where ${describePolicy(tag.policy.ref)} meets ${describePolicy(override.policy.ref)}, Ranger's answer depends on the order in which it looks at them.`,
      ]
    : [];
}

/** `rulings` has each policy that Ranger would look at, which is more than those that cover the resource. */
export function combine(rulings: Ruling[]): Answer {
  const speaking = rulings.filter(({ allows, denies }) => allows !== false || denies !== false);
  const ranks = RANKS.map(({ overrides, kind, says }) =>
    speaking.filter(
      (each) =>
        each.policy.ref.overrides === overrides && each.policy.ref.kind === kind && each[says] !== false,
    ),
  );
  let allowed: Truth = false;
  let deciding: Ruling[] = [];
  for (const [at, { overrides, kind, says }] of [...RANKS.entries()].reverse()) {
    const rank = ranks[at] ?? [];
    const holds = anyOf(rank.map((each) => each[says]));
    allowed = says === 'allows' ? anyOf([holds, allowed]) : allOf([not(holds), allowed]);
    // Ranger may stop at a tag's ruling that an override only repeats.
    const repeated =
      overrides && kind === 'resource' ? speaking.filter(({ policy }) => policy.ref.kind === 'tag') : [];
    if (holds === true) deciding = [...rank, ...repeated].filter((each) => each[says] === true);
  }
  const doubts = ranks[0]?.some(({ denies }) => denies === true) ? [] : orderDoubts(rulings, ranks);
  const answer = doubts.length > 0 || typeof allowed !== 'boolean' ? doubtsOf(allowed, doubts) : allowed;
  const policies = typeof answer === 'boolean' ? deciding.map(({ policy }) => policy) : [];
  return {
    allowed: answer,
    deciding: policies,
    others: speaking.map(({ policy }) => policy).filter((policy) => !policies.includes(policy)),
  };
}

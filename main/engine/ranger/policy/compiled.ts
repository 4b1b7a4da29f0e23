// One policy, and what it says of one request.
import { describePolicy } from '../../../../shared/wording/ranger.ts';
import type { PolicyRef } from '../../../../shared/contract/ranger.ts';
import type { Condition, Item, Pattern, Policy } from '../wire.ts';
import type { Caller, Memberships } from './caller.ts';
import { fitsAddress } from './match.ts';
import { isInForce } from './schedule.ts';
import { allOf, anyOf, not, type Truth } from './truth.ts';
import { ownAccess, type Vocabulary } from './vocabulary.ts';

export interface CompiledItem extends Item {
  /** As written, without other services'. */
  written: string[];
  /** With what those imply. */
  covered: Set<string>;
}

export interface CompiledPolicy {
  ref: PolicyRef;
  source: Policy;
  vocabulary: Vocabulary;
  /** It covers what any one of these does. */
  resources: Record<string, Pattern>[];
  allows: CompiledItem[];
  allowExceptions: CompiledItem[];
  denies: CompiledItem[];
  denyExceptions: CompiledItem[];
  /** Ranger looks at such policies first. */
  hasDeny: boolean;
}

export interface Request {
  caller: Caller;
  access: string;
  host: string | null;
  nowMs: number;
}

/** Null for one that the plugin leaves out. */
export function compile(
  source: Policy,
  kind: PolicyRef['kind'],
  vocabulary: Vocabulary,
): CompiledPolicy | null {
  if (!source.isEnabled || source.policyType !== 0) return null;
  const itemsOf = (items: Item[]) =>
    items.map((item) => {
      const written = item.accesses.flatMap(({ type, isAllowed }) => (isAllowed && ownAccess(type)) || []);
      return { ...item, written, covered: new Set(written.flatMap((each) => vocabulary.expand(each))) };
    });
  const { policyItems, denyPolicyItems, allowExceptions, denyExceptions } = source;
  const isAboutKafka = [policyItems, denyPolicyItems, allowExceptions, denyExceptions]
    .flat()
    .some(({ accesses }) => accesses.length === 0 || accesses.some(({ type }) => ownAccess(type)));
  if (kind === 'tag' && !isAboutKafka && !source.isAuditEnabled) return null;
  const ifDenials = (items: Item[]) => (vocabulary.hasDenials ? itemsOf(items) : []);
  return {
    ref: {
      id: source.id,
      name: source.name,
      kind,
      zone: source.zoneName || null,
      overrides: source.policyPriority > 0,
    },
    source,
    vocabulary,
    resources: [source.resources, ...source.additionalResources],
    allows: itemsOf(policyItems),
    allowExceptions: ifDenials(allowExceptions),
    denies: ifDenials(denyPolicyItems),
    denyExceptions: ifDenials(denyExceptions),
    hasDeny: source.isDenyAllElse || denyPolicyItems.length > 0,
  };
}

export const itemsIn = ({
  allows,
  allowExceptions,
  denies,
  denyExceptions,
}: CompiledPolicy): CompiledItem[] => [...allows, ...allowExceptions, ...denies, ...denyExceptions];

/** The addresses that its conditions single out. */
export const rangesIn = (policy: CompiledPolicy): string[] =>
  [policy.source, ...itemsIn(policy)]
    .flatMap(({ conditions }) => conditions)
    .flatMap(({ type, values }) => (policy.vocabulary.isAddressCondition(type) ? values : []));

const meets = ({ ref, vocabulary }: CompiledPolicy, conditions: Condition[], host: string | null): Truth =>
  allOf(
    conditions.map(({ type, values }) =>
      vocabulary.isAddressCondition(type)
        ? fitsAddress(values, host)
        : [`The condition ${type} of ${describePolicy(ref)} is worked out on the broker.`],
    ),
  );

export const isScheduled = ({ source, ref }: CompiledPolicy, nowMs: number): Truth =>
  isInForce(source.validitySchedules, nowMs, describePolicy(ref));

/** Given that it covers the resource, and is in force. */
export function ruling(policy: CompiledPolicy, request: Request, memberships: Memberships) {
  const { caller, access, host } = request;
  const fits = (items: CompiledItem[]) =>
    anyOf(
      items.map(
        (item) =>
          item.covered.has(access) &&
          allOf([memberships.includes(item, caller), meets(policy, item.conditions, host)]),
      ),
    );
  const isDenied = allOf([fits(policy.denies), not(fits(policy.denyExceptions))]);
  const isAllowed = allOf([fits(policy.allows), not(fits(policy.allowExceptions))]);
  const applies = meets(policy, policy.source.conditions, host);
  return {
    allows: allOf([applies, not(isDenied), isAllowed]),
    denies: allOf([applies, anyOf([isDenied, policy.source.isDenyAllElse && not(isAllowed)])]),
  };
}

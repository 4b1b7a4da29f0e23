import type { NameRule, RuleEffect, RuleKind, RulePreview } from './contract/glossary.ts';
import { tagOf } from './fields.ts';
import { formatCount, formatSome, plural } from './format.ts';

export const RULE_KIND_PLURALS: Record<RuleKind, string> = {
  topic: 'topics',
  group: 'groups',
  field: 'fields',
  table: 'tables',
  column: 'columns',
  index: 'indexes',
};

export const describePattern = ({ pattern, within }: NameRule): string =>
  within ? `${pattern} in ${within}` : pattern;

export const describeDispute = (offers: RuleEffect['offers']): string =>
  `Gets no owner, since rules disagree: ${formatSome(offers.map(({ rule, value }) => `${value} (${rule})`))}.`;

export function describeEffect({ field, state, offers }: RuleEffect): string {
  if (state === 'disputed') return describeDispute(offers);
  const tag = tagOf(field);
  const what =
    tag === null
      ? `The owner ${[...new Set(offers.map(({ value }) => value))].join(' or ')}`
      : `The tag ${tag}`;
  const from = `the ${offers.length > 1 ? 'rules' : 'rule'} ${formatSome(offers.map(({ rule }) => rule))}`;
  return state === 'given'
    ? `${what} comes from ${from}.`
    : `${what} from ${from} gives way to what was set here.`;
}

export function describePreview(
  kind: RuleKind,
  { total, candidates, disputed, outranked }: RulePreview,
): string {
  const many = RULE_KIND_PLURALS[kind];
  if (candidates === 0) return `No ${many} are known yet. The rule applies to those that appear.`;
  return [
    `Matches ${formatCount(total)} of ${plural(candidates, kind, many)}.`,
    disputed > 0 && `Another rule disputes the owner of ${formatCount(disputed)}.`,
    outranked > 0 && `${plural(outranked, 'keeps', 'keep')} another owner.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Tags, terms or synonyms as people list them. */
export const splitList = (text: string): string[] =>
  text
    .split(/[,;|\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

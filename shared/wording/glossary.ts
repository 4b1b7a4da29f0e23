import { NameRule, type RuleEffect, type RuleKind, type RulePreview } from '../contract/glossary.ts';
import type { ImportChange, ImportPlan } from '../contract/transfer.ts';
import { tagOf } from '../metadata/fields.ts';
import { formatCount, formatSome, formatValue, plural } from '../format.ts';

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
  `Gets no owner, since rules disagree: ${formatSome(offers.map(({ rule, value }) => `${rule} gives ${value}`))}.`;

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
    disputed > 0 && `Rules disagree on the owner of ${plural(disputed, kind, many)}.`,
    outranked > 0 && `Another owner stays on ${plural(outranked, kind, many)}.`,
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

export function describeRule(value: unknown): string {
  const rule = NameRule.safeParse(value).data;
  if (!rule) return formatValue(value);
  const gives = [rule.owner && `owner ${rule.owner}`, rule.tags.length > 0 && `tags ${rule.tags.join(', ')}`];
  const parts = [...gives, rule.priority !== 0 && `priority ${rule.priority}`].filter(Boolean);
  return `${RULE_KIND_PLURALS[rule.kind]} ${describePattern(rule)}: ${parts.join('; ')}`;
}

/** One line of an import's preview. A member of a set reads as its name, not as true or false. */
export function describeChange({ field, action, before, after }: ImportChange) {
  const [, set, member] = /^(tag|term|synonym):(.*)$/s.exec(field) ?? [];
  if (set && member)
    return {
      what: set,
      before: action === 'remove' ? member : null,
      after: action === 'remove' ? null : member,
    };
  if (field === 'exists') return { what: after ? 'created' : 'deleted', before: null, after: null };
  const shown = (value: unknown) =>
    value === null ? null : field === 'rule' ? describeRule(value) : formatValue(value);
  return { what: field, before: shown(before), after: shown(after) };
}

export function describePlan({ rows, changes }: ImportPlan): string {
  if (changes.length === 0) return `Nothing to change in ${plural(rows, 'row')}.`;
  const count = (wanted: string) => formatCount(changes.filter(({ action }) => action === wanted).length);
  const entities = plural(new Set(changes.map(({ id }) => id)).size, 'entity', 'entities');
  return `${plural(changes.length, 'change')} to ${entities}: ${count('add')} added, ${count('change')} replaced, ${count('remove')} removed.`;
}

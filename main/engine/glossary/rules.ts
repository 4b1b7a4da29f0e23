import { NameRule, type RuleEffect } from '../../../shared/contract/glossary.ts';
import { tagField } from '../../../shared/metadata/fields.ts';
import { fail, toProblem } from '../../../shared/problem.ts';
import type { Store } from '../store/store.ts';
import type { Candidate } from './candidates.ts';
import { checkedLabel, loadDefinitions, type Definition } from './definitions.ts';
import { compilePattern } from './patterns.ts';

export interface ActiveRule extends NameRule {
  name: string;
  matches: (candidate: Candidate) => boolean;
}

export interface Offered {
  /** Undefined when the rules disagree. */
  value: string | boolean | undefined;
  offers: RuleEffect['offers'];
}

const MAX_TAGS = 20;

/** Trims, and refuses what could not be applied. A rule that is still being typed need not give anything. */
export function checkedRule({ kind, priority, ...typed }: NameRule, { unfinished = false } = {}): NameRule {
  const [pattern, within] = [typed.pattern.trim(), typed.within?.trim() || null];
  const owner = typed.owner?.trim() ? checkedLabel(typed.owner, 'team’s name') : null;
  const tags = [...new Set(typed.tags.filter((tag) => tag.trim()).map((tag) => checkedLabel(tag, 'tag')))];
  for (const each of [pattern, within ?? '*']) compilePattern(each);
  if (within !== null && kind !== 'field' && kind !== 'column')
    fail('bad-input', 'Only a rule for fields or columns can have “within”.', 'Leave it out.');
  if (tags.length > MAX_TAGS) fail('bad-input', `A rule gives at most ${MAX_TAGS} tags.`, 'Split it in two.');
  if (owner === null && tags.length === 0 && !unfinished)
    fail('bad-input', 'The rule gives nothing.', 'Give it an owner, a tag or both.');
  return { kind, pattern, within, owner, tags, priority };
}

export function activate(name: string, rule: NameRule): ActiveRule {
  const [own, around] = [compilePattern(rule.pattern), rule.within && compilePattern(rule.within)];
  return {
    ...rule,
    name,
    matches: ({ kind, names, within }) =>
      kind === rule.kind && (!around || within.some(around)) && names.some(own),
  };
}

function readRule({ fields, conflicts }: Definition): { rule: NameRule | null; trouble: string | null } {
  const parsed = NameRule.safeParse(fields.get('rule'));
  if (!parsed.success)
    return { rule: null, trouble: 'The governance topic holds no rule that this version can read.' };
  try {
    const trouble = conflicts.includes('rule')
      ? 'Edits to it conflict, so it gives no owner. Save it again.'
      : null;
    return { rule: checkedRule(parsed.data), trouble };
  } catch (error) {
    return { rule: null, trouble: toProblem(error).message };
  }
}

export const loadRules = (store: Store, workspace: number | null) =>
  loadDefinitions(store, workspace, 'rule')
    .filter(({ deleted }) => !deleted)
    .map((definition) => ({ ...definition, ...readRule(definition) }));

export const activeRules = (store: Store, workspace: number | null): ActiveRule[] =>
  loadRules(store, workspace).flatMap(({ name, rule, trouble }) =>
    rule ? activate(name, trouble ? { ...rule, owner: null } : rule) : [],
  );

/**
 * What the rules give one entity, by field. Tags add up. The owner is that of the highest priority, and nobody if
 * those rules disagree: neither their order nor their age decides.
 */
export function offersFor(rules: ActiveRule[], candidate: Candidate): Map<string, Offered> {
  const matching = rules.filter(({ matches }) => matches(candidate));
  const offered = new Map<string, Offered>();
  const owning = matching.filter(({ owner }) => owner !== null);
  const highest = Math.max(...owning.map(({ priority }) => priority));
  const owners = owning
    .filter(({ priority }) => priority === highest)
    .map(({ name, owner }) => ({ rule: name, value: owner as string }));
  const [first] = owners;
  if (first) {
    const agree = owners.every(({ value }) => value === first.value);
    offered.set('owner', { value: agree ? first.value : undefined, offers: owners });
  }
  for (const { name, tags } of matching) {
    for (const field of tags.map(tagField)) {
      const earlier = offered.get(field)?.offers ?? [];
      offered.set(field, { value: true, offers: [...earlier, { rule: name, value: true }] });
    }
  }
  return offered;
}

import type {
  NameRule,
  RuleEffect,
  RuleInfo,
  RuleMatch,
  RulePreview,
} from '../../../shared/contract/glossary.ts';
import { tagField } from '../../../shared/metadata/fields.ts';
import { formatSome, formatValue } from '../../../shared/format.ts';
import { describeDispute } from '../../../shared/wording/glossary.ts';
import { entityVia } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import { loadDecisions } from '../governance/decisions.ts';
import { plain } from '../governance/publisher.ts';
import { resolveField } from '../governance/resolve.ts';
import type { Store } from '../store/store.ts';
import { loadCandidates } from './candidates.ts';
import { isLeftToRules } from './rule-values.ts';
import { activate, activeRules, checkedRule, loadRules, offersFor, type Offered } from './rules.ts';

/** What people or sources say of owners and tags, where that outranks a rule. By `SUBJECT FIELD`. */
export function outranking(store: Store, workspace: number | null, subject?: string): Map<string, unknown> {
  const where = `(field = 'owner' OR field GLOB 'tag:*') ${subject ? 'AND subject = @subject' : ''}`;
  const params = { workspace, subject: subject ?? null };
  const observed = store.all<{ place: string; value: string }>(
    `SELECT subject || ' ' || field AS place, value FROM fields WHERE workspace = @workspace AND ${where}
       AND value <> 'null' AND (subject, field) IN (
         SELECT subject, field FROM sightings WHERE workspace = @workspace AND ${where} AND ended_at IS NULL
         UNION SELECT subject, field FROM observations WHERE workspace = @workspace AND ${where} AND value <> 'null')`,
    params,
  );
  const said = new Map(observed.map(({ place, value }) => [place, JSON.parse(value) as unknown]));
  const decisions = loadDecisions(store, workspace, where, params);
  for (const [place, all] of Map.groupBy(decisions, (each) => `${each.subject} ${each.field}`)) {
    const { winner } = resolveField(all[0]?.field ?? '', all);
    if (!isLeftToRules(winner, all)) said.set(place, winner?.value);
    else if (winner) said.delete(place);
  }
  return said;
}

export function listRules(store: Store, workspace: number | null): RuleInfo[] {
  const said = outranking(store, workspace);
  const rows = store.all<{ rule: string; subject: string; disputed: number }>(
    `SELECT o.value ->> 'rule' AS rule, subject, max(v.value IS NULL) AS disputed
     FROM rule_values v, json_each(offers) o WHERE workspace = @workspace GROUP BY 1, 2`,
    { workspace },
  );
  const byRule = Map.groupBy(rows, ({ rule }) => rule);
  return loadRules(store, workspace).map(({ name, rule, trouble }) => {
    const matches = byRule.get(name) ?? [];
    const disputed = matches.filter((each) => each.disputed && !said.has(`${each.subject} owner`));
    return { name, rule, trouble, matches: matches.length, disputed: disputed.length };
  });
}

export function explainRules(store: Store, workspace: number | null, subject: string): RuleEffect[] {
  const rows = store.all<{ field: string; value: string | null; offers: string }>(
    'SELECT field, value, offers FROM rule_values WHERE workspace = @workspace AND subject = @subject',
    { workspace, subject },
  );
  if (rows.length === 0) return [];
  const said = outranking(store, workspace, subject);
  return rows.map(({ field, value, offers }) => ({
    field,
    state: said.has(`${subject} ${field}`) ? 'outranked' : value === null ? 'disputed' : 'given',
    offers: JSON.parse(offers) as RuleEffect['offers'],
  }));
}

type Verdict = Pick<RuleMatch, 'outcome' | 'note'>;

function ownerVerdict(owner: string | null, set: unknown, { value, offers }: Offered): Verdict {
  if (owner === null) return { outcome: null, note: null };
  if (set === owner) return { outcome: 'given', note: null };
  if (set !== undefined)
    return {
      outcome: 'outranked',
      note: set === null ? 'Its owner was cleared by hand.' : `Keeps its owner ${formatValue(set)}.`,
    };
  if (value === undefined) return { outcome: 'disputed', note: describeDispute(offers) };
  return value === owner
    ? { outcome: 'given', note: null }
    : {
        outcome: 'outranked',
        note: `The rule ${offers[0]?.rule} has a higher priority, and gives ${value}.`,
      };
}

/** `members` are the connections of the workspace, with the one that asks first. */
export function previewRule(
  store: Store,
  members: [Connection, ...Connection[]],
  { name, rule: typed, limit }: { name: string; rule: NameRule; limit?: number | undefined },
): RulePreview {
  const [{ workspace }] = members;
  const rule = activate(name.trim() || 'this one', checkedRule(typed, { unfinished: true }));
  const others = activeRules(store, workspace).filter(
    (each) => each.name.toLowerCase() !== rule.name.toLowerCase(),
  );
  const candidates = loadCandidates(store, workspace, new Set([rule.kind]));
  const said = outranking(store, workspace);
  const matches = candidates.filter(rule.matches).map((candidate) => {
    const offered = offersFor([rule, ...others], candidate).get('owner') ?? { value: undefined, offers: [] };
    const { outcome, note } = ownerVerdict(rule.owner, said.get(`${candidate.id} owner`), offered);
    const removed = rule.tags.filter((tag) => said.get(`${candidate.id} ${tagField(tag)}`) === false);
    const notes = [note, removed.length > 0 && `${formatSome(removed)} was removed by hand.`];
    return { id: candidate.id, outcome, note: notes.filter(Boolean).join(' ') || null };
  });
  const count = (wanted: Verdict['outcome']) => matches.filter(({ outcome }) => outcome === wanted).length;
  return {
    total: matches.length,
    disputed: count('disputed'),
    outranked: count('outranked'),
    candidates: candidates.length,
    matches: matches
      .sort((a, b) => Number(!a.note) - Number(!b.note) || (a.id < b.id ? -1 : 1))
      .slice(0, limit)
      .map((match) => ({ ...plain(entityVia(members, match.id)), ...match })),
  };
}

import type { Decision } from '../../shared/contract/governance.ts';
import { tagOf, type TextField } from '../../shared/metadata/fields.ts';
import { formatValue } from '../../shared/format.ts';
import { runnerOf, TIE_WORDS } from '../../shared/metadata/app-fields.ts';
import { claimOf } from '../../shared/metadata/evidence-fields.ts';
import { Check, CHECK_PREFIX } from '../../shared/metadata/quality-checks.ts';
import { describeRule } from '../../shared/wording/glossary.ts';
import { describeCheck } from '../../shared/wording/quality.ts';
import { labelOf } from '../../shared/wording/topology.ts';
import { labelOf as labelOfKind } from '../catalog/kinds.ts';

export const FIELD_LABELS: Record<TextField, string> = {
  owner: 'Owner',
  service: 'Service',
  sensitivity: 'Sensitivity',
  sla: 'SLA',
  description: 'Description',
};

export function fieldLabel(field: string): string {
  const tag = tagOf(field);
  if (tag !== null) return `Tag ${tag}`.trim();
  const [, set, member] = /^(term|synonym|cleared|stops):(.+)$/s.exec(field) ?? [];
  if (set === 'stops') return `${member} stops here`;
  if (set) return `${set === 'cleared' ? 'Cleared for' : labelOfKind(set)} ${member}`;
  if (field.startsWith(CHECK_PREFIX)) return `Check ${field.slice(CHECK_PREFIX.length)}`;
  const [claim, runner] = [claimOf(field), runnerOf(field)];
  if (claim) return `${labelOfKind(TIE_WORDS[claim.kind])} ${claim.name}`;
  if (runner !== null) return `Runner ${runner}`;
  const [, relation, target] = /^edge:(\w+):(.+)$/s.exec(field) ?? [];
  if (relation && target) return `${labelOfKind(relation)} ${labelOf(target)}`;
  return Object.hasOwn(FIELD_LABELS, field) ? FIELD_LABELS[field as TextField] : field;
}

/** A rule or a check reads as on its own page. One that cannot be understood stays JSON. */
export function valueText(field: string, value: unknown): string {
  if (field === 'rule') return describeRule(value);
  const check = field.startsWith(CHECK_PREFIX) ? Check.safeParse(value).data : undefined;
  return check ? describeCheck(check) : formatValue(value);
}

/** One side of a conflict. */
export function offerOf({ field, value }: Decision): string {
  if (tagOf(field) !== null) return value === true ? 'Tagged' : 'Not tagged';
  return value === null ? '(cleared)' : valueText(field, value);
}

import type { Decision } from '../../shared/contract/governance.ts';
import { tagOf, type TextField } from '../../shared/fields.ts';
import { formatValue } from '../../shared/format.ts';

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
  return Object.hasOwn(FIELD_LABELS, field) ? FIELD_LABELS[field as TextField] : field;
}

/** One side of a conflict. */
export function offerOf({ field, value }: Decision): string {
  if (tagOf(field) !== null) return value === true ? 'Tagged' : 'Not tagged';
  return value === null ? '(cleared)' : formatValue(value);
}

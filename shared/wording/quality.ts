import { parseSpan } from './alert.ts';
import type { CheckStatus, Period, QualityState } from '../contract/quality.ts';
import type { Impact } from '../contract/topology.ts';
import { formatCount, formatDuration, formatSome, plural } from '../format.ts';
import type { Check, CheckKind } from '../metadata/quality-checks.ts';
import { describeContact } from './topology.ts';

export const CHECK_LABELS: Record<CheckKind, string> = {
  freshness: 'Freshness',
  volume: 'Volume',
  schema: 'Schema',
  'not-null': 'Not null',
  range: 'Range',
  pattern: 'Pattern',
  allowed: 'Allowed values',
};

export const STATE_LABELS: Record<QualityState | Period['state'], string> = {
  breach: 'Breach',
  unknown: 'Unknown',
  stale: 'Stale',
  unchecked: 'Not checked',
  ok: 'OK',
  unobserved: 'Unobserved',
};

export const describeSpan = (span: string): string => formatDuration(parseSpan(span));

/** A share that is not nought never shows as nought. */
export const formatPercent = (percent: number): string => `${Number(percent.toPrecision(3))}%`;

function between(min: string | undefined, max: string | undefined): string {
  if (min === undefined) return `at most ${max}`;
  return max === undefined ? `at least ${min}` : `from ${min} to ${max}`;
}

export function describeCheck(check: Check, mostValues = 6): string {
  switch (check.kind) {
    case 'freshness':
      return `The newest record must be at most ${describeSpan(check.within)} old`;
    case 'volume': {
      const [min, max] = [check.min, check.max].map((each) =>
        each === undefined ? each : formatCount(each),
      );
      const noun = (check.max ?? check.min) === 1 ? 'record' : 'records';
      return `It must get ${between(min, max)} ${noun} in ${describeSpan(check.window)}`;
    }
    case 'schema':
      return `Each ${check.side} must fit the topic's schema`;
    case 'not-null':
      return `${check.field} must not be null or missing`;
    case 'range':
      return `${check.field} must be ${between(check.min, check.max)}`;
    case 'pattern':
      return `${check.field} must match ${check.pattern}`;
    case 'allowed': {
      const more = check.values.length - mostValues;
      return `${check.field} must be one of ${check.values.slice(0, mostValues).join(', ')}${more > 0 ? ` and ${formatCount(more)} more` : ''}`;
    }
  }
}

export const titleOf = ({ check, name }: Pick<CheckStatus, 'check' | 'name'>): string =>
  check ? describeCheck(check) : name;

export const describeSample = (check: Check): string | null =>
  'records' in check
    ? `the newest ${plural(check.records, 'record')}${check.tolerate ? `, ${formatPercent(check.tolerate)} may fail` : ''}`
    : null;

export function formatFigure(kind: CheckKind, figure: number): string {
  if (kind === 'freshness') return formatDuration(Math.round(figure));
  return kind === 'volume' ? formatCount(figure) : formatPercent(figure);
}

export function describeOwner({ owner, contact, names, possible }: Impact['owners'][number]): string {
  const about = owner === null ? formatSome(names) : describeContact(contact);
  return `${possible ? 'possibly ' : ''}${owner ?? 'no known owner'}${about && ` (${about})`}`;
}

export const describeDownstream = (owners: Impact['owners']): string =>
  owners.length > 0
    ? `Downstream: ${formatSome(owners.map(describeOwner), 5)}.`
    : 'Nothing is known to be downstream.';

import type { AlertKind, AlertRule, Incident } from '../contract/alerts.ts';
import { formatCount, formatDuration, plural } from '../format.ts';
import { fail } from '../problem.ts';

interface KindWording {
  label: string;
  /** What a rule's target names. */
  covers: 'group' | 'topic' | 'application' | null;
  threshold: 'records' | 'time' | null;
}

export const ALERT_KINDS: Record<AlertKind, KindWording> = {
  lag: { label: 'Lag in records', covers: 'group', threshold: 'records' },
  'lag-time': { label: 'Lag in time', covers: 'group', threshold: 'time' },
  silence: { label: 'Silent topic', covers: 'topic', threshold: 'time' },
  'app-health': { label: 'Degraded application', covers: 'application', threshold: null },
  offline: { label: 'Offline partitions', covers: 'topic', threshold: null },
  'under-replicated': { label: 'Under-replicated partitions', covers: 'topic', threshold: null },
  unreachable: { label: 'Unreachable cluster', covers: null, threshold: null },
  quality: { label: 'Quality breach', covers: 'topic', threshold: null },
};

/** With a policy's name, the target of a quality rule that covers the policy's topics. No topic has a colon in its name. */
export const POLICY_TARGET = 'policy:';

export const INCIDENT_STATES: Record<
  Exclude<Incident['state'], 'closed'> | NonNullable<Incident['ending']>,
  string
> = {
  firing: 'Firing',
  recovering: 'Recovering',
  unknown: 'Cannot tell',
  resolved: 'Resolved',
  gone: 'No longer visible',
  'rule-changed': 'Rule changed',
};

export const incidentState = ({ state, ending }: Incident): string =>
  INCIDENT_STATES[state === 'closed' ? (ending ?? 'resolved') : state];

export function describeRule({ kind, target, threshold, forMs }: AlertRule): string {
  const who = `${target === '*' ? 'Any ' : ''}${ALERT_KINDS[kind].covers}${target === '*' ? '' : ` ${target}`}`;
  const condition = {
    lag: `${who} is over ${plural(threshold ?? 0, 'record')} behind`,
    'lag-time': `${who} is over ${formatDuration(threshold ?? 0)} behind`,
    silence: `${who} gets no record in ${formatDuration(threshold ?? 0)}`,
    'app-health': `${who} is degraded`,
    offline: `${who} has an offline partition`,
    'under-replicated': `${who} has an under-replicated partition`,
    unreachable: 'The cluster cannot be reached',
    quality: `${target.startsWith(POLICY_TARGET) ? `A topic of the policy ${target.slice(POLICY_TARGET.length)}` : who} fails a quality check`,
  }[kind];
  return (
    condition.replace(/^./, (first) => first.toUpperCase()) +
    (forMs > 0 ? `, for ${formatDuration(forMs)}` : '')
  );
}

export function describeCoverage({ kind, enabled, coverage }: AlertRule): string {
  if (!enabled) return 'Off.';
  if (!coverage) return 'Not checked yet.';
  const { matched, unknown, why } = coverage;
  const { covers } = ALERT_KINDS[kind];
  if (matched === 0 && kind === 'quality')
    return 'No topic that has a check matches, or an older rule covers them.';
  if (matched === 0) return why ?? `No visible ${covers} matches.`;
  const all = covers ? `Covers ${plural(matched, covers)}.` : 'Checked at each refresh.';
  return unknown > 0 ? `${all} Cannot tell for ${formatCount(unknown)}: ${why}` : all;
}

const UNITS_MS = { d: 864e5, h: 36e5, min: 6e4, m: 6e4, s: 1e3, ms: 1 };

/** A length of time as people type it: `90s`, `5m`, `2 h`, `1d` or `0`. */
export function parseSpan(typed: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(d|h|min|m|s|ms)$/.exec(typed.trim().toLowerCase()) ?? [];
  if (amount) return Math.round(Number(amount) * UNITS_MS[unit as keyof typeof UNITS_MS]);
  if (typed.trim() === '0') return 0;
  fail('bad-input', `"${typed}" is not a length of time.`, 'Write it with a unit: 90s, 5m, 2h or 1d.');
}

/** What `parseSpan` reads back exactly. */
export function spanText(ms: number): string {
  const [unit, size] = Object.entries(UNITS_MS).find(([, each]) => ms % each === 0) ?? ['ms', 1];
  return ms === 0 ? '0' : `${ms / size} ${unit}`;
}

export function parseThreshold(kind: AlertKind, typed: string): number {
  if (ALERT_KINDS[kind].threshold === 'time') return parseSpan(typed);
  if (/^(\d+|\d{1,3}(,\d{3})+)$/.test(typed.trim())) return Number(typed.replaceAll(',', ''));
  fail(
    'bad-input',
    `"${typed}" is not a number of records.`,
    'Write a whole number, such as 10000. For a time, use a rule on lag in time.',
  );
}

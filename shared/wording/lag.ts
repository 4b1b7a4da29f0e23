import type { Group, Lag, LagUnknown, Uncounted, Verdict } from '../contract/catalog.ts';
import { formatDuration, formatLag } from '../format.ts';

export const LAG_REASONS: Record<LagUnknown, string> = {
  'no-commit': 'No offset is committed',
  'no-end-offset': 'An end offset could not be read',
  'commit-past-end': 'A commit is past the end of the log',
  'not-read': 'The commits could not be read',
};

export const WHY_UNCOUNTED: Record<Uncounted, string> = {
  denied: 'Counting records takes READ on the topic',
  off: 'Reading records in the background is turned off, on Home',
  'too-far': 'The backlog is too large to count record by record',
  'not-yet': 'The records have not been counted yet',
  failed: 'The records could not be fetched',
};

export const VERDICTS: Record<Verdict, string> = {
  'lost-data': 'Lost data',
  'losing-data': 'About to lose data',
  stalled: 'Stalled',
  'falling-behind': 'Falling behind',
  rebalancing: 'Rebalancing',
  behind: 'Steadily behind',
  'catching-up': 'Catching up',
  unknown: 'Not known yet',
  'caught-up': 'Caught up',
};

export const lagInWords = (lag: Pick<Lag, 'lag' | 'lagAtLeast' | 'lagUnit'>): string =>
  `${formatLag(lag)} ${lag.lagUnit === 'offsets' ? 'offset' : 'record'}${(lag.lag ?? lag.lagAtLeast) === 1 ? '' : 's'}`;

export const formatAgeMs = (ms: number): string => (ms === 0 ? '0 s' : formatDuration(ms));

export function formatTimeLag({ lagMs, lagMsAtLeast }: Pick<Lag, 'lagMs' | 'lagMsAtLeast'>): string {
  if (lagMs !== null) return formatAgeMs(lagMs);
  return lagMsAtLeast > 0 ? `at least ${formatDuration(lagMsAtLeast)}` : 'unknown';
}

export function formatCatchUp({ catchUpMs, readRate, lag }: Group): string {
  if (catchUpMs !== null) return catchUpMs === 0 ? 'caught up' : `about ${formatDuration(catchUpMs)}`;
  return readRate === null || lag === null ? 'unknown' : 'not at this pace';
}

export const formatOffsetRate = (perSecond: number): string =>
  `${perSecond.toLocaleString('en-US', { maximumSignificantDigits: perSecond < 1 ? 2 : 3 })}/s`;

import { parseTime } from '../../../shared/parse-time.ts';
import { problem, ProblemError } from '../../../shared/problem.ts';

const LAST_MS = Date.UTC(9999, 0);

/** A span counts forward from now. */
export function expiryOf(typed: string, now: string): string {
  const nowMs = Date.parse(now);
  const isSpan = /^\d+(\.\d+)? ?[a-z]+$/.test(typed.trim());
  let timeMs = NaN;
  try {
    // Spans are read as "ago", so one is measured back from the last date and turned round.
    timeMs = isSpan ? nowMs + LAST_MS - parseTime(typed, LAST_MS) : parseTime(typed, nowMs);
  } catch {
    // Its remedy speaks of the past.
  }
  if (timeMs > nowMs && timeMs <= LAST_MS) return new Date(timeMs).toISOString();
  throw new ProblemError({
    ...problem(
      'bad-input',
      `"${typed}" is not a known span or a time in the future.`,
      'Give a span such as 12h, 90d or 52w, or a time such as 2030-01-31T00:00:00Z.',
    ),
    path: 'expires',
  });
}

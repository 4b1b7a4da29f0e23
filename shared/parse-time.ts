import { fail } from './problem.ts';

const AGO = /^-?(\d+(?:\.\d+)?) ?(s|m|min|h|d|w)(?: ago)?$/;
const UNIT_MS: Record<string, number> = { s: 1e3, m: 6e4, min: 6e4, h: 36e5, d: 864e5, w: 6048e5 };
const DATE_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d?\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

function parseDateTime(text: string): number {
  const [, year, month, day, time = '00:00', zone = ''] = DATE_TIME.exec(text) ?? [];
  // Date.parse would read 30 February as a day in March.
  if (new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCDate() !== Number(day))
    return NaN;
  const offset = /^[zu]/i.test(zone)
    ? 'Z'
    : zone && `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  // Kafka's own logs put a comma before the milliseconds.
  const clock = time.replace(',', '.').replace(/^\d:/, '0$&');
  return Date.parse(`${year}-${month}-${day}T${clock}${offset}`);
}

/** A time as people type it: ISO 8601 (local unless it names a zone), a span such as `15m`, or `@` and epoch ms. */
export function parseTime(typed: string, nowMs: number): number {
  const text = typed.trim();
  const [, amount, unit = ''] = AGO.exec(text) ?? [];
  let timeMs = parseDateTime(text);
  if (amount) timeMs = Math.round(nowMs - Number(amount) * (UNIT_MS[unit] ?? NaN));
  else if (/^@\d{1,15}$/.test(text)) timeMs = Number(text.slice(1));
  if (Number.isNaN(timeMs)) {
    fail(
      'bad-input',
      `"${text}" is not a time.`,
      'Write 2026-03-01T09:30:00Z, 2026-03-01 09:30 for local time, or how long ago: 15m, 2h, 7d.',
    );
  }
  // Kafka gives negative times other meanings, and has no record before 1970.
  return Math.max(0, timeMs);
}

export const instantOf = (typed: string): string => new Date(parseTime(typed, Date.now())).toISOString();

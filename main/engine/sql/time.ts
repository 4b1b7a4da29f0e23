const ISO =
  /^(\d{4}-\d\d-(\d\d))(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:[.,](\d+))?)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?$/i;
const SPAN = /^(\d+) ?(ms|s|sec|second|m|min|minute|h|hour|d|day|w|week)s?$/i;
const UNIT_MS: Record<string, number> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };

/**
 * An ISO 8601 time, in UTC unless it names a zone, as SQLite's own functions have it.
 * A time between two milliseconds gives their middle, which compares correctly with every record's.
 */
export function instantMs(text: string): number | null {
  const [, date, day, clock = '00:00', seconds = ':00', fraction = '', hours, minutes = '00'] =
    ISO.exec(text) ?? [];
  // Date.parse would read 30 February as a day in March.
  if (!date || new Date(date).getUTCDate() !== Number(day)) return null;
  const whole = Date.parse(`${date}T${clock}${seconds}${hours ? `${hours}:${minutes}` : 'Z'}`);
  if (Number.isNaN(whole)) return null;
  return whole + Number(fraction.slice(0, 3).padEnd(3, '0')) + (/[1-9]/.test(fraction.slice(3)) ? 0.5 : 0);
}

/** Text that sorts as its instant does, to the nanosecond. */
export function sortableInstant(text: unknown): string | null {
  const ms = typeof text === 'string' ? instantMs(text) : null;
  if (ms === null) return null;
  const finer = ISO.exec(text as string)?.[5]?.slice(3, 9) ?? '';
  return new Date(Math.floor(ms)).toISOString() + finer.padEnd(6, '0');
}

/** `15m`, `2 hours`. */
export function spanMs(text: string): number | null {
  const [, amount, unit = ''] = SPAN.exec(text.trim().toLowerCase()) ?? [];
  const ms = Number(amount) * (unit === 'ms' ? 1 : (UNIT_MS[unit.charAt(0)] ?? NaN));
  return ms > 0 && ms < 1e13 ? ms : null;
}

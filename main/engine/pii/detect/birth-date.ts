import { ABOUT_IT, anyOf, growing, outOf, shareOf, type Column, type Hit } from './column.ts';
import type { Form } from './form.ts';
import { DAY_MS } from '../../../../shared/time.ts';

const BIRTH = anyOf(`
  *birth birth* dob d_o_b bday bdate born geburt* geb_dat* naissance nacimiento nascimento nascita geboorte*
  urodzenia f[oö]delse* рождения 生日 出生 生年月日 생년월일`);
const NO_DATE = anyOf(
  'place city town weight name certificate rate month order discount bonus gift offer points amount',
);
/** A name that says which date it is. */
const OTHER_DATE = anyOf(`
  *date* *datum fecha at on since until from to time day year created founded released published built hired joined
  start* end* issued opened registered established`);

const YEAR = '(19\\d\\d|20\\d\\d)';
const WRITTEN = [
  `${YEAR}[-/.年] ?\\d\\d?[-/.月] ?\\d\\d?日?`,
  `\\d\\d?[-/.] ?\\d\\d?[-/.] ?${YEAR}`,
  `(?:\\d\\d?[. -]{1,2}\\p{L}{3,10}\\.?|\\p{L}{3,10}\\.? \\d\\d?,?)[ -]${YEAR}`,
].join('|');
const WHOLE = new RegExp(`^(?:${WRITTEN})(?:[T ][\\d:.]+ ?(?:Z|[+-][\\d:]+)?)?$`, 'u');

const writtenYear = (value: string) => Number(WHOLE.exec(value)?.slice(1).find(Boolean));

/** Also a bare year, and Avro's days, seconds or milliseconds since 1970. */
function anyYear(value: string): number {
  if (/^\d\d?[-/.]\d\d?[-/.]\d\d$/.test(value)) return 1900 + Number(value.slice(-2));
  if (!/^-?\d+$/.test(value)) return writtenYear(value);
  if (/^(?:19|20)\d\d(?:[01]\d[0-3]\d)?$/.test(value)) return Number(value.slice(0, 4));
  const size = Math.abs(Number(value));
  const unitMs = size < 40_000 ? DAY_MS : size < 3e9 ? 1000 : size < 3e12 ? 1 : 0.001;
  return size < 200 ? NaN : new Date(Number(value) * unitMs).getUTCFullYear();
}

export const BIRTH_DATE_IN_TEXT: Form = {
  kind: 'birth-date',
  what: 'dates after a word for birth',
  shape: new RegExp(`(?<=.)(?:${WRITTEN})`, 'u'),
  cue: new RegExp(
    `(?:${anyOf('birth birth_date birthday dob born geboren geburtsdatum naissance nacimiento').source})(?: \\p{L}{1,3})?$`,
    'u',
  ),
  confidence: 0.8,
};

const ENOUGH_DATES = 15;

/** Dates of events cluster in the last few years. Those of adults' births lie decades apart, and none is recent. */
function spreadLikeBirths(years: number[], thisYear: number): boolean {
  const sorted = years.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor((sorted.length - 1) * share)] ?? NaN;
  return at(0) >= thisYear - 110 && at(0.9) <= thisYear - 15 && at(0.9) - at(0.1) >= 20;
}

export function judgeBirthDate(column: Column, thisYear: number): Hit | null {
  const { name, values } = column;
  const isNamed =
    BIRTH.test(name) && !ABOUT_IT.test(name.replace(/ (?:at|ts|timestamp)$/, '')) && !NO_DATE.test(name);
  if (!isNamed && (OTHER_DATE.test(name) || values.length < ENOUGH_DATES)) return null;
  const years = values.map(isNamed ? anyYear : writtenYear);
  const isPast = (year: number) => year >= 1900 && year <= thisYear;
  if (shareOf(years, isPast) < (isNamed ? 0.6 : 0.95)) return null;
  const past = years.filter(isPast);
  const dates = outOf(past.length, column);
  const isSpread = spreadLikeBirths(past, thisYear);
  if (!isNamed && !isSpread) return null;
  // When a greeting was sent, and the like.
  if (/ (?:at|ts|timestamp)$/.test(name) && past.every((year) => year >= thisYear - 5)) return null;
  return {
    kind: 'birth-date',
    confidence: growing(isNamed ? 0.95 : 0.6, past.length),
    reason: isNamed
      ? `its name says birth, and ${dates} are past dates`
      : `${dates} are dates that spread over decades, as adults' births do`,
  };
}

// Reads what the decoders write: the inverse of scalars.ts. Each takes the path of its field, for the error.

import { Digits, isObject } from './exact-json.ts';
import { MAX_DECIMAL_DIGITS } from './scalars.ts';

/** A value that does not fit its schema. */
export class Misfit extends Error {
  readonly path: string;

  constructor(path: string, complaint: string) {
    super(`${path} ${complaint}.`);
    this.path = path;
  }
}

export function mustBe(path: string, what: string): never {
  throw new Misfit(path, `must be ${what}`);
}

export const listed = (names: string[]): string =>
  names.length > 12 ? `${names.slice(0, 12).join(', ')}…` : names.join(', ');

export const numberText = (value: unknown): string | undefined =>
  value instanceof Digits ? value.text : typeof value === 'number' ? String(value) : undefined;

/** A number as `unscaled` × 10^-`scale`. */
export function toDecimal(value: unknown): { unscaled: bigint; scale: number } | undefined {
  const [, whole, fraction = '', exponent = 0] =
    /^(-?\d+)(?:\.(\d+))?(?:e([-+]?\d+))?$/i.exec(numberText(value) ?? '') ?? [];
  const scale = fraction.length - Number(exponent);
  if (!whole || whole.length + Math.abs(scale) > 2 * MAX_DECIMAL_DIGITS) return undefined;
  return { unscaled: BigInt(whole + fraction), scale };
}

/** The number times 10^`scale`, if that is whole. */
export function scaled(value: unknown, scale: number): bigint | undefined {
  const decimal = toDecimal(value);
  if (!decimal) return undefined;
  const factor = 10n ** BigInt(Math.abs(scale - decimal.scale));
  if (scale >= decimal.scale) return decimal.unscaled * factor;
  return decimal.unscaled % factor === 0n ? decimal.unscaled / factor : undefined;
}

export function toInteger(value: unknown, path: string, bits: number, signed = true): bigint {
  const whole = typeof value === 'bigint' ? value : scaled(value, 0);
  const least = signed ? -(2n ** BigInt(bits - 1)) : 0n;
  const most = least + 2n ** BigInt(bits) - 1n;
  if (whole === undefined) mustBe(path, 'a whole number');
  return whole >= least && whole <= most ? whole : mustBe(path, `between ${least} and ${most}`);
}

export function toFloat(value: unknown, path: string, size: 4 | 8): number {
  if (value === 'NaN' || value === 'Infinity' || value === '-Infinity') return Number(value);
  const number = Number(numberText(value) ?? mustBe(path, 'a number'));
  return Number.isFinite(size === 4 ? Math.fround(number) : number)
    ? number
    : mustBe(path, `a number that fits ${8 * size} bits`);
}

export const toBoolean = (value: unknown, path: string): boolean =>
  typeof value === 'boolean' ? value : mustBe(path, 'true or false');

export function toUtf8(value: unknown, path: string): Buffer {
  if (typeof value !== 'string') mustBe(path, 'a string');
  return value.isWellFormed() ? Buffer.from(value) : mustBe(path, 'free of unpaired surrogates');
}

export function fromBase64(value: unknown, path: string): Buffer {
  const bytes = Buffer.from(typeof value === 'string' ? value : '', 'base64');
  const exact = bytes.toString('base64') === value || bytes.toString('base64url') === value;
  return exact ? bytes : mustBe(path, 'bytes in base64');
}

export const fromHex = (value: unknown, path: string): Buffer =>
  typeof value === 'string' && value.length % 2 === 0 && !/[^0-9a-f]/i.test(value)
    ? Buffer.from(value, 'hex')
    : mustBe(path, 'hex, with two digits for each byte');

export const fromUuid = (value: unknown, path: string): Buffer =>
  typeof value === 'string' && /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(value)
    ? Buffer.from(value.replaceAll('-', ''), 'hex')
    : mustBe(path, 'a UUID');

export const toArray = (value: unknown, path: string): unknown[] =>
  Array.isArray(value) ? value : mustBe(path, 'an array');

export const toMembers = (value: unknown, path: string): Map<string, unknown> =>
  isObject(value) ? new Map(Object.entries(value)) : mustBe(path, 'an object');

/** A misspelt name must not be dropped in silence. */
export function toFields(value: unknown, path: string, owner: string, names: string[]): Map<string, unknown> {
  const members = toMembers(value, path);
  for (const name of members.keys())
    if (!names.includes(name))
      throw new Misfit(`${path}.${name}`, `is not a field of ${owner}, which has ${listed(names) || 'none'}`);
  return members;
}

const TIME_EXAMPLES = {
  date: '2026-03-01',
  time: '09:30:00',
  'local-timestamp': '2026-03-01T09:30:00',
  timestamp: '2026-03-01T09:30:00Z',
};
const DATE_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[-+]\d\d:\d\d)?$/;

/** Since 1970 or midnight, in 10^-`digits` seconds. */
export function toTicks(
  value: unknown,
  path: string,
  kind: keyof typeof TIME_EXAMPLES,
  digits: number,
): bigint {
  const text = typeof value === 'string' ? value : '';
  const whole = kind === 'date' ? `${text}T00:00:00` : kind === 'time' ? `1970-01-01T${text}` : text;
  const [, clock = '', fraction = '', zone] = DATE_TIME.exec(whole) ?? [];
  const ms = Date.parse(clock + (zone ?? 'Z'));
  // Date.parse turns 30 February into March.
  const real = !Number.isNaN(ms) && new Date(`${clock}Z`).toISOString().startsWith(clock);
  if (!real || (zone !== undefined) !== (kind === 'timestamp'))
    mustBe(path, `a ${kind.replace('-', ' ')} such as "${TIME_EXAMPLES[kind]}"`);
  if (/[1-9]/.test(fraction.slice(digits))) mustBe(path, `a time with at most ${digits} decimals`);
  return BigInt(ms / 1000) * 10n ** BigInt(digits) + BigInt(fraction.slice(0, digits).padEnd(digits, '0'));
}

// Numbers and times as JSON text, with no digit lost.

import { malformed, type Integer } from './cursor.ts';

export const MAX_DECIMAL_DIGITS = 2000;
const SECONDS_A_DAY = 86_400;
/** 0000-01-01 and 9999-12-31, in days since 1970. */
const FIRST_DAY = -719_528;
const LAST_DAY = 2_932_896;

export function doubleJson(value: number): string {
  if (!Number.isFinite(value)) return `"${value}"`;
  return Object.is(value, -0) ? '-0.0' : String(value);
}

/** Short digits that mean the same 32-bit float: 0.1, not 0.10000000149011612. */
export function floatJson(value: number): string {
  if (value === 0 || !Number.isFinite(value)) return doubleJson(value);
  for (let digits = 6; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
}

/** `unscaled` is a big-endian integer in two's complement. */
export function decimalJson(unscaled: Buffer, scale: number): string {
  const { length } = unscaled;
  if (2 * length > MAX_DECIMAL_DIGITS || Math.abs(scale) > MAX_DECIMAL_DIGITS)
    malformed('a decimal has thousands of digits');
  const value =
    length > 6
      ? BigInt.asIntN(8 * length, BigInt(`0x${unscaled.toString('hex')}`))
      : length && unscaled.readIntBE(0, length);
  if (scale <= 0) return scale === 0 ? String(value) : `${value}e${-scale}`;
  const digits = String(value < 0 ? -value : value).padStart(scale + 1, '0');
  return `${value < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export const uuidText = (bytes: Buffer): string =>
  bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

const dates = new Map<number, string>();

/** Null outside the years 0 to 9999. */
export function dateText(days: number): string | null {
  if (days < FIRST_DAY || days > LAST_DAY) return null;
  let date = dates.get(days);
  if (date === undefined) {
    if (dates.size > 4096) dates.clear();
    dates.set(days, (date = new Date(days * SECONDS_A_DAY * 1000).toISOString().slice(0, 10)));
  }
  return date;
}

const two = (value: number) => (value < 10 ? `0${value}` : value);

export const fractionText = (fraction: number, digits: number): string =>
  digits === 0 ? '' : `.${String(fraction).padStart(digits, '0')}`;

/** Null outside one day. */
export function clockText(seconds: number, fraction: number, digits: number): string | null {
  if (seconds < 0 || seconds >= SECONDS_A_DAY) return null;
  const minutes = Math.floor(seconds / 60);
  return `${two(Math.floor(minutes / 60))}:${two(minutes % 60)}:${two(seconds % 60)}${fractionText(fraction, digits)}`;
}

/** With no zone. Null outside the years 0 to 9999. */
export function dateTimeText(seconds: number, fraction: number, digits: number): string | null {
  const days = Math.floor(seconds / SECONDS_A_DAY);
  const date = dateText(days);
  return date && `${date}T${clockText(seconds - days * SECONDS_A_DAY, fraction, digits)}`;
}

/** Whole seconds, and the rest, which is never negative. A tick is 10^-digits seconds. */
export function splitTicks(ticks: Integer, digits: number): [seconds: number, fraction: number] {
  const unit = 10 ** digits;
  if (typeof ticks === 'number') {
    const fraction = ((ticks % unit) + unit) % unit;
    return [Math.round((ticks - fraction) / unit), fraction];
  }
  const fraction = (Number(ticks % BigInt(unit)) + unit) % unit;
  return [Number((ticks - BigInt(fraction)) / BigInt(unit)), fraction];
}

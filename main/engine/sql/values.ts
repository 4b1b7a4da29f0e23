import { compactJson } from '../../../shared/payloads/json-text.ts';
import { digitsFinder, textsAt, valueAt } from './json-paths.ts';
import type { Step } from './syntax.ts';

/** A bigint is SQLite's INTEGER and a number its REAL, whole or not. */
export type SqlValue = string | number | bigint | null;

/**
 * How a field is handed to SQLite.
 * - `value`: as SQLite's own JSON functions would.
 * - `number`: for `<` and `>` with a number. Text that spells one is that number, and other text is null.
 * - `untyped`: for `=` with a number. Such text is a number only in formats that have no numbers.
 * - `ordered`: for sorting, `min` and `max`. The same, but only for plain decimals that no rounding touches.
 * - `identity`: its JSON, if `value` loses something: true, an object, a number too long. Else null.
 * - `written`: also a number that is only spelled differently, such as 1.50.
 */
export type Reading = 'value' | 'number' | 'untyped' | 'ordered' | 'identity' | 'written';

const INTEGER = /^[+-]?\d+$/;
const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const DECIMAL = /^-?\d+(?:\.\d+)?$/;
const MAY_HAVE_SPACE = /[\n\r\t\ufeff]|[:,{[] | [:,}\]]/;

export function numberOf(digits: string): number | bigint {
  if (digits.length > 40 || !INTEGER.test(digits)) return Number(digits);
  const integer = BigInt(digits);
  return BigInt.asIntN(64, integer) === integer ? integer : Number(digits);
}

/** One spelling for each number. */
function canonical(digits: string): string {
  const [mantissa = '', exponent = '0'] = digits.toLowerCase().split('e');
  const [whole = '', fraction = ''] = mantissa.replace(/^[+-]/, '').split('.');
  const all = (whole + fraction).replace(/^0+/, '');
  let length = all.length;
  while (all[length - 1] === '0') length--;
  return length === 0 ? '0' : `${all.slice(0, length)}e${Number(exponent) - fraction.length + all.length}`;
}

/** Whether SQLite would take this number for one of its neighbours. */
export function isTooLong(digits: string): boolean {
  if (digits.length < 16 && !/e/i.test(digits)) return false;
  const value = numberOf(digits);
  return typeof value === 'number' && canonical(digits) !== canonical(String(value));
}

/** A decimal of a fixed scale is padded with zeros, which do not make it another number. */
export const withoutPadding = (digits: string): string =>
  /^-?\d+\.\d{0,99}0$/.test(digits) ? digits.replace(/\.?0+$/, '') : digits;

/** What rounding takes from a whole number too large for SQLite, such as an unsigned one. It settles their ties. */
export function roundedOff(digits: SqlValue): number {
  if (typeof digits !== 'string' || !/^-?\d{19,20}$/.test(digits) || !isTooLong(digits)) return 0;
  return Number(BigInt(digits) - BigInt(String(Number(digits))));
}

/** Text from a format without types: a header, CSV, XML or a plain key. */
export function readText(text: string, reading: Reading): SqlValue {
  if (reading === 'value') return text;
  if (reading === 'identity' || reading === 'written') return null;
  if (reading === 'ordered') return DECIMAL.test(text) && !isTooLong(text) ? numberOf(text) : text;
  if (NUMBER.test(text)) return numberOf(text);
  if (reading === 'number') return null;
  return text === 'true' ? 1n : text === 'false' ? 0n : text;
}

export function toJson(value: SqlValue | Uint8Array): string {
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString('hex')}"`;
  if (typeof value === 'bigint') return String(value);
  // As SQLite writes infinity.
  return value === Infinity ? '9e999' : value === -Infinity ? '-9e999' : JSON.stringify(value);
}

/** A row of the answer, from a row in which each value is followed by its JSON or by null. */
export function cellsOf(row: SqlValue[]): string[] {
  const cells: string[] = [];
  for (let at = 0; at < row.length; at += 2)
    cells.push((row[at + 1] as string | null) ?? toJson(row[at] ?? null));
  return cells;
}

const compact = (json: string) => (MAY_HAVE_SPACE.test(json) ? compactJson(json) : json.trim());

export type PathReader = (parsed: unknown, json: string, typed: boolean) => SqlValue;

/** Reads one path of a document that is given both parsed and as text. What is missing is null. */
export function pathReader(steps: Step[], reading: Reading): PathReader {
  const asJson = reading === 'identity' || reading === 'written';
  const several = steps.includes(null);
  const digitsOf = digitsFinder(steps);
  return (parsed, json, typed) => {
    const value = valueAt(parsed, steps, !typed);
    if (value === undefined || value === null) return null;
    if (typeof value === 'string') {
      if ((reading === 'untyped' || reading === 'ordered') && typed) return value;
      // Valid JSON, but lost on its way through UTF-8.
      return asJson && !value.isWellFormed() ? JSON.stringify(value) : readText(value, reading);
    }
    if (typeof value === 'number') {
      if (!asJson) return Number.isInteger(value) ? numberOf(digitsOf(json, value)) : value;
      const digits = digitsOf(json, value);
      if (reading === 'written') return digits === String(value) ? null : digits;
      return isTooLong(digits) ? withoutPadding(digits) : null;
    }
    if (typeof value === 'boolean') return asJson ? String(value) : value ? 1n : 0n;
    if (reading === 'number') return null;
    if (several) return compact(`[${textsAt(json, steps, !typed).join()}]`);
    return compact(steps.length === 0 ? json : (textsAt(json, steps, !typed)[0] ?? ''));
  };
}

/** Reads the same paths from each element of an array, as a JSON array of arrays. */
export function elementsReader(steps: Step[], parts: { steps: Step[]; reading: Reading }[]): PathReader {
  const readers = parts.map((part) => pathReader(part.steps, part.reading));
  // A whole REAL must not turn into an INTEGER.
  const cell = (value: SqlValue) =>
    typeof value === 'number' && Number.isInteger(value) ? value.toExponential() : toJson(value);
  return (parsed, json, typed) => {
    if (valueAt(parsed, steps, !typed) === undefined) return null;
    const rows = textsAt(json, steps, !typed).map((text) => {
      const element: unknown = JSON.parse(text);
      return `[${readers.map((read) => cell(read(element, text, typed))).join()}]`;
    });
    return `[${rows.join()}]`;
  };
}

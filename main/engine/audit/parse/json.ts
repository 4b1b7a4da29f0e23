// A log is read a million lines at a time, too many to check each against a schema.
import { isObject } from '../../../../shared/json-object.ts';

export type Json = Record<string, unknown>;

export const objectOf = (value: unknown): Json => (isObject(value) ? value : {});
export const objectsOf = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isObject) : []);
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
export const numberOf = (value: unknown): number | null => (typeof value === 'number' ? value : null);
/** Also of digits in a string. `Number` itself throws on some objects. */
export const numberIn = (value: unknown): number => numberOf(value) ?? Number(textOf(value) || NaN);

/** The object that starts at `start`. A layout may add text after it, braces included. */
export function objectAt(line: string, start: number): Json | null {
  let end = line.length;
  for (let tries = 0; tries < 4 && (end = line.lastIndexOf('}', end - 1)) > start; tries++) {
    try {
      return objectOf(JSON.parse(line.slice(start, end + 1)));
    } catch {
      // Try the brace before.
    }
  }
  return null;
}

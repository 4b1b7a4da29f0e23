// Apart from the contract, so that the scanner's threads need not load zod.
import type { Payload } from '../contract/payload.ts';
import { JSON_FORMATS } from './json-formats.ts';

const jsonFormats = new Set<string>(JSON_FORMATS);
export const textIsJson = ({ format }: Pick<Payload, 'format'>): boolean => jsonFormats.has(format);

/** A payload's structure as JSON text, or null if it has none. It is cut short if the payload is. */
export const jsonOf = (payload: Payload): string | null =>
  textIsJson(payload) ? payload.text : (payload.fields ?? null);

/** What stands in place of a sensitive value. */
export const MASK = '••••••';

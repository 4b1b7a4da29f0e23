import { createHmac } from 'node:crypto';
import type { Treatment } from '../../../shared/contract/copies.ts';
import { isObject, parseExact, writeExact } from '../formats/exact-json.ts';
import type { Rule } from '../masking/rules.ts';

export const REDACTED = '[redacted]';
const TOKEN_DIGITS = 32;
const DROPPED = Symbol('dropped');
const STARTS_AS_JSON = /^\s*[[{]/;

export const tokenOf = (key: string, input: string | Buffer): string =>
  createHmac('sha256', key).update(input).digest('hex').slice(0, TOKEN_DIGITS);

/** 42 and "42" give one token, so that topics which spell an id differently can still be joined. */
export const tokenOfValue = (key: string, value: unknown): string =>
  tokenOf(key, typeof value === 'string' ? value : writeExact(value, true));

/** The texts of a value, or of a list's elements, that are too long to turn up elsewhere by chance. */
export function tellingTexts(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(tellingTexts);
  if (isObject(value)) return [];
  const text = typeof value === 'string' ? value : writeExact(value);
  return text.length >= (/^[\d.-]*$/.test(text) ? 9 : 6) ? [text] : [];
}

/** Returns the JSON with every field that the rule names treated. `onTreat` hears what each held. */
export function rewriteJson(
  json: string,
  root: Rule,
  treatmentOf: (path: string) => Treatment,
  key: string,
  onTreat: (path: string, value: unknown) => void,
): string {
  function hashed(value: unknown): unknown {
    if (value === null) return null;
    return Array.isArray(value) ? value.map(hashed) : tokenOfValue(key, value);
  }

  function treated(value: unknown, path: string): unknown {
    onTreat(path, value);
    const treatment = treatmentOf(path);
    if (treatment === 'drop') return DROPPED;
    return treatment === 'hash' ? hashed(value) : value === null ? null : REDACTED;
  }

  function withinText(text: string, rule: Rule): string {
    try {
      return writeExact(visit(parseExact(text), rule));
    } catch {
      // It may be cut-off JSON that holds the field.
      return REDACTED;
    }
  }

  function visit(value: unknown, rule: Rule | null): unknown {
    if (!rule) return value;
    if (rule.whole !== null) return treated(value, rule.whole);
    if (Array.isArray(value))
      return value.map((item) => visit(item, rule.elements)).filter((item) => item !== DROPPED);
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value)
          .map(([name, member]) => [name, visit(member, rule.member(name))] as const)
          .filter(([, member]) => member !== DROPPED),
      );
    if (rule.scalar !== null) return treated(value, rule.scalar);
    return typeof value === 'string' && STARTS_AS_JSON.test(value) ? withinText(value, rule) : value;
  }

  return writeExact(visit(parseExact(json), root));
}

import { tagOf } from './fields.ts';

/** Sensitive in every workspace, whatever its governance topic says. */
export const BUILT_IN_TAGS = ['PII', 'PHI', 'PCI', 'sensitive'];

export const SENSITIVE_WORD = new RegExp(`\\b(?:${BUILT_IN_TAGS.join('|')})\\b`, 'i');

/** One of the built-in tags. The engine's `loadTagRules` also knows those that a team defined. */
export const isSensitiveTag = (tag: string): boolean => SENSITIVE_WORD.exec(tag)?.[0] === tag.trim();

/** A definition holds for its tag in any letter case. */
export const tagKey = (tag: string): string => tag.trim().toLowerCase();

/** `defined` has the keys of the tags that a team made sensitive. */
export const sensitiveAmong =
  (defined: readonly string[]) =>
  (tag: string): boolean =>
    isSensitiveTag(tag) || defined.includes(tagKey(tag));

/** Whether this value of an entity's field, such as `tag:PII` or `sensitivity`, asks for masking. */
export function marksSensitive(field: string, value: unknown, isSensitive = isSensitiveTag): boolean {
  if (field === 'sensitivity')
    return typeof value === 'string' && /^(confidential|restricted)$/i.test(value.trim());
  const tag = tagOf(field);
  return value === true && tag !== null && isSensitive(tag);
}

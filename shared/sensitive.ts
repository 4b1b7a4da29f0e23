import { tagOf } from './fields.ts';

export const SENSITIVE_WORD = /\b(?:pii|phi|pci|sensitive)\b/i;

export const isSensitiveTag = (tag: string): boolean => SENSITIVE_WORD.exec(tag)?.[0] === tag.trim();

/** Whether this value of an entity's field, such as `tag:PII` or `sensitivity`, asks for masking. */
export function marksSensitive(field: string, value: unknown): boolean {
  if (field === 'sensitivity')
    return typeof value === 'string' && /^(confidential|restricted)$/i.test(value.trim());
  return value === true && isSensitiveTag(tagOf(field) ?? '');
}

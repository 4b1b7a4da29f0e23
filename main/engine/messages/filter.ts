import type { FormatChoice } from '../../../shared/contract/payload.ts';
import { compactJson, resolveEscapes } from '../../../shared/json-text.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { detect } from '../formats/plain.ts';

export interface Filter {
  /** False only if no record stored anywhere in these bytes can match. A shortcut: it never changes a result. */
  mayMatch(bytes: Buffer): boolean;
  matches(record: RawRecord): boolean;
}

const BACKSLASH = 0x5c;

/**
 * Matches the decoded value. JSON is searched with its escapes resolved and the space between tokens gone;
 * binary values for the text's UTF-8 bytes, and for the bytes that it spells if it is hex digits.
 */
export function containsFilter(text: string, format: FormatChoice): Filter {
  const utf8 = Buffer.from(text);
  const spelled = /^(?:[0-9a-f]{2})+$/i.test(text) ? Buffer.from(text, 'hex') : null;
  // As it would be pasted from an indented view.
  const tight = text.replace(/" *: +/g, '":').replace(/,\s+"/g, ',"');
  const mayJoinTokens = /[{}[\]:,]/.test(text);

  const mayMatch = (bytes: Buffer) =>
    mayJoinTokens ||
    text.includes('\ufffd') ||
    bytes.includes(utf8) ||
    bytes.includes(BACKSLASH) ||
    (spelled !== null && bytes.includes(spelled));

  function matches({ value }: RawRecord): boolean {
    if (value === null || !mayMatch(value)) return false;
    const detected = detect(value, format);
    if (detected.format === 'hex')
      return value.includes(utf8) || (spelled !== null && value.includes(spelled));
    const decoded = detected.text ?? value.toString();
    if (detected.format !== 'json') return decoded.includes(text);
    const plain = resolveEscapes(compactJson(decoded));
    return plain.includes(text) || plain.includes(tight);
  }

  return { mayMatch, matches };
}

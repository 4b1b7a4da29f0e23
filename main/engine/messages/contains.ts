import type { Payload } from '../../../shared/contract/payload.ts';
import { textIsJson } from '../../../shared/payloads/payload.ts';
import { compactJson, eachToken, resolveEscapes } from '../../../shared/payloads/json-text.ts';
import type { RecordView } from './view.ts';

/** Only the end of a word has the final sigma, and a piece of a text may end elsewhere. */
export const foldCase = (text: string): string => text.toLowerCase().replaceAll('ς', 'σ');

/** Whether a value inside the JSON holds the text. The names are left out: for CSV and XML they are made up. */
function someValue(json: string, test: (value: string) => boolean): boolean {
  let found = false;
  eachToken(json, (kind, start, end) => {
    found ||= kind === 'string' && json[end] !== ':' && test(resolveEscapes(json.slice(start + 1, end - 1)));
  });
  return found;
}

/**
 * Matches the decoded value, and with `anywhere` the key and headers too. JSON is searched with its escapes resolved
 * and the space between tokens gone; binary for the text's UTF-8 bytes, and for those that it spells as hex digits.
 */
export function containsTest(
  text: string,
  anywhere: boolean,
  anyCase = false,
): (record: RecordView) => boolean {
  const finderOf = (part: string): ((whole: string) => boolean) => {
    const folded = foldCase(part);
    return anyCase ? (whole) => foldCase(whole).includes(folded) : (whole) => whole.includes(part);
  };
  const hasText = finderOf(text);
  const utf8 = Buffer.from(text);
  const spelled = /^(?:[0-9a-f]{2})+$/i.test(text) ? Buffer.from(text, 'hex') : null;
  // As it would be pasted from an indented view.
  const hasTight = finderOf(text.replace(/" *: +/g, '":').replace(/,\s+"/g, ',"'));
  const withinToken = !/[\s{}[\]:,]/.test(text);

  function inJson(json: string): boolean {
    if (withinToken) return hasText(json.includes('\\') ? resolveEscapes(json) : json);
    const plain = resolveEscapes(compactJson(json));
    return hasText(plain) || hasTight(plain);
  }

  function inPayload(payload: Payload, bytes: Buffer | null | undefined): boolean {
    const { format, fields, masked, guessed, truncated } = payload;
    if (!bytes) return false;
    // Masked bytes are never looked at, or a search would give them away.
    if (!masked && (format === 'hex' || guessed || truncated)) {
      if (bytes.includes(utf8) || (anyCase && hasText(bytes.toString()))) return true;
      if (spelled && format !== 'text' && !fields && bytes.includes(spelled)) return true;
    }
    if (format === 'hex') return false;
    if (textIsJson(payload)) return inJson(payload.text);
    return hasText(payload.text) || (fields !== undefined && someValue(fields, hasText));
  }

  const inHeaders = (record: RecordView) =>
    record.headers().some(({ key, value }, index) => {
      const raw = record.raw.headers[index];
      return inPayload(key, raw?.key) || inPayload(value, raw?.value);
    });

  return (record) =>
    inPayload(record.payload('value'), record.raw.value) ||
    (anywhere && (inPayload(record.payload('key'), record.raw.key) || inHeaders(record)));
}

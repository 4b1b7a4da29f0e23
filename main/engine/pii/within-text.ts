// What a string may hold besides prose.
import { isUtf8 } from 'node:buffer';
import { isTooDeep } from '../formats/plain.ts';

/** Numbers that a double would round stay as their digits. */
export function parseExactly(json: string): unknown {
  const exact = (_key: string, parsed: unknown, { source = '' }: { source?: string } = {}) =>
    typeof parsed === 'number' && /^\d{16,}$/.test(source) ? source : parsed;
  return JSON.parse(json.replace(/^\ufeff/, ''), /\d{16}/.test(json) ? exact : undefined);
}

export function jsonWithin(text: string): unknown {
  if (!/^\s*(?:\{\s*"|\[\s*["{[\d])/.test(text) || isTooDeep(text)) return undefined;
  try {
    return parseExactly(text);
  } catch {
    return undefined;
  }
}

/** Only if it is text. Ids and hashes are written like base64 too, but hardly ever decode to that. */
export function base64Within(text: string): string | undefined {
  const isWrittenSo =
    text.length >= 16 && !/[^\w+/=-]/.test(text) && /[a-z]/.test(text) && /[A-Z]/.test(text);
  if (!isWrittenSo || /=[^=]/.test(text)) return undefined;
  const bytes = Buffer.from(text, 'base64');
  const decoded = isUtf8(bytes) ? bytes.toString() : '';
  return decoded === '' || /(?![\t\n\r])\p{C}/u.test(decoded) ? undefined : decoded;
}

const LABEL = '([A-Za-z][A-Za-z_.-]{1,40}\\d?)';
const LABELLED = new RegExp(
  [
    `(?<![\\w.-])${LABEL}=(?:"([^"]{1,200})"|'([^']{1,200})'|([^\\s&;,"')\\]}]{1,200}))`,
    `"${LABEL}" ?: ?"([^"]{1,200})"`,
    `<(?:\\w{1,20}:)?${LABEL}(?: [^<>]{0,200})?>([^<]{1,200})</`,
  ].join('|'),
  'g',
);

/** The pairs of a log line, a query, a `toString()`, or a piece of JSON or XML. */
export const labelledWithin = (text: string) =>
  [...text.matchAll(LABELLED)].map((match) => {
    const [label = '', value = ''] = match.slice(1).filter(Boolean);
    return { label, value };
  });

import { isUtf8 } from 'node:buffer';
import type { FormatChoice, Payload } from '../../../shared/contract/payload.ts';
import { jsonDepth } from '../../../shared/json-text.ts';

/** jq 1.6 stops at 256 levels, and one such record would end a whole pipeline. */
const MAX_JSON_DEPTH = 200;
/** V8's longest string has 2^29 characters; hex takes two for a byte, and JSON up to six. */
const MAX_SHOWN_BYTES = 80 * 1024 * 1024;

type Detected = Pick<Payload, 'format' | 'note'> & { text?: string };

/** Packed numbers are often valid UTF-8 by accident. Text has no NUL, and few other control characters. */
function looksBinary(bytes: Buffer): boolean {
  if (bytes.includes(0)) return true;
  const sampled = Math.min(bytes.length, 512);
  let controls = 0;
  for (let at = 0; at < sampled; at++) {
    const byte = bytes[at] ?? 0;
    if (byte < 0x09 || (byte > 0x0d && byte < 0x20 && byte !== 0x1b)) controls++;
  }
  return controls * 8 > sampled;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text.startsWith('\ufeff') ? text.slice(1) : text);
    return true;
  } catch {
    return false;
  }
}

/** A bare `42` or `true` is taken for text, so that a key does not change type with its spelling. */
const STARTS_LIKE_JSON = /^\ufeff?[ \t\r\n]*["[{]/;

/** The format that the bytes are shown in. `plain` is `auto` without JSON, for headers. */
export function detect(bytes: Buffer, choice: FormatChoice | 'plain'): Detected {
  if (choice === 'hex') return { format: 'hex' };
  if (!isUtf8(bytes)) {
    if (choice === 'text')
      return { format: 'text', note: 'Not valid UTF-8: \ufffd stands for the bad bytes.' };
    return choice === 'json' ? { format: 'hex', note: 'Not valid JSON.' } : { format: 'hex' };
  }
  if (choice === 'text') return { format: 'text' };
  const plain = looksBinary(bytes) ? 'hex' : 'text';
  if (choice === 'plain') return { format: plain };
  if (plain === 'hex' && choice === 'auto') return { format: 'hex' };

  const text = bytes.toString();
  if (choice === 'json')
    return isJson(text) ? { format: 'json', text } : { format: plain, note: 'Not valid JSON.' };
  if (!STARTS_LIKE_JSON.test(text)) return { format: 'text', text };
  if (text.length > MAX_JSON_DEPTH && jsonDepth(text) > MAX_JSON_DEPTH)
    return {
      format: 'text',
      text,
      note: `Nested more than ${MAX_JSON_DEPTH} deep, so it is not read as JSON.`,
    };
  return { format: isJson(text) ? 'json' : 'text', text };
}

const ABSENT: Payload = { format: 'absent', text: '', bytes: 0, truncated: false };

export function decodePayload(
  bytes: Buffer | null,
  choice: FormatChoice | 'plain',
  maxBytes = Infinity,
): Payload {
  if (bytes === null) return ABSENT;
  const { format, note, text: whole } = detect(bytes, choice);
  let shown = Math.min(bytes.length, maxBytes, MAX_SHOWN_BYTES);
  const truncated = shown < bytes.length;
  // Never cut a character in half.
  for (let back = 0; format !== 'hex' && back < 3 && shown > 0 && (bytes[shown] ?? 0) >> 6 === 2; back++)
    shown--;
  const text =
    format === 'hex'
      ? bytes.toString('hex', 0, shown)
      : (!truncated && whole) || bytes.toString('utf8', 0, shown);
  return { format, text, bytes: bytes.length, truncated, ...(note && { note }) };
}

import { isUtf8 } from 'node:buffer';
import type { FormatChoice, Payload } from '../../../shared/contract/payload.ts';
import { jsonDepth } from '../../../shared/payloads/json-text.ts';
import { MAX_JSON_DEPTH } from './cursor.ts';

/** V8's longest string has 2^29 characters; hex takes two for a byte, and JSON up to six. */
const MAX_SHOWN_BYTES = 80 * 1024 * 1024;

type Detected = Pick<Payload, 'format' | 'note'> & { text?: string; parsed?: unknown };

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

function asJson(text: string): Detected | null {
  try {
    return { format: 'json', text, parsed: JSON.parse(text.startsWith('\ufeff') ? text.slice(1) : text) };
  } catch {
    return null;
  }
}

/** Counting brackets is far cheaper than measuring the depth, and nearly always enough. */
export function isTooDeep(text: string): boolean {
  let opened = 0;
  for (const bracket of '{[')
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1))
      if (++opened > MAX_JSON_DEPTH) return jsonDepth(text) > MAX_JSON_DEPTH;
  return false;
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
  if (choice === 'json') return asJson(text) ?? { format: plain, note: 'Not valid JSON.' };
  if (!STARTS_LIKE_JSON.test(text)) return { format: 'text', text };
  if (isTooDeep(text))
    return {
      format: 'text',
      text,
      note: `Nested more than ${MAX_JSON_DEPTH} deep, so it is not read as JSON.`,
    };
  return asJson(text) ?? { format: 'text', text };
}

const ABSENT: Payload = { format: 'absent', text: '', bytes: 0, truncated: false };

export function decodePayload(
  bytes: Buffer | null,
  choice: FormatChoice | 'plain',
  maxBytes = Infinity,
): Payload {
  return bytes === null ? ABSENT : present(bytes, detect(bytes, choice), maxBytes);
}

export function present(bytes: Buffer, { format, note, text: whole }: Detected, maxBytes: number): Payload {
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

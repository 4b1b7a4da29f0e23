import { isUtf8 } from 'node:buffer';

/** jq 1.6 stops at 256 levels, and one such record would end a whole pipeline. */
export const MAX_JSON_DEPTH = 200;
const MAX_JSON_CHARS = 100_000_000;
const MAX_VARINT_BYTES = 10;
/** By byte: printable ASCII, but for the quote and the backslash. */
const NEEDS_NO_ESCAPE = new Uint8Array(256).fill(1, 0x20, 0x7f).with(0x22, 0).with(0x5c, 0);

export type Integer = number | bigint;

/** Why bytes do not fit a format, as the end of a sentence. It never quotes them, since they may be sensitive. */
export class Malformed extends Error {}

export function malformed(reason: string): never {
  // A scan may meet millions of these, and a stack trace costs more than decoding does.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  const error = new Malformed(reason);
  Error.stackTraceLimit = stackTraceLimit;
  throw error;
}

export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // A schema can chain its types further than any limit on its text's depth.
  return error instanceof RangeError && error.message.includes('call stack')
    ? 'it is nested too deep'
    : error.message;
}

/** `join` copies, which costs more for a few items, and saves memory for many. */
export function commaSeparated(items: string[]): string {
  if (items.length > 16) return items.join(',');
  let text = items[0] ?? '';
  for (let at = 1; at < items.length; at++) text += `,${items[at]}`;
  return text;
}

/** Reads one binary payload on its way to JSON text, and bounds how deep and large that text may get. */
export class Cursor {
  readonly bytes: Buffer;
  at: number;
  end: number;
  /** What a reader of the JSON should know. */
  note: string | undefined;
  #latin1: string | undefined;
  #depth = 0;
  #chars = 0;
  readonly #maxChars: number;

  constructor(bytes: Buffer, at = 0) {
    this.bytes = bytes;
    this.at = at;
    this.end = bytes.length;
    this.#maxChars = Math.min(MAX_JSON_CHARS, 1_000_000 + 200 * bytes.length);
  }

  /** Moves past `length` bytes, and returns where they start. */
  take(length: number): number {
    const start = this.at;
    if (length < 0) malformed('it holds a negative length');
    if (length > this.end - start) malformed('it is cut short');
    this.at = start + length;
    return start;
  }

  slice(length: number): Buffer {
    return this.bytes.subarray(this.take(length), this.at);
  }

  byte(): number {
    return this.at < this.end ? (this.bytes[this.at++] as number) : malformed('it is cut short');
  }

  /** Unsigned, and a bigint only where a number would round it. */
  varint(): Integer {
    const start = this.at;
    let byte = this.byte();
    if (byte <= 0x7f) return byte;
    let value = byte & 0x7f;
    for (let weight = 128; byte > 0x7f; weight *= 128) {
      if (this.at - start === MAX_VARINT_BYTES) malformed('a number is longer than 64 bits');
      byte = this.byte();
      value += (byte & 0x7f) * weight;
    }
    if (value <= Number.MAX_SAFE_INTEGER) return value;
    let exact = 0n;
    for (let at = this.at - 1; at >= start; at--)
      exact = (exact << 7n) | BigInt((this.bytes[at] as number) & 0x7f);
    return exact >> 64n ? malformed('a number is longer than 64 bits') : exact;
  }

  zigzag(): Integer {
    const value = this.varint();
    if (typeof value === 'bigint') return (value >> 1n) ^ -(value & 1n);
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  /** UTF-8 as a JSON string. */
  string(length: number): string {
    const start = this.take(length);
    const { bytes, at: end } = this;
    let at = start;
    while (at < end && NEEDS_NO_ESCAPE[bytes[at] as number] === 1) at++;
    // One conversion for the whole record is far cheaper than one for each string.
    if (at === end) return `"${(this.#latin1 ??= bytes.toString('latin1')).slice(start, end)}"`;
    const text = bytes.toString('utf8', start, end);
    if (text.includes('\ufffd') && !isUtf8(bytes.subarray(start, end)))
      this.note = 'A string is not valid UTF-8: \ufffd stands for the bad bytes.';
    return JSON.stringify(text);
  }

  base64(length: number): string {
    return `"${this.bytes.toString('base64', this.take(length), this.at)}"`;
  }

  /** Opens an object or array. Give the result to `grow` and `leave`. */
  enter(): number {
    if (++this.#depth > MAX_JSON_DEPTH) malformed(`it is nested more than ${MAX_JSON_DEPTH} deep`);
    return this.#chars;
  }

  /** Says how long the open object or array has become. A few bytes can claim billions of nulls. */
  grow(entered: number, chars: number): void {
    this.#chars = entered + chars;
    if (this.#chars > this.#maxChars) malformed('it would expand to too much text');
  }

  leave(entered: number, json: string): string {
    this.grow(entered, json.length);
    this.#depth--;
    return json;
  }
}

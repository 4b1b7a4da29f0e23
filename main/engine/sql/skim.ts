// Finds a few fields in JSON's bytes, in a third of the time that parsing takes. It checks all that JSON.parse
// would, and gives up on whatever is unusual, which the decoder then reads.

import { isUtf8 } from 'node:buffer';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const OPEN_OBJECT = 0x7b;
const OPEN_ARRAY = 0x5b;
const GIVE_UP = -1;
const MAX_DEPTH = 64;

const tableOf = (test: (char: string) => boolean) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(test(String.fromCharCode(byte))));
const IS_PLAIN = tableOf((char) => char >= ' ' && char < '\x80' && char !== '"' && char !== '\\');
const IS_SPACE = tableOf((char) => ' \t\r\n'.includes(char));
const IS_ESCAPE = tableOf((char) => '"\\/bfnrt'.includes(char));
const IS_HEX = tableOf((char) => /[\da-f]/i.test(char));

/** A step of the wanted paths, and where its value lies in the last bytes skimmed. */
export class Mark {
  /** -1 if it is not there. */
  start = -1;
  end = -1;
  readonly children: Mark[] = [];
  readonly step: string | number;
  readonly name: Buffer | null;

  constructor(step: string | number = '') {
    this.step = step;
    this.name = typeof step === 'string' ? Buffer.from(step) : null;
  }

  below(steps: (string | number)[]): Mark {
    const [step, ...rest] = steps;
    if (step === undefined) return this;
    let child = this.children.find((each) => each.step === step);
    if (!child) this.children.push((child = new Mark(step)));
    return child.below(rest);
  }

  clear(): void {
    this.start = -1;
    for (const child of this.children) child.clear();
  }
}

/** What the strings so far have held. */
const seen = { escapeAt: -1, beyondAscii: false };

function skipSpace(bytes: Uint8Array, at: number): number {
  while (at < bytes.length && IS_SPACE[bytes[at] as number] === 1) at++;
  return at;
}

function skipString(bytes: Uint8Array, at: number): number {
  for (at++; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (IS_PLAIN[byte] === 1) continue;
    if (byte === QUOTE) return at + 1;
    if (byte >= 0x80) seen.beyondAscii = true;
    else if (byte !== BACKSLASH) return GIVE_UP;
    else {
      seen.escapeAt = at++;
      if (bytes[at] === 0x75) {
        for (const last = at + 4; at < last;) if (IS_HEX[bytes[++at] ?? 0] !== 1) return GIVE_UP;
      } else if (IS_ESCAPE[bytes[at] ?? 0] !== 1) return GIVE_UP;
    }
  }
  return GIVE_UP;
}

/** At least one. */
function skipDigits(bytes: Uint8Array, start: number): number {
  let at = start;
  while (at < bytes.length && ((bytes[at] as number) - ZERO) >>> 0 < 10) at++;
  return at > start ? at : GIVE_UP;
}

function skipNumber(bytes: Uint8Array, at: number): number {
  if (bytes[at] === MINUS) at++;
  at = bytes[at] === ZERO ? at + 1 : skipDigits(bytes, at);
  if (at !== GIVE_UP && bytes[at] === DOT) at = skipDigits(bytes, at + 1);
  if (at === GIVE_UP || ((bytes[at] ?? 0) | 0x20) !== 0x65) return at;
  return skipDigits(bytes, bytes[at + 1] === MINUS || bytes[at + 1] === 0x2b ? at + 2 : at + 1);
}

function skipWord(bytes: Uint8Array, at: number, word: string): number {
  for (let index = 1; index < word.length; index++)
    if (bytes[at + index] !== word.charCodeAt(index)) return GIVE_UP;
  return at + word.length;
}

function childNamed({ children }: Mark, bytes: Uint8Array, start: number, end: number): Mark | null {
  for (const child of children) {
    const { name } = child;
    if (name?.length !== end - start) continue;
    let same = 0;
    while (same < name.length && name[same] === bytes[start + same]) same++;
    if (same === name.length) return child;
  }
  return null;
}

function skipContainer(bytes: Uint8Array, at: number, mark: Mark | null, depth: number): number {
  const isObject = bytes[at] === OPEN_OBJECT;
  const close = (bytes[at] as number) + 2;
  at = skipSpace(bytes, at + 1);
  if (bytes[at] === close) return at + 1;
  for (let index = 0; depth <= MAX_DEPTH; index++) {
    let child: Mark | null = null;
    if (isObject) {
      const end = bytes[at] === QUOTE ? skipString(bytes, at) : GIVE_UP;
      if (end === GIVE_UP || (mark && seen.escapeAt > at)) return GIVE_UP;
      if (mark) child = childNamed(mark, bytes, at + 1, end - 1);
      at = skipSpace(bytes, end);
      if (bytes[at] !== COLON) return GIVE_UP;
      at = skipSpace(bytes, at + 1);
    } else if (mark) for (const each of mark.children) if (each.step === index) child = each;

    // Of repeated names the last counts, with all that is below it.
    if (child && child.start >= 0) child.clear();
    const byte = bytes[at];
    let end: number;
    if (byte === QUOTE) end = skipString(bytes, at);
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) end = skipContainer(bytes, at, child, depth + 1);
    else if (byte === 0x74) end = skipWord(bytes, at, 'true');
    else if (byte === 0x66) end = skipWord(bytes, at, 'false');
    else if (byte === 0x6e) end = skipWord(bytes, at, 'null');
    else end = skipNumber(bytes, at);
    if (end === GIVE_UP) return GIVE_UP;
    if (child) {
      child.start = at;
      child.end = end;
    }

    at = skipSpace(bytes, end);
    if (bytes[at] !== COMMA) return bytes[at] === close ? at + 1 : GIVE_UP;
    at = skipSpace(bytes, at + 1);
  }
  return GIVE_UP;
}

/** True only if the bytes are one valid JSON object. The marks then say where their values are. */
export function skim(bytes: Buffer, root: Mark): boolean {
  if (bytes[0] !== OPEN_OBJECT) return false;
  root.clear();
  seen.escapeAt = -1;
  seen.beyondAscii = false;
  const end = skipContainer(bytes, 0, root, 1);
  return end !== GIVE_UP && skipSpace(bytes, end) === bytes.length && (!seen.beyondAscii || isUtf8(bytes));
}

/** A number of up to 15 digits and no exponent, which dividing gives exactly. Else undefined. */
export function shortNumber(bytes: Buffer, { start, end }: Mark): number | bigint | undefined {
  if (end - start > 15) return undefined;
  const negative = bytes[start] === MINUS;
  let digits = 0;
  let scale = 0;
  for (let at = negative ? start + 1 : start; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte === DOT) scale = 1;
    else if ((byte - ZERO) >>> 0 > 9) return undefined;
    else {
      digits = digits * 10 + (byte - ZERO);
      scale *= 10;
    }
  }
  if (negative) digits = -digits;
  return scale === 0 ? BigInt(digits) : digits / scale;
}

/** Whether a value is a string of ASCII with no escape, whose bytes are its text. */
export function isPlainString(bytes: Buffer, { start, end }: Mark): boolean {
  if (bytes[start] !== QUOTE) return false;
  for (let at = start + 1; at < end - 1; at++) if (IS_PLAIN[bytes[at] as number] !== 1) return false;
  return true;
}

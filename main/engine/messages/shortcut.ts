// Rules records out by their bytes alone. It may let through any record, and must let through every match.
import type { Side } from '../../../shared/contract/payload.ts';
import { SCHEMA_HEADER_MARKS, type Decoder } from '../formats/decoder.ts';
import { Slot, type HeaderTest, type Layout } from '../kafka/records/layout.ts';
import { findAll, MAX_NEEDLE_BYTES } from '../kafka/records/scratch.ts';

/** A match has one of these texts in the decoded form of one of these sides, or in a header. */
export interface Clue {
  texts: string[];
  sides: Side[];
}

export interface Shortcut {
  /** The records from `first` up to `end` that may match, in order. The body is in scratch memory. */
  candidates(body: Buffer, layout: Layout, first: number, end: number): number[];
}

/** What decoding may add, drop or move: JSON's punctuation and space, CSV's, a mask, and broken characters. */
const UNRELIABLE = /[\s"'\\{}[\]:,;|•\ufffd\p{Cc}\p{Cs}]+/u;
const HEX_DIGITS = /^[0-9a-f]+$/i;
const MAX_ALTERNATIVES = 16;
const SIDE_SLOTS = { key: Slot.KEY, value: Slot.VALUE };
const LETTER_U = 0x75;

const marks = SCHEMA_HEADER_MARKS.map((mark) => Buffer.from(mark));

export const namesSchema: HeaderTest = (bytes, start, end) => {
  for (const mark of marks) {
    for (let at = start; at + mark.length <= end; at++) {
      let same = 0;
      while (same < mark.length && bytes[at + same] === mark[same]) same++;
      if (same === mark.length) return true;
    }
  }
  return false;
};

/** The bytes that a piece may stand for: its own, and in a payload shown as hex, the whole bytes among its digits. */
function spellings(piece: string): Buffer[] {
  const digits = HEX_DIGITS.test(piece) ? [piece, piece.slice(1)] : [];
  return [Buffer.from(piece), ...digits.map((each) => Buffer.from(each, 'hex'))];
}

/** The runs of a text that decoding leaves as they are. */
const piecesOf = (text: string): string[] =>
  text.split(UNRELIABLE).filter((piece) => spellings(piece).every(({ length }) => length > 0));

function hexDigit(byte = 0): number {
  const letter = byte | 0x20;
  return byte >= 0x30 && byte <= 0x39 ? byte - 0x30 : letter >= 0x61 && letter <= 0x66 ? letter - 0x57 : NaN;
}

/** One way to test a batch: a match holds one of the pieces, as it is or with an escape in it. */
class Probe {
  readonly pieces: string[];
  readonly sides: Side[];
  /** The share of records that it has let through of late. */
  passRate = 0;
  readonly #needles: Buffer[];
  readonly #escapes: Buffer[];
  readonly #codeUnits: Set<number>;

  constructor(pieces: string[], sides: Side[]) {
    this.pieces = pieces;
    this.sides = sides;
    this.#needles = pieces.flatMap(spellings).map((bytes) => bytes.subarray(0, MAX_NEEDLE_BYTES));
    const all = pieces.join('');
    this.#escapes = (all.includes('/') ? ['\\u', '\\/'] : ['\\u']).map((start) => Buffer.from(start));
    this.#codeUnits = new Set(all.split('').map((unit) => unit.charCodeAt(0)));
  }

  /** Calls `hit` with each place of interest. It returns where to go on from. */
  search(body: Buffer, hit: (at: number) => number): void {
    for (const needle of this.#needles) findAll(body, needle, hit);
    for (const escape of this.#escapes)
      findAll(body, escape, (at) => (this.#spellsPart(body, at) ? hit(at) : at + 2));
  }

  #spellsPart(body: Buffer, at: number): boolean {
    if (body[at + 1] !== LETTER_U) return true;
    let unit = 0;
    for (let digit = at + 2; digit < at + 6; digit++) unit = unit * 16 + hexDigit(body[digit]);
    return this.#codeUnits.has(unit);
  }
}

function probesFor({ texts, sides }: Clue): Probe[] {
  const pieces = texts.map((text) => piecesOf(text).sort((a, b) => b.length - a.length));
  if (pieces.length === 1) return pieces.flat().map((piece) => new Probe([piece], sides));
  const longest = pieces.flatMap((each) => each.slice(0, 1));
  return longest.length === texts.length && texts.length <= MAX_ALTERNATIVES
    ? [new Probe(longest, sides)]
    : [];
}

/** Null when the clues say nothing about the bytes. */
export function textShortcut(clues: Clue[], decoder: Decoder): Shortcut | null {
  const probes = clues.flatMap(probesFor);
  if (probes.length === 0) return null;
  let hits = new Uint8Array(0);

  /** Whether decoding could make a piece out of bytes that do not hold it. */
  function isOpaque(body: Buffer, layout: Layout, record: number, { sides, pieces }: Probe): boolean {
    if (layout.get(record, Slot.FLAGGED) === 1) return true;
    for (const side of sides) {
      const slot = side === 'key' ? SIDE_SLOTS.key : SIDE_SLOTS.value;
      const start = layout.get(record, slot);
      const end = layout.get(record, slot + 1);
      if (end < start || decoder.isLiteral(side, body, start, end)) continue;
      for (const piece of pieces) if (decoder.mayInvent(side, body, start, end, piece)) return true;
    }
    return false;
  }

  return {
    candidates(body, layout, first, end) {
      // Each probe is tried until one turns out to be rare.
      const probe = probes.reduce((best, each) => (each.passRate < best.passRate ? each : best));
      if (hits.length < layout.count) hits = new Uint8Array(2 * layout.count);
      hits.fill(0, 0, layout.count);
      probe.search(body, (at) => {
        const record = layout.firstAbove(Slot.END, at);
        hits[record] = 1;
        return layout.get(record, Slot.END);
      });
      const found: number[] = [];
      for (let record = first; record < end; record++)
        if (hits[record] === 1 || isOpaque(body, layout, record, probe)) found.push(record);
      if (end > first) probe.passRate = (probe.passRate + found.length / (end - first)) / 2;
      return found;
    },
  };
}

/** For one key, byte for byte. */
export const keyShortcut = (key: Uint8Array | null): Shortcut => ({
  candidates(body, layout, first, end) {
    const length = key?.length ?? -1;
    const found: number[] = [];
    for (let record = first; record < end; record++) {
      const start = layout.get(record, Slot.KEY);
      if (layout.get(record, Slot.KEY_END) - start !== length) continue;
      let last = length - 1;
      while (last >= 0 && body[start + last] === key?.[last]) last--;
      if (last < 0) found.push(record);
    }
    return found;
  },
});

import { At, type Batch } from './batches.ts';

/** Where each record's numbers stand in a layout. An absent key or value ends before it starts. */
export const Slot = {
  START: 0,
  OFFSET_DELTA: 1,
  KEY: 2,
  KEY_END: 3,
  VALUE: 4,
  VALUE_END: 5,
  END: 6,
  FLAGGED: 7,
} as const;
const SLOTS = 8;

const SMALLEST_RECORD_BYTES = 7;
const MAX_VARLONG_BYTES = 10;
const INVALID = -2;

/** Up to four bytes, which is 128 MiB. */
function varintAt(body: Buffer, at: number): number {
  let zigzag = 0;
  for (let shift = 0; shift < 28 && at < body.length; shift += 7) {
    const byte = body[at++] as number;
    zigzag |= (byte & 0x7f) << shift;
    if (byte < 0x80) return (zigzag >> 1) ^ -(zigzag & 1);
  }
  return INVALID;
}

function pastVarint(body: Buffer, at: number): number {
  while (at < body.length && (body[at] as number) >= 0x80) at++;
  return at + 1;
}

export type HeaderTest = (bytes: Buffer, start: number, end: number) => boolean;

/**
 * Where the records of one expanded batch lie, found from their lengths alone. It allocates nothing for a record,
 * and is reused for the next batch.
 */
export class Layout {
  #slots = new Int32Array(SLOTS * 1024);
  count = 0;
  readonly #flags: HeaderTest;

  /** A record is flagged if the name of one of its headers passes the test. */
  constructor(flags: HeaderTest) {
    this.#flags = flags;
  }

  /** False if anything is amiss or unusual, which is left to the full parser. */
  read(batch: Batch, body: Buffer): boolean {
    const count = batch.bytes.readInt32BE(At.RECORD_COUNT);
    if (count < 0 || count * SMALLEST_RECORD_BYTES > body.length) return false;
    if (count * SLOTS > this.#slots.length) this.#slots = new Int32Array(2 * count * SLOTS);
    this.count = count;
    const slots = this.#slots;
    let at = 0;
    let lastDelta = -1;
    for (let slot = 0; slot < count * SLOTS; slot += SLOTS) {
      slots[slot + Slot.START] = at;
      const size = varintAt(body, at);
      at = pastVarint(body, at);
      const end = at + size;
      if (size < 0 || end > body.length) return false;
      const timeAt = at + 1;
      at = pastVarint(body, timeAt);
      const delta = varintAt(body, at);
      if (at - timeAt >= MAX_VARLONG_BYTES || delta <= lastDelta) return false;
      slots[slot + Slot.OFFSET_DELTA] = lastDelta = delta;
      at = pastVarint(body, at);
      for (let side = slot + Slot.KEY; side <= slot + Slot.VALUE; side += 2) {
        const length = varintAt(body, at);
        at = pastVarint(body, at);
        if (length < -1 || at + length > end) return false;
        slots[side] = at;
        slots[side + 1] = at + length;
        if (length > 0) at += length;
      }
      const flagged = at + 1 === end && body[at] === 0 ? 0 : this.#readHeaders(body, at, end);
      if (flagged === INVALID) return false;
      slots[slot + Slot.FLAGGED] = flagged;
      slots[slot + Slot.END] = at = end;
    }
    return at === body.length;
  }

  get(record: number, slot: number): number {
    return this.#slots[record * SLOTS + slot] as number;
  }

  /** The first record whose number in this slot is above the given one, or `count`. */
  firstAbove(slot: number, number: number): number {
    let low = 0;
    for (let high = this.count; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.get(middle, slot) > number) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** 1 if one is flagged, else 0. */
  #readHeaders(body: Buffer, start: number, end: number): number {
    let flagged = false;
    let count = varintAt(body, start);
    let at = pastVarint(body, start);
    for (; count > 0; count--) {
      const nameLength = varintAt(body, at);
      at = pastVarint(body, at);
      if (nameLength < 0 || at + nameLength > end) return INVALID;
      flagged ||= this.#flags(body, at, at + nameLength);
      const length = varintAt(body, at + nameLength);
      at = pastVarint(body, at + nameLength) + Math.max(length, 0);
      if (length < -1 || at > end) return INVALID;
    }
    return count === 0 && at === end ? Number(flagged) : INVALID;
  }
}

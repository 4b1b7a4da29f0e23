import { At, type Batch } from './batches.ts';

/** Where each record's numbers stand in `Layout.slots`. An absent key or value ends before it starts. */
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
export const SLOTS = 8;

const SMALLEST_RECORD_BYTES = 7;
const MAX_VARLONG_BYTES = 10;
const INVALID = -(2 ** 31);

export type HeaderTest = (bytes: Buffer, start: number, end: number) => boolean;

/**
 * Where the records of one expanded batch lie, found from their lengths alone. It allocates nothing for a record,
 * and is reused for the next batch.
 */
export class Layout {
  slots = new Int32Array(SLOTS * 1024);
  count = 0;
  #at = 0;
  readonly #flags: HeaderTest;

  /** A record is flagged if the name of one of its headers passes the test. */
  constructor(flags: HeaderTest) {
    this.#flags = flags;
  }

  /** False if anything is amiss or unusual, which is left to the full parser. */
  read(batch: Batch, body: Buffer): boolean {
    const count = batch.bytes.readInt32BE(At.RECORD_COUNT);
    if (count < 0 || count * SMALLEST_RECORD_BYTES > body.length) return false;
    if (count * SLOTS > this.slots.length) this.slots = new Int32Array(2 * count * SLOTS);
    this.count = count;
    this.#at = 0;
    let lastDelta = -1;
    for (let slot = 0; slot < count * SLOTS; slot += SLOTS) {
      if (!this.#readRecord(body, slot)) return false;
      const delta = this.slots[slot + Slot.OFFSET_DELTA] as number;
      if (delta <= lastDelta) return false;
      lastDelta = delta;
    }
    return this.#at === body.length;
  }

  get(record: number, slot: number): number {
    return this.slots[record * SLOTS + slot] as number;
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

  #readRecord(body: Buffer, slot: number): boolean {
    const { slots } = this;
    slots[slot + Slot.START] = this.#at;
    const end = this.#varint(body) + this.#at;
    if (end < this.#at || end > body.length) return false;
    const timeAt = ++this.#at;
    while (this.#at < end && (body[this.#at++] as number) >= 0x80);
    if (this.#at - timeAt >= MAX_VARLONG_BYTES) return false;
    slots[slot + Slot.OFFSET_DELTA] = this.#varint(body);
    for (let side = slot + Slot.KEY; side <= slot + Slot.VALUE; side += 2) {
      const length = this.#varint(body);
      if (length < -1 || this.#at + length > end) return false;
      slots[side] = this.#at;
      slots[side + 1] = this.#at + length;
      if (length > 0) this.#at += length;
    }
    let flagged = false;
    let headers = this.#varint(body);
    for (; headers > 0; headers--) {
      const nameLength = this.#varint(body);
      if (nameLength < 0 || this.#at + nameLength > end) return false;
      flagged ||= this.#flags(body, this.#at, this.#at + nameLength);
      this.#at += nameLength;
      const length = this.#varint(body);
      if (length < -1 || this.#at + length > end) return false;
      if (length > 0) this.#at += length;
    }
    slots[slot + Slot.END] = end;
    slots[slot + Slot.FLAGGED] = flagged ? 1 : 0;
    return headers === 0 && this.#at === end;
  }

  #varint(body: Buffer): number {
    let zigzag = 0;
    for (let shift = 0; shift < 35 && this.#at < body.length; shift += 7) {
      const byte = body[this.#at++] as number;
      zigzag |= (byte & 0x7f) << shift;
      if (byte < 0x80) return (zigzag >>> 1) ^ -(zigzag & 1);
    }
    return INVALID;
  }
}

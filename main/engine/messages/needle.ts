/** Below this length Node searches with `memchr` for the first byte, which is quickest when that byte is rare. */
const ANCHOR_BYTES = 6;
const SAMPLE_BYTES = 8192;

/** A run of bytes to find in many buffers that are alike. */
export class Needle {
  readonly #bytes: Buffer;
  #anchor: Buffer | null = null;
  #anchorAt = 0;
  #misses = 0;
  #searches = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  /** Where it first starts at or after `from`, or -1. */
  find(haystack: Buffer, from: number): number {
    const bytes = this.#bytes;
    const anchor = (this.#anchor ??= this.#chooseAnchor(haystack));
    for (let at = from + this.#anchorAt; (at = haystack.indexOf(anchor, at)) >= 0; at++) {
      const start = at - this.#anchorAt;
      let same = 0;
      while (same < bytes.length && haystack[start + same] === bytes[same]) same++;
      if (same === bytes.length) return start;
      // The anchor is common here, and the whole needle will do better.
      if (++this.#misses > 1000 && this.#misses > this.#searches * 20) {
        [this.#anchor, this.#anchorAt] = [bytes, 0];
        return haystack.indexOf(bytes, from);
      }
    }
    this.#searches++;
    return -1;
  }

  #chooseAnchor(haystack: Buffer): Buffer {
    const counts = new Uint32Array(256);
    for (const byte of haystack.subarray(0, SAMPLE_BYTES)) (counts[byte] as number)++;
    const rarity = (at: number) => counts[this.#bytes[at] as number] as number;
    // The anchor keeps at least three bytes.
    for (let at = 1; at + 3 <= this.#bytes.length; at++)
      if (rarity(at) < rarity(this.#anchorAt)) this.#anchorAt = at;
    return this.#bytes.subarray(this.#anchorAt, this.#anchorAt + ANCHOR_BYTES);
  }
}

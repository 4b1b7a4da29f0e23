import { malformed } from './cursor.ts';

/** The largest request that a broker takes by default. A schema's defaults can make a short text any size. */
const MAX_BYTES = 100 * 2 ** 20;

/** Collects bytes. A part can be taken back by lowering `length`. */
export class Writer {
  length = 0;
  #bytes = Buffer.allocUnsafe(256);

  #room(more: number): number {
    const start = this.length;
    this.length += more;
    if (this.length > MAX_BYTES) malformed(`it would be larger than ${MAX_BYTES / 2 ** 20} MiB`);
    if (this.length > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * this.length);
    return start;
  }

  raw(bytes: Uint8Array): void {
    const at = this.#room(bytes.length);
    this.#bytes.set(bytes, at);
  }

  byte(value: number): void {
    const at = this.#room(1);
    this.#bytes[at] = value;
  }

  /** A negative number takes all 64 bits. */
  varint(value: number | bigint): void {
    let rest = BigInt.asUintN(64, BigInt(value));
    for (; rest > 0x7fn; rest >>= 7n) this.byte(Number(rest & 0x7fn) | 0x80);
    this.byte(Number(rest));
  }

  zigzag(value: number | bigint): void {
    this.varint((BigInt(value) << 1n) ^ (BigInt(value) >> 63n));
  }

  littleEndian(value: bigint, size: number): void {
    this.raw(twosComplement(value, size).reverse());
  }

  float(value: number, size: 4 | 8): void {
    const at = this.#room(size);
    if (size === 4) this.#bytes.writeFloatLE(value, at);
    else this.#bytes.writeDoubleLE(value, at);
  }

  finish(): Buffer {
    return Buffer.from(this.#bytes.subarray(0, this.length));
  }
}

export function written(write: (out: Writer) => void): Buffer {
  const out = new Writer();
  write(out);
  return out.finish();
}

export const fewestBytes = (value: bigint): number =>
  value >= -1n && value <= 0n ? 1 : ((value < 0n ? ~value : value).toString(2).length >> 3) + 1;

/** Big-endian. */
export function twosComplement(value: bigint, size = fewestBytes(value)): Buffer {
  const digits = BigInt.asUintN(8 * size, value).toString(16);
  return Buffer.from(digits.padStart(2 * size, '0'), 'hex');
}

/** Reads Kafka's big-endian and zigzag types from one buffer without copying. Reading past the end throws. */
export class ByteReader {
  readonly bytes: Buffer;
  at: number;

  constructor(bytes: Buffer, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  get remaining(): number {
    return this.bytes.length - this.at;
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    if (length < 0 || length > this.remaining) throw new Error('a length in it points outside its bytes');
    this.at += length;
    return this.at - length;
  }

  int8(): number {
    return this.bytes.readInt8(this.skip(1));
  }

  int16(): number {
    return this.bytes.readInt16BE(this.skip(2));
  }

  int32(): number {
    return this.bytes.readInt32BE(this.skip(4));
  }

  int64(): bigint {
    return this.bytes.readBigInt64BE(this.skip(8));
  }

  unsignedVarint(): number {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = this.bytes[this.skip(1)] ?? 0;
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    throw new Error('a number in it is too long');
  }

  varint(): number {
    const zigzag = this.unsignedVarint();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  varlong(): bigint {
    // Most are a few milliseconds, and arithmetic on a bigint is slow.
    const { bytes, at } = this;
    if ((bytes[at] ?? 0x80) < 0x80 || (bytes[at + 1] ?? 0x80) < 0x80 || (bytes[at + 2] ?? 0x80) < 0x80)
      return BigInt(this.varint());
    let zigzag = 0n;
    for (let shift = 0n; shift < 70n; shift += 7n) {
      const byte = this.bytes[this.skip(1)] ?? 0;
      zigzag |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return (zigzag >> 1n) ^ -(zigzag & 1n);
    }
    throw new Error('a number in it is too long');
  }

  slice(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  /** A negative length stands for null. */
  nullable(length: number): Buffer | null {
    return length < 0 ? null : this.slice(length);
  }
}

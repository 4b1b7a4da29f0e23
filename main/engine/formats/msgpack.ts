// Straight from bytes to JSON text. Libraries allocate what a length claims, and reorder or refuse some keys.

import { Cursor, malformed } from './cursor.ts';
import { dateTimeText, doubleJson, floatJson } from './scalars.ts';

const TIMESTAMP_TYPE = -1;

export const startsCollection = (byte: number): boolean =>
  (byte >= 0x80 && byte <= 0x9f) || (byte >= 0xdc && byte <= 0xdf);

const unsigned = (cursor: Cursor, size: number) => cursor.bytes.readUIntBE(cursor.take(size), size);

function timestampText(data: Buffer): string | null {
  if (data.length === 4) return dateTimeText(data.readUInt32BE(), 0, 0);
  if (data.length !== 8 && data.length !== 12) return null;
  const [seconds, nanos] =
    data.length === 8
      ? [data.readUIntBE(3, 5) % 2 ** 34, data.readUInt32BE() >>> 2]
      : [Number(data.readBigInt64BE(4)), data.readUInt32BE()];
  return nanos < 1e9 ? dateTimeText(seconds, nanos, 9) : null;
}

class Reader extends Cursor {
  /** It holds what chance makes far more often than programs do. */
  odd = false;

  value(): string {
    const { bytes } = this;
    const byte = this.byte();
    if (byte < 0x80 || byte >= 0xe0) return String((byte << 24) >> 24);
    if (byte < 0xa0) return this.#collection(byte & 0x0f, byte < 0x90);
    if (byte < 0xc0) return this.string(byte & 0x1f);
    if (byte === 0xc1) malformed('it holds a byte that the format never uses');
    if (byte <= 0xc3) return byte === 0xc0 ? 'null' : String(byte === 0xc3);
    if (byte <= 0xc6) return this.base64(unsigned(this, 1 << (byte - 0xc4)));
    if (byte <= 0xc9) return this.#extension(unsigned(this, 1 << (byte - 0xc7)));
    if (byte === 0xca) return floatJson(bytes.readFloatBE(this.take(4)));
    if (byte === 0xcb) return doubleJson(bytes.readDoubleBE(this.take(8)));
    if (byte <= 0xce) return String(unsigned(this, 1 << (byte - 0xcc)));
    if (byte === 0xcf) return String(bytes.readBigUInt64BE(this.take(8)));
    if (byte <= 0xd2) return String(bytes.readIntBE(this.take(1 << (byte - 0xd0)), 1 << (byte - 0xd0)));
    if (byte === 0xd3) return String(bytes.readBigInt64BE(this.take(8)));
    if (byte <= 0xd8) return this.#extension(1 << (byte - 0xd4));
    if (byte <= 0xdb) return this.string(unsigned(this, 1 << (byte - 0xd9)));
    return this.#collection(unsigned(this, byte % 2 ? 4 : 2), byte >= 0xde);
  }

  #key(): string {
    const key = this.value();
    if (key.startsWith('"')) return key;
    // Quoting one again at each level would double its length.
    if (key.startsWith('{') || key.startsWith('[')) malformed('a key is itself a map or an array');
    return `"${key}"`;
  }

  #collection(count: number, isMap: boolean): string {
    if (count > this.end - this.at) malformed('it is cut short');
    const entered = this.enter();
    const items: string[] = [];
    while (items.length < count) items.push(isMap ? `${this.#key()}:${this.value()}` : this.value());
    return this.leave(entered, isMap ? `{${items.join(',')}}` : `[${items.join(',')}]`);
  }

  #extension(length: number): string {
    const type = this.bytes.readInt8(this.take(1));
    const data = this.slice(length);
    const time = type === TIMESTAMP_TYPE && timestampText(data);
    if (time) return `"${time}Z"`;
    this.odd ||= type < 0;
    return `{"@type":${type},"@data":"${data.toString('base64')}"}`;
  }
}

export function readMessagePack(bytes: Buffer) {
  const reader = new Reader(bytes);
  const json = reader.value();
  if (reader.at < reader.end) malformed('more bytes follow its value');
  return { json, note: reader.note, odd: reader.odd };
}

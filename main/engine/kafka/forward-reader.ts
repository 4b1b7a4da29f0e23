import { Reader } from '@kafka-codecs/protocol/reader.js';

function backwards(): never {
  throw new Error('a length in it is negative');
}

/** The library follows a negative length backwards, and may then read the same bytes until memory runs out. */
export class ForwardReader extends Reader {
  constructor(bytes: Buffer) {
    super(Reader.from(bytes).buffer);
  }

  override readUnsignedVarInt(): number {
    const value = super.readUnsignedVarInt();
    return value < 0 ? backwards() : value;
  }

  override readNullableString(compact = true, encoding?: BufferEncoding): string | null {
    const start = this.position;
    const text = super.readNullableString(compact, encoding);
    return !compact && this.position < start + 2 ? backwards() : text;
  }

  override readNullableBytes(compact = true): Buffer | null {
    const start = this.position;
    const bytes = super.readNullableBytes(compact);
    return !compact && this.position < start + 4 ? backwards() : bytes;
  }
}

import { ByteReader } from './bytes.ts';

const MAGIC = 0x184d2204;
const Flag = { INDEPENDENT: 0x20, BLOCK_SUM: 0x10, SIZE: 0x08, CONTENT_SUM: 0x04 } as const;

export interface Lz4Block {
  bytes: Buffer;
  compressed: boolean;
  /** It may refer to the output of the blocks before it. */
  linked: boolean;
  maxBytes: number;
}

/**
 * The blocks of one or more LZ4 frames. Their checksums are skipped: the batch has one of its own, and writers of
 * message format v0 got the header's wrong.
 */
export function* lz4Blocks(frames: Buffer): Generator<Lz4Block> {
  const reader = new ByteReader(frames);
  const uint32 = () => frames.readUInt32LE(reader.skip(4));
  while (reader.remaining > 0) {
    if (uint32() !== MAGIC) throw new Error('not a frame');
    const flags = reader.int8();
    const maxBytes = 1 << (8 + 2 * ((reader.int8() >> 4) & 7));
    reader.skip(flags & Flag.SIZE ? 9 : 1);
    for (let header = uint32(), linked = false; header !== 0; header = uint32()) {
      yield { bytes: reader.slice(header & 0x7fffffff), compressed: header >>> 31 === 0, linked, maxBytes };
      linked = !(flags & Flag.INDEPENDENT);
      if (flags & Flag.BLOCK_SUM) reader.skip(4);
    }
    if (flags & Flag.CONTENT_SUM) reader.skip(4);
  }
}

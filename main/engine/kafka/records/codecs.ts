import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import { formatBytes } from '../../../../shared/format.ts';
import { ByteReader } from './bytes.ts';
import { lz4, snappy } from './native.ts';
import { unzstdInto } from './zstd.ts';

/** The most that one batch may expand to. A few kilobytes of zstd can stand for many gigabytes. */
export const MAX_BATCH_BYTES = 256 * 1024 * 1024;

export const CODECS = ['none', 'gzip', 'snappy', 'lz4', 'zstd'] as const;

class TooLarge extends Error {}

/** Gathers a codec's output, up to a limit. */
class Blocks {
  readonly list: Buffer[] = [];
  room: number;

  constructor(maxBytes: number) {
    this.room = maxBytes;
  }

  add(block: Buffer): void {
    if (block.length > this.room) throw new TooLarge();
    this.room -= block.length;
    this.list.push(block);
  }

  join(scratch: Buffer | undefined): Buffer {
    if (this.list.length === 1 && this.list[0]) return this.list[0];
    const bytes = this.list.reduce((sum, { length }) => sum + length, 0);
    if (!scratch || bytes > scratch.length) return Buffer.concat(this.list, bytes);
    this.list.reduce((at, block) => at + block.copy(scratch, at), 0);
    return scratch.subarray(0, bytes);
  }
}

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

function addSnappyBlock(block: Buffer, out: Blocks): void {
  // The block starts with the size that it expands to, which the codec allocates unchecked.
  if (new ByteReader(block).unsignedVarint() > out.room) throw new TooLarge();
  // Electron refuses buffers that wrap memory outside V8's heap.
  out.add(snappy().uncompressSync(block, { asBuffer: true, copyOutputData: true }) as Buffer);
}

/** Java writes blocks behind a header; librdkafka writes one bare block. */
function unsnappy(bytes: Buffer, out: Blocks): void {
  const isHeaderAt = (at: number) => XERIAL_MAGIC.equals(bytes.subarray(at, at + XERIAL_MAGIC.length));
  if (!isHeaderAt(0)) return addSnappyBlock(bytes, out);
  for (const reader = new ByteReader(bytes); reader.remaining > 0;) {
    if (isHeaderAt(reader.at)) reader.skip(XERIAL_HEADER_BYTES);
    else addSnappyBlock(reader.slice(reader.int32()), out);
  }
}

const LZ4_MAGIC = 0x184d2204;
const LZ4_WINDOW_BYTES = 65_536;
const Lz4Flag = { INDEPENDENT: 0x20, BLOCK_SUM: 0x10, SIZE: 0x08, CONTENT_SUM: 0x04 } as const;

/** The library wants the output's size where the frame has the block's. Swapping the two saves a copy. */
function unlz4Block(sizedBlock: Buffer, maxBytes: number, window: Buffer | undefined): Buffer {
  sizedBlock.writeUInt32LE(maxBytes);
  try {
    return lz4().uncompressSync(sizedBlock, window);
  } finally {
    sizedBlock.writeUInt32LE(sizedBlock.length - 4);
  }
}

/**
 * Walks the frame block by block, which is what bounds its output. Its checksums are skipped: the batch has
 * one of its own, and writers of message format v0 got the header's wrong.
 */
function unlz4(bytes: Buffer, out: Blocks): void {
  const reader = new ByteReader(bytes);
  const uint32 = () => bytes.readUInt32LE(reader.skip(4));
  while (reader.remaining > 0) {
    if (uint32() !== LZ4_MAGIC) throw new Error('not a frame');
    const flags = reader.int8();
    const maxBlockBytes = 1 << (8 + 2 * ((reader.int8() >> 4) & 7));
    reader.skip(flags & Lz4Flag.SIZE ? 9 : 1);
    let window: Buffer | undefined;
    for (let header = uint32(); header !== 0; header = uint32()) {
      const stored = reader.slice(header & 0x7fffffff);
      const block =
        header >>> 31
          ? stored
          : unlz4Block(bytes.subarray(reader.at - stored.length - 4, reader.at), maxBlockBytes, window);
      out.add(block);
      if (flags & Lz4Flag.BLOCK_SUM) reader.skip(4);
      if (!(flags & Lz4Flag.INDEPENDENT))
        window = Buffer.concat(window ? [window, block] : [block]).subarray(-LZ4_WINDOW_BYTES);
    }
    if (flags & Lz4Flag.CONTENT_SUM) reader.skip(4);
  }
}

/** Node stops at the end of a frame, and a writer may have flushed several. */
function unzstd(bytes: Buffer, out: Blocks): void {
  for (let at = 0; at < bytes.length;) {
    const options = { maxOutputLength: Math.max(out.room, 1), info: true };
    const { buffer, engine } = zstdDecompressSync(bytes.subarray(at), options) as unknown as {
      buffer: Buffer;
      engine: { bytesWritten: number };
    };
    if (engine.bytesWritten === 0) throw new Error('not a frame');
    out.add(buffer);
    at += engine.bytesWritten;
  }
}

const gunzip = (bytes: Buffer, out: Blocks) => out.add(gunzipSync(bytes, { maxOutputLength: out.room }));

const EXPANDERS = { gzip: gunzip, snappy: unsnappy, lz4: unlz4, zstd: unzstd };

/** Throws an error whose message completes "The batch cannot be read: …". The result may lie in `scratch`. */
export function decompress(
  codecId: number,
  bytes: Buffer,
  maxBytes = MAX_BATCH_BYTES,
  scratch?: Buffer,
): Buffer {
  const codec = CODECS[codecId];
  if (codec === undefined) throw new Error(`it uses an unknown compression codec (${codecId})`);
  if (codec === 'none') return bytes;
  const quick = codec === 'zstd' && scratch && unzstdInto(bytes, scratch.subarray(0, maxBytes));
  if (quick) return quick;
  const out = new Blocks(maxBytes);
  try {
    EXPANDERS[codec](bytes, out);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (cause instanceof TooLarge || code === 'ERR_BUFFER_TOO_LARGE')
      throw new Error(`it expands to more than ${formatBytes(maxBytes)}`, { cause });
    throw new Error(`${codec} could not expand it (${message})`, { cause });
  }
  return out.join(scratch);
}

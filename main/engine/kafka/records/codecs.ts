import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import { formatBytes } from '../../../../shared/format.ts';
import { ByteReader } from './bytes.ts';
import { lz4Blocks } from './lz4-frames.ts';
import { lz4, snappy } from './native.ts';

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

  join(): Buffer {
    return this.list.length === 1 && this.list[0] ? this.list[0] : Buffer.concat(this.list);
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

const LZ4_WINDOW_BYTES = 65_536;

/** Block by block, which is what bounds its output. */
function unlz4(frames: Buffer, out: Blocks): void {
  let window = Buffer.alloc(0);
  for (const { bytes, compressed, linked, maxBytes } of lz4Blocks(frames)) {
    window = Buffer.concat(linked ? [window, ...out.list.slice(-1)] : []).subarray(-LZ4_WINDOW_BYTES);
    const size = Buffer.alloc(4);
    size.writeUInt32LE(maxBytes);
    out.add(
      compressed ? lz4().uncompressSync(Buffer.concat([size, bytes]), linked ? window : undefined) : bytes,
    );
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

/** Throws an error whose message completes "The batch cannot be read: …". */
export function decompress(codecId: number, bytes: Buffer, maxBytes = MAX_BATCH_BYTES): Buffer {
  const codec = CODECS[codecId];
  if (codec === undefined) throw new Error(`it uses an unknown compression codec (${codecId})`);
  if (codec === 'none') return bytes;
  const out = new Blocks(maxBytes);
  try {
    EXPANDERS[codec](bytes, out);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (cause instanceof TooLarge || code === 'ERR_BUFFER_TOO_LARGE')
      throw new Error(`it expands to more than ${formatBytes(maxBytes)}`, { cause });
    throw new Error(`${codec} could not expand it (${message})`, { cause });
  }
  return out.join();
}

import { createZstdDecompress, type ZstdDecompress } from 'node:zlib';

const MAGIC = 0xfd2fb528;
const DICTIONARY_ID_BYTES = [0, 1, 2, 4];
const BLOCK_HEADER_BYTES = 3;
const RLE_BLOCK = 1;

/** Whether the bytes are exactly one frame, by its headers (RFC 8878). */
function isOneFrame(bytes: Buffer): boolean {
  if (bytes.length < 5 || bytes.readUInt32LE(0) !== MAGIC) return false;
  const flags = bytes.readUInt8(4);
  const singleSegment = (flags >> 5) & 1;
  const contentSizeBytes = flags >> 6 === 0 ? singleSegment : 1 << (flags >> 6);
  let at = 6 - singleSegment + (DICTIONARY_ID_BYTES[flags & 3] ?? 0) + contentSizeBytes;
  while (at + BLOCK_HEADER_BYTES <= bytes.length) {
    const header = bytes.readUIntLE(at, BLOCK_HEADER_BYTES);
    at += BLOCK_HEADER_BYTES + (((header >> 1) & 3) === RLE_BLOCK ? 1 : header >> 3);
    if (header & 1) return at + (flags & 4) === bytes.length;
  }
  return false;
}

type Span = [buffer: Buffer, start: number, length: number];

/** What Node's own synchronous functions stand on. */
interface Stream extends ZstdDecompress {
  _handle?: { writeSync?(flush: number, ...spans: [...Span, ...Span]): void };
  _writeState?: [outputLeft: number, inputLeft: number];
}

let stream: Stream | undefined;

/**
 * Expands one frame into `out` with a context that is kept. Node's public call makes a new context and new output
 * each time, which takes twice as long, and in Electron seven times. Null when this cannot do it, for any reason.
 */
export function unzstdInto(bytes: Buffer, out: Buffer): Buffer | null {
  if (!isOneFrame(bytes)) return null;
  stream ??= createZstdDecompress().on('error', () => {});
  const { _handle: handle, _writeState: state } = stream;
  if (!handle?.writeSync || !state) return null;
  handle.writeSync(0, bytes, 0, bytes.length, out, 0, out.length);
  const [outputLeft, inputLeft] = state;
  if (!stream.destroyed && inputLeft === 0 && outputLeft > 0) return out.subarray(0, out.length - outputLeft);
  stream.destroy();
  stream = undefined;
  return null;
}

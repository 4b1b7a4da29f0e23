import { At, type Batch } from './batches.ts';
import { CODECS, decompress } from './codecs.ts';
import { crc32cInScratch } from './crc.ts';
import { lz4Blocks } from './lz4-frames.ts';
import { kernels, MAX_SCRATCH_BYTES, scratch } from './scratch.ts';
import { unzstdInto } from './zstd.ts';

const { stored, expanded } = scratch;

/** The library allocates the output of each block, which costs more than expanding it. */
function unlz4(frames: Buffer): Buffer | null {
  const start = expanded.byteOffset;
  const end = start + expanded.length;
  let out = start;
  let floor = start;
  for (const { bytes, compressed, linked, maxBytes } of lz4Blocks(frames)) {
    if (!linked) floor = out;
    const { byteOffset: input, length } = bytes;
    if (compressed) out = kernels.unlz4(input, input + length, out, Math.min(out + maxBytes, end), floor);
    else out = out + length > end ? -1 : out + bytes.copy(expanded, out - start);
    if (out < 0) return null;
  }
  return expanded.subarray(0, out - start);
}

function expand(codecId: number, bytes: Buffer): Buffer | null {
  const codec = CODECS[codecId];
  if (codec === 'none') return bytes;
  if (codec === 'lz4') return unlz4(bytes);
  const quick = codec === 'zstd' && unzstdInto(bytes, expanded);
  return quick || expanded.subarray(0, decompress(codecId, bytes, MAX_SCRATCH_BYTES).copy(expanded));
}

/**
 * The checked and expanded records of a batch, in scratch memory until the next call. Null for a batch that is
 * old, huge or damaged, which is left to `decodeBatch`.
 */
export function expandInScratch({ magic, codecId, bytes }: Batch): Buffer | null {
  if (magic !== 2 || bytes.length <= At.RECORDS || bytes.length > MAX_SCRATCH_BYTES) return null;
  stored.set(bytes);
  if (crc32cInScratch(stored.subarray(At.ATTRIBUTES, bytes.length)) !== bytes.readUInt32BE(At.CRC))
    return null;
  try {
    return expand(codecId, stored.subarray(At.RECORDS, bytes.length));
  } catch {
    return null;
  }
}

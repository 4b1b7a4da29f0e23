import { checksums } from './native.ts';
import { kernels, scratch } from './scratch.ts';

const WORD_BYTES = 16;
/** The degree of the divisor in kernels.wat, and how many words later each of its other terms falls. */
const REMAINDER_BYTES = 209 * WORD_BYTES;
const TERM_DISTANCES = [65, 155, 170, 195, 209].map((words) => words * WORD_BYTES);
/** Below this, the library alone is as quick. */
const WORTHWHILE_BYTES = 48 * 1024;

const { quotient } = scratch;
const STEP_BYTES = quotient.length - REMAINDER_BYTES;
const quotientWords = new Int32Array(quotient.buffer, quotient.byteOffset, REMAINDER_BYTES / 4);

function invertStart(bytes: Buffer): void {
  bytes.writeInt32LE(~bytes.readInt32LE(0));
}

/**
 * The CRC-32C of bytes in scratch memory, faster than the library's. The divisor is a multiple of the
 * CRC's polynomial with few terms, so dividing by it takes only XORs and leaves a short remainder with the same
 * CRC. The method is known as Chorba.
 */
export function crc32cInScratch(bytes: Buffer): number {
  if (bytes.length < WORTHWHILE_BYTES) return checksums().crc32c(bytes);
  const divided = bytes.length - REMAINDER_BYTES - (bytes.length % WORD_BYTES);
  quotient.fill(0, 0, REMAINDER_BYTES);
  // A CRC starts from all ones, which is the same as inverting its first four bytes.
  invertStart(bytes);
  for (let at = 0; at < divided; at += STEP_BYTES) {
    const step = Math.min(STEP_BYTES, divided - at);
    const input = bytes.byteOffset + at;
    kernels.divide(input, input + step, quotient.byteOffset + REMAINDER_BYTES);
    quotient.copyWithin(0, step, step + REMAINDER_BYTES);
  }
  invertStart(bytes);

  const remainder = quotient.subarray(
    REMAINDER_BYTES,
    REMAINDER_BYTES + bytes.copy(quotient, REMAINDER_BYTES, divided),
  );
  const words = new Int32Array(remainder.buffer, remainder.byteOffset, REMAINDER_BYTES / 4);
  for (const distance of TERM_DISTANCES) {
    const first = (REMAINDER_BYTES - distance) / 4;
    for (let word = 0; word < distance / 4; word++)
      (words[word] as number) ^= quotientWords[first + word] as number;
  }
  invertStart(remainder);
  return checksums().crc32c(remainder);
}

// One thread's memory for the batch that is being scanned, which the loops of kernels.wat can reach.
import { sumOf } from '../../../../shared/lists.ts';
import assembled from './kernels.wat';

/** A larger batch is read the plain way. */
export const MAX_SCRATCH_BYTES = 8 * 1024 * 1024;
export const MAX_NEEDLE_BYTES = 256;
const PAGE_BYTES = 65_536;

interface Kernels {
  find(at: number, end: number, needle: number, length: number): number;
  unlz4(input: number, inputEnd: number, out: number, outEnd: number, floor: number): number;
  divide(input: number, end: number, out: number): void;
}

// Node's types leave WebAssembly to the DOM's.
declare const WebAssembly: {
  Memory: new (size: { initial: number }) => { buffer: ArrayBuffer };
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernels };
};

const sizes = {
  needle: MAX_NEEDLE_BYTES,
  quotient: 24 * 1024,
  stored: MAX_SCRATCH_BYTES,
  expanded: MAX_SCRATCH_BYTES,
};
const pagesFor = (bytes: number) => Math.ceil(bytes / PAGE_BYTES) + 1;
const memory = new WebAssembly.Memory({
  initial: sumOf(Object.values(sizes), (bytes) => pagesFor(bytes)),
});

let pages = 0;
function area(bytes: number): Buffer {
  pages += pagesFor(bytes);
  return Buffer.from(memory.buffer, (pages - pagesFor(bytes)) * PAGE_BYTES, bytes);
}

export const scratch = {
  needle: area(sizes.needle),
  quotient: area(sizes.quotient),
  /** The batch as the broker sent it. */
  stored: area(sizes.stored),
  expanded: area(sizes.expanded),
};

export const kernels = new WebAssembly.Instance(new WebAssembly.Module(assembled), { scratch: { memory } })
  .exports;

/** Calls `hit` with each place of the needle in `bytes`, which lie in scratch memory. It returns where to go on from. */
export function findAll(bytes: Buffer, needle: Buffer, hit: (at: number) => number): void {
  const { byteOffset: start, length } = bytes;
  scratch.needle.set(needle);
  const needleAt = scratch.needle.byteOffset;
  for (let at = start; (at = kernels.find(at, start + length, needleAt, needle.length)) >= 0;)
    at = start + hit(at - start);
}

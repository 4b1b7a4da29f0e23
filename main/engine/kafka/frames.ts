import type { OnReadOpts } from 'node:net';

const SIZE_BYTES = 4;
const SCRATCH_BYTES = 64 * 1024;
/** Frames between these sizes borrow a buffer of the larger. */
const POOLED_FROM_BYTES = 1.5 * 1024 * 1024;
const POOLED_BYTES = 8.25 * 1024 * 1024;
/** Sizes are signed on the wire. */
const MAX_FRAME_BYTES = 2 ** 31 - 1;
const MAX_FREE_BUFFERS = 4;

const lent = new WeakSet<ArrayBufferLike>();
const free: Buffer[] = [];

function allocate(bytes: number): Buffer {
  if (bytes < POOLED_FROM_BYTES || bytes > POOLED_BYTES) return Buffer.allocUnsafe(bytes);
  const buffer = free.pop() ?? Buffer.allocUnsafeSlow(POOLED_BYTES);
  lent.add(buffer.buffer);
  return buffer.subarray(0, bytes);
}

/**
 * Lets the frame that these bytes are part of be overwritten, so no view of it may be in use. Fresh memory costs
 * a scan more than the socket does. A frame that is never recycled is collected like any other buffer.
 */
export function recycle({ buffer }: Buffer): void {
  if (lent.delete(buffer) && free.length < MAX_FREE_BUFFERS) free.push(Buffer.from(buffer));
}

interface FrameListener {
  onFrame: (frame: Buffer) => void;
  /** Sees the bytes before any is taken for a size. It throws to refuse them. */
  inspect: (bytes: Buffer) => void;
  /** All later bytes are discarded. */
  onError: (error: unknown) => void;
}

/** A socket's `onread` that has the kernel write each answer straight into one buffer, size included. */
export function readFrames({ onFrame, inspect, onError }: FrameListener): OnReadOpts {
  const scratch = Buffer.allocUnsafeSlow(SCRATCH_BYTES);
  let frame: Buffer | null = null;
  /** Of `frame`, or without one, of `scratch`. */
  let filled = 0;
  let refused = false;

  function split(): void {
    let at = 0;
    while (!frame && filled - at >= SIZE_BYTES) {
      const size = scratch.readUInt32BE(at);
      if (size > MAX_FRAME_BYTES) throw new Error('an answer has a negative size');
      const next = allocate(SIZE_BYTES + size);
      const copied = scratch.copy(next, 0, at, filled);
      at += copied;
      if (copied === next.length) onFrame(next);
      else [frame, filled] = [next, copied];
    }
    if (!frame) filled = scratch.copy(scratch, 0, at, filled);
  }

  function take(count: number): void {
    if (!frame) inspect(scratch.subarray(filled, filled + count));
    filled += count;
    if (!frame) return split();
    if (filled < frame.length) return;
    const whole = frame;
    [frame, filled] = [null, 0];
    onFrame(whole);
  }

  return {
    buffer: () => (refused ? scratch : (frame ?? scratch).subarray(filled)),
    callback(count) {
      try {
        if (!refused) take(count);
      } catch (error) {
        refused = true;
        onError(error);
      }
      return true;
    },
  };
}

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFrames, recycle } from './frames.ts';

function frameOf(size: number, fill: number): Buffer {
  const frame = Buffer.alloc(4 + size, fill);
  frame.writeUInt32BE(size);
  return frame;
}

/** Delivers the bytes as a socket would, in reads of these sizes. */
function deliver(bytes: Buffer, readSizes: number[]) {
  const frames: Buffer[] = [];
  const errors: unknown[] = [];
  const { buffer, callback } = readFrames({
    onFrame: (frame) => frames.push(frame),
    inspect() {},
    onError: (error) => errors.push(error),
  });
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const target = (buffer as () => Buffer)();
    const count = bytes.copy(
      target,
      0,
      at,
      at + (turn < 200 ? readSizes[turn % readSizes.length]! : bytes.length),
    );
    at += count;
    callback(count, target);
  }
  return { frames, errors };
}

test('gives each frame whole, however the bytes arrive', async () => {
  const sizes = fc.array(fc.constantFrom(0, 1, 5, 300, 65_528, 65_532, 70_000, 2_000_000), { maxLength: 6 });
  const property = fc.property(
    sizes,
    fc.array(fc.constantFrom(1, 2, 3, 7, 9000, 1e7), { minLength: 1 }),
    (frameSizes, readSizes) => {
      const sent = frameSizes.map(frameOf);
      const { frames } = deliver(Buffer.concat(sent), readSizes);
      expect(frames.map((frame, index) => frame.equals(sent[index]!))).toEqual(sent.map(() => true));
      frames.forEach(recycle);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('reuses the memory of a frame only after it was recycled', () => {
  const next = () => deliver(frameOf(2_000_000, 1), [1e7]).frames[0]!;
  const [first, second] = [next(), next()];
  expect(second.buffer === first.buffer).toBe(false);
  recycle(first);
  recycle(first);
  expect([next(), next()].map(({ buffer }) => buffer === first.buffer)).toEqual([true, false]);
});

test('refuses a negative size, and all that follows', () => {
  const { frames, errors } = deliver(Buffer.concat([Buffer.from('ffffffff', 'hex'), frameOf(1, 1)]), [4]);
  expect({ frames, errors }).toEqual({ frames: [], errors: [new Error('an answer has a negative size')] });
});

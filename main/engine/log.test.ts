import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { filesHolding, scratchDir } from '../../tests/support/scratch.ts';
import { LOG_FILE, logError } from './log.ts';

test("an unexpected error reaches the service's log too, without its message", () => {
  const [dataDir, write] = [scratchDir(), vi.fn()];
  logError(dataDir, 'sync', new RangeError('hunter2'), {
    debug: write,
    info: write,
    warn: write,
    error: write,
  });
  expect(write.mock.calls).toMatchObject([
    [{ during: 'sync', error: { name: 'RangeError' } }, 'Unexpected error'],
  ]);
  expect(JSON.stringify(write.mock.calls)).toMatch(/^(?!.*hunter2).*log\.test\.ts/);
  expect(filesHolding(dataDir, 'RangeError')).toHaveLength(1);
});

test('a log that cannot be written does not hide the error', () => {
  const [dataDir, error] = [scratchDir(), vi.fn()];
  symlinkSync('/dev/full', join(dataDir, LOG_FILE));
  logError(dataDir, 'sync', new RangeError(), { debug: error, info: error, warn: error, error });
  expect(error).toHaveBeenCalledOnce();
});

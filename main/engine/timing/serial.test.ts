import { expect, test, vi } from 'vitest';
import { Serial } from './serial.ts';

test('a burst shares one run after the current one, even if that fails, and other keys do not wait', async () => {
  const serial = new Serial<string>();
  const gate = Promise.withResolvers<undefined>();
  const job = vi.fn(async () => {});
  const first = serial.run('a', () => gate.promise);
  const burst = [serial.run('a', job), serial.run('a', job), serial.run('a', job)];
  await serial.run('b', async () => {});
  expect(job).not.toHaveBeenCalled();

  gate.reject(new Error('failed'));
  await expect(first).rejects.toThrow('failed');
  await Promise.all(burst);
  expect(job).toHaveBeenCalledTimes(1);
  await serial.run('a', job);
  expect(job).toHaveBeenCalledTimes(2);
});

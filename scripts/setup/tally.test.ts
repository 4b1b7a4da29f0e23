import { expect, onTestFinished, test, vi } from 'vitest';
import { Interrupted } from './boot/error.js';
import { runStages } from './stages.ts';
import { countPlaywright, countVitest, judge } from './tally.ts';

const file = (status: string, ...tests: string[]) => ({
  status,
  assertionResults: tests.map((each) => ({ status: each })),
});

test('skipped and to-do tests fail, as does a file that broke outside its tests', () => {
  const testResults = [
    file('passed', 'passed', 'skipped', 'todo'),
    file('failed', 'passed', 'failed'),
    file('failed', 'passed'),
    file('failed'),
  ];
  expect(countVitest({ testResults })).toEqual({ passed: 3, failed: 5 });
});

test("Playwright's skipped and flaky tests fail, as do errors outside any test", () => {
  const stats = { expected: 4, unexpected: 0, flaky: 0, skipped: 0 };
  expect(countPlaywright({ stats, errors: [{}] })).toEqual({ passed: 4, failed: 1 });
  const mixed = { ...stats, unexpected: 1, flaky: 2, skipped: 3 };
  expect(countPlaywright({ stats: mixed, errors: [] })).toEqual({ passed: 4, failed: 6 });
});

test('a runner that crashed or ran nothing fails once', () => {
  expect(judge({ passed: 5, failed: 0 }, true).failed).toBe(0);
  expect(judge({ passed: 5, failed: 0 }, false).failed).toBe(1);
  expect(judge({ passed: 0, failed: 0 }, true).failed).toBe(1);
  expect(judge({ passed: 5, failed: 2 }, false).failed).toBe(2);
});

test('stages carry on after a crash, can be chosen by name, and stop on a signal', async () => {
  const log = vi.spyOn(console, 'log').mockReturnValue();
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => void vi.restoreAllMocks());
  const stages = {
    broken: () => Promise.reject(new Error('crash')),
    good: async () => ({ passed: 3, failed: 0 }),
  };

  expect(await runStages(stages, [])).toBe(1);
  expect(log).toHaveBeenLastCalledWith('\n3 passed, 1 failed');
  expect(await runStages(stages, ['good'])).toBe(0);
  expect(log).toHaveBeenLastCalledWith('\n3 passed, 0 failed');
  await expect(runStages(stages, ['god'])).rejects.toThrow('There is no stage "god".');
  const stopped = { ...stages, broken: () => Promise.reject(new Interrupted('SIGINT')) };
  await expect(runStages(stopped, [])).rejects.toThrow('Stopped by SIGINT.');
});

import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Interrupted } from './boot/error.js';
import { ROOT } from './boot/paths.js';
import { runStages } from './stages.ts';
import { countPlaywright, countVitest, judge, oneFailed } from './tally.ts';

const PATH = join(ROOT, 'a.test.ts');
const STACK = `AssertionError: expected 1 to be 2\n    at help (${ROOT}/help.ts:3:1)\n    at ${PATH}:12:5`;

const file = (status: string, tests: string[], message = '') => ({
  name: PATH,
  status,
  message,
  assertionResults: tests.map((each) => ({
    status: each,
    fullName: `is ${each}`,
    failureMessages: each === 'failed' ? [STACK] : [],
  })),
});

test('skipped and to-do tests fail, as does a file that broke outside its tests, each by name', () => {
  const testResults = [
    file('passed', ['passed', 'skipped', 'todo']),
    file('failed', ['passed', 'failed']),
    file('failed', ['passed']),
    file('failed', [], 'Cannot find module'),
    file('failed', ['skipped'], 'Kafka did not start'),
  ];
  expect(countVitest({ testResults })).toEqual({
    passed: 3,
    failures: [
      { what: 'a.test.ts > is skipped', why: 'skipped' },
      { what: 'a.test.ts > is todo', why: 'todo' },
      { what: 'a.test.ts:12 > is failed', why: 'AssertionError: expected 1 to be 2' },
      { what: 'a.test.ts', why: 'It failed outside its tests.' },
      { what: 'a.test.ts', why: 'Cannot find module' },
      { what: 'a.test.ts > is skipped', why: 'Kafka did not start' },
    ],
  });
});

test("Playwright's skipped and flaky tests fail, as do errors outside any test, each by name", () => {
  const error = {
    message: 'Error: \x1b[31mnot visible\x1b[39m\n\nCall log',
    location: { file: PATH, line: 7 },
  };
  const spec = (status: string, ...errors: (typeof error)[]) => ({
    file: 'a.test.ts',
    title: `is ${status}`,
    tests: [{ status, results: [{ errors }] }],
  });
  const nested = { specs: [spec('expected'), spec('flaky', error), spec('skipped')] };
  const suites = [{ specs: [spec('expected'), spec('unexpected', error)], suites: [nested] }];
  expect(countPlaywright({ suites, errors: [{ message: 'Error: no sandbox' }] })).toEqual({
    passed: 2,
    failures: [
      { what: 'Outside any test', why: 'Error: no sandbox' },
      { what: 'a.test.ts:7 > is unexpected', why: 'Error: not visible' },
      { what: 'a.test.ts:7 > is flaky', why: 'Error: not visible' },
      { what: 'a.test.ts > is skipped', why: 'skipped' },
    ],
  });
});

test('a runner that crashed or ran nothing fails once', () => {
  const failuresOf = (passed: number, exitedCleanly: boolean) =>
    judge({ passed, failures: [] }, 'vitest', exitedCleanly).failures;
  expect(failuresOf(5, true)).toEqual([]);
  expect(failuresOf(5, false)).toEqual([{ what: 'vitest', why: expect.stringContaining('unhandled') }]);
  expect(failuresOf(0, true)).toEqual([{ what: 'vitest', why: 'It ran no test.' }]);
  expect(judge(oneFailed('a', 'b'), 'vitest', false)).toEqual(oneFailed('a', 'b'));
});

test('stages carry on after a crash, end by naming it, can be chosen by name, and stop on a signal', async () => {
  const log = vi.spyOn(console, 'log').mockReturnValue();
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => void vi.restoreAllMocks());
  const stages = {
    broken: () => Promise.reject(new Error('crash')),
    good: async () => ({ passed: 3, failures: [] }),
  };

  expect(await runStages(stages, [])).toBe(1);
  expect(log.mock.calls.slice(-4).flat()).toEqual([
    'FAIL  broken          0 of 1',
    '      broken\n        crash',
    'ok    good            3 of 3',
    '\n3 passed, 1 failed',
  ]);
  expect(await runStages(stages, ['good'])).toBe(0);
  expect(log).toHaveBeenLastCalledWith('\n3 passed, 0 failed');
  await expect(runStages(stages, ['god'])).rejects.toThrow('There is no stage "god".');
  const stopped = { ...stages, broken: () => Promise.reject(new Interrupted('SIGINT')) };
  await expect(runStages(stopped, [])).rejects.toThrow('Stopped by SIGINT.');
});

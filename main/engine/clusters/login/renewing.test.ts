import { expect, onTestFinished, test, vi } from 'vitest';
import { passingProblem, problem, ProblemError } from '../../../../shared/problem.ts';
import { Renewing } from './renewing.ts';

test('a token is renewed before its end, and outlasts an outage but not a refusal', async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const renewing = new Renewing<number>();
  const issue = async () => ({
    value: Date.now(),
    renewAtMs: Date.now() + 80_000,
    expiresAtMs: Date.now() + 100_000,
  });
  const failing = (kind: typeof problem) => () =>
    Promise.reject(new ProblemError(kind('no', 'No token.', '')));
  const at = async (nowMs: number, ask: typeof issue) => {
    vi.setSystemTime(nowMs);
    return (await renewing.get(ask)).value;
  };
  expect([await at(0, issue), await at(79_000, issue), await at(80_000, issue)]).toEqual([0, 0, 80_000]);
  expect(await at(161_000, failing(passingProblem))).toBe(80_000);
  await expect(at(170_000, failing(problem))).rejects.toThrow('No token.');
  // Not up to its last moment, or a broker would refuse it and end the read.
  await expect(at(178_500, failing(passingProblem))).rejects.toThrow('No token.');
});

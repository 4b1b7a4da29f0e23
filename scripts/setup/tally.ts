export interface Tally {
  passed: number;
  failed: number;
}

export interface VitestReport {
  testResults: { status: string; assertionResults: { status: string }[] }[];
}

export interface PlaywrightReport {
  stats: { expected: number; unexpected: number; flaky: number; skipped: number };
  errors: unknown[];
}

/** A skipped test counts as failed, and so does a file that failed outside its tests. */
export function countVitest({ testResults }: VitestReport): Tally {
  return sum(
    testResults.map(({ status, assertionResults }) => {
      const passed = assertionResults.filter((test) => test.status === 'passed').length;
      return { passed, failed: assertionResults.length - passed || (status === 'passed' ? 0 : 1) };
    }),
  );
}

/** A test that was skipped, or passed only when retried, counts as failed. */
export function countPlaywright({ stats, errors }: PlaywrightReport): Tally {
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky + stats.skipped || errors.length };
}

/** A runner that crashed or ran nothing has failed, whatever its report says. */
export function judge({ passed, failed }: Tally, exitedCleanly: boolean): Tally {
  return { passed, failed: failed || (exitedCleanly && passed > 0 ? 0 : 1) };
}

export const sum = (tallies: Tally[]): Tally => ({
  passed: tallies.reduce((total, { passed }) => total + passed, 0),
  failed: tallies.reduce((total, { failed }) => total + failed, 0),
});

export const describeTally = ({ passed, failed }: Tally) => `${passed} passed, ${failed} failed`;

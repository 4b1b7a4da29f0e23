import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ROOT } from './boot/paths.js';

export interface Tally {
  passed: number;
  /** What failed and why, since the end of a long log may be all that anyone sees of it. */
  failures: { what: string; why: string }[];
}

export interface VitestReport {
  testResults: {
    name: string;
    status: string;
    message: string;
    assertionResults: { status: string; fullName: string; failureMessages: string[] }[];
  }[];
}

interface PlaywrightError {
  message?: string;
  location?: { file: string; line: number };
}

interface PlaywrightSuite {
  specs: {
    file: string;
    title: string;
    tests: { status: string; results: { errors: PlaywrightError[] }[] }[];
  }[];
  suites?: PlaywrightSuite[];
}

export interface PlaywrightReport {
  suites: PlaywrightSuite[];
  errors: PlaywrightError[];
}

const MAX_REASON_LENGTH = 300;

export const ONE_PASSED: Tally = { passed: 1, failures: [] };

export function oneFailed(what: string, error: string): Tally {
  const [why = ''] = stripVTControlCharacters(error).trim().split('\n');
  return { passed: 0, failures: [{ what, why: why.slice(0, MAX_REASON_LENGTH) }] };
}

const place = (file: string, line?: number | string) => relative(ROOT, file) + (line ? `:${line}` : '');

/** A skipped test counts as failed, and so does a file that failed outside its tests. */
export function countVitest({ testResults }: VitestReport): Tally {
  return sum(
    testResults.map(({ name, status, message, assertionResults }) => {
      const tests = sum(
        assertionResults.map(({ status, fullName, failureMessages: [stack] }) => {
          if (status === 'passed') return ONE_PASSED;
          const line = stack?.split(`${name}:`)[1]?.match(/^\d+/)?.[0];
          return oneFailed(`${place(name, line)} > ${fullName}`, stack ?? (message || status));
        }),
      );
      if (status === 'passed' || tests.failures.length > 0) return tests;
      return sum([tests, oneFailed(place(name), message || 'It failed outside its tests.')]);
    }),
  );
}

const specsOf = ({ specs, suites = [] }: PlaywrightSuite): PlaywrightSuite['specs'] => [
  ...specs,
  ...suites.flatMap(specsOf),
];

/** A test that was skipped, or passed only when retried, counts as failed, as does an error outside any test. */
export function countPlaywright({ suites, errors }: PlaywrightReport): Tally {
  const tests = suites.flatMap(specsOf).flatMap(({ file, title, tests }) =>
    tests.map(({ status, results }) => {
      if (status === 'expected') return ONE_PASSED;
      const [error] = results.flatMap((result) => result.errors);
      const at = error?.location?.file.endsWith(file)
        ? place(error.location.file, error.location.line)
        : file;
      return oneFailed(`${at} > ${title}`, error?.message ?? status);
    }),
  );
  return sum([...errors.map(({ message = '' }) => oneFailed('Outside any test', message)), ...tests]);
}

/** A runner that crashed or ran nothing has failed, whatever its report says. */
export function judge(tally: Tally, runner: string, exitedCleanly: boolean): Tally {
  if (tally.failures.length > 0 || (exitedCleanly && tally.passed > 0)) return tally;
  const why = exitedCleanly ? 'It ran no test.' : 'It failed outside its tests, as on an unhandled error.';
  return sum([tally, oneFailed(runner, why)]);
}

export const sum = (tallies: Tally[]): Tally => ({
  passed: tallies.reduce((total, { passed }) => total + passed, 0),
  failures: tallies.flatMap(({ failures }) => failures),
});

export const describeTally = ({ passed, failures }: Tally) => `${passed} passed, ${failures.length} failed`;

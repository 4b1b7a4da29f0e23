import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Interrupted, messageOf, say, SetupError } from './boot/error.js';
import { runAttached } from './boot/exec.js';
import { ROOT } from './boot/paths.js';
import {
  countPlaywright,
  countVitest,
  describeTally,
  judge,
  ONE_PASSED,
  oneFailed,
  sum,
  type Tally,
} from './tally.ts';

export type Stage = () => Promise<Tally>;

/** Runs a package's program by its script, since the shims in node_modules/.bin need a shell on Windows. */
async function runBin(packageName: string, [bin = '', ...args]: string[], env = process.env) {
  const folder = join(ROOT, 'node_modules', packageName);
  const bins: string | Record<string, string> = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  ).bin;
  const script = join(folder, typeof bins === 'string' ? bins : (bins[bin] ?? bin));
  const { code, received } = await runAttached(process.execPath, [script, ...args], { cwd: ROOT, env });
  if (received) throw new Interrupted(received);
  return code === 0;
}

/** A static check, which counts as one test. */
export async function check(packageName: string, command: string[]): Promise<Tally> {
  return (await runBin(packageName, command))
    ? ONE_PASSED
    : oneFailed(command.join(' '), 'See its output above.');
}

/** Runs a test runner and counts the JSON report that it writes to `reportFile`. */
export async function runTests<Report>(
  packageName: string,
  invocation: (reportFile: string) => { command: string[]; env?: NodeJS.ProcessEnv },
  count: (report: Report) => Tally,
): Promise<Tally> {
  const folder = mkdtempSync(join(tmpdir(), 'headwater-report-'));
  const reportFile = join(folder, 'report.json');
  try {
    const { command, env } = invocation(reportFile);
    const exitedCleanly = await runBin(packageName, command, env);
    if (!existsSync(reportFile)) throw new Error(`${command[0]} wrote no report.`);
    return judge(count(JSON.parse(readFileSync(reportFile, 'utf8'))), packageName, exitedCleanly);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function runVitest(project: string, env = process.env): Promise<Tally> {
  const command = [
    'vitest',
    'run',
    `--project=${project}`,
    '--allowOnly=false',
    '--reporter=default',
    '--reporter=json',
  ];
  return runTests(
    'vitest',
    (file) => ({ command: [...command, `--outputFile.json=${file}`], env }),
    countVitest,
  );
}

export function runPlaywright(config: string, env = process.env): Promise<Tally> {
  const invocation = (reportFile: string) => ({
    command: ['playwright', 'test', `--config=${config}`, '--forbid-only', '--reporter=list,json'],
    env: { ...env, PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile },
  });
  return runTests('@playwright/test', invocation, countPlaywright);
}

/** Runs the named stages, or all of them, carrying on after a failure. Returns the exit code. */
export async function runStages(stages: Record<string, Stage>, names: string[]): Promise<number> {
  const unknown = names.find((name) => !Object.hasOwn(stages, name));
  if (unknown !== undefined) {
    throw new SetupError(
      `There is no stage "${unknown}".`,
      `Choose from: ${Object.keys(stages).join(', ')}.`,
    );
  }
  const results = new Map<string, Tally>();
  for (const [name, stage] of Object.entries(stages)) {
    if (names.length && !names.includes(name)) continue;
    console.log(`\n== ${name}`);
    results.set(name, await stage().catch((error: unknown) => countAsFailure(name, error)));
  }
  console.log();
  for (const [name, { passed, failures }] of results) {
    const failed = failures.length;
    console.log(`${failed ? 'FAIL' : 'ok  '}  ${name.padEnd(16)}${passed} of ${passed + failed}`);
    for (const { what, why } of failures) console.log(`      ${what}\n        ${why}`);
  }
  const total = sum([...results.values()]);
  console.log(`\n${describeTally(total)}`);
  return total.failures.length > 0 ? 1 : 0;
}

function countAsFailure(stage: string, error: unknown): Tally {
  if (error instanceof Interrupted) throw error;
  say(error instanceof SetupError ? `${error.message}\n\n${error.remedy}` : messageOf(error));
  return oneFailed(stage, messageOf(error));
}
